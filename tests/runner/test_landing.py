"""A change on its way into the checkout: merging, the checks there, and the last look."""

import pytest

from tests.runner.support import (
    CHECKOUT,
    LINES,
    MEET,
    WORK,
    after,
    configure,
    diff,
    each,
    files,
    hear,
    run,
    say,
    status,
    summary,
    trace,
    verdict,
)
from tests.support import TASKS


def in_turn(project, a: str, b: str, **settings):
    """Both start from the same files, and a lands first."""
    configure(project, f"{MEET}; {WORK}; " + each(a=a, b=f"{after('a')}; {b}"), **settings)
    return run(project, mode="parallel")


def test_edits_to_different_lines_of_one_file_both_land(project):
    project.write("app.txt", LINES)
    project.task("a")
    project.task("b")
    in_turn(project, "sed -i 's/line 1/a/' app.txt", "sed -i 's/line 9/b/' app.txt")
    assert project.read("app.txt") == LINES.replace("line 1", "a").replace("line 9", "b")
    assert sorted(trace(project)) == ["a", "b"]


def test_a_conflict_goes_back_to_the_worker_and_uses_no_retry(project):
    project.write("app.txt", "start\n")
    project.task("a")
    project.task("b")
    result = in_turn(project, "echo a >>app.txt", "cat >$OUT/brief; echo b >>app.txt", retries=0)
    assert (verdict(result), project.read("app.txt")) == ("CONDITIONAL", "start\na\nb\n")
    assert "does not merge" in project.read("../brief")
    assert "+b\n" in project.read("../brief")


def test_a_clean_merge_that_breaks_the_project_is_taken_out(project):
    project.write("lib.sh", "greet() { :; }\n")
    project.task("a", file_scope=["lib.sh", "src/a.py (new)"])
    project.task("b", file_scope=["main.sh (new)", "src/b.py (new)"])
    check = ". ./lib.sh; test ! -e main.sh || . ./main.sh"
    result = in_turn(project, "sed -i s/greet/hail/ lib.sh", "echo greet >main.sh", verify=check)
    assert (verdict(result), status(project, "a"), status(project, "b")) == (
        "FAIL",
        "done",
        "failed",
    )
    assert sorted(files(project)) == ["lib.sh", "src/a.py"]


def test_a_check_does_not_see_a_siblings_half_written_file(project):
    project.write("b.sh", "true\n")
    project.task("a", verify="sh b.sh")
    project.task("b", file_scope=["b.sh"])
    half = f"echo 'if' >b.sh; {say('half')}; {after('a')}; echo : >b.sh"
    configure(project, each(a=f"{hear('half')}; {WORK}", b=half))
    assert verdict(run(project, mode="parallel")) == "PASS"


def test_checks_run_in_the_checkout_one_landing_at_a_time(project):
    check = f'[ "$(pwd -P)" = {CHECKOUT} ] && mkdir $OUT/held && sync $OUT && rmdir $OUT/held'
    for name in "ab":
        project.task(name, verify=check)
    configure(project, f"{MEET}; {WORK}")
    assert verdict(run(project, mode="parallel")) == "PASS"


def test_a_task_is_not_done_while_its_check_runs(project):
    look = f"""grep -c '"status": "done"' {TASKS}/a.json >>$OUT/seen"""
    project.task("a", verify=f"test -e src/a.py && {{ {look}; true; }}")
    configure(project)
    run(project)
    assert trace(project, "seen") == ["0", "1"]  # the second is the check at the end


def test_a_change_that_is_being_checked_reaches_no_other_workspace(project):
    project.task("a", verify=f"test -e src/a.py && {say('landed')} && {hear('looked')} && false")
    project.task("b", verify="true")
    first_try = f"{hear('landed')}; {WORK}; exit 1"
    look = f"ls src >$OUT/seen; {say('looked')}"
    retry = f"if [ $PLANGATE_ATTEMPT = 1 ]; then {first_try}; fi; {look}"
    configure(project, each(a=f"[ $PLANGATE_ATTEMPT = 1 ] && {WORK}", b=retry), retries=1)
    run(project, mode="parallel")
    assert trace(project, "seen") == ["b.py"]


def test_the_users_edit_to_the_same_file_is_merged_and_not_taken_for_the_tasks(project):
    project.write("app.txt", LINES)
    project.task("a", file_scope=["app.txt"])
    user = f"echo mine | tee -a {CHECKOUT}/app.txt {CHECKOUT}/notes.txt"
    configure(project, f"{user}; sed -i 's/line 1/a/' app.txt")
    assert verdict(run(project)) == "PASS"
    assert project.read("app.txt") == LINES.replace("line 1", "a") + "mine\n"
    project.run("undo", "a")
    assert files(project) == {"app.txt": f"{LINES}mine\n".encode(), "notes.txt": b"mine\n"}


def test_the_users_edit_in_scope_is_not_an_idle_workers_proof(project):
    project.task("a", file_scope=["app.txt (new)"], verify="test -e app.txt")
    configure(project, f"echo mine >{CHECKOUT}/app.txt")
    assert (verdict(run(project)), files(project)) == ("FAIL", {"app.txt": b"mine\n"})


@pytest.mark.parametrize(
    ("user", "left"),
    [
        ("echo mine >app.txt", {"app.txt": b"mine\n"}),
        ("rm app.txt", {}),
        ("rm app.txt; mkdir app.txt; echo mine >app.txt/x", {"app.txt/x": b"mine\n"}),
        ("rm app.txt; ln -s other app.txt", {"app.txt": ("link", "other")}),
        ("echo mine >src", {"app.txt": b"old\n", "src": b"mine\n"}),
    ],
)
def test_the_users_edit_wins_a_conflict(project, user, left):
    project.write("app.txt", "old\n")
    project.task("a", file_scope=["app.txt", "src/a.py (new)"])
    configure(project, f"{WORK}; echo task >app.txt; cd {CHECKOUT}; {user}")
    assert (verdict(run(project)), files(project)) == ("FAIL", left)
    assert "+task" in diff(project, "a")


def test_a_file_that_the_user_edits_meanwhile_is_not_deleted(project):
    project.write("app.txt", "old\n")
    project.task("a", file_scope=["app.txt"])
    configure(project, f"rm app.txt; echo mine >>{CHECKOUT}/app.txt")
    assert (verdict(run(project)), project.read("app.txt")) == ("FAIL", "old\nmine\n")


def test_an_ignored_file_of_the_users_is_never_replaced(project):
    project.write(".gitignore", "*.db\n")
    project.write("data/rows.txt", "old\n")
    project.write("data/local.db", "mine\n")
    project.task("a", file_scope=["data/"])
    configure(project, "rm -r data; echo now a file >data")
    assert (verdict(run(project)), project.read("data/local.db")) == ("FAIL", "mine\n")


def test_the_users_edit_during_a_failing_check_stays(project):
    project.write("app.txt", LINES)
    project.task(
        "a", file_scope=["app.txt"], verify="grep -qx a app.txt && echo me >>app.txt; false"
    )
    configure(project, "sed -i 's/line 1/a/' app.txt")
    assert (verdict(run(project)), project.read("app.txt")) == ("FAIL", f"{LINES}me\n")


def test_a_failed_change_that_the_user_built_on_stays_and_stops_the_run(project):
    project.task("a", verify=f"sed -i s/^work/reworked/ {CHECKOUT}/src/a.py; false")
    project.task("b")
    configure(project, retries=1)
    result = run(project)
    assert (verdict(result), trace(project)) == ("FAIL", ["a"])
    assert project.read("src/a.py") == "reworked\n"
    assert "still in the checkout, since src/a.py" in summary(result)


def test_a_task_is_not_blamed_for_a_project_check_that_failed_already(project):
    project.task("a")
    configure(project, verify="false")
    result = run(project)
    assert (verdict(result), status(project, "a")) == ("FAIL", "done")
    assert "At the end, the project's verify" in summary(result)


@pytest.mark.parametrize(("second", "word"), [(WORK, "PASS"), (f"{WORK}; exit 1", "FAIL")])
def test_tests_written_first_may_fail_until_their_dependant_lands(project, second, word):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project, each(b=second), verify="test ! -e src/a.py || test -e src/b.py")
    result = run(project)
    assert (verdict(result), status(project, "a")) == (word, "done")
    assert "leaves the project's verify failing" in summary(result)


def test_a_later_task_that_breaks_an_earlier_check_fails_every_run(project):
    project.task("a", file_scope=["app.txt (new)"], verify="grep -qx a app.txt")
    project.task("b", file_scope=["app.txt"], verify="grep -qx b app.txt", depends_on=["a"])
    configure(project, "echo $PLANGATE_ID >app.txt")
    for result in (run(project), run(project)):
        assert verdict(result) == "FAIL"
        assert "the verify of a" in summary(result)


def test_a_check_that_tasks_share_runs_once_at_the_end(project):
    for name in "abc":
        project.task(name, status="done", verify=say("checked"))
    assert (verdict(run(project)), trace(project, "checked")) == ("PASS", ["1"])


@pytest.mark.parametrize("verify", ["grep -qx b app.txt", ...])
def test_a_done_task_whose_work_was_reverted_by_hand_fails_the_next_run(project, verify):
    project.write("app.txt", "start\n")
    project.task("a", file_scope=["app.txt"])
    project.task("b", file_scope=["app.txt"], depends_on=["a"], verify=verify)
    configure(project, "echo $PLANGATE_ID >>app.txt")
    project.commit()
    run(project)
    project.git("checkout", "app.txt", f"{TASKS}/a.json")
    assert verdict(run(project)) == "FAIL"


def test_a_task_that_reverts_an_earlier_one_outside_its_scope_is_named(project):
    project.write("app.txt", "start\n")
    project.task("a", file_scope=["app.txt"])
    project.task("b", depends_on=["a"])
    configure(project, each(a="echo a >app.txt", b=f"git checkout main -- app.txt; {WORK}"))
    project.commit()
    assert "outside its scope: app.txt" in summary(run(project))


@pytest.mark.parametrize(
    "user",
    [
        "sed -i s/200/201/ a.json",
        "sed -i s/200/201/ b.json",
        "sed s/'\"b\"'/'\"c\"'/ b.json >c.json",
        "echo '{' >a.json",
        "echo '{' >c.json",
        "rm a.json",
    ],
)
def test_a_plan_edited_during_the_run_does_not_pass_with_work_left(project, user):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project, each(a=f"{WORK}; cd {CHECKOUT}/{TASKS}; {user}"))
    assert verdict(run(project)) == "INCOMPLETE"


def test_a_check_that_was_edited_during_the_run_is_not_run_unseen(project):
    project.task("a", status="done", verify="true")
    project.task("b")
    configure(project, f"{WORK}; sed -i 's|true|touch $OUT/ran|' {CHECKOUT}/{TASKS}/a.json")
    assert verdict(run(project)) != "PASS"
    assert not (project.root.parent / "ran").exists()


def test_a_workers_own_conflict_markers_do_not_land(project):
    project.write("app.txt", "old\n")
    project.task("a", file_scope=["app.txt"])
    clash = "echo one >app.txt; git stash; echo two >app.txt; git commit -am Two; git stash pop"
    configure(project, f"{clash}; true")
    assert (verdict(run(project)), project.read("app.txt")) == ("FAIL", "old\n")


def test_a_project_check_that_has_come_to_skip_every_test_is_no_pass(project):
    project.task("a")
    configure(project, verify="test -e src && echo 3 skipped in 0.1s || echo 3 passed in 0.1s")
    assert verdict(run(project)) != "PASS"


@pytest.mark.parametrize(
    "verify",
    [
        "test ! -e src/a.py\ntrue",
        "[[ ! -e src/a.py ]] || echo FAIL",
        ["sh", "-c", "test ! -e src/a.py; echo done"],
    ],
)
def test_every_step_of_the_projects_check_counts(project, verify):
    project.task("a")
    configure(project, verify=verify)
    result = run(project)
    assert (verdict(result), status(project, "a")) == ("FAIL", "failed")
    assert "the project's verify" in summary(result)


def test_a_project_check_may_prepare_what_is_missing(project):
    project.task("a")
    script = "[ -f .env ] && export A=1\n[ ! -d . ] && mkdir .\nrmdir none\ntrue"
    configure(project, verify=script)
    assert verdict(run(project)) == "PASS"


@pytest.mark.parametrize("swap", ["mv mine.cfg saved", "cp mine.cfg saved && echo x >mine.cfg"])
def test_a_project_check_that_fails_with_a_file_moved_is_not_run_again(project, swap):
    project.write("mine.cfg", "my settings\n")
    project.task("a")
    configure(project, verify=f"{swap} && test ! -e src/a.py && mv saved mine.cfg")
    assert "failed, and left mine.cfg changed or gone" in run(project).stdout
    assert (status(project, "a"), project.read("saved")) == ("failed", "my settings\n")
    assert "\n-my settings\n" in project.run("diff", "--all").stdout
