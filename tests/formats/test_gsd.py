"""What plangate finds in a GSD project, and what it leaves alone."""

import pytest

from plangate.formats.gsd import steps
from plangate.formats.gsd.source import PlanFile
from tests.formats.gsd_plans import PHASE, marked, plan, task

EARLIER = ".planning/phases/02-index"


def found(project, **options) -> list[tuple[str, str]]:
    return [(each.rule, each.severity) for each in project.check(**options).findings]


def waves(project, **options):
    return project.check(**options).plans[-1].waves


@pytest.mark.parametrize(
    "folder",
    [
        PHASE,
        ".planning/milestones/v1.0-phases/03-search",
        ".planning/milestones/v1.0/phases/03-search",
        ".planning/workstreams/web/phases/03-search",
        ".planning/shop/phases/03-search",
        ".planning/shop/workstreams/web/milestones/v1-phases/03-search",
    ],
)
def test_each_phase_is_a_plan(project, folder):
    plan(project, "03-01", at=folder)
    plan(project, "03-02", 2, '["03-01"]', at=folder)
    for other in ("03-PLAN-CHECK", "03-PLAN-SUMMARY", "03-PLAN-REVIEW", "03-CONTEXT", "test-plan"):
        project.write(f"{folder}/{other}.md", "Notes")
    (report,) = project.check().plans
    assert (report.plan.kind, report.plan.path) == ("gsd", folder)
    assert report.waves == [["03-01"], ["03-02"]]


def test_a_path_chooses_its_phase(project):
    plan(project, "02-01", needs='["02-09"]', at=EARLIER)
    file = plan(project, "03-01")
    assert project.run().returncode == 1
    assert project.run("check", str(file)).returncode == 0


@pytest.mark.parametrize(
    "summary", ["03-01-auth", "03-01", "03-01-auth-PLAN", "03-search-01", "03-01-login"]
)
def test_a_summary_finishes_its_plan(project, summary):
    plan(project, "03-01-auth", needs='["03-09"]', files=["a.py"])
    plan(project, "03-02", files=["a.py"])
    project.write(f"{PHASE}/{summary}-SUMMARY.md", "Done")
    assert (found(project), waves(project)) == ([], [["03-02"]])
    assert project.rules(stage="replay") == ["unknown-dependency", "file-conflict"]


def test_finishing_a_plan_keeps_the_fingerprint(project):
    plan(project, "03-01", more="must_haves:\n  truths:\n    - GET / returns 200")
    before = project.check().plans[0].plan.fingerprint()
    project.write(f"{PHASE}/03-01-SUMMARY.md", "Done")
    assert project.check().plans[0].plan.fingerprint() == before


def test_a_superseded_plan_is_dropped(project):
    plan(project, "03-01", files=["a.py"], more="status: Superseded")
    plan(project, "03-02", files=["a.py"])
    assert (found(project), waves(project)) == ([], [["03-02"]])


def test_waiting_for_a_superseded_plan_warns_until_finished(project):
    plan(project, "03-01", more="status: superseded")
    plan(project, "03-02", 2, '["03-01"]')
    assert found(project) == [("unknown-dependency", "warning")]
    project.write(f"{PHASE}/03-02-SUMMARY.md", "Done")
    assert found(project) == []


def test_the_short_spellings_of_a_phase_are_one_finding(project):
    plan(project, "03-01")
    plan(project, "03-02", 2, "[01]")
    plan(project, "03-03", 3, "[01, 02]")
    (finding,) = project.check().findings
    assert finding.message.endswith("GSD may drop (2 more in 03-03)")
    assert len(finding.fault.fix.edits) == 3


def test_a_conflict_speaks_of_depends_on_and_points_at_the_path(project):
    plan(project, "03-01", files=["src/a.py"])
    plan(project, "03-02", files=["src/b.py", "src/a.py  # shared"])
    (finding,) = project.check().findings
    assert (finding.blocks, marked(project, finding)) == (True, "src/a.py")
    assert finding.help.startswith('add "03-01" to depends_on of 03-02')


def test_a_conflict_that_declared_waves_keep_apart_warns(project):
    plan(project, "03-01", 1, files=["a.py"])
    plan(project, "03-02", 2, files=["a.py"])
    assert found(project) == [("file-conflict", "warning")]


@pytest.mark.parametrize(
    ("more", "body", "severity"),
    [
        ("files_deleted: [src/a.py]", "", "error"),
        ("", task("Task 2: Export the parser", "src/b.py, src/a.py"), "error"),
        ("", task("Update verification exports", "\n  - `src/a.py` (modify)\n"), "error"),
        ("", task("Task 3: Review the parser", "src/a.py"), "warning"),
        ("", task("Task 3: Verify the parser", "src/a.py"), None),
        ("", task("Re-run the tests", "src/a.py"), None),
        ("", task("Checkout page", "src/a.py"), "error"),
        ("", task("Look it over", "src/a.py", "checkpoint:human-verify"), None),
        ("", task("Tidy up", "src/"), "warning"),
        ("", task("Add a parser", "src/b.py, src/a.py (read only)"), None),
        ("", task("Add a parser", "none, N/A, see src/a.py for the pattern"), None),
        ("", "Each <files> tag lists what a task writes, unlike src/a.py.\n", None),
    ],
)
def test_files_beyond_files_modified(project, more, body, severity):
    plan(project, "03-01", files=["src/a.py"])
    plan(project, "03-02", more=more, body=body)
    assert found(project) == [("file-conflict", severity)] * bool(severity)
    assert all(marked(project, each) in ("src/a.py", "src/") for each in project.check().findings)


@pytest.mark.parametrize("entry", ["none", "(none)", "N/A", "TBD", "(verification only)"])
def test_a_word_for_no_files_is_no_file(project, entry):
    plan(project, "03-01", files=[entry])
    plan(project, "03-02", files=[entry])
    assert found(project) == []


@pytest.mark.parametrize(
    ("path", "severity"),
    [
        ("/home/no-such-user/shop/a.py", "warning"),
        ("/home/no-such-user/.profile", "error"),
        ("/etc/hosts", "error"),
        ("../a.py", "error"),
    ],
)
def test_paths_outside_the_project(project, path, severity):
    plan(project, "03-01", files=[path])
    assert found(project) == [("unsafe-path", severity)]


def test_a_p_before_a_number_means_a_plan(project):
    plan(project, "02-01", at=EARLIER)
    plan(project, "03-P02", None, files=["a.py"])
    plan(project, "03-P01", None, "[P02]", ["a.py"])
    assert project.rules() == ["dependency-spelling"]


def test_plans_with_no_front_matter_do_not_block(project):
    for name in ("03-01", "03-02"):
        project.write(f"{PHASE}/{name}-PLAN.md", "# Plan\n\n---\n\n" + task("Add it", "a.py"))
    assert found(project) == [("file-conflict", "warning")]


def test_gap_plans_follow_the_rest_and_count_waves_afresh(project):
    plan(project, "03-01", files=["a.py"])
    plan(project, "03-02", 2, '["03-01"]')
    plan(project, "03-03", 1, files=["a.py"], more="gap_closure: true")
    plan(project, "03-04", 1, '["03-02"]', more="gap_closure: true")
    plan(project, "03-05", 2, '["03-03"]')
    assert found(project) == []
    assert waves(project) == [["03-01"], ["03-02"], ["03-03", "03-04"], ["03-05"]]


@pytest.mark.parametrize(
    "written",
    "01|1|3-1|3.1|03-01-PLAN|01-PLAN|03-01-PLAN.md|Plan 01|03-search/01|03-search-01|03_01|parser"
    f"|P01|03-search:01|{PHASE}/03-01-parser-PLAN.md".split("|"),
)
def test_a_short_form_orders_and_warns(project, written):
    plan(project, "03-01-parser", files=["a.py"])
    plan(project, "03-02", 2, f"[{written}]", ["a.py"])
    (finding,) = project.check().findings
    assert (finding.rule, marked(project, finding)) == ("dependency-spelling", written)
    assert waves(project) == [["03-01-parser"], ["03-02"]]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *[(each, None) for each in ("02-01", "01-04", "2", "02-index", "Phase 2", "none")],
        ("02-01, 01-02", None),
        ("Phase 2, Plan 1", None),
        ("phase: 2\n    provides: an index, and its tests", None),
        ("03-01", ("self-dependency", "error")),
        ("03-09", ("unknown-dependency", "error")),
        ("9", ("unknown-dependency", "error")),
        ("03-02, 03-09", ("unknown-dependency", "error")),
        ("02-09", ("unknown-dependency", "warning")),
        ("07-01", ("unknown-dependency", "warning")),
        ("an API key, and a domain", ("unknown-dependency", "warning")),
        ("02", ("dependency-spelling", "warning")),
    ],
)
def test_dependencies_that_are_no_sibling(project, written, expected):
    plan(project, "02-01", at=EARLIER)
    plan(project, "03-01", needs=f"\n  - {written}")
    plan(project, "03-02", 2, '["03-01"]')
    assert found(project) == [expected] * bool(expected)


@pytest.mark.parametrize(("wave", "needs"), [(1, [""]), (2, ["03-02"])])
def test_waves_tell_a_phase_number_from_a_plan_number(project, wave, needs):
    plan(project, "02-01", at=EARLIER)
    plan(project, "03-02")
    plan(project, "03-03", wave, "[2]")
    assert project.check(stage="replay").plans[1].plan.nodes[1].depends_on == needs


def test_ids_with_three_numbers_are_never_taken_for_each_other(project):
    plan(project, "03-01-01")
    plan(project, "03-01-02", 2, '["03-01-09"]')
    (finding,) = project.check().findings
    assert (finding.rule, finding.fixable) == ("unknown-dependency", False)


def test_a_cycle_is_named_whole(project):
    plan(project, "03-01", 1, '["03-02"]')
    plan(project, "03-02", 2, '["03-01"]')
    (finding,) = project.check().findings
    assert finding.message == "dependency cycle: 03-01 -> 03-02 -> 03-01"


@pytest.mark.parametrize(
    ("more", "body"),
    [
        ('must_haves:\n  truths:\n    - "GET / returns 200"\n    - "Search works correctly"', ""),
        ("", "<done>Search works correctly</done>"),
        (
            "",
            "<acceptance_criteria>\n- ls exits 0\n- Search works correctly\n</acceptance_criteria>",
        ),
    ],
)
def test_vague_criteria(project, more, body):
    plan(project, "03-01", more=more, body=body)
    (finding,) = project.check().findings
    assert finding.rule == "vague-criterion"
    assert marked(project, finding).endswith("works correctly")


@pytest.mark.parametrize(
    "line", [r'pattern: "api\.get"', 'via: "a" and b', "via: [tool] table", "via: `make`", "&a x"]
)
def test_invalid_yaml_is_read_and_warns_where_an_edge_is_at_stake(project, line):
    more = f"must_haves:\n  key_links:\n    - {line}"
    plan(project, "03-01", files=["a.py"], more=more)
    plan(project, "03-02", 2, '["03-01"]', ["a.py"], more)
    (finding,) = project.check().findings
    assert (finding.rule, finding.tasks) == ("host-incompatible", ["03-02"])
    assert waves(project) == [["03-01"], ["03-02"]]


@pytest.mark.parametrize("shape", ["# Title\n\n---\n{}\n---\n", "---\n{}\n\n<tasks>\n"])
def test_front_matter_that_gsd_misses_warns(project, shape):
    plan(project, "03-01")
    project.write(f"{PHASE}/03-02-PLAN.md", shape.format("wave: 2\ndepends_on: [03-01]"))
    assert found(project) == [("host-incompatible", "warning")]
    assert waves(project) == [["03-01"], ["03-02"]]


def test_an_unreadable_plan_is_one_finding_until_it_is_finished(project):
    project.write(f"{PHASE}/03-01-PLAN.md", b"---\nwave: 1\n---\n\xff\xfe\x00")
    plan(project, "03-02", 2, '["03-01"]')
    assert project.rules() == ["invalid-file"]
    project.write(f"{PHASE}/03-01-SUMMARY.md", "Done")
    assert project.rules() == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_files_give_the_same_report(project, encoding):
    more = "must_haves:\n  truths:\n\n    - Search works correctly"
    body = task("Add it", "\n  a.py\n  b.py\n")
    files = [plan(project, "03-01", more=more, body=body), plan(project, "03-02", 1, "\n  - 1")]
    files.append(plan(project, "03-03", files=["b.py"]))
    clean = project.check().to_dict()
    for file in files:
        file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    assert len(clean["findings"]) == 4
    assert project.check().to_dict() == clean


@pytest.mark.parametrize("entry", ["03-01 through 03-02", "03-01..03-02", "03-01 and 03-02"])
def test_several_ids_in_words_are_not_fixed_to_one(project, entry):
    plan(project, "03-01")
    plan(project, "03-02")
    plan(project, "03-03", wave=None, needs=f'["{entry}"]')
    (finding,) = project.check().findings
    assert (finding.rule, finding.blocks, finding.fixable) == ("unknown-dependency", False, False)


@pytest.mark.parametrize("path", ["C:/Users/kim/shop/a.py", r"D:\Users\kim\shop\a.py"])
def test_a_checkout_on_windows_only_warns(project, path):
    plan(project, "03-01", files=[path])
    assert [(f.rule, f.blocks) for f in project.check().findings] == [("unsafe-path", False)]


@pytest.mark.parametrize(
    ("body", "advisory"),
    [
        ("<task type='Checkpoint:decision'><done>a</done></task><done>b</done>", ["a"]),
        ('<task type="auto"><verify>make</verify><done>a</done></task>', ["a"]),
        ("<task>\n<acceptance_criteria>a</acceptance_criteria><done>b</done></task>", ["b"]),
        ("<task><verify><automated> </automated></verify><done>a</done></task>", []),
        ("<task><verify>make</verify><task><done>a</done></task>", []),
    ],
)
def test_criteria_that_never_block(project, body, advisory):
    plan(project, "03-01", more="must_haves:\n  truths: [t]", body=body)
    (node,) = project.check().plans[0].plan.nodes
    assert [node.criteria[position] for position in node.advisory] == advisory


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf", b"# Sum\0\0\0\0\0\0\0"])
def test_an_empty_or_unreadable_summary_finishes_nothing(project, content):
    plan(project, "03-01")
    project.write(f"{PHASE}/03-01-SUMMARY.md", content)
    assert waves(project) == [["03-01"]]
    assert found(project) == [("invalid-file", "warning")]


def test_empty_summaries_count_only_where_the_project_has_no_other_kind(project):
    for name in ("03-01", "03-02", "03-03"):
        plan(project, name)
        project.write(f"{PHASE}/{name}-SUMMARY.md")
    assert waves(project) == []
    plan(project, "02-01", at=EARLIER)
    project.write(f"{EARLIER}/02-01-SUMMARY.md", "Done")
    assert waves(project) == [["03-01", "03-02", "03-03"]]


def checked_by(command: str, kind: str = "auto") -> str:
    return f'<task type="{kind}"><verify><automated>{command}</automated></verify></task>\n'


@pytest.mark.parametrize(
    "words", ["npm test passes", "touch Save button", "Open the page", "pytest {test_file}"]
)
def test_an_automated_check_that_is_no_command_warns(project, words):
    plan(project, "03-01", body=checked_by("make") + checked_by(f" {words} "))
    (finding,) = project.check().findings
    assert not finding.blocks
    assert marked(project, finding) == words


@pytest.mark.parametrize(
    "body",
    [
        checked_by("npm run lint &amp;&amp; npm test"),
        checked_by("`shop reindex all`"),
        checked_by("pytest || true"),
        checked_by("MISSING — Wave 0 must create tests/a.py first"),
        checked_by("Open the page", "checkpoint:human-verify"),
    ],
)
def test_a_command_a_stated_lack_and_a_checkpoint_are_silent(project, body):
    plan(project, "03-01", body=body)
    assert found(project) == []


def test_a_check_of_the_whole_plan_is_run_too(project):
    whole = "<verification><automated>make all</automated></verification>\n"
    file = PlanFile(plan(project, "03-01", body=checked_by("make") + whole).read_text())
    assert steps.verify(file) == "(make) &&\n(make all)"


@pytest.mark.parametrize(
    ("line", "conflicts"),
    [
        ("File: a.py", True),
        ("**Files to modify:** `a.py`, `b.py`", True),
        ("### [MODIFY] package.json", True),
        ("File: a.py (read only)", False),
        ("File: index.ts", False),
    ],
)
def test_a_bare_name_after_a_label_is_a_likely_claim(project, line, conflicts):
    for name in ("03-01", "03-02"):
        project.write(f"{PHASE}/{name}-PLAN.md", f"---\nwave: 1\n---\n{line}\n")
    assert (("file-conflict", "warning") in found(project)) == conflicts
