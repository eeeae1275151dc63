"""Gate 3: what is shown and asked before anything starts, and what is refused."""

import os
import pty
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.runner.support import WORK, background, configure, edit, run, status, trace
from tests.support import FIXTURES, PLANGATE


class Terminal:
    def __init__(self, descriptor):
        self.descriptor, self.text = descriptor, ""

    def expect(self, words):
        while words not in self.text:
            self.text += os.read(self.descriptor, 4096).decode(errors="replace")

    def type(self, line):
        os.write(self.descriptor, line.encode())


@contextmanager
def at_a_terminal(project, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    with background(project, stdin=theirs, stdout=theirs, stderr=theirs) as runner:
        os.close(theirs)
        terminal = Terminal(ours)
        terminal.expect("[Q]uit?")
        yield runner, terminal
    os.close(ours)


def test_the_example_fails_once_and_a_second_run_finishes_it(project):
    project.copy(FIXTURES / "runner/greeter")
    project.commit()
    first = run(project, mode="parallel")
    assert first.returncode == 1
    assert "BLOCKED by shout: command" in first.stdout
    assert "done but unverified: usage" in first.stdout
    assert "expected HELLO" in project.read(first.stdout.split("log: ")[1].split()[0])
    assert [status(project, name) for name in ("shout", "command")] == ["failed", "pending"]

    second = run(project, mode="parallel")
    assert (second.returncode, "RUN: PASS (4 done)" in second.stdout) == (0, True)
    assert project.read("README.md").count("main.sh") == 1
    assert (
        subprocess.check_output(["sh", "src/main.sh", "you"], cwd=project.root) == b"HELLO, YOU!\n"
    )
    assert ".plangate" not in project.git("status", "--porcelain")
    assert "expected HELLO" in project.read(".plangate/runs/tasks/0001/shout.1.verify.log")


def test_a_blocked_plan_starts_nothing(project):
    project.task("a", depends_on=["nobody"])
    configure(project)
    result = run(project)
    assert (result.returncode, trace(project)) == (1, [])
    assert "VALIDATION: BLOCKED" in result.stdout


def test_with_no_terminal_it_shows_every_command_and_starts_nothing(project):
    project.task("a", verify="touch $OUT/started \x1b[2J")
    configure(project, ["my-agent", "two words"], validator="my-reviewer")
    result = project.run("run", input="p\n")
    assert (result.returncode, trace(project)) == (2, [])
    for shown in ("Wave 0: a", "my-agent 'two words'", "started \\x1b[2J", "my-reviewer", "[P]"):
        assert shown in result.stdout
    assert not (project.root / ".plangate/runs").exists()


def test_it_says_which_tasks_have_no_check_at_all(project):
    project.task("a", verify="true")
    project.task("b")
    configure(project)
    assert "No check at all for 1 of 2 tasks: b (Build b)" in project.run("run").stdout


def test_a_dry_run_shows_briefs_and_writes_nothing(project):
    project.task("a", locked_decisions=["D1: keep SQLite"])
    configure(project, validator="my-reviewer")
    before = sorted(project.root.parent.rglob("*"))
    result = project.run("run", "--dry-run")
    assert result.returncode == 0
    assert "D1: keep SQLite" in result.stdout and "Validate task a" in result.stdout
    assert sorted(project.root.parent.rglob("*")) == before


def test_the_answer_starts_the_run_and_the_board_shows_the_last_line(project, monkeypatch):
    project.task("a")
    configure(project, r"printf 'first\n\033[31m[bold]thin''king\n'; sleep 600")
    with at_a_terminal(project, monkeypatch) as (runner, terminal):
        terminal.type("what?\nP\n")
        terminal.expect("[bold]thinking")
        assert "Build a" in terminal.text.rpartition("[Q]uit?")[2]
        terminal.expect(" ago")
        runner.send_signal(signal.SIGINT)
        terminal.expect("RUN: INCOMPLETE")
        assert runner.wait() == 130


@pytest.mark.parametrize("answer", ["q\n", "\x04"])
def test_declining_starts_nothing(project, monkeypatch, answer):
    project.task("a")
    configure(project)
    with at_a_terminal(project, monkeypatch) as (runner, terminal):
        terminal.type(answer)
        assert (runner.wait(), trace(project)) == (2, [])


def test_a_plan_that_changed_during_the_question_is_refused(project, monkeypatch):
    project.task("a")
    configure(project)
    with at_a_terminal(project, monkeypatch) as (runner, terminal):
        edit(project, "a", verify="touch $OUT/started")
        terminal.type("s\n")
        terminal.expect("the plan changed")
        assert (runner.wait(), trace(project)) == (2, [])


def test_a_nested_run_is_refused(project):
    project.task("a")
    configure(project, f"{' '.join(PLANGATE)} run --mode parallel; echo $? >$OUT/inner; {WORK}")
    assert run(project).returncode == 0
    assert (trace(project, "inner"), trace(project)) == (["2"], ["a"])
    assert "nested run" in project.read(".plangate/runs/tasks/0001/a.1.worker.log")


def test_a_task_left_in_progress_by_someone_else_is_named_and_run(project):
    project.task("a", status="in_progress")
    configure(project)
    result = run(project)
    assert (result.returncode, trace(project)) == (0, ["a"])
    assert "not started by plangate, so taken over: a" in result.stdout


def test_a_path_names_the_project(project):
    project.task("a")
    options = "--mode", "parallel", "--worker", WORK
    assert project.run("run", "project", *options, cwd=project.root.parent).returncode == 0
    assert project.read("src/a.py") == "work\n"


@pytest.mark.parametrize(
    ("settings", "options", "words"),
    [
        (None, [], "no worker command"),
        ({"timeout": "soon"}, [], "config.toml:3"),
        ({}, ["--jobs", "0"], "--jobs is 0"),
        ({"worker_brief": "missing.md"}, [], "missing.md cannot be read"),
        ({"worker_brief": "brief.md"}, [], "did you mean title?"),
    ],
)
def test_bad_settings_are_explained(project, settings, options, words):
    project.task("a")
    project.write("brief.md", "{{titel}}")
    if settings is not None:
        configure(project, **settings)
    result = run(project, *options)
    assert (result.returncode, trace(project)) == (2, [])
    assert words in result.stderr
