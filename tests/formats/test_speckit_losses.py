"""Whatever looks like a task or a feature is read, or is a finding."""

import json

import pytest

from plangate.engine.discover import NoPlan
from plangate.formats import checklist
from tests.formats.test_speckit import PLAN, check, pointed, summary, waves

RIVALS = "- [ ] T001 [P] Edit a/b.py\n- [ ] T002 [P] Edit a/b.py\n"
CONFLICT = ("file-conflict", "error", ["T001", "T002"])


def ids(report) -> list[str]:
    return [node.id for node in report.plans[0].plan.nodes]


def paths(project) -> list[str]:
    return [report.plan.path for report in project.check().plans]


@pytest.mark.parametrize(
    "other",
    ["Rotate the keys of the test server", "Create the till model", "Tax it in src/cart.py"],
)
@pytest.mark.parametrize("between", ["", "## Phase 2"])
def test_other_work_under_a_used_id_is_a_task(project, other, between):
    report = check(
        project, "- [x] T001 Create the cart model in src/cart.py", between, f"T001 {other}"
    )
    assert summary(report) == [("duplicate-id", "warning", ["T001", "T001#2"])]
    assert waves(report) == "T001#2"


@pytest.mark.parametrize("heading", ["## Left over", "## Progress"])
def test_the_tick_of_other_work_finishes_nothing(project, heading):
    assert CONFLICT in summary(check(project, RIVALS + heading, "- [x] T001 Phone the printers"))


@pytest.mark.parametrize("is_above", [True, False])
def test_a_list_of_progress_may_use_its_own_words(project, is_above):
    work = "## Work\n- [ ] T001 Create the cart in src/cart.py\n- [ ] T002 Create src/till.py"
    recap = "## Progress\n- [x] T001 Cart and prices\n- [ ] T002 Checkout"
    report = check(project, *([recap, work] if is_above else [work, recap]))
    assert (summary(report), waves(report)) == ([], "T002")


def test_a_closing_checklist_adds_no_task(project):
    work = [f"T00{n} Create src/part{n}.py" for n in (1, 2, 3)]
    closing = ["- [ ] Lint is clean", "T001-T002 Reviewed", "- [ ] Demo", "T003: Signed off"]
    report = check(project, *work, "## Final checklist", *closing, "- [ ] Released")
    assert (summary(report), ids(report)) == ([], ["T001", "T002", "T003"])


def test_the_box_under_a_task_s_heading_is_the_same_task(project):
    report = check(project, "### T001 Cart", "- [x] T001 Write the model", "### T002 Till")
    assert (summary(report), waves(report)) == ([], "T002")


def test_a_placeholder_id_is_one_finding_with_every_place(project):
    (finding,) = check(project, *(f"T00X Create src/{name}.py" for name in "abcde")).findings
    assert finding.rule == "duplicate-id"
    assert len({finding.fault.place.span, *(each.span for each in finding.fault.related)}) == 5


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("```sh\nmake", ""),
        ("~~~", ""),
        ("```sh\nmake", "```sh\nmake test\n```"),
        ("```", "```\nmake test\n```"),
        ("<!-- to do", ""),
        ("<!-- to do", "<!-- and this -->"),
    ],
)
def test_tasks_behind_an_unclosed_block_are_checked(project, above, below):
    report = check(project, "# Tasks", above, RIVALS, below)
    assert summary(report) == [("invalid-file", "warning", ["T001", "T002"]), CONFLICT]
    assert report.findings[0].location.line == 2


@pytest.mark.parametrize(
    "block",
    [
        "```\n- [ ] T008 An example\n```",
        "<!--\n- [ ] T008 Dropped\n-->",
        "<!--\n- [ ] T008 Dropped <!-- why -->\n-->",
        "```sh\nTask T001: the first",
        "Write each as `- [ ] T008 [P] Edit a/b.py`",
        "`- [ ] T008 [P] Edit a/b.py`",
        "- T008 was dropped from a/b.py",
        "- T001-T004 [P] in a/b.py",
        "- [ ] [P] tasks share no file",
    ],
)
def test_what_only_speaks_of_a_task_is_none(project, block):
    report = check(project, "T001 Edit a/b.py", "## Notes", block)
    assert (summary(report), ids(report)) == ([], ["T001"])


def test_too_many_unclosed_blocks_to_read_past_block(project):
    report = check(project, *(f"```sh\n- [ ] T00{n} Part {n}" for n in range(1, 9)))
    assert [each.rule for each in report.issues] == ["invalid-file"]


def test_a_file_that_is_one_markdown_fence_is_read(project):
    assert summary(check(project, "````markdown", RIVALS, "````")) == [CONFLICT]


@pytest.mark.parametrize(("box", "severity"), [(" ", "error"), ("x", "warning")])
def test_a_merge_conflict_blocks_while_work_is_left(project, box, severity):
    report = check(project, "<<<<<<< HEAD", f"- [{box}] T001 Start", "=======", ">>>>>>> theirs")
    assert summary(report) == [("invalid-file", severity, [])]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("- T002 Edit a/c.py", "T002"),
        ("-[ ] T002 Build", "T002"),
        ("> - [ ] T002 Build", "T002"),
        ("- [ ] t002 Build", "t002"),
        ("- [ ] FIX-2 Build", "FIX-2"),
        ("- [ ] T-DOCS Build", "T-DOCS"),
        ("- [ ] Build", "line-2"),
    ],
)
def test_a_task_that_is_written_unlike_its_neighbours_is_read(project, line, name):
    assert ids(check(project, "T001 Start", line, "T003 End")) == ["T001", name, "T003"]


def test_the_steps_of_a_task_are_no_tasks(project):
    report = check(project, "T001 Start", "  - [ ] [P] Edit a/b.py", "  - T001a: then a/c.py")
    assert ids(report) == ["T001"]


@pytest.mark.parametrize("subtasks", [["T001a"], ["T002", "T003"]])
def test_a_task_is_no_rival_of_its_subtasks(project, subtasks):
    lines = [f"  - [ ] {name} [P] Edit a/{name}.py" for name in subtasks]
    assert summary(check(project, f"T001 [P] Edit a/{subtasks[0]}.py", *lines)) == []


@pytest.mark.parametrize(
    "form",
    [
        "- [ ] **TASK-00{n}** [P]: Edit a/b.py",
        "- [ ] US1-T{n} [P] Edit a/b.py",
        "- [ ] 1.{n} [P] Edit a/b.py",
        "- [ ] [P] Edit a/b.py",
        "### Task {n} [P]\n- [ ] Edit a/b.py",
    ],
)
def test_a_feature_may_have_ids_of_its_own(project, form):
    project.touch(".specify/memory/constitution.md")
    report = check(project, "## 1. Work", form.format(n=1), form.format(n=2))
    assert [found[:2] for found in summary(report)] == [("file-conflict", "error")]


@pytest.mark.parametrize(
    ("named", "rules"), [("JOB-1", []), ("JOB-9", ["unknown-dependency"]), ("FR-9", [])]
)
def test_dependencies_use_the_feature_s_own_ids(project, named, rules):
    project.touch(".specify/memory/constitution.md")
    check(project, "- [ ] JOB-1 Start", f"- [ ] JOB-2 End (depends on {named})")
    assert project.rules() == rules


@pytest.mark.parametrize("text", ["", "\r\n \n", "\ufeff"])
def test_an_empty_file_blocks_only_where_no_other_plan_has_tasks(project, text):
    project.write(PLAN, text)
    assert project.check().verdict == "BLOCKED"
    project.task("a")
    assert summary(project.check()) == [("invalid-file", "warning", [])]


@pytest.mark.parametrize("text", ["```\n- [ ] T001 Sample\n```", "<!--\n- [ ] T001 Sample\n-->"])
def test_a_lone_feature_whose_tasks_are_all_hidden_is_never_ready(project, text):
    assert check(project, text).verdict == "BLOCKED"


def test_a_feature_in_prose_alone_is_named_and_blocks_no_other(project):
    project.touch(".specify/memory/constitution.md")
    project.write("specs/002-old/tasks.md", "# Tasks\n\nSee the tracker.\n")
    (finding,) = check(project, "T001 Start").findings
    assert (finding.severity, finding.location.path) == ("warning", "specs/002-old/tasks.md")


@pytest.mark.parametrize(
    "folder", [".kiro/specs/cart", "openspec/changes/cart", "specs/cart", "specs/archive/001-cart"]
)
@pytest.mark.parametrize("text", ["", "- [ ] 1. Cart\n  - [ ] 1.1 Edit a/b.py\n"])
def test_other_tools_and_shelved_features_are_left_alone(project, folder, text):
    project.touch(".specify/memory/constitution.md")
    project.touch(f"{folder}/{'spec' if 'archive' in folder else 'design'}.md")
    project.write(f"{folder}/tasks.md", text)
    project.write(PLAN, RIVALS)
    assert [path for path in paths(project) if path.startswith(("specs", "openspec"))] == [PLAN]


def test_features_may_be_grouped_in_folders(project):
    project.touch(".specify/memory/constitution.md")
    project.write("specs/shop/till/001-tax/tasks.md", RIVALS)
    assert summary(project.check()) == [CONFLICT]


@pytest.mark.parametrize("named", ["work/cart", "work\\cart\\", "./work/cart", "{root}/work/cart"])
def test_the_named_feature_and_those_beside_it_are_found(project, named):
    pointer = {"feature_directory": named.format(root=project.root.resolve())}
    project.write(".specify/feature.json", json.dumps(pointer))
    project.write("work/cart/tasks.md", RIVALS)
    project.write("work/till/tasks.md", RIVALS)
    assert paths(project) == ["work/cart/tasks.md", "work/till/tasks.md"]


def test_the_environment_may_name_the_feature(project, monkeypatch):
    monkeypatch.setenv("SPECIFY_FEATURE_DIRECTORY", "cart")
    project.touch(".specify/memory/constitution.md")
    project.write("cart/tasks.md", RIVALS)
    assert paths(project) == ["cart/tasks.md"]


@pytest.mark.parametrize("pointer", ["{", "[]", '{"feature_directory": "../cart"}'])
def test_a_pointer_to_nothing_in_the_project_finds_nothing(project, pointer):
    project.write(".specify/feature.json", pointer)
    project.write("../cart/tasks.md", RIVALS)
    with pytest.raises(NoPlan):
        project.check()


@pytest.mark.parametrize(
    ("unit", "times", "what"),
    [
        ("a", checklist.MAX_CHARACTERS, "characters"),
        ("\r", checklist.MAX_LINES, "lines"),
        ("- [ ] T1 A\n", checklist.MAX_TASKS, "tasks"),
        ("a.ts, ", checklist.MAX_FILE_NAMES + 1, "file names"),
        ("- T001-T199 depends on T001-T199\n", 3, "dependencies"),
    ],
)
def test_a_file_past_a_limit_is_refused(project, unit, times, what):
    tasks = [f"T0{n:02} Part" if n < 100 else f"- [ ] T{n} Part" for n in range(1, 200)]
    (finding,) = check(project, *tasks, "## Notes", unit * times).findings
    assert (finding.rule, finding.severity) == ("invalid-file", "error")
    assert finding.message.endswith(what)


def test_a_task_on_the_line_of_another_keeps_its_columns(project):
    (finding,) = check(project, RIVALS.replace("\n", " ", 1)).findings
    assert pointed(project, finding.location) == "a/b.py"
