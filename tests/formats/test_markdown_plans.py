"""Kiro, compound-engineering, superpowers and plain Markdown: reading, fixing and old plans."""

import json
import re

import pytest

import plangate
from plangate.engine import discover, fix
from plangate.formats.status_store import store_of
from plangate.prose import task_fields
from tests.formats.test_mutations import COMPOUND, HEADED, KIRO
from tests.support import ROOT

SPEC = ".kiro/specs/shop/tasks.md"
PLAN = "docs/plans/shop.md"


def nodes(project, text, path=PLAN):
    project.write(path, text)
    found, (plan,), _ = discover.plans(str(project.root / path), {})
    return {n.id: n for n in store_of(found.root, plan).prepared(found.files, plan).nodes}


def waves(project, text, path=PLAN):
    return plangate.check(project.write(path, text)).plans[0].waves


def findings(project, text, path=PLAN):
    return [(f.rule, f.severity) for f in plangate.check(project.write(path, text)).findings]


def fixed(project, text, path=PLAN):
    fix.write(fix.mend(plangate.check(project.write(path, text))))
    return project.read(path)


def test_the_manual_s_example_is_ready_in_any_file(project):
    page = (ROOT / "README.md").read_text("utf-8")
    example = re.search(r"(?s)```markdown\n(.*?)```\n", page)[1]
    assert waves(project, example, "notes/login.md") == [["1", "2"], ["3"]]


@pytest.mark.parametrize(
    "opener", ["## Task {}: Go", "{}. Go", "## {}. Go", "- [ ] {}. Go", "**Task {}: Go**"]
)
def test_each_way_to_number_tasks(project, opener):
    text = "".join(f"{opener.format(n)}\n   - Files: a.py\n\n" for n in (1, 2))
    assert waves(project, text, "PLAN.md") == [["1"], ["2"]]


def test_a_file_with_no_tasks_is_shown_the_form(project):
    project.write("README.md", "# Shop\n\n1. Install\n2. Start\n")
    result = project.run("check", "README.md")
    assert result.returncode == 2
    assert "## Task 1:" in result.stderr


def test_silence_reaches_past_a_done_task(project):
    assert waves(project, "- [ ] 1. A\n- [x] 2. B\n- [ ] 3. C\n", SPEC) == [["1"], ["3"]]


def test_a_quoted_plan_adds_no_task(project):
    assert list(nodes(project, "## Task 1: A\n````md\n## Task 2: B\n```\n````\n")) == ["1"]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("None (independent of U1)", []),
        ("none, though U2 is near", []),
        ("U1 (unlike U2)", ["U1"]),
        ("Units 1 and 2", ["U1", "U2"]),
        ("U1–U3b", ["U1", "U2", "U3a", "U3b"]),
        ("Unit 3", ["U3a", "U3b"]),
        ("all prior", ["U1", "U2", "U3a", "U3b"]),
        ("U1 and a decision from U2", ["U1", "U2"]),
        ("U1; can run in parallel with U2", ["U1"]),
        ("U2. U4 is the only one to edit it", ["U2"]),
        ("U9", ["U9"]),
    ],
)
def test_dependencies(project, value, expected):
    text = "".join(f"### U{n}. Go\n" for n in (1, 2, "3a", "3b", 4))
    assert nodes(project, f"{text}**Dependencies:** {value}\n")["U4"].depends_on == expected


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("Modify: `a/b.py:12-40` (as `c.py` does)", ["a/b.py"]),
        ("`a.py` (modify) — call `c.py` / `d.py`", ["a.py"]),
        ("`a.py` / `b.py`", ["a.py", "b.py"]),
        ("Move: `a.py` -> `b/a.py`", ["a.py", "b/a.py"]),
        ("src/a.py, src/lib/, bin/run", ["src/a.py", "src/lib/", "bin/run"]),
        ("`app/(shop)/page.tsx`, `a/{b,c}.rb`", ["app/(shop)/page.tsx", "a/{b,c}.rb"]),
        ("read.py, check/a.py", ["read.py", "check/a.py"]),
        ("Reference: `a.py`", []),
        ("`a.py` (read only)", []),
        ("Test: inline unit and/or doc tests", []),
    ],
)
def test_files(entry, expected):
    assert [file.text for file in task_fields.written(entry)] == expected


@pytest.mark.parametrize(
    ("path", "text", "severity"),
    [
        (SPEC, KIRO, "error"),
        (PLAN, HEADED, "error"),
        (PLAN, COMPOUND, "warning"),
        (PLAN, f"> Use superpowers:executing-plans\n\n{HEADED}", "warning"),
    ],
)
def test_a_conflict_blocks_only_where_the_two_would_run_together(project, path, text, severity):
    assert findings(project, text, path) == [("file-conflict", severity)]


@pytest.mark.parametrize(
    ("field", "rule"),
    [("Files: the parser", "invalid-file"), ("Depends on: the schema", "unknown-dependency")],
)
def test_a_field_that_cannot_be_read_warns(project, field, rule):
    assert findings(project, f"## Task 1: A\n{field}\n") == [(rule, "warning")]


def test_the_files_of_a_task_with_a_spoilt_heading_warn(project):
    text = "## Task 1: A\nFiles: a.py\n## Tsak 2: B\nFiles: b.py\n"
    assert findings(project, text) == [("invalid-file", "warning")]


def test_old_mac_line_ends_do_not_change_the_format(project):
    assert findings(project, COMPOUND.replace("\n", "\r")) == [("file-conflict", "warning")]


def test_too_many_dependencies_are_refused(project):
    text = "".join(f"## Task {n}\nDepends on: all\n" for n in range(1, 1100))
    assert findings(project, text) == [("invalid-file", "error")]


def test_the_diff_of_a_long_plan_applies_and_is_small(project):
    pair = "## Task {0}1\nFiles: a{0}.py\n## Task {0}2\nDepends on: none\n"
    pair += "## Task {0}3\nFiles: a{0}.py\n"
    text = "".join(pair.format(n) for n in range(1, 200))
    project.write(PLAN, text)
    project.git("init", "-q")
    patch = project.run("fix").stdout
    project.write("fix.patch", patch)
    project.git("apply", "fix.patch")
    assert project.check().verdict == "READY"
    assert "\n-" not in patch


def kiro(*listed):
    tasks = "".join(f"- [ ] 1.{n} Update `src/f{n % 2}.py`\n" for n in (1, 2, 3, 10))
    return f'{tasks}- [ ] 2. Checkpoint\n\n```json\n{{"waves": [{", ".join(listed)}]}}\n```\n'


def test_a_wave_s_number_is_read_as_it_is_written(project):
    expected = [["1.1", "1.10"], ["1.2", "1.3"], ["2"]]
    assert waves(project, kiro("[1.1, 1.10]", "[1.2, 1.3]"), SPEC) == expected


def test_files_in_brackets_after_a_title_are_the_task_s_own(project):
    text = '- [ ] 1. Bar (`web/a.js`)\n- [ ] 2. Head (`web/a.js`)\n```\n{"waves": [[1, 2]]}\n```\n'
    assert findings(project, text, SPEC) == [("file-conflict", "error")]


def test_a_group_in_a_wave_takes_turns(project):
    text = "- [ ] 1. Group\n" + kiro('["1"]')
    assert waves(project, text, SPEC) == [["1.1"], ["1.2"], ["1.3"], ["1.10"], ["2"]]


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("[1.2]", ("wave-mismatch", "warning")),
        ("[1.2, 1.3, 1.1]", ("wave-mismatch", "warning")),
        ("[1.2, 1.3, 9.9]", ("unknown-dependency", "error")),
        ("[1.2, 1.3,]", ("invalid-file", "error")),
    ],
)
def test_faults_of_the_waves(project, last, expected):
    assert findings(project, kiro("[1.1, 1.10]", last), SPEC) == [expected]


def test_fix_splits_a_wave_and_renumbers_the_rest(project):
    text = kiro('{"id": 0, "tasks": ["1.1", "1.2", "1.3"]}', '{"id": 1, "tasks": ["1.10"]}')
    block = json.loads(re.search(r"\{.*\}", fixed(project, text, SPEC))[0])
    after = [(wave["id"], wave["tasks"]) for wave in block["waves"]]
    assert after == [(0, ["1.1", "1.2"]), (1, ["1.3"]), (2, ["1.10"])]


def test_fix_keeps_the_order_that_silence_gave(project):
    text = "## Task 1\nFiles: a.py\n## Task 2\nDepends on: none\n## Task 3\nFiles: a.py\n"
    expected = text.replace("3\n", "3\n**Depends on:** Task 2, Task 1\n")
    assert fixed(project, text.replace("\n", "\r\n")) == expected.replace("\n", "\r\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Verify: `pytest -q`", "pytest -q"),
        ("**Verify:**\n```bash\nmake\nmake test\n```", "make\nmake test"),
        ("Verify: `a.py` has the class", ""),
        ("Verify: open the page", ""),
        ("Run: `t a`\nExpected: FAIL\nRun: `t b`\nExpected: PASS", "t b"),
        ("Run: `t a`\nExpected: PASS\nRun: `t b`\nExpected: FAIL", ""),
        ("Run: `t a`\nExpected: PASS, except for the old failure", ""),
        ("```md\nRun: `t a`\nExpected: PASS\n```", ""),
    ],
)
def test_only_a_command_that_should_pass_is_a_verify(project, text, expected):
    assert nodes(project, f"## Task 1: A\n{text}\n")["1"].verify == expected


def test_duties(project):
    text = "- [ ] 1. Add it\n- [ ] 2. Checkpoint - all pass\n- [ ] 3. Manual smoke test\n"
    assert [n.duty for n in nodes(project, text, SPEC).values()] == ["work", "check", "person"]


BROKEN = "## Task 1: A\nDepends on: 7\n"


def test_an_uncommitted_plan_is_checked(project):
    project.task("a")
    project.commit()
    project.write(PLAN, BROKEN)
    assert project.check().verdict == "BLOCKED"


def test_a_committed_plan_is_counted_until_it_is_named_or_changed(project):
    project.task("a")
    base = project.commit()
    project.write(PLAN, BROKEN)
    project.commit()
    assert "Not checked: 1 old plan" in project.run("check").stdout
    assert project.run("check").returncode == 0
    assert project.run("check", PLAN).returncode == 1
    assert project.run("check", "--base", base).returncode == 1
    assert project.run("check", "--base", "HEAD").returncode == 0


def test_without_git_old_plans_do_not_block_another_kind(project):
    project.write(PLAN, BROKEN)
    assert project.check().verdict == "BLOCKED"
    project.task("a")
    assert project.check().verdict == "READY"


@pytest.mark.parametrize(
    ("other", "own", "mended"),
    [("1", "2", "2, 3"), ("1", "Task 2", "Task 2, Task 3"), ("1", "none", "3")],
)
def test_a_fix_writes_numbers_as_the_plan_does(project, other, own, mended):
    earlier = f"## Task 1\n## Task 2\nDepends on: {other}\n"
    rival = "## Task 3\nFiles: a.py\nDepends on: none\n"
    last = "## Task 4\nFiles: a.py\nDepends on: "
    project.write("PLAN.md", f"{earlier}{rival}{last}{own}\n")
    project.run("fix", "--write", "PLAN.md")
    assert project.read("PLAN.md").endswith(f"{last}{mended}\n")
