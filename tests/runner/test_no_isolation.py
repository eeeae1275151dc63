"""`isolation = "none"`: the checkout is the only workspace."""

from tests.runner.support import (
    NOTE,
    WORK,
    configure,
    diff,
    each,
    files,
    kill_a_run,
    run,
    say,
    status,
    summary,
    trace,
    verdict,
)
from tests.support import TASKS


def in_place(project, worker=WORK, **settings):
    configure(project, worker, isolation="none", **settings)
    return run(project, mode="parallel")


def test_workers_take_turns_in_the_checkout_under_the_same_proof(project):
    project.task("a", verify="test -s src/a.py")
    project.task("b")
    project.task("c")
    result = in_place(project, "echo $PLANGATE_SLOT:$(pwd -P) >>$OUT/where; " + each(c="true"))
    assert trace(project, "where") == [f"1:{project.root}"] * 3
    for words in ("  done: a", "  done but unverified: b", "  failed: c"):
        assert words in summary(result)


def test_a_failed_change_stays_until_it_is_undone(project):
    project.task("a", verify="false")
    assert (verdict(in_place(project)), files(project)) == ("FAIL", {"src/a.py": b"work\n"})
    assert (project.run("undo", "a").returncode, files(project)) == (0, {})


def test_undo_brings_back_what_a_workers_reset_wiped(project):
    project.write("notes.txt", "old\n")
    project.commit()
    project.write("notes.txt", "uncommitted\n")
    project.write("draft.txt", "untracked\n")
    project.task("a")
    before = files(project)
    assert "held: a" in summary(in_place(project, f"git reset -q --hard; rm draft.txt; {WORK}"))
    assert (project.run("undo", "a").returncode, files(project)) == (0, before)


def test_running_again_does_not_release_a_held_task(project):
    project.touch("notes.txt")
    project.task("a")
    in_place(project, f"{WORK}; rm notes.txt")
    assert "held: a" in summary(in_place(project))


def test_adding_nothing_to_a_failed_attempt_is_not_done(project):
    project.task("a")
    in_place(project, f"{WORK}; exit 1")
    assert verdict(in_place(project, "true")) == "FAIL"


def test_a_retry_may_finish_the_work_that_is_there(project):
    project.task("a", verify="test -s src/a.py")
    in_place(project, f"{WORK}; exit 1")
    assert verdict(in_place(project, "true")) == "PASS"


def test_a_worker_cannot_mark_another_task_done(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    in_place(project, f"sed -i s/pending/done/ {TASKS}/b.json; exit 1")
    assert (verdict(in_place(project)), trace(project)) == ("PASS", ["a", "a", "b"])


def test_a_workers_done_does_not_outlive_a_killed_runner(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    claim = f"sed -i -E 's/in_progress|pending/done/' {TASKS}/?.json"
    configure(project, f"echo half >half.txt; {claim}; {say('ready')}; sleep 600", isolation="none")
    kill_a_run(project)
    assert verdict(run(project, "--worker", f"{NOTE}; {WORK}")) == "CONDITIONAL"
    assert trace(project) == ["a", "a", "b"]
    assert "+half" in diff(project, "a")


def test_a_validator_that_undoes_the_work_does_not_pass_it(project):
    project.task("a")
    result = in_place(project, validator="rm -r src; echo VERDICT: PASS")
    assert (verdict(result), status(project, "a")) == ("FAIL", "failed")
    assert "+work" in diff(project, "a", "--all")


def test_a_task_file_that_a_worker_broke_is_left_alone(project):
    project.task("a")
    assert verdict(in_place(project, f"{WORK}; echo '{{' >{TASKS}/a.json")) == "INCOMPLETE"
    assert project.read(f"{TASKS}/a.json") == "{\n"


def test_a_plan_that_a_worker_cleaned_away_can_be_had_back(project):
    project.commit()
    project.task("a")
    project.write(".oh-my-link/plans/plan.md", "An afternoon of planning\n")
    result = in_place(project, f"rm -r .oh-my-link/plans; {WORK}")
    assert "plan.md" in summary(result)
    assert "An afternoon of planning" in diff(project, "a", "--all")
