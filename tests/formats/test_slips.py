"""Slips and loose wording in each format: none passes in silence, and no guess blocks."""

import json

import pytest

from plangate.formats.gsd import phase
from tests.formats.gsd_plans import PHASE, plan
from tests.formats.test_speckit import check, summary
from tests.formats.test_taskmaster import CURRENT, item, save
from tests.support import TASKS, task

FIRST = "T001 [P] Create src/models.py"
BLOCKS = [("file-conflict", "error", ["T001", "T002"])]
WARNS = [("file-conflict", "warning", ["T001", "T002"])]


@pytest.mark.parametrize(
    "words",
    [
        ", modelled after T001",
        ", patterned closely after T001",
        "; name it after T001",
        " (can run before or after T001)",
        " (before/after T001)",
        " (need not run after T001)",
        " (no longer depends on T001)",
        " (doesn’t strictly need to be after T001)",
        " (was: depends on T001)",
        " ~~(depends on T001)~~",
    ],
)
def test_wording_that_orders_nothing_hides_no_conflict(project, words):
    assert summary(check(project, FIRST, f"T002 [P] Add Order to src/models.py{words}")) == BLOCKS


@pytest.mark.parametrize(
    "words", [" after T001", " (not until after T001)", " (depends on ~~T009~~ T001)"]
)
def test_wording_that_orders(project, words):
    assert summary(check(project, FIRST, f"T002 [P] Add Order to src/models.py{words}")) == []


@pytest.mark.parametrize(
    "line",
    [
        "- T002 [P] (removed, merged into T001) Edit src/models.py",
        "T002 [P] [CANCELLED] Edit src/models.py",
        "T002 [P] Edit src/models.py (dropped)",
        "T002 [P] Verify email on signup in src/models.py",
    ],
)
def test_a_line_that_may_write_nothing_only_warns(project, line):
    assert summary(check(project, FIRST, line)) == WARNS


@pytest.mark.parametrize(
    ("heading", "box", "found"),
    [
        ("Removed tasks", "- [ ] ", WARNS),
        ("Out of scope", "- [ ] ", WARNS),
        ("Format: `[ID] [P?] Description`", "- [ ] ", WARNS),
        ("Ideas for later", "- ", WARNS),
        ("Format dates", "- [ ] ", BLOCKS),
        ("Deferred loading", "- [ ] ", BLOCKS),
    ],
)
def test_a_section_that_is_no_work_only_warns(project, heading, box, found):
    lines = [f"{box}T00{number} [P] Edit src/a.py" for number in (1, 2)]
    assert summary(check(project, "T009 Create src/b.py", f"## {heading}", *lines)) == found


@pytest.mark.parametrize(
    ("first", "second", "found"),
    [
        ("src/a.py", "@src/a.py", BLOCKS),
        ("@vendor/kit/a.js", "@vendor/kit/a.js", []),
        ("bin/deploy", "bin/deploy", BLOCKS),
        ("bin/absent", "bin/absent", WARNS),
        ("scripts/db", "scripts/db", []),
        ("Gemfile", "Gemfile", BLOCKS),
    ],
)
def test_files_with_a_mark_or_no_extension(project, first, second, found):
    project.touch("bin/deploy", "scripts/db/seed.sh", "Gemfile")
    lines = f"T001 [P] Add carts to {first}", f"T002 [P] Add orders to {second}"
    assert summary(check(project, *lines)) == found


@pytest.mark.parametrize(
    ("path", "name", "rules"),
    [
        ("002-b/task.md", "T001", ["invalid-file"]),
        ("001-demo/tasks-phase2.md", "T002", ["invalid-file"]),
        ("001-demo/tasks-summary.md", "T001", []),
        ("001-demo/tasks.old.md", "T002", []),
    ],
)
def test_spec_kit_tasks_under_another_name(project, path, name, rules):
    project.touch("specs/002-b/spec.md")
    project.write(f"specs/{path}", f"- [ ] {name} Create src/b.py\n")
    assert [finding.rule for finding in check(project, FIRST).findings] == rules


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("03-02/PLAN.md", ["invalid-file"]),
        ("../03-02-PLAN.md", ["invalid-file"]),
        ("03-02-PLAN", ["invalid-file"]),
        ("03-02-PLNA.md", ["invalid-file"]),
        ("03-02-PLAN copy.md", ["invalid-file"]),
        ("03-02-PLAN-review-ui.md", ["invalid-file"]),
        ("03-01-PLAN copy.md", []),
        ("03-02-PLAN.md.bak", []),
    ],
)
def test_a_gsd_plan_under_another_name(project, name, rules):
    project.write(f"{PHASE}/{name}", plan(project, "03-01").read_text())
    assert project.rules() == rules


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        ("files_modified:\n  modify: [src/a.py]", "file-conflict"),
        ("files_modified:\n  - modify: [src/b.py, src/a.py]", "file-conflict"),
        ("files_modified: {modify: [src/a.py]}", "file-conflict"),
        ("files_modified: [src/b.py]\nfiles_to_modify: [src/a.py]", "file-conflict"),
        ("files_modified:\n  - src/b.py\n---\n  - src/a.py", "host-incompatible"),
        ("depends_on: []\n---\n\nfiles_modified: []", "host-incompatible"),
    ],
)
def test_no_gsd_claim_is_lost(project, lines, rule):
    plan(project, "03-01", files=["src/a.py"])
    project.write(f"{PHASE}/03-02-PLAN.md", f"---\nwave: 1\n{lines}\n---\n")
    assert project.rules() == [rule]


def test_the_yaml_parser_gets_only_so_much_of_a_project(project, monkeypatch):
    monkeypatch.setattr(phase, "MAX_PARSED", 100)
    plan(project, "03-01", more='"type": execute')
    plan(project, "04-01", more='"type": execute', at=".planning/phases/04-cart")
    assert summary(project.check()) == [("invalid-file", "warning", ["04-01"])]


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("---\nstatus: pending\n---\n", ["file-conflict"]),
        ("---\nstatus: not_started\n---\n", ["file-conflict"]),
        ("---\nstatus: checkpoint\n---\n", ["file-conflict"]),
        ("\n---\nstatus: halted\n---\n", ["file-conflict"]),
        ("# Summary\n**Status:** PAUSED at task 1\n", ["file-conflict"]),
        ("---\nstatus: pending-review\n---\n", []),
    ],
)
def test_a_summary_of_unfinished_work_hides_no_conflict(project, text, rules):
    plan(project, "03-01", files=["a.py"])
    plan(project, "03-02", files=["a.py"])
    project.write(f"{PHASE}/03-02-SUMMARY.md", text)
    assert project.rules() == rules


@pytest.mark.parametrize(
    ("before", "after"), [("none", " [03-01]"), ("[N/A]", " [03-01]"), ("\n- None", "\n- 03-01")]
)
def test_fix_replaces_a_dependency_that_says_none(project, before, after):
    plan(project, "03-01", files=["a.py"])
    file = plan(project, "03-02", needs=before, files=["a.py"])
    project.run("fix", "--write")
    assert f"depends_on:{after}\nfiles" in file.read_text()


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        ("sub/b.json", ["host-incompatible"]),
        ("b", ["host-incompatible"]),
        ("b.json.md", ["host-incompatible"]),
        ("archive/b.json", []),
        ("a.json.save", []),
    ],
)
def test_an_oh_my_link_task_under_another_name(project, name, rules):
    project.task("a")
    project.write(f"{TASKS}/{name}", json.dumps(task("b")))
    assert project.rules() == rules


@pytest.mark.parametrize(
    ("data", "rule"),
    [
        ({"master": {"tasks": [item(1)], "feat": {"tasks": [item(2)]}}}, "invalid-file"),
        ({"master": {"tasks": [item(1)], "metadata": {"a": {"tasks": [item(2)]}}}}, "invalid-file"),
        ({"master": {"tasks": [item(1)]}, "2": item(2)}, "invalid-file"),
        ({"master": {"tasks": [item(1, feat={"tasks": [item(2)]})]}}, "schema"),
    ],
)
def test_task_master_tasks_behind_a_misplaced_brace(project, data, rule):
    project.write(CURRENT, json.dumps(data))
    assert project.rules() == [rule]


@pytest.mark.parametrize(
    ("strategy", "rules"), [("`pytest tests/cart` exits 0", []), ("", ["weak-criterion"])]
)
def test_a_sound_strategy_serves_for_the_subtasks(project, strategy, rules):
    subtask = item(1, testStrategy="Everything works correctly")
    save(project, item(1, testStrategy=strategy, subtasks=[subtask]))
    assert project.rules() == rules


@pytest.mark.parametrize(
    ("own", "rules"), [("src/a.py", ["missing-dependency"]), ("tests/test_b.py", [])]
)
def test_a_task_needs_a_file_from_one_that_waits_for_it(project, own, rules):
    project.task("a", description="Import x from src/b.py.", file_scope=[f"{own} (new)"])
    project.task("b", file_scope=["src/b.py (new)"], depends_on=["a"])
    assert project.rules() == rules


@pytest.mark.parametrize(
    "lines",
    [
        ["- [ ] Both [P] tasks above add docstrings in src/models.py"],
        ["", "Example:", "", "    - [ ] T002 [P] Create src/models.py"],
        ["", "<<<<<<< starts a merge conflict"],
    ],
)
def test_prose_that_looks_like_a_task_or_a_marker_does_not_block(project, lines):
    assert not any(finding.blocks for finding in check(project, FIRST, *lines).findings)
