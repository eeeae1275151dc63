"""What must hold for a run of any format."""

import os

import pytest

from tests.runner.plans import FORMATS, done, item, write_tag
from tests.runner.support import (
    CHECKOUT,
    WORK,
    configure,
    files,
    kill_a_run,
    run,
    say,
    states,
    trace,
    verdict,
)
from tests.runner.test_crashes import cut_at_each_write

HANG_ONCE = f'[ -e "$OUT/ready" ] || {{ {say("ready")}; sleep 60; }}'


@pytest.fixture(params=FORMATS)
def plan(request, project):
    FORMATS[request.param].write(project)
    return FORMATS[request.param]


def on(name: str, shell: str) -> str:
    return f'{WORK}\nif [ "$PLANGATE_ID" = {name} ]; then {shell}; fi'


def test_a_killed_run_resumes_to_the_end(project, plan):
    first, second, third = plan.ids
    configure(project, on(second, HANG_ONCE))
    kill_a_run(project)
    assert done(project) == [first]
    assert verdict(run(project)) == "PASS"
    assert trace(project) == [first, second, second, third]
    assert done(project) == list(plan.ids)


def test_a_kill_while_a_change_is_checked_marks_nothing_done(project, plan):
    configure(project, verify=HANG_ONCE)
    kill_a_run(project)
    assert done(project) == []
    assert verdict(run(project)) == "PASS"


def test_undo_restores_every_byte_and_accept_marks_it_again(project, plan):
    configure(project)
    before = files(project)
    assert verdict(run(project)) == "PASS"
    assert project.run("undo", plan.ids[0]).returncode == 0
    assert files(project) == before
    assert project.run("accept", plan.ids[0]).returncode == 0
    assert done(project) == [plan.ids[0]]


def test_a_failure_leaves_the_plan_as_it_was(project, plan):
    configure(project, f"{WORK}; false")
    before = files(project)
    assert verdict(run(project)) == "FAIL"
    assert files(project) == before
    assert states(project)[plan.ids[0]]["state"] == "failed"


@pytest.mark.parametrize("isolation", ["workspace", "none"])
def test_a_worker_that_marks_its_task_done_proves_nothing(project, plan, isolation):
    marks = {
        "03-01": f"echo Done > {plan.path}/03-01-SUMMARY.md",
        "T001": f"sed -i 's/. . T001/[X] T001/' {plan.path}",
        "1": f"sed -i 's/in-progress/done/' {plan.path}",
    }
    configure(project, f"{WORK}; {marks[plan.ids[0]]}; false", isolation=isolation)
    assert verdict(run(project)) == "FAIL"
    assert done(project) == []


def test_each_commit_holds_its_tasks_status(project, plan):
    configure(project)
    project.commit()
    assert verdict(run(project, "--commit")) == "PASS"
    assert project.git("status", "--porcelain") == ""
    project.git("checkout", "-q", "HEAD~2")
    assert done(project) == [plan.ids[0]]


def reword(plan, number: int) -> str:
    found = f"$(grep -rl 'Add part {number}' {CHECKOUT}/{plan.path})"
    return f"sed -i 's/Add part {number}/Add a much longer part {number}/' {found}"


def test_a_task_that_is_edited_while_it_runs_stays_pending(project, plan):
    configure(project, on(plan.ids[0], reword(plan, 1)))
    assert verdict(run(project)) == "INCOMPLETE"
    assert done(project) == []
    assert not [path for path, data in files(project).items() if b"in-progress" in data]


def test_an_edit_to_another_task_is_kept_and_moves_no_mark(project, plan):
    configure(project, on(plan.ids[1], reword(plan, 1)))
    run(project)
    assert done(project) == list(plan.ids)
    assert any(b"much longer" in data for data in files(project).values())


def test_check_knows_that_the_plan_has_started(project, plan):
    configure(project)
    run(project, plan.ids[0])
    assert project.check().plans[0].context.stage == "running"


def test_several_unfinished_plans_are_listed_and_nothing_starts(project):
    for each in FORMATS.values():
        each.write(project)
    configure(project)
    result = run(project)
    assert result.returncode == 2
    assert result.stdout.count("(3 tasks left)") == 3
    assert trace(project) == []


def test_plan_picks_a_tag(project):
    write_tag(project, item(1), later=[item(7)])
    configure(project)
    assert verdict(run(project, "--plan", ".taskmaster/tasks/tasks.json#later")) == "PASS"
    assert trace(project) == ["7"]


@pytest.mark.parametrize(
    ("plan", "command"),
    [("gsd", "run"), ("spec-kit", "undo"), ("task-master", "accept")],
    indirect=["plan"],
)
def test_after_a_kill_at_any_write_the_mark_agrees_with_the_work(project, plan, command):
    first = plan.ids[0]
    configure(project, f"{WORK}; {say('armed')}")
    before = files(project)
    if command != "run":
        run(project, first)
    if command == "accept":
        project.run("undo", first)
    options = ["--mode", "sequential"] if command == "run" else []
    for _ in cut_at_each_write(project, "kill", command, first, *options):
        for lock in project.root.glob(".taskmaster/tasks/*.lock"):
            os.utime(lock, (1, 1))  # or the next run waits ten seconds for it to go stale
        if verdict(run(project, first, "--worker", "false")) == "PASS":
            assert done(project) == [first]
            assert project.read(f"src/{first}.py") == "work\n"
        else:
            assert files(project) == before


def test_an_old_plan_that_records_no_progress_is_passed_over(project):
    old = "# Old Implementation Plan\n\n### Task 1: Add it\n\n**Files:**\n- Create: `src/1.py`\n"
    project.commit()
    project.write("docs/superpowers/plans/old.md", old)
    FORMATS["spec-kit"].write(project)
    configure(project)
    assert "2 unfinished plans" in run(project).stderr
    project.commit()
    assert verdict(run(project)) == "PASS"
    assert trace(project) == ["T001", "T002", "T003"]
