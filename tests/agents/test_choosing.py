"""Which agent `run` takes, and what Gate 3 says of it. No real agent is needed."""

import os
import shutil

import pytest

from plangate.runner.agents import AGENTS
from plangate.runner.process import shown
from tests.support import ROOT


@pytest.fixture
def on_path(project, tmp_path, monkeypatch):
    """Only these agents are on PATH. Each writes its name as the task's work."""

    def install(*names):
        folder = tmp_path / "bin"
        folder.mkdir()
        (folder / "git").symlink_to(shutil.which("git"))
        for name in names:
            (folder / name).write_text(f"#!/bin/sh\necho {name} > work.txt\n")
            (folder / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(folder))

    project.task("a", file_scope=["work.txt (new)"])
    return install


def test_with_no_terminal_the_agents_on_path_are_named(project, on_path):
    on_path("claude", "gemini")
    done = project.run("run", "--mode", "sequential")
    assert done.returncode == 2
    assert "`--agent claude` or `--agent gemini`" in done.stderr


def test_at_a_terminal_one_of_them_is_chosen(project, on_path):
    on_path("claude", "gemini")
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"2\n")
    done = project.run("run", "--mode", "sequential", stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert "gemini may " in done.stdout
    assert project.read("work.txt") == "gemini\n"


@pytest.mark.parametrize(
    ("options", "worker"),
    [([], "codex"), (["--agent", "claude"], "claude"), (["--worker", "gemini"], "gemini")],
)
def test_an_option_outranks_the_configured_agent(project, on_path, options, worker):
    on_path(*AGENTS)
    project.config('[run]\nagent = "codex"\n')
    project.run("run", "--mode", "sequential", *options)
    assert project.read("work.txt") == f"{worker}\n"


def test_a_missing_agent_is_named_and_fails_no_task(project, on_path):
    on_path()
    done = project.run("run", "--mode", "sequential", "--agent", "codex")
    assert done.returncode == 2
    assert "cannot be started: codex" in done.stderr
    assert '"pending"' in project.read(".oh-my-link/tasks/a.json")


@pytest.mark.parametrize("name", AGENTS)
def test_the_manual_has_each_command(name):
    assert f"`{shown(AGENTS[name].command)}`" in (ROOT / "docs/agents.md").read_text()
