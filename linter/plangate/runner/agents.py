"""Command lines for the common coding agents. Without these options, they edit nothing."""

import shlex
import shutil
from collections.abc import Mapping
from typing import NamedTuple

from plangate import journal
from plangate.diagnostic import UserError
from plangate.project import config
from plangate.runner import confirm
from plangate.runner.process import Command
from plangate.syntax.text import join

# An agent that started plangate sets these, and they would lead a worker to the user's checkout.
_OUTER_FOLDERS = (
    "CLAUDE_PROJECT_DIR",
    "GEMINI_CLI_IDE_WORKSPACE_PATH",
    "GEMINI_CWD",
    "GEMINI_PROJECT_DIR",
)


class Agent(NamedTuple):
    command: list[str]
    permits: str  # completes "claude may …"
    folder_option: str  # the option that lets it edit one more folder
    answer_option: str = ""  # the option that saves its last message to a file


AGENTS = {
    # `bypassPermissions` would be shorter, but is refused to root.
    "claude": Agent(
        shlex.split("claude -p --permission-mode acceptEdits --allowedTools Bash"),
        "edit files and run any shell command, without asking",
        "--add-dir",
    ),
    # Without the network, a test cannot even open a port on this machine.
    "codex": Agent(
        shlex.split(
            "codex exec --sandbox workspace-write --skip-git-repo-check"
            " -c sandbox_workspace_write.network_access=true"
        ),
        "edit its working folder, and run commands in its sandbox with the network, without asking",
        "--add-dir",
        "--output-last-message",
    ),
    "gemini": Agent(
        shlex.split("gemini --skip-trust --approval-mode yolo"),
        "trust the project's own settings, use any tool and run any shell command, without asking",
        "--include-directories",
    ),
}


def offer() -> str:
    """Asks the person at the terminal which of the agents on PATH is to be the worker."""
    found = [name for name in AGENTS if shutil.which(name)]
    if found and confirm.has_terminal():
        return found[confirm.pick("No worker is set. Which agent should do the tasks?", found)]
    own = f'pass --worker, or add worker = ["my-agent", "--headless"] under [run] in {config.PATH}'
    ready = join([f"`--agent {name}`" for name in found or AGENTS], word="or")
    missing = "" if found else ", once it is installed"
    raise UserError("no worker command is set", f"add {ready}{missing}; or {own}")


def permissions(*commands: Command) -> list[str]:
    """A sentence for each built-in agent among the commands, saying what it may do."""
    used = {name: agent for name, agent in AGENTS.items() if agent.command in commands}
    return [f"{name} may {agent.permits}." for name, agent in used.items()]


def with_paths(command: Command, repository: str, answer: str) -> Command:
    """Adds one step's paths to a built-in agent's command. Any other command is left as it is.

    `repository` is the top of a workspace in which the project is one package, or else empty.
    `answer` is a file for the agent's last message, which not every agent writes.
    """
    agent = next((agent for agent in AGENTS.values() if agent.command == command), None)
    if not agent:
        return command
    words = list(agent.command)
    if repository:
        words += [agent.folder_option, repository]
    if agent.answer_option:
        words += [agent.answer_option, answer]
    return words


def without_outer_session(environment: Mapping[str, str], root: str) -> dict[str, str]:
    """The environment, without its ties to the user's own sessions."""
    kept = {name: value for name, value in environment.items() if name not in _OUTER_FOLDERS}
    # Oh-My-Link's hooks would mistake a worker for the user's session, which OML_HOME records:
    # they would not let it stop, would end that session with it, and would act on its brief.
    return kept | {"OML_HOME": f"{root}/{journal.RUNS}/oh-my-link", "OML_TEAM_WORKER": "1"}
