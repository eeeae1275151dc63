"""The text report says what was checked, and no more than a reader needs."""

import pytest

from plangate.output import text

FEATURE = "specs/001-shop/tasks.md"
PHASE = ".planning/phases/01-shop"


def report(project, **options):
    return text.render(project.check(**options)).splitlines()


def waves(project):
    return [line.strip() for line in report(project) if line.startswith("  Wave")]


def checklist(project, marks):
    tasks = (f"- [ ] T{n:03} {mark} Create src/m{n}.py\n" for n, mark in enumerate(marks, 1))
    project.write(FEATURE, "".join(tasks))


def plan(project, number, files):
    front = f"---\nwave: 1\ndepends_on: []\nfiles_modified: [{', '.join(files)}]\n---\n"
    project.write(f"{PHASE}/01-0{number}-PLAN.md", front)


def test_a_run_of_single_tasks_is_one_line(project):
    checklist(project, [""] * 9 + ["[P]", "[P]", "", ""])
    assert waves(project) == [
        "Waves 0-8: T001 to T009, one at a time",
        "Wave 9: T010, T011",
        "Wave 10: T012",
        "Wave 11: T013",
    ]


def test_a_run_out_of_the_plan_s_order_names_each_task(project):
    for name, needs in {"a": [], "c": ["a"], "b": ["c"], "d": ["b"]}.items():
        project.task(name, depends_on=needs)
    assert waves(project) == ["Waves 0-3: a, c, b, d, one at a time"]


@pytest.mark.parametrize(
    "line",
    [
        "Scope: NOT CHECKED (no task names a file)",
        "Readiness: NOT CHECKED (no task has a criterion)",
    ],
)
def test_a_pass_with_nothing_to_check_does_not_pass(project, line):
    plan(project, 1, [])
    assert line in report(project)


@pytest.mark.parametrize("name", ["Scope", "Readiness"])
def test_a_finished_plan_is_not_said_to_pass(project, name):
    project.task("a", status="done")
    assert f"{name}: NOT CHECKED (every task is done)" in report(project, stage="running")


@pytest.mark.parametrize(
    "line",
    [
        "Scope: NOT CHECKED (1 file, but file-conflict is off)",
        "Readiness: NOT CHECKED (its rules are off)",
    ],
)
def test_a_pass_that_is_turned_off_does_not_pass(project, line):
    plan(project, 1, ["a.py"])
    project.config('[rules]\nfile-conflict="off"\nvague-criterion="off"\nweak-criterion="off"\n')
    assert line in report(project)


def test_a_near_miss_comes_before_the_new_files(project):
    project.touch("README.rst")
    project.task("a", file_scope=[*(f"src/m{n}.py" for n in range(9)), "README.md"])
    assert "  1. [SCOPE] a: README.md does not exist" in report(project)


def test_a_phase_of_small_plans_is_not_large(project):
    for number in range(1, 5):
        plan(project, number, [f"src/p{number}/m{n}.py" for n in range(10)])
    assert project.rules() == []


def test_a_plan_of_a_phase_is_large_by_the_paths_that_it_lists(project):
    project.touch(*(f"lib/m{n}.py" for n in range(40)))
    plan(project, 1, [f"src/m{n}.py" for n in range(31)])
    plan(project, 2, ["lib/"])
    assert [f.message for f in project.check().findings] == ["01-01 lists 31 paths, more than 30"]
