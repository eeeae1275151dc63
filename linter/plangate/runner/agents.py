"""Command lines for the common coding agents. Their bare commands exit 0 without editing."""

import shutil
from typing import NamedTuple

from plangate.diagnostic import UserError
from plangate.project import config
from plangate.runner import confirm
from plangate.runner.process import Command
from plangate.syntax.text import join


class Agent(NamedTuple):
    command: list[str]
    permits: str  # completes "It may …"


AGENTS = {
    "claude": Agent(
        ["claude", "-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash"],
        "edit files and run any shell command, without asking",
    ),
    "codex": Agent(
        ["codex", "exec", "--sandbox", "workspace-write", "--skip-git-repo-check"],
        "edit its working folder and run commands in its sandbox, without asking",
    ),
    "gemini": Agent(
        ["gemini", "--skip-trust", "--approval-mode", "yolo"],
        "use all of its tools and run any shell command, without asking",
    ),
}


def offer() -> str:
    """With no worker set: one of the agents on PATH, as the person at the terminal chooses."""
    found = [name for name in AGENTS if shutil.which(name)]
    if found and confirm.has_terminal():
        return found[confirm.pick("No worker is set. Which agent should do the tasks?", found)]
    own = f'pass --worker, or add worker = ["my-agent", "--headless"] under [run] in {config.PATH}'
    ready = join([f"`--agent {name}`" for name in found], word="or")
    raise UserError("no worker command is set", f"add {ready}; or {own}" if found else own)


def permissions(*commands: Command) -> list[str]:
    used = {name: agent for name, agent in AGENTS.items() if agent.command in commands}
    return [f"{name} may {agent.permits}." for name, agent in used.items()]
