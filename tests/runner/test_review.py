"""`status`, `diff`, `undo` and `accept`."""

import json
import shutil
import subprocess

import jsonschema
import pytest

from tests.runner.support import (
    LINES,
    MEET,
    WORK,
    after,
    background,
    configure,
    diff,
    each,
    edit,
    files,
    hear,
    run,
    say,
    states,
    status,
    summary,
    trace,
    verdict,
    wait_for,
)
from tests.support import Workspace


def checked_status(project) -> dict:
    report = json.loads(project.run("status", "--format", "json").stdout)
    jsonschema.validate(report, json.loads(project.run("schema", "status").stdout))
    return report


@pytest.fixture
def chain(project):
    """b depends on a, and c stands alone. All are done, and a and b share a file."""
    project.write("app.txt", LINES)
    project.task("a", file_scope=["app.txt"])
    project.task("b", file_scope=["app.txt"], depends_on=["a"])
    project.task("c")
    configure(project, each(a="sed -i 's/line 1/a/' app.txt", b="sed -i 's/line 2/b/' app.txt"))
    assert verdict(run(project)) == "PASS"
    return project


def test_status_gives_each_tasks_state_proof_files_and_next_step(project):
    project.touch("notes.txt")
    project.task("a", verify="test -s src/a.py")
    project.task("b", verify="false")
    project.task("c", depends_on=["b"])
    project.task("d")
    configure(project, each(d=f"{WORK}; rm notes.txt"))
    assert checked_status(project)["last_verdict"] is None
    assert not (project.root / ".plangate/runs").exists()
    run(project)
    report = checked_status(project)
    tasks = {task["id"]: task for task in report["tasks"]}
    assert (report["last_verdict"], report["next"]) == ("FAIL", "plangate run")
    assert [tasks[name]["state"] for name in "abcd"] == ["done", "failed", "blocked", "held"]
    assert [tasks[name]["landed"] for name in "abcd"] == [True, False, False, False]
    assert (tasks["a"]["title"], tasks["a"]["changed"]) == ("Build a", ["src/a.py"])
    assert tasks["a"]["seconds"] is not None
    assert "plangate accept d" in tasks["d"]["next"]
    text = project.run("status").stdout
    for words in ("done: a (Build a)", "src/a.py", "held: d", "`plangate diff b`", "BLOCKED by b"):
        assert words in text


def test_status_works_during_a_run_and_undo_waits_its_turn(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    project.task("c", depends_on=["b"])
    configure(project, each(b=f"{say('ready')}; {hear('go')}; {WORK}"))
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: trace(project, "ready"))
        report = checked_status(project)
        assert report["running"]
        assert [task["state"] for task in report["tasks"]] == ["done", "running", "pending"]
        assert "running: b (Build b)" in project.run("status").stdout
        assert "+work" in diff(project, "a")
        assert "already running" in project.run("undo", "a").stderr
        project.write("../go")
        assert runner.wait() == 0


def test_a_title_cannot_steer_the_terminal(project):
    project.task("a", title="Wipe \x1b[2J it")
    configure(project, f"""{WORK}; touch "$(printf 'x\\033[2J')"; mkfifo pipe""")
    assert "\x1b" not in run(project).stdout + project.run("status").stdout


def test_the_whole_diff_is_in_the_order_of_the_landings_and_git_apply_takes_it(chain):
    edit(chain, "a", status="pending")
    run(chain, "--worker", "sed -i s/^b/again/ app.txt")
    copy = Workspace(chain.root.parent / "copy")
    copy.write("app.txt", LINES)
    subprocess.run(["git", "apply"], input=diff(chain), text=True, cwd=copy.root, check=True)
    assert files(copy) == files(chain)


def test_a_diff_has_only_that_tasks_work(chain):
    chain.write("app.txt", chain.read("app.txt") + "mine\n")
    changed = [line for line in diff(chain, "b").splitlines() if line[:1] in "+-"]
    assert changed[2:] == ["-line 2", "+b"]


def test_every_attempt_is_kept(project):
    project.task("a")
    configure(project, "mkdir -p src; echo try $PLANGATE_ATTEMPT >src/a.py; exit 1", retries=1)
    run(project)
    assert "+try 2" in diff(project, "a")
    assert "+try 1" in diff(project, "a", "--all")
    assert diff(project) == ""


def test_undo_takes_out_dependants_and_keeps_the_rest(chain):
    chain.write("app.txt", chain.read("app.txt") + "mine\n")
    assert chain.run("undo", "a").returncode == 0
    assert files(chain) == {"app.txt": f"{LINES}mine\n".encode(), "src/c.py": b"work\n"}
    assert [status(chain, name) for name in "abc"] == ["pending", "pending", "done"]
    assert verdict(run(chain)) == "PASS"
    assert chain.read("app.txt").startswith("a\nb\nline 3\n")


def test_an_undo_that_does_not_merge_changes_nothing(chain):
    chain.write("app.txt", chain.read("app.txt").replace("a\n", "a, reworded\n"))
    before = files(chain)
    result = chain.run("undo", "a")
    assert (result.returncode, files(chain)) == (2, before)
    assert "app.txt" in result.stderr
    assert {task["state"] for task in states(chain).values()} == {"done"}


def test_accept_puts_back_what_undo_took_out(chain):
    before = files(chain)
    chain.run("undo", "a")
    assert [chain.run("accept", name).returncode for name in "ab"] == [0, 0]
    assert files(chain) == before


def test_a_task_is_not_accepted_ahead_of_what_it_depends_on(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project)
    run(project)
    project.run("undo", "a")
    result = project.run("accept", "b")
    assert (result.returncode, files(project)) == (2, {})


def test_undo_restores_the_start_after_a_task_was_run_twice(project):
    project.task("a")
    configure(project)
    run(project)
    edit(project, "a", status="pending")
    run(project)
    assert (project.run("undo", "a").returncode, files(project)) == (0, {})


def test_undo_of_a_task_that_was_set_back_and_edited(project):
    project.task("a")
    configure(project)
    run(project)
    edit(project, "a", status="pending", description="Do it another way.")
    assert (project.run("undo", "a").returncode, files(project)) == (0, {})


def test_undo_leaves_a_file_that_another_task_made_too(project):
    for name in "ab":
        project.task(name, verify="test -e src/__init__.py")
    configure(project, f"{MEET}; {WORK}; touch src/__init__.py")
    run(project, mode="parallel")
    first = next(name for name, task in states(project).items() if task["verified"])
    project.run("undo", first)
    assert "src/__init__.py" in files(project)
    (second,) = {"a", "b"} - {first}
    assert (project.run("undo", second).returncode, files(project)) == (0, {})
    project.run("accept", second)
    assert "src/__init__.py" in files(project)


def test_accept_lands_a_failed_change_and_the_last_check_still_decides(project):
    project.task("a", verify="false")
    configure(project)
    run(project)
    assert project.run("accept", "a").returncode == 0
    assert (status(project, "a"), project.read("src/a.py")) == ("done", "work\n")
    assert not states(project)["a"]["verified"]
    assert verdict(run(project)) == "FAIL"


def test_accept_never_overwrites_the_users_file(project):
    project.task("a")
    configure(project, f"{WORK}; exit 1")
    run(project)
    project.write("src/a.py", "mine\n")
    assert project.run("accept", "a").returncode == 2
    assert (status(project, "a"), project.read("src/a.py")) == ("failed", "mine\n")
    assert "+work" in diff(project, "a")


@pytest.mark.parametrize("command", ["undo", "accept"])
def test_a_task_that_never_ran_is_neither_undone_nor_accepted(project, command):
    project.task("a")
    assert (project.run(command, "a").returncode, status(project, "a")) == (2, "pending")


@pytest.mark.parametrize("command", ["diff", "undo", "accept", "run"])
def test_a_misspelt_id_gets_a_suggestion(project, command):
    project.task("login")
    result = project.run(command, "logni")
    assert result.returncode == 2
    assert "did you mean" in result.stderr


def test_the_commands_that_a_summary_names_work_from_where_it_was_printed(project):
    project.task("a")
    configure(project, f"{WORK}; exit 1")
    out = project.root.parent
    printed = summary(run(project, "--plan", "project", cwd=out))
    accept = next(words for words in printed.split("`") if words.startswith("plangate accept"))
    assert project.run(*accept.split()[1:], cwd=out).returncode == 0
    assert project.read("src/a.py") == "work\n"


def test_a_copy_of_the_project_is_undone_alone(chain):
    copy = Workspace(shutil.copytree(chain.root, chain.root.parent / "copy"))
    copy.run("undo", "c")
    assert ("src/c.py" in files(copy), "src/c.py" in files(chain)) == (False, True)


def test_an_undone_change_outlives_an_attempt_that_changed_nothing(project):
    project.task("a")
    configure(project)
    run(project)
    project.run("undo", "a")
    run(project, "--worker", "false")
    assert "+work" in diff(project, "a", "--all")
    assert (project.run("accept", "a").returncode, files(project)) == (0, {"src/a.py": b"work\n"})


def test_starting_over_with_git_forgets_the_work_that_went(project):
    project.task("a")
    configure(project, f"{WORK}; touch stray.txt")
    project.commit()
    run(project)
    project.git("stash", "--include-untracked")
    assert verdict(run(project, "--worker", WORK)) == "PASS"
    assert diff(project).count("+work") == 1


@pytest.mark.parametrize("larger", ["a", "b"])
def test_an_edit_that_two_tasks_made_stays_until_both_are_undone(project, larger):
    project.write("notes.txt", LINES)
    project.task("a")
    project.task("b")
    more = f"[ $PLANGATE_ID != {larger} ] || sed -i.old s/9/nine/ notes.txt"
    both = f"{MEET}; {WORK}; sed -i.old s/1/one/ notes.txt; {more}; rm notes.txt.old"
    configure(project, each(a=both, b=f"{both}; {after('a')}"))
    run(project, mode="parallel")
    assert project.run("undo", "a").returncode == 0
    shared = LINES.replace("1", "one")
    assert project.read("notes.txt") == (shared.replace("9", "nine") if larger == "b" else shared)
    assert project.run("undo", "b").returncode == 0
    assert project.read("notes.txt") == LINES


def test_the_summary_keeps_the_plans_order_and_says_once_what_has_no_check(project):
    project.task("a", depends_on=["c"], title="A")
    project.task("b", title="B", verify="true")
    project.task("c", title="C")
    configure(project)
    assert summary(run(project)).splitlines()[1:6] == [
        "  done but unverified: a (A)",
        "  done but unverified: c (C)",
        "    these 2 have no check of their own",
        "  done but unverified: b (B)",
        "    verify passed before its change too",
    ]


def test_a_plans_path_needs_no_option(project):
    project.write("docs/steps.md", "# Plan\n\n## Task 1: Add a parser\n")
    configure(project)
    assert verdict(run(project, "docs/steps.md")) == "PASS"
    assert project.run("status", "docs/steps.md").stdout.startswith("docs/steps.md: 1 done")
