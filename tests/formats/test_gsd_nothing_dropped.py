"""Whatever looks like a GSD plan, a dependency or a file list is read, or is a finding."""

import pytest

from tests.formats.gsd_plans import PHASE, marked, plan

CONFLICT = ("file-conflict", "error")


def found(project) -> list[tuple[str, str]]:
    return [(each.rule, each.severity) for each in project.check().findings]


def waves(project):
    return project.check().plans[-1].waves


def rivals(project, text: str, newline: str = "\n") -> None:
    """A plan that claims src/a.py, and one with this text."""
    plan(project, "03-01", files=["src/a.py"])
    project.write(f"{PHASE}/03-02-PLAN.md", text.replace("\n", newline).encode())


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "lines",
    [
        '"files_modified":\n  - src/a.py',
        "files_modified :\n  - src/a.py",
        "files_modified: |\n  src/b.py\n  src/a.py",
        "files_modified: >-\n  - src/b.py\n  - src/a.py",
        "files_modified:\n  src/b.py\n  src/a.py",
        "files_modified:\n  -src/b.py\n  -src/a.py",
        "shared: &list\n  - src/a.py\nfiles_modified: *list",
        "files_modified: &list [src/a.py]",
        "files_modified:\n  - !!str src/a.py",
        "files_modified:\n  - [src/b.py, src/a.py]",
        "files_modified:\n  new: [src/b.py]\n  changed:\n    - src/a.py",
        "files_modified:\n  - {why: new, path: src/a.py}",
        'files_modified:\n  - "@src/a.py"',
        "files_modified: [“src/a.py”]",
    ],
)
def test_every_way_to_write_the_files_keeps_the_conflict(project, lines, newline):
    rivals(project, f"---\nwave: 1\n{lines}\n---\n", newline)
    assert found(project) == [CONFLICT]
    assert "src/a.py" in marked(project, project.check().findings[0])


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("files_modified: [src/a.py]\nfiles_modified: [src/b.py]", 4),
        ("files_modified:\n  - src/b.py\n  -src/a.py", 5),
        ("files_modified: [src/b.py]\n  - src/a.py", 4),
        ('files_modified: ["src/b.py" "src/a.py"]', 3),
        ("files_modified: *gone", 3),
        ("base: &b {files_modified: [src/a.py]}\n<<: *b", 4),
    ],
)
def test_front_matter_that_cannot_be_read_whole_warns_at_the_spot(project, lines, line):
    rivals(project, f"---\nwave: 1\n{lines}\n---\n")
    (finding,) = [each for each in project.check().findings if each.rule == "invalid-file"]
    assert (finding.location.line, finding.blocks) == (line, False)


@pytest.mark.parametrize(
    "text",
    [
        "---\nfiles_modified:\n<<<<<<< HEAD\n  - b.py\n=======\n  - c.py\n>>>>>>> other\n---\n",
        "<<<<<<< HEAD\n---\nwave: 1\n---\n=======\n---\nwave: 2\n---\n>>>>>>> other\n",
    ],
)
def test_an_unfinished_merge_blocks(project, text):
    rivals(project, text)
    assert found(project) == [("invalid-file", "error")]


@pytest.mark.parametrize(
    ("text", "is_claimed"),
    [
        ("# Plan\n\n**File:** `src/a.py` (changed)\n", True),
        ("# Plan\n\n**Files**: src/b.py, src/a.py\n", True),
        ("# Plan\n\n## Files to modify\n\n- `src/b.py`\n- `src/a.py` - add a route\n", True),
        ("# Plan\n\n### [MODIFY] src/a.py\n", True),
        ("---\nwave: 1\nfilesModified:\n  - src/a.py\n---\n", True),
        ("---\nwave: 1\nfiles: [src/a.py]\n---\n", True),
        ("wave: 1\nfiles_modified:\n  - src/a.py\n---\n", True),
        ("<files>src/a.py\n", True),
        ("# Plan\n\nFiles to read:\n- src/a.py\n", False),
        ("# Plan\n\nFile: src/a.py (reference only)\n", False),
        ("# Plan\n\nFile: src/b.py - calls src/a.py\n", False),
        ("---\nfiles_modified: [src/b.py]\n---\nFile: src/a.py\n", False),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_files_under_a_label_only_warn(project, text, is_claimed, newline):
    rivals(project, text, newline)
    assert found(project) == ([("file-conflict", "warning")] if is_claimed else [])


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("---\ndepends-on: [03-01]\n---\n", True),
        ('---\ndepends_on: []\ndependencies:\n  - "01"\n---\n', True),
        ("---\nplan: 2\n  depends_on: [03-01]\n---\n", True),
        ("# Plan\n\n**Depends on:** Plan 03-01\n", True),
        ("# Plan\n\n**Depends on:** 02-01\n", False),
        ("# Plan\n\nDependencies:\n1. Room\n", False),
    ],
)
def test_a_dependency_outside_depends_on_warns(project, text, warns):
    rivals(project, text)
    assert found(project) == ([("schema", "warning")] if warns else [])


@pytest.mark.parametrize("blank", ["", " \r\n\n", "\ufeff"])
def test_an_empty_plan_blocks_beside_a_written_one_until_it_is_finished(project, blank):
    project.write(f"{PHASE}/03-01-PLAN.md", blank)
    assert found(project) == [("invalid-file", "warning")]
    plan(project, "03-02", 2, '["03-01"]')
    assert found(project) == [("invalid-file", "error")]
    project.write(f"{PHASE}/03-01-SUMMARY.md", "Done")
    assert found(project) == []


@pytest.mark.parametrize("lines", ['"truths": [it is red]', "truths: >\n    it is\n    red"])
def test_truths_in_an_unusual_shape_are_read(project, lines):
    plan(project, "03-01", more=f"must_haves:\n  {lines}")
    assert project.check().plans[0].plan.nodes[0].criteria == ["it is red"]


def test_an_outline_of_empty_plans_is_one_warning(project):
    project.touch(f"{PHASE}/03-01-PLAN.md", f"{PHASE}/03-02-PLAN.md")
    assert found(project) == [("invalid-file", "warning")]


def test_a_plan_past_the_limit_is_refused(project):
    plan(project, "03-01", body="\n" * 500_000)
    (finding,) = project.check().findings
    assert finding.message == "03-01-PLAN.md has more than 500,000 characters"


@pytest.mark.parametrize(
    ("line", "rules"),
    [
        ("status: blocked", []),
        ('"status": "Halted at task 2"', []),
        ("Status: PAUSED", ["host-incompatible"]),
        ("status: partial  # one task is left", ["host-incompatible"]),
        ("status: failed", ["host-incompatible"]),
    ],
)
def test_a_summary_of_stopped_work_finishes_nothing(project, line, rules):
    plan(project, "03-01")
    plan(project, "03-02", 2, '["03-01"]')
    project.write(f"{PHASE}/03-01-SUMMARY.md", f"---\r\n{line}\r\n---\r\n".encode("utf-8-sig"))
    assert waves(project) == [["03-01"], ["03-02"]]
    assert project.rules() == rules


@pytest.mark.parametrize(
    "text", ["---\nstatus: complete\n---\nstatus: failed", "# A\n## Test 1\nStatus: failed"]
)
def test_only_the_head_of_a_summary_gives_its_status(project, text):
    plan(project, "03-01")
    project.write(f"{PHASE}/03-01-SUMMARY.md", text)
    assert waves(project) == []


@pytest.mark.parametrize(
    ("plans", "summary", "pending"),
    [
        (["01", "02"], "03-01-SUMMARY", ["02"]),
        (["02", "03"], "03-03-SUMMARY", ["02"]),
        (["03-01", "03-02"], "01-SUMMARY", ["03-02"]),
        (["03-01", "03-02"], "3-SUMMARY-1", ["03-02"]),
        (["03-01", "03-02"], "03-01_summary", ["03-02"]),
        (["03-01", "03-03"], "03-SUMMARY", ["03-01", "03-03"]),
        (["03-01"], "SUMMARY", []),
        (["03"], "03-01-SUMMARY", []),
        (["03-01"], "03-02-SUMMARY", ["03-01"]),
        (["03-01"], "03-PLAN-SUMMARY", ["03-01"]),
        (["03-01"], "03-RESEARCH-SUMMARY", ["03-01"]),
        (["03-01"], "03-PLANNING-SUMMARY", ["03-01"]),
        (["03-01-api", "03-01-ui"], "03-01-api-SUMMARY", ["03-01-ui"]),
    ],
)
def test_a_summary_is_matched_by_its_numbers(project, plans, summary, pending):
    for name in plans:
        plan(project, name)
    project.write(f"{PHASE}/{summary}.md", "Done")
    assert [name for wave in waves(project) for name in wave] == pending


def save_as(project, name: str) -> None:
    project.write(f"{PHASE}/{name}", "---\nwave: 1\nfiles_modified: [a.py]\n---\n")


@pytest.mark.parametrize(
    "name",
    ["03-PLAN-02.md", "03-02-PLAN-ui.md", "03-02_PLAN.md", "03-02-PLAN.md.txt", "03-02-ui.md"],
)
def test_a_plan_under_another_name_warns_until_it_is_finished(project, name):
    plan(project, "03-01")
    save_as(project, name)
    (finding,) = project.check().findings
    assert (finding.message, finding.blocks) == (f"not checked as a plan: {name}", False)
    project.write(f"{PHASE}/03-02-SUMMARY.md", "Done")
    assert found(project) == []


@pytest.mark.parametrize(
    "name", ["03-01-PLAN.pre-bounce.md", "03-01-PLAN.md.orig", "03-PLAN-CHECK.md"]
)
def test_a_copy_or_a_review_is_no_plan(project, name):
    plan(project, "03-01")
    save_as(project, name)
    assert found(project) == []


@pytest.mark.parametrize(
    ("shape", "warnings"),
    [("plans/PLAN-0{}-ui.md", []), ("03-PLAN-0{}.md", [("host-incompatible", "warning")])],
)
def test_a_phase_with_only_other_names_is_read(project, shape, warnings):
    save_as(project, shape.format(1))
    save_as(project, shape.format(2))
    assert found(project) == [*warnings, CONFLICT]
    project.write(f"{PHASE}/{shape.format(1).replace('PLAN', 'SUMMARY')}", "Done")
    assert found(project) == warnings
