"""What a report cites, what an inventory lists, and the facts that platforms state."""

import pytest

from tests.validation.support import audit, evidence, manifest

API = "e2e-evidence/api"


@pytest.fixture(autouse=True)
def api(project):
    manifest(project, "api")
    evidence(project, "api")


def rules(project) -> list[str]:
    return [finding.rule for finding in audit(project).report.findings]


CITATIONS = [
    ("It shows in step-02-list.png.", "step-02-list.png"),
    ("**step-02-list.png** has it", "step-02-list.png"),
    ("step\\_02\\_list.png", "step_02_list.png"),
    ("`STEP-02-List.PNG`", "step-02-list.png"),
    ("step-02-list.txt:14 has it", "step-02-list.txt"),
    ("step-01-users.txt..step-02-list.png", "step-02-list.png"),
    ("step-02-*.png", "step-02-list.png"),
    ("step-02-list.png", "journey-1/step-02-list.png"),
    ("In `e2e-evidence/api/home.png`", "home.png"),
    ("In e2e-evidence\\api\\shots\\home.png", "shots/home.png"),
    ("In /home/ci/work/e2e-evidence/api/home.png", "home.png"),
    ("In ${PLANGATE_EVIDENCE_DIR}/step-02-list.png", "step-02-list.png"),
    ("In api/step-02-list.png", "step-02-list.png"),
    ("![the list](./home.png)", "home.png"),
    ('<img src="home.png">', "home.png"),
    ("[the list](home%20page.png)", "home page.png"),
    ("Evidence: `step-02 the list.png`", "step-02 the list.png"),
    ("**Evidence:** users.json", "users.json"),
    ("Evidence:users.json", "users.json"),
    ("- Screenshots: `step-01-users.txt`, and `home.png`", "home.png"),
    ("The reply was saved to users.json", "users.json"),
    ("- List users: PASS (users.json)", "users.json"),
    ("| Journey | Evidence |\n|-|-|\n| A | users.json shows 3 |", "users.json"),
    ("## Evidence\n\n1. `users.json` — the reply", "users.json"),
    ("**Cited evidence:**\n- users.json", "users.json"),
    ("```\n├── step-02-list.png\n```", "step-02-list.png"),
    ("Evidence: `home page.png`", "home page.png"),
    ('Evidence: step-01-users.txt and "login with SSO (1).png"', "login with SSO (1).png"),
    ("**Screenshot:** Shot 2026-01-02 at 09.14.33.png", "Shot 2026-01-02 at 09.14.33.png"),
    ("For the list, see list of users.png.", "list of users.png"),
    ("Evidence: step-01-users.txt, home page.png (the list)", "home page.png"),
    ("![the list](home page.png)", "home page.png"),
    ("| Journey | Evidence |\n|-|-|\n| A | all users.json |", "all users.json"),
    ("## Evidence\n\n- **home page.png** — the list", "home page.png"),
    ("There, step-02 the list.png has it", "step-02 the list.png"),
    ("In e2e-evidence/api/home page.png it shows", "home page.png"),
    ("```\n├── step-02-home page.png\n```", "step-02-home page.png"),
    ("Evidence: console capture.log", "capture.log"),
    ("Evidence: users.xlsx", "users.xlsx"),
    ("Evidence: add to cart.png", "add to cart.png"),
    ("Evidence: ảnh-chụp.png", "ảnh-chụp.png"),
]


@pytest.mark.parametrize(("text", "name"), CITATIONS)
def test_a_cited_file_must_be_there_and_hold_something(project, text, name):
    evidence(project, "api", body=text)
    assert audit(project).verdict == "FAIL"
    project.write(f"{API}/{name}", " \r\n")
    assert "cited evidence is empty" in audit(project).results["api"].reason
    project.write(f"{API}/{name}", "something")
    assert audit(project).verdict == "PASS"


@pytest.mark.parametrize(
    "text",
    [
        "Built with Next.js 15.1 and Node.js, from src/gone.py.",
        "GET /users.json and http://localhost:3000/step-01-x.png returned 200; logo.png loads.",
        "[docs](https://example.invalid/a.html), [top](#top), [page](/about.html)",
        "Files are named step-NN-description.png, or step-{NN}-{description}.{ext}.",
        "| Check | Evidence |\n|-|-|\n| Version | package.json has it |",
        "Evidence: [the mock-up](../../site/design/mock.png)",
        "Evidence: `~/.config/tool/settings.json` has the key",
        "## Evidence\n\n- step-01-users.txt — agrees with seed.json",
        "| sitemap.xml | PASS |",
        "| Check | Evidence |\n|-|-|\n| Options | tsconfig.json has it |",
        "## Upload attachments\n\n- invoice.pdf went up",
        "## Evidence\n\n- step-01-users.txt agrees with\n  `seed.json`, row for row",
        "No facts.json was needed. See report.md and e2e-evidence/coordinated-report.md.",
        "Evidence: `tail -n 5 server.log`, `GET /users.json` and `cat step-01-users.txt`",
        'Evidence: "Saved invoice.pdf" came up',
        "Evidence: the header has logo.png",
        "Evidence: page shows logo.png",
        "Evidence: a large logo.png",
        "## Evidence\n\n1. Downloaded invoice.pdf\n2. Title and logo.png",
        "Step-01 shows logo.png",
        "```\nwrote build/out.log\n```",
    ],
)
def test_a_mention_is_no_citation(project, text):
    project.touch("site/package.json", "site/design/mock.png")
    evidence(project, "api", body=text)
    assert rules(project) == []


def test_a_listed_file_does_not_stand_in_for_one_that_ends_in_its_name(project):
    evidence(project, "api", body="Evidence: add to cart.png")
    project.write(f"{API}/cart.png", "something")
    project.write(f"{API}/evidence-inventory.txt", "cart.png\nadd to cart.png\n")
    assert "missing: add to cart.png" in audit(project).results["api"].reason


def test_only_a_named_upstream_folder_may_be_cited(project):
    manifest(project, "db")
    evidence(project, "db")
    project.write("e2e-evidence/db/step-02-rows.txt", "3")
    for way, verdict in (("e2e-evidence/db/", "PASS"), ("../db/", "PASS"), ("", "FAIL")):
        evidence(project, "api", body=f"As in {way}step-02-rows.txt")
        assert audit(project).verdict == verdict


def test_a_file_outside_the_folder_is_no_evidence(project):
    outside = project.write("docs/home.png", "old")
    evidence(project, "api", body="Evidence: home.png")
    assert audit(project).verdict == "FAIL"
    (project.root / API / "home.png").symlink_to(outside)
    assert audit(project).verdict == "FAIL"


@pytest.mark.parametrize(
    "line",
    [
        "reply.json",
        "  2048 e2e-evidence/api/reply.json",
        "4.0K\t./reply.json",
        "312 bytes  reply.json",
        "reply.json - the answer to GET /users.json",
        "reply.json—the answer",
        "reply.json      J1   200   made by seed.sql",
        "│   └── reply.json",
        "|-- reply.json",
        "| 1 | `reply.json` | 2 KB |",
        "| J1 | reply.json | 2 KB |",
        "- [x] reply.json",
        "-rw-r--r--  1 me  staff  312 Jan  2 09:14 reply.json",
        "9f86d081884c7d659a2feaa0c55ad015  reply.json",
    ],
)
def test_inventory_forms(project, line):
    text = f"Inventory of api\nNext.js 15, v1.2\n\nFiles:\nstep-01-users.txt\n{line}\n"
    project.write(f"{API}/evidence-inventory.txt", text)
    [finding] = audit(project).report.findings
    assert (finding.rule, finding.location.line) == ("missing-evidence", 6)
    project.write(f"{API}/reply.json", "[]")
    assert [each.message for each in audit(project).report.findings] == [
        "api: not named as steps: reply.json"
    ]


@pytest.mark.parametrize("line", ["{}", "2048 {}", "- {} - the list", "└── {}  2 KB"])
def test_an_inventory_may_list_a_name_with_spaces(project, line):
    project.write(f"{API}/evidence-inventory.txt", line.format("home page.png"))
    assert "home page.png" in audit(project).results["api"].reason
    project.write(f"{API}/home page.png", "x")
    assert audit(project).verdict == "PASS"


def test_a_lax_inventory_only_warns(project):
    project.write(f"{API}/step-02-more.txt", "x")
    assert (rules(project), audit(project).verdict) == (["untidy-evidence"], "PASS")
    (project.root / API / "evidence-inventory.txt").unlink()
    assert (rules(project), audit(project).verdict) == (["untidy-evidence"], "PASS")


def test_a_pass_needs_some_evidence(project):
    (project.root / API / "evidence-inventory.txt").unlink()
    project.write(f"{API}/report.md", "List users: PASS\n")
    project.write(f"{API}/step-01-users.txt", "")
    project.write(f"{API}/bundle.json", "{}")
    project.write(f"{API}/list/report.md", "Verdict: PASS\n")
    assert (
        audit(project).results["api"].reason == "the report says PASS, with no evidence beside it"
    )


@pytest.mark.parametrize("name", ["issues/api-1.md", "Issues/api-1.md", "issues/API-1.MD"])
def test_an_issue_file_is_no_evidence_in_any_letter_case(project, name):
    (project.root / API / "evidence-inventory.txt").unlink()
    project.write(f"{API}/report.md", "List users: PASS\n")
    project.write(f"{API}/step-01-users.txt", "")
    project.write(f"{API}/{name}", "The list is slow.\n")
    messages = [finding.message for finding in audit(project).report.issues]
    assert "api: the report says PASS, with no evidence beside it" in messages


@pytest.mark.parametrize(("folder", "verdict"), [("export", "FAIL"), ("attempt-1", "PASS")])
def test_a_journey_may_fail_in_a_folder_of_its_own(project, folder, verdict):
    project.write(f"{API}/{folder}/VERDICT.md", "Verdict: FAIL\n")
    assert audit(project).verdict == verdict


def test_a_bundle_that_nobody_asked_for_is_said_to_be_unchecked(project):
    project.write(f"{API}/bundle.json", "{}")
    assert "Not checked: the bundle of api" in project.run("audit").stdout


@pytest.mark.parametrize("name", ["report.md", "VERDICT.md", "verdict.md", "REPORT.md"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_report_names_and_encodings(project, name, encoding):
    (project.root / API / "report.md").unlink()
    project.write(f"{API}/{name}", "## List users\r\n\r\nVerdict: PASS\r\n".encode(encoding))
    assert (rules(project), audit(project).verdict) == ([], "PASS")


def test_of_two_reports_the_worse_counts(project):
    project.write(f"{API}/VERDICT.md", "Notes with no result.\n")
    assert audit(project).verdict == "PASS"
    project.write(f"{API}/VERDICT.md", "Verdict: FAIL\n")
    assert audit(project).verdict == "FAIL"


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"\x89PNG\xff\x00", "is not UTF-8"),
        (b"", "is empty"),
        pytest.param(b"a\n" * 20_001, "more than 20,000 lines", id="long"),
        (b"Done.", "has no result for the journey"),
    ],
)
def test_an_unreadable_report_is_incomplete(project, content, why):
    project.write(f"{API}/report.md", content)
    result = audit(project).results["api"]
    assert result.verdict == "INCOMPLETE"
    assert why in result.reason


@pytest.mark.parametrize(
    ("web", "result"),
    [
        ({"user_count": 3}, "MATCH"),
        ({"userCount": "3"}, "MATCH"),
        ({"user": {"count": 3.0}}, "MATCH"),
        ({"user_count": 2}, "MISMATCH"),
        ({"User count": None}, "MISMATCH"),
        ({"user_count": [3]}, "MISMATCH"),
        ({"rows": 2}, "NOT COMPARED"),
    ],
)
def test_facts(project, web, result):
    manifest(project, "web")
    evidence(project, "api", user_count=3)
    evidence(project, "web", **web)
    found = audit(project)
    assert found.comparisons[0].result == result
    expected = "CONDITIONAL" if result == "MISMATCH" else "PASS"
    assert [each.verdict for each in found.results.values()] == ["PASS", expected]
    assert found.verdict == expected


@pytest.mark.parametrize("text", ["{", "[3]", '{"a": 1, "a": 2}'])
def test_unreadable_facts_cannot_be_called_consistent(project, text):
    project.write(f"{API}/facts.json", text)
    assert (rules(project), audit(project).verdict) == (["fact-mismatch"], "CONDITIONAL")
    project.config('[rules]\nfact-mismatch = "error"\n')
    assert audit(project).verdict == "FAIL"


@pytest.mark.parametrize("words", ["no request for logo.png", "with the broken logo.png"])
def test_a_remark_after_a_citation_cites_nothing(project, words):
    manifest(project, "api")
    evidence(project, "api", body=f"Evidence: step-01-users.txt, {words}")
    assert audit(project).results["api"].verdict == "PASS"
