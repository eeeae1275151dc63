"""A platform's verdict is computed from its journeys, its test results and the top report."""

import json
import random
import shutil
import subprocess
import sys

import pytest

from plangate.syntax import schema
from tests.support import FIXTURES
from tests.validation.support import LOGIN_AND_EXPORT, audit, evidence, manifest, report, verdict_of

WEB = "e2e-evidence/web"
OVERALL = "\n\n**Overall verdict:** PASS\n"
BOTH = "Login: PASS\n\nExport: PASS" + OVERALL


@pytest.fixture
def web(project):
    manifest(project, "web", journeys=LOGIN_AND_EXPORT)
    project.write(f"{WEB}/step-01-home.txt", "the home page")
    project.write(f"{WEB}/evidence-inventory.txt", "step-01-home.txt\n")
    project.write(f"{WEB}/report.md", BOTH)
    return project


def junit(**states: str) -> str:
    marks = {"passed": "", "failed": "<failure/>", "skipped": "<skipped/>"}
    cases = (f'<testcase name="{name}">{marks[state]}</testcase>' for name, state in states.items())
    return f"<testsuite>{''.join(cases)}</testsuite>"


# Journeys


@pytest.mark.parametrize(
    ("export", "verdict", "reason"),
    [
        ("Export: PASS (3/3)", "PASS", "every journey passed"),
        ("Export: 🔴 Broken", "FAIL", 'the journey "Export" failed'),
        ("Export: deferred", "CONDITIONAL", 'the journey "Export" was not checked'),
        ("Export: PASS (on paper)", "CONDITIONAL", "a note that may be a reservation"),
        ("Export: PASS\n\n1 passed, 1 skipped", "CONDITIONAL", "the totals do not count every"),
        ("Export: BLOCKED", "INCOMPLETE", 'the journey "Export" was blocked'),
        ("The download gave a 500.", "INCOMPLETE", 'no result for the journey "Export"'),
        ("Export: PASS\n\n| Job | Status |\n|-|-|\n| 18 | failed |", "PASS", "every journey"),
    ],
)
def test_an_overall_pass_is_no_better_than_the_journeys(web, export, verdict, reason):
    web.write(f"{WEB}/report.md", f"Login: PASS\n\n{export}{OVERALL}")
    result = audit(web).results["web"]
    assert result.verdict == verdict
    assert reason in result.reason


@pytest.mark.parametrize(
    ("note", "below"),
    [
        ('"Payment failed" banner shown, cart kept', ""),
        ("prints `error: card_declined`", ""),
        ("", "- Declined card: failed with a 402, and the cart was kept"),
        ("", "## Declined card\n- Status: failed"),
    ],
)
@pytest.mark.parametrize(("name", "passes"), [("Declined card", True), ("Checkout", False)])
def test_the_products_failure_passes_only_in_a_journey_about_one(name, passes, note, below):
    journeys = [{"name": name, "acceptance_criteria": ["The cart has 2 items"]}]
    table = f"| Journey | Verdict | Notes |\n|-|-|-|\n| {name} | PASS | {note} |\n\n"
    verdict = verdict_of(table + below.replace("Declined card", name), journeys)
    assert (verdict == "PASS") == passes


@pytest.mark.parametrize(("platform", "verdict"), [("store", "PASS"), ("web", "CONDITIONAL")])
def test_a_report_may_repeat_another_platforms_verdict(web, platform, verdict):
    manifest(web, "store")
    evidence(web, "store")
    web.write(f"{WEB}/report.md", f"{BOTH}\n{platform} verdict: CONDITIONAL\n")
    assert audit(web).results["web"].verdict == verdict


@pytest.mark.parametrize(("took", "verdict"), [("1.4 s", "PASS"), ("6.4 s", "CONDITIONAL")])
def test_a_note_is_held_to_the_limit_of_its_journey(took, verdict):
    journeys = [{"name": "Login", "acceptance_criteria": ["The dashboard opens in under 2 s"]}]
    assert verdict_of(f"Login: PASS (opened in {took})", journeys) == verdict


def test_the_row_that_a_report_lacks_is_shown(web):
    web.write(f"{WEB}/report.md", "Login: PASS" + OVERALL)
    assert "`| Export | <verdict> | <evidence files> |`" in web.run("audit").stdout


def test_an_overall_pass_that_leaves_something_for_later_is_conditional(project):
    evidence(project, "web", "PASS (two checks are still to come)")
    assert audit(project).verdict == "CONDITIONAL"


def test_with_no_journeys_the_overall_line_decides_and_the_audit_says_so(project):
    evidence(project, "web")
    project.write(f"{WEB}/report.md", OVERALL)
    done = project.run("audit")
    assert done.returncode == 0
    assert "Not checked: the journeys of web" in done.stdout


def test_an_exit_code_platform_owes_no_journey_results(project):
    manifest(project, "web", command="true", verdict_from="exit-code", journeys=LOGIN_AND_EXPORT)
    done = project.run("run", "platforms", "--mode", "sequential")
    assert done.returncode == 0
    assert "the journeys of" not in done.stdout


def test_a_journey_may_pass_in_a_folder_of_its_own(web):
    web.write(f"{WEB}/report.md", "Login: PASS" + OVERALL)
    web.write(f"{WEB}/02-export/report.md", "Verdict: PASS\n")
    assert audit(web).verdict == "PASS"


@pytest.mark.parametrize(
    ("text", "is_draft"),
    [("Login: PASS", True), ("Login: PASS\nExport: TBD", True), ("Export: BLOCKED", False)],
)
def test_a_report_is_a_draft_while_something_is_left_to_fill_in(web, text, is_draft):
    web.write(f"{WEB}/report.md", text)
    assert audit(web).results["web"].folder.is_draft == is_draft


ODD_NAMES = ["a | b", "C++", "C#", "Step 1", "Step 2", "Overall", "Previous run", "**x**", "登录"]
ODD_NAMES += ["404", "Failed: payment (retry)", "PASS", "❌ Cancel", "snake_case", "<b>", "Journey"]


def test_the_table_of_the_brief_passes_once_it_is_filled_in(project):
    journeys = [{"name": name, "acceptance_criteria": ["It returns 200"]} for name in ODD_NAMES]
    manifest(project, "web", "echo", journeys=journeys)
    project.run("run", "platforms", "--mode", "sequential")
    brief = project.read(f"{WEB}/report.md")
    table = "\n".join(line for line in brief.splitlines() if line.startswith("|"))
    filled = table.replace("<verdict>", "PASS").replace("<evidence files>", "step-01-a.png")
    assert verdict_of(table, journeys) == "INCOMPLETE"
    assert verdict_of(filled, journeys) == "PASS"
    head, rows = filled.splitlines()[:2], filled.splitlines()[2:]
    for left_out in rows:
        rest = [*head, *(row for row in rows if row != left_out)]
        assert verdict_of("\n".join(rest), journeys) == "INCOMPLETE", left_out


def test_a_configuration_that_names_the_removed_rule_still_opens(web):
    waiver = '[[waive]]\nrule = "unreported-journey"\nreason = "Renamed"\n'
    web.config(f'[rules]\nunreported-journey = "off"\n{waiver}')
    assert web.run("audit").returncode == 0


# Properties

NAMES = ["Login", "Export", "Reset password"]
THREE = [{"name": name, "acceptance_criteria": ["It returns 200"]} for name in NAMES]
LAYOUTS = [
    ("| Journey | Verdict | Evidence |\n|-|-|-|\n", "| {} | {} | step-01.png |\n"),
    ("| # | Journey | Status |\n|-|-|-|\n", "| 1 | **{}** | {} |\n"),
    ("| Journey | Chrome | Safari | Verdict |\n|-|-|-|-|\n", "| {} | PASS | {} | PASS |\n"),
    ("## Results\n\n", "- **{}**: {}\n"),
    ("", "## {}\n\n**Verdict:** {}\n\nEvidence: step-01.png\n\n"),
    ("## Journeys\n\n", "### {} — {}\n\n"),
    ("## Journeys\n\n", "### {}\n\n- Status: {}\n\n"),
]
PASSES = ["PASS", "✅", "✅ Pass", "**PASS**", "Passed", "PASS (3/3)", "PASS — step-01.png"]
OTHERS = ["FAIL", "❌", "SKIPPED", "N/A", "—", "", "TBD", "BLOCKED", "not run", "PASS | FAIL", "?"]
OTHERS += ["PASS (2/3)", "PASS*", "would pass", "not PASS", "probably PASS", "Done", "Expected"]
PROSE = [
    "A wrong password failed, as it should.",
    "The last report said `Verdict: FAIL` for Export.",
    "Login was slow yesterday, and nothing is skipped now.",
    "Export is the one that used to FAIL.",
    "Everything passed.",
    "Reset password should pass on any browser.",
    "```\n✘ 2 Export\nLogin: PASS\n1 failed\n```",
    "<!-- Login: FAIL -->",
    "| Job | Status |\n|-|-|\n| 18 | failed |",
    "## Notes\n\nOne error was logged, and a warning.",
    "## Previous run\n\n- Login: FAIL\n- Export: PASS",
]


def gibberish(chance) -> str:
    return "".join(chance.choices("bdgkmqxzaeiou", k=chance.randint(5, 9)))


def written(layout, values: dict[str, str]) -> str:
    start, row = layout
    return "# Report\n\n" + start + "".join(row.format(*pair) for pair in values.items())


@pytest.mark.parametrize("journeys", [THREE, []], ids=["manifest", "no manifest"])
def test_with_one_result_gone_or_changed_a_report_never_passes(journeys):
    chance = random.Random(1)
    for _ in range(400):
        layout, name = chance.choice(LAYOUTS), chance.choice(NAMES)
        values = {each: chance.choice(PASSES) for each in NAMES}
        assert verdict_of(written(layout, values) + OVERALL, journeys) == "PASS"
        word = gibberish(chance)
        values[name] = chance.choice([*OTHERS, word, f"PASS ({word})", f"✅ {word}"])
        if journeys and chance.random() < 0.2:
            del values[name]
        text = written(layout, values) + OVERALL
        assert verdict_of(text, journeys) != "PASS", text


@pytest.mark.parametrize("journeys", [THREE, []], ids=["manifest", "no manifest"])
def test_prose_changes_no_verdict(journeys):
    chance = random.Random(2)
    for _ in range(300):
        values = {name: chance.choice(PASSES * 8 + OTHERS) for name in NAMES}
        body = written(chance.choice(LAYOUTS), values)
        before, after = chance.choice(PROSE), "\n\n".join(chance.sample(PROSE, 3))
        text = f"{before}\n\n{body}\n\n{after}{OVERALL}"
        assert verdict_of(text, journeys) == verdict_of(body + OVERALL, journeys), text


# Test results


@pytest.mark.parametrize(
    ("results", "verdict", "reason"),
    [
        (junit(a="passed", b="failed"), "FAIL", 'junit.xml records 1 failed test: "b"'),
        (junit(), "INCOMPLETE", "junit.xml records no tests"),
        (junit(a="skipped"), "INCOMPLETE", "junit.xml records only skipped tests"),
        (junit(a="passed")[:-5], "INCOMPLETE", "junit.xml is not valid XML"),
        (junit(a="passed", test_export="skipped"), "CONDITIONAL", '"Export" was not checked'),
        (junit(a="passed", b="skipped"), "PASS", "every journey passed"),
        ("<urlset/>", "PASS", "every journey passed"),
    ],
)
def test_results_outweigh_a_pass(web, results, verdict, reason):
    web.write(f"{WEB}/junit.xml", results)
    result = audit(web).results["web"]
    assert result.verdict == verdict
    assert reason in result.reason


def test_passing_tests_do_not_raise_a_failed_journey(web):
    web.write(f"{WEB}/report.md", "Login: PASS\n\nExport: FAIL")
    web.write(f"{WEB}/junit.xml", junit(Export="passed"))
    assert audit(web).verdict == "FAIL"


@pytest.mark.parametrize(("name", "verdict"), [("test_export", "PASS"), ("other", "INCOMPLETE")])
def test_a_test_with_a_journeys_name_is_its_result(web, name, verdict):
    web.write(f"{WEB}/report.md", "Login: PASS")
    web.write(f"{WEB}/junit.xml", junit(**{name: "passed"}))
    assert audit(web).verdict == verdict


def test_an_earlier_try_counts_only_until_there_is_a_later_one(web):
    web.write(f"{WEB}/attempt-1/junit.xml", junit(a="failed"))
    assert audit(web).verdict == "FAIL"
    web.write(f"{WEB}/attempt-2/junit.xml", junit(a="passed"))
    assert audit(web).verdict == "PASS"
    web.write(f"{WEB}/attempt-3/junit.xml", junit(a="failed"))
    assert audit(web).verdict == "FAIL"


def test_a_failure_in_ctrf_outweighs_exit_status_0(project):
    tests = [{"name": "Export", "status": "failed", "duration": 1}]
    project.write("out.json", json.dumps({"reportFormat": "CTRF", "results": {"tests": tests}}))
    command = 'cp out.json "$PLANGATE_EVIDENCE_DIR"'
    manifest(project, "web", command=command, verdict_from="exit-code")
    project.run("run", "platforms", "--mode", "sequential")
    assert report(project)["verdict"] == "FAIL"


def test_every_form_of_the_report_counts_what_pytest_ran(web, tmp_path):
    source = "import pytest\ndef test_a(): pass\ndef test_b(): pass\ndef test_c(): pytest.skip()\n"
    (tmp_path / "test_real.py").write_text(source)
    options = ["-p", "no:cacheprovider", f"--junitxml={web.root / WEB}/junit.xml", "test_real.py"]
    only_its_own = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    subprocess.run(
        [sys.executable, "-m", "pytest", *options], cwd=tmp_path, env=only_its_own, check=True
    )
    assert "web  PASS  tests: 2 passed, 1 skipped" in web.run("audit").stdout
    markdown = web.read("e2e-evidence/coordinated-report.md")
    assert "| 2 of 2 passed | 2 passed, 1 skipped |" in markdown
    [platform] = report(web)["platforms"]
    assert platform["tests"] == {"passed": 2, "failed": 0, "skipped": 1}
    assert platform["journeys"][1] == {"name": "Export", "verdict": "PASS"}
    assert list(schema.problems("coordinated-report", report(web))) == []


def test_a_playwright_run_in_both_formats_fails_and_counts_once(web):
    for name in ("playwright-mixed.xml", "playwright-mixed.json"):
        shutil.copy(FIXTURES / "test-results" / name, web.root / WEB)
    result = audit(web).results["web"]
    assert result.verdict == "FAIL"
    assert result.tests == (1, 1, 1)


@pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")
@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("test('a', () => {})", "PASS"),
        ("test('a', () => {}); test.skip('Export', () => {})", "CONDITIONAL"),
        ("describe('a', () => {})", "INCOMPLETE"),
        ("test('a', async (t) => { await t.test('b', () => {}); throw 1; })", "FAIL"),
    ],
)
def test_what_node_ran_is_audited(web, tmp_path, source, verdict):
    (tmp_path / "a.test.js").write_text(
        f"const {{describe, test}} = require('node:test'); {source}"
    )
    command = ["node", "--test", "--test-reporter=junit", "a.test.js"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    web.write(f"{WEB}/junit.xml", done.stdout)
    assert audit(web).verdict == verdict


@pytest.mark.parametrize(("state", "verdict"), [("failed", "FAIL"), ("passed", "PASS")])
def test_results_beside_the_folders_count_if_they_fail(web, state, verdict):
    web.write("e2e-evidence/junit.xml", junit(a=state))
    assert audit(web).verdict == verdict


# A report at the top, with a folder for each journey


@pytest.fixture
def top(project):
    project.write("e2e-evidence/login/step-01-home.txt", "the home page")
    project.write("e2e-evidence/export/step-01-rows.txt", "3 rows")
    text = "## Journey: Login\n\n**Verdict:** PASS\n\n`e2e-evidence/login/step-01-home.txt`\n\n"
    project.write("e2e-evidence/report.md", text + "## Journey: Export\n\n**Verdict:** PASS\n")
    return project


def test_the_top_report_is_read(top):
    assert top.run("audit").returncode == 0
    assert top.run("audit").returncode == 0  # now beside the coordinated report
    assert report(top)["findings"] == []


def test_a_folder_that_the_top_report_leaves_out_is_a_journey_with_no_result(top):
    top.write("e2e-evidence/checkout/step-01-cart.txt", "a 500")
    assert 'no result for the journey "checkout"' in audit(top).results["e2e-evidence"].reason


def test_the_top_report_answers_for_its_citations(top):
    (top.root / "e2e-evidence/login/step-01-home.txt").unlink()
    assert audit(top).verdict == "FAIL"


def test_the_coordinated_report_is_no_evidence_for_it(project):
    project.write("e2e-evidence/report.md", BOTH)
    project.run("audit")
    assert audit(project).verdict == "FAIL"


def test_a_lone_manifest_holds_the_top_report_to_its_journeys(top):
    manifest(top, "web", journeys=LOGIN_AND_EXPORT)
    assert audit(top).results["web"].verdict == "PASS"
    manifest(top, "web", journeys=THREE)
    assert audit(top).results["web"].verdict == "INCOMPLETE"


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_failure_at_the_top_is_not_passed_over(project, has_manifest):
    if has_manifest:
        manifest(project, "web")
    evidence(project, "web")
    project.write("e2e-evidence/report.md", "## Export\n\nVerdict: FAIL\n")
    found = {name: result.verdict for name, result in audit(project).results.items()}
    assert found == {"web": "PASS", "e2e-evidence": "FAIL"}


BOTH_PASS = "| Journey | Verdict |\n|---|---|\n| Login | PASS |\n| Export | PASS |\n\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Total: 2/2 passed, 0/2 failed", "PASS"),
        ("0 of 2 journeys failed", "PASS"),
        ("Journey 1 passed.", "PASS"),
        ("Total: 1,001 passed, 0 failed", "PASS"),
        ("First attempt: 1/2 passed", "PASS"),
        ("1/2 failed", "FAIL"),
        ("2 passed, 1 error", "FAIL"),
        ("Playwright: 1/2 passed", "CONDITIONAL"),
        ("Summary: 1/2 passed on staging", "CONDITIONAL"),
        ("## Login\n- GET /a → 500 Internal Server Error (expected 200)", "CONDITIONAL"),
        ("## Login\n- GET /a returned 200 (expected 404 Not Found)", "CONDITIONAL"),
        ("## Login\n- GET /a → 200 (expected 4xx)", "CONDITIONAL"),
        ("## Login\n- GET /a → 204 (expected 2xx)", "PASS"),
        ("## Login\n- GET /a → 204 (expected 200/204)", "PASS"),
        ("## Login\n- load → 2 seconds (expected 3)", "PASS"),
    ],
)
def test_a_count_beside_passed_journeys(line, expected):
    assert verdict_of(BOTH_PASS + line, LOGIN_AND_EXPORT) == expected
