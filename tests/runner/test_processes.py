"""The fixture `nothing_survives` ends each of these by looking for leftover processes."""

import signal
import sys

import psutil
import pytest

from tests.runner.support import (
    WORK,
    after,
    background,
    configure,
    diff,
    each,
    files,
    hear,
    kill_a_run,
    processes_in,
    run,
    say,
    status,
    trace,
    until,
    verdict,
    wait_for,
)

DETACH = f'{sys.executable} -c "import os, time; os.setsid(); print(1, flush=1); time.sleep(600)"'
# One child in the group, one with no environment, and one that leaves both group and parent.
FAMILY = (
    f"sleep 600 & env -i sleep 600 & ({DETACH} >$OUT/detached &); "
    "until [ -s $OUT/detached ]; do sleep 0.02; done; echo 1 >$OUT/ready"
)


def test_a_timeout_ends_even_what_ignores_term(project):
    project.task("a")
    configure(project, f"trap '' TERM; {WORK}; {FAMILY}; wait", grace="100ms")
    result = run(project, "--timeout", "1s")
    assert (result.returncode, status(project, "a")) == (1, "failed")
    assert "the worker timed out after 1 s" in result.stdout
    assert "+work" in diff(project, "a")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_workers_with_term_first(project, number):
    project.task("a")
    project.task("b")
    configure(project, f"trap '{WORK}; echo 1 >$OUT/told; exit 0' TERM; {FAMILY}; wait", grace="1m")
    with background(project, "--mode", "sequential") as runner:
        wait_for(lambda: trace(project, "ready"))
        runner.send_signal(number)
        assert "RUN: INCOMPLETE" in runner.communicate()[0]
    assert runner.returncode == 128 + number
    assert (trace(project), trace(project, "told")) == (["a"], ["1"])
    assert (status(project, "a"), files(project)) == ("pending", {})
    assert "+work" in diff(project, "a")


def test_what_a_worker_leaves_behind_is_ended_and_not_waited_for(project):
    project.task("a")
    configure(project, f"cat; {FAMILY}; {WORK}")
    assert run(project).returncode == 0


@pytest.mark.parametrize("worker", [f"{FAMILY}; wait", "echo 1 >$OUT/ready; exec env -i sleep 600"])
def test_the_next_run_ends_survivors_before_it_starts_their_tasks(project, worker):
    project.task("a")
    configure(project, worker)
    with background(project, "--mode", "parallel"):
        wait_for(lambda: trace(project, "ready"))
        wait_for(lambda: '"process"' in project.read(".plangate/runs/tasks/journal.jsonl"))
    survivors = {process.pid for process in processes_in(project)}
    assert survivors
    configure(project, f"{hear('go')}; {WORK}")
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: len(trace(project)) == 2)
        assert not survivors & {process.pid for process in processes_in(project)}
        project.write("../go")
        assert runner.wait() == 0


def test_one_runner_to_a_plan_and_a_copy_is_another_plan(project):
    project.task("a")
    configure(project, f"{hear('go')}; {WORK}")
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: trace(project))
        second = run(project)
        assert (second.returncode, "already running" in second.stderr) == (2, True)
        copy = type(project)(project.root.parent / "copy")
        copy.copy(project.root)
        of_the_copy = run(copy, "--worker", WORK)
        project.write("../go")
        assert (runner.wait(), of_the_copy.returncode) == (0, 0)


@pytest.mark.parametrize(
    "worker",
    [["no-such-agent"], "no-such-agent --headless", "cat | A=1 no-such-agent", ["./plain.txt"]],
)
def test_a_worker_that_cannot_start_is_reported_once(project, worker):
    project.touch("plain.txt")
    for name in "abcde":
        project.task(name)
    configure(project, worker, retries=2)
    result = run(
        project, *(["--worker", worker] if isinstance(worker, str) else []), mode="parallel"
    )
    assert result.returncode == 2
    assert (result.stdout + result.stderr).count("cannot be started") == 1
    assert {status(project, name) for name in "abcde"} == {"pending"}


def test_output_costs_no_memory(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    flood = "dd if=/dev/zero bs=1048576 count=200"
    configure(project, f"{WORK}; if [ $PLANGATE_ID = a ]; then {flood}; else {hear('go')}; fi")
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: len(trace(project)) == 2)
        assert psutil.Process(runner.pid).memory_info().rss < 100 * 2**20
        project.write("../go")
        assert runner.wait() == 0
    log = project.root / ".plangate/runs/tasks/0001/a.1.worker.log"
    assert log.stat().st_size >= 200 * 2**20
    log.unlink()


def test_a_check_in_watch_mode_times_out_and_its_change_goes(project):
    project.task("a", verify="test -e src/a.py && sleep 600")
    configure(project)
    result = run(project, "--timeout", "1s")
    assert (result.returncode, files(project)) == (1, {})
    assert "verify timed out" in result.stdout


def test_a_signal_during_a_check_takes_the_change_out_and_keeps_it(project):
    project.task("a", verify="test -e src/a.py && echo 1 >$OUT/ready && sleep 600")
    configure(project)
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: trace(project, "ready"))
        runner.send_signal(signal.SIGINT)
        assert runner.wait() == 130
    assert (files(project), status(project, "a")) == ({}, "pending")
    assert "+work" in diff(project, "a")


@pytest.mark.parametrize("isolation", ["workspace", "none"])
def test_no_git_command_of_a_worker_removes_the_lock_or_the_journal(project, isolation):
    project.commit()
    project.task("a")
    wipe = "git stash -qa; git stash pop -q; git clean -qfdx -e .oh-my-link -e config.toml"
    configure(project, f"{wipe}; echo 1 >$OUT/ready; {hear('go')}; {WORK}", isolation=isolation)
    with background(project, "--mode", "parallel") as runner:
        wait_for(lambda: trace(project, "ready"))
        assert "already running" in run(project, "--worker", WORK).stderr
        project.write("../go")
        assert runner.wait() == 0
    assert (project.run("undo", "a").returncode, files(project)) == (0, {})


@pytest.mark.parametrize("environment", ["env", "env -i"])
def test_a_quick_workers_detached_child_cannot_write_into_the_next_change(project, environment):
    out = project.root.parent
    child = project.write(
        "../child.sh",
        f"touch {out}/detached; until [ -e {out}/go ]; do sleep 0.01; done\n"
        f"echo late >late.txt; touch {out}/wrote",
    )
    detach = (
        f"{sys.executable} -S -c 'import os, sys; os.setsid(); os.execv(sys.argv[1], sys.argv[1:])'"
    )
    project.task("a")
    project.task("b", depends_on=["a"])
    first = f"({environment} {detach} /bin/sh {child} &); {hear('detached')}"
    second = f"{say('go')}; for n in 1 2 3 4 5; do [ -e $OUT/wrote ] || sleep 0.05; done"
    configure(project, f"{WORK}; {each(a=first, b=second)}")
    run(project)
    assert sorted(files(project)) == ["src/a.py", "src/b.py"]


needs_limits = pytest.mark.skipif(
    sys.platform != "linux" or not hasattr(psutil.Process, "rlimit"),
    reason="needs Linux, and a Python that can read a process's limits",
)


def hide(name):
    """Shell that leaves a child with no parent, session, folder or variable of the command's."""
    child = f"echo \\$\\$ >$OUT/{name}; exec sleep 600"
    return f'(cd $OUT; env -i A=1 setsid sh -c "{child}" &); {until(f"[ -s $OUT/{name} ]")}'


def is_alive(name):
    return f"grep -qs '^State:.[^Z]' /proc/$(cat $OUT/{name})/status"


@needs_limits
def test_a_child_that_detaches_and_clears_its_environment_ends_with_its_command(project):
    project.task("a", verify=f"{hide('of-check')}; ! {is_alive('of-worker')}")
    configure(project, f"{WORK}; {hide('of-worker')}", verify=f"! {is_alive('of-check')}")
    assert verdict(run(project)) == "PASS"
    assert processes_in(project) == []


@needs_limits
def test_such_a_child_of_another_worker_goes_on(project):
    project.task("a")
    project.task("b")
    second = f"{hide('of-b')}; {after('a')}; {is_alive('of-b')} && {{ {WORK}; }}"
    configure(project, each(a=f"{hear('of-b')}; {hide('of-a')}; {WORK}", b=second))
    assert verdict(run(project, mode="parallel")) == "PASS"


@needs_limits
def test_such_a_child_of_a_killed_run_is_ended_by_the_next(project):
    project.task("a")
    configure(project, f"{hide('child')}; {say('ready')}; sleep 600")
    kill_a_run(project)
    assert verdict(run(project, "--worker", f"! {is_alive('child')} && {{ {WORK}; }}")) == "PASS"
