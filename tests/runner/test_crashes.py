"""A runner that is killed, a disk that fills, and a missing git: nothing of anyone's is lost."""

import os
import resource
import shutil
from itertools import count
from pathlib import Path

import pytest

from tests import fork_server
from tests.runner.support import (
    LINES,
    WORK,
    configure,
    diff,
    files,
    hear,
    kill_a_run,
    run,
    say,
    states,
    status,
    trace,
    verdict,
    workspaces,
)

CHANGE = f"rm -f gone.txt; sed -i 's/line 1/by the task/' app.txt; {say('armed')}"
BEFORE = {"app.txt": LINES.encode(), "gone.txt": b"old\n"}
AFTER = {"app.txt": LINES.replace("line 1", "by the task").encode()}
HANG = f"{say('ready')}; sleep 600"


def lay_out(project, **fields):
    for path, data in BEFORE.items():
        project.write(path, data)
    project.task("a", file_scope=list(BEFORE), **fields)
    configure(project, CHANGE)


def cut_at_each_write(project, fault, *arguments, step=1):
    """Runs the command once for each of its writes, from the same start, and is cut off there."""
    out, script = project.root.parent, Path(__file__).with_name("cut_off.py")
    shutil.copytree(project.root, out / "start")
    for number in count(step=step):
        result = fork_server.run(script, fault, str(number), *arguments, cwd=project.root)
        if not (out / "cut").exists():
            assert number > 3, result.stdout + result.stderr
            return
        yield result
        (out / "cut").unlink()
        if arguments[0] == "run":
            (out / "armed").unlink()
        shutil.rmtree(project.root)
        shutil.copytree(out / "start", project.root)


def assert_whole_or_absent(project):
    """After a run whose own worker gives up, and so only puts the records in order."""
    resumed = verdict(run(project, "--worker", "false"))
    assert (resumed, files(project)) in [("PASS", AFTER), ("FAIL", BEFORE)]
    assert status(project, "a") == ("done" if resumed == "PASS" else "failed")
    assert "+by the task" in diff(project, "a", "--all")
    assert workspaces(project) == []


def test_a_kill_at_every_point_of_a_landing(project):
    lay_out(project)
    for _ in cut_at_each_write(project, "kill", "run", "--mode", "sequential"):
        assert_whole_or_absent(project)


def test_a_kill_at_every_point_of_taking_a_change_out(project):
    lay_out(project, verify=f"[ -e gone.txt ] || {{ {say('armed')}; false; }}")
    worker = CHANGE.rpartition(";")[0]
    for _ in cut_at_each_write(project, "kill", "run", "--mode", "sequential", "--worker", worker):
        run(project, "--worker", "false")
        assert files(project) == BEFORE


def test_a_kill_at_every_point_of_the_recovery_from_a_kill(project):
    lay_out(project, verify=f"[ -e gone.txt ] || {{ {say('ready')}; kill -9 $(cat $OUT/pid); }}")
    run(project, "--worker", f"{CHANGE}; echo $PPID >$OUT/pid")
    assert files(project) == AFTER
    for _ in cut_at_each_write(project, "kill", "accept", "a"):
        run(project, "--worker", "false")
        assert (status(project, "a"), files(project)) in [("done", AFTER), ("failed", BEFORE)]


def test_a_kill_at_every_point_of_an_undo(project):
    lay_out(project)
    run(project)
    for _ in cut_at_each_write(project, "kill", "undo", "a"):
        assert_whole_or_absent(project)


def test_a_disk_that_fills_during_a_landing(project):
    lay_out(project)
    for result in cut_at_each_write(project, "full", "run", "--mode", "sequential", step=3):
        assert result.returncode == 2
        assert "No space left on device" in result.stderr
        assert_whole_or_absent(project)


@pytest.mark.parametrize("source", ["/dev/urandom", "/dev/zero"], ids=["storing", "landing"])
def test_a_file_that_does_not_fit_is_not_lost(project, source):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))

    lay_out(project, verify="test -s big.bin")
    worker = f"ulimit -Sf unlimited; {CHANGE}; head -c 200000 {source} | tee $OUT/big >big.bin"
    result = run(project, "--worker", worker, preexec_fn=limit)
    assert result.returncode == 2
    assert "File too large" in result.stderr
    assert files(project) == BEFORE
    assert verdict(run(project, "--worker", "true")) == "CONDITIONAL"
    assert files(project) == AFTER | {"big.bin": (project.root.parent / "big").read_bytes()}


@pytest.mark.parametrize("finish", [("accept", "a"), ("run", "--mode", "sequential")])
def test_a_change_stays_whole_if_a_kill_leaves_part_of_it_in(project, finish):
    lay_out(project, verify=f'[ -e gone.txt ] || [ -e "$OUT/ready" ] || {{ {HANG}; }}')
    kill_a_run(project)
    project.write("app.txt", project.read("app.txt").replace("by the task", "BY THE TASK"))
    configure(project, "true")
    assert "may have left edits in app.txt" in project.run(*finish).stdout
    assert status(project, "a") == "done"
    assert files(project) == {"app.txt": LINES.replace("line 1", "BY THE TASK").encode()}


@pytest.mark.parametrize("finish", [("accept", "a"), ("run", "--mode", "sequential")])
def test_a_part_that_a_kill_left_in_comes_back_if_the_user_reverts_it(project, finish):
    lay_out(project, verify=f'[ -e gone.txt ] || [ -e "$OUT/ready" ] || {{ {HANG}; }}')
    kill_a_run(project)
    project.write("app.txt", project.read("app.txt").replace("by the task", "mine"))
    refused = project.run("undo", "a")
    assert "cannot be undone" in refused.stderr
    assert "Taking back what a command that was cut off wrote for a." in refused.stdout
    assert "may have left edits in app.txt" in refused.stdout
    project.write("app.txt", LINES)
    configure(project, "true")
    project.run(*finish)
    assert (status(project, "a"), files(project)) == ("done", AFTER)
    project.run("undo", "a")
    assert files(project) == BEFORE


def test_the_users_edits_after_a_kill_outlive_the_recovery(project):
    lay_out(project, verify=f"[ -e gone.txt ] || {{ {HANG}; }}")
    kill_a_run(project)
    project.write("app.txt", project.read("app.txt") + "mine\n")
    project.write("gone.txt", "mine too\n")
    run(project, "--worker", "false")
    assert files(project) == {"app.txt": f"{LINES}mine\n".encode(), "gone.txt": b"mine too\n"}


def test_a_killed_workers_change_is_put_back_for_the_next(project):
    project.task("a")
    configure(project, f"{WORK}; {HANG}")
    kill_a_run(project)
    assert (files(project), states(project)["a"]["state"]) == ({}, "pending")
    kill_a_run(project)
    assert verdict(run(project, "--worker", WORK)) == "PASS"
    assert project.read("src/a.py") == "work\n" * 3
    assert workspaces(project) == []


def test_half_done_work_of_a_killed_run_is_no_proof(project):
    project.task("a")
    configure(project, f"{WORK}; {HANG}")
    kill_a_run(project)
    assert verdict(run(project, "--worker", "true")) == "FAIL"


def test_what_landed_before_a_kill_is_not_started_again(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project, f"[ $PLANGATE_ID = a ] || {{ {HANG}; }}; {WORK}")
    kill_a_run(project)
    configure(project)
    assert verdict(run(project)) == "PASS"
    assert (trace(project), project.read("src/a.py")) == (["a", "b", "b"], "work\n")


def test_a_project_that_was_moved_after_a_kill_keeps_its_workers_change(project):
    project.task("a")
    configure(project, f"{WORK}; {say('ready')}; kill -9 $PPID")
    run(project)
    project.root = project.root.rename(project.root.with_name("moved"))
    run(project, "--worker", "false")
    assert "+work" in diff(project, "a")


def test_a_missing_git_is_explained(project):
    project.task("a")
    configure(project)
    project.commit()
    result = run(project, env=os.environ | {"PATH": str(project.root.parent)})
    assert (result.returncode, trace(project), status(project, "a")) == (2, [], "pending")
    assert "git is not installed" in result.stderr


@pytest.mark.parametrize("command", ["diff", "undo"])
def test_a_missing_git_is_explained_after_a_run_too(project, command):
    project.task("a")
    configure(project)
    run(project)
    result = project.run(command, "a", env=os.environ | {"PATH": str(project.root.parent)})
    assert (result.returncode, project.read("src/a.py")) == (2, "work\n")
    assert "git is not installed" in result.stderr


def test_a_store_that_was_deleted_changes_nothing(project):
    lay_out(project)
    run(project)
    shutil.rmtree(project.root / ".plangate/runs/store")
    result = project.run("undo", "a")
    assert (result.returncode, files(project), status(project, "a")) == (2, AFTER, "done")
    assert "missing or damaged" in result.stderr
    assert verdict(run(project)) == "PASS"


def test_status_and_diff_do_not_mislead_before_the_recovery(project):
    project.task("a", verify=f"test -e src/a.py && {hear('working')} && {{ {HANG}; }}")
    project.task("b")
    configure(project, f"{WORK}; [ $PLANGATE_ID = a ] || {{ {say('working')}; sleep 600; }}")
    kill_a_run(project)
    of_a, of_b = project.run("status").stdout, project.run("diff", "b")
    run(project, "--worker", "false")
    assert "not in the checkout" not in of_a
    assert "+work" in of_b.stdout or "cut off" in of_b.stderr
