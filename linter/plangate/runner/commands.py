"""The commands that a run of tasks executes, and what they start with in a workspace."""

import os
import re
import shlex
import shutil
from typing import NamedTuple

from plangate.project.project import Project
from plangate.runner import brief
from plangate.runner.agents import AGENTS
from plangate.runner.check_scripts import RUNS_FILES
from plangate.runner.process import Command
from plangate.runner.settings import Options
from plangate.runner.trees.store import without_git_variables

_ASSIGNMENT = re.compile(r"\s*\w+=[^\s'\"`(]*\s+(?=\S)")  # `CI=1 `, before the program


class Commands(NamedTuple):
    """The run's commands and brief templates. A command that is not set is empty."""

    worker: Command
    validator: Command
    setup: Command
    verify: Command  # of the whole project
    worker_template: str
    validator_template: str


def load(project: Project, options: Options) -> Commands:
    """Reads the commands. An option overrides the configuration, even `--validator ""`."""
    table = project.config.run
    worker = _given(options.worker, table.get("worker", ""))
    agent = options.agent or ("" if worker else table.get("agent", ""))
    if agent:
        worker = AGENTS[agent].command
    validator = _given(options.validator, table.get("validator", ""))
    if isinstance(validator, str) and validator in AGENTS:
        validator = AGENTS[validator].command
    return Commands(
        worker,
        validator,
        table.get("setup", ""),
        table.get("verify", ""),
        brief.template(project, "worker_brief", brief.WORKER),
        brief.template(project, "validator_brief", brief.VALIDATOR),
    )


def _given(option: str | None, configured: Command) -> Command:
    return configured if option is None else option.strip()


def workspace_environment(top: str, tools: str = "") -> dict[str, str]:
    """The environment for commands in a workspace.

    It omits the user's virtual environment, since an install would point that at the workspace.
    The folder `tools`, if given, takes that environment's place on the path.
    """
    environment = without_git_variables()
    # If a worker deletes its repository, git must not find another one further up.
    environment["GIT_CEILING_DIRECTORIES"] = os.path.dirname(top)
    if os.path.isabs(environment.get("UV_PROJECT_ENVIRONMENT", "")):
        del environment["UV_PROJECT_ENVIRONMENT"]
    own = environment.pop("VIRTUAL_ENV", "")
    if own:
        programs = os.path.realpath(f"{own}/bin")
        kept = [folder for folder in os.get_exec_path() if os.path.realpath(folder) != programs]
        environment["PATH"] = os.pathsep.join([tools, *kept] if tools else kept)
    return environment


def with_checkouts_programs(command: Command, workspace: str, checkout: str, path: str) -> Command:
    """The command, with the checkout's own program or script where the workspace has none."""
    if isinstance(command, str) and (assignment := _ASSIGNMENT.match(command)):
        rest = with_checkouts_programs(command[assignment.end() :], workspace, checkout, path)
        return f"{assignment[0]}{rest}"
    words = command.split(None, 2) if isinstance(command, str) else list(command)
    found = [_find_program(words[0], workspace, checkout, path)]
    if len(words) > 1 and RUNS_FILES.fullmatch(words[0]):
        found.append(_find_file(words[1], workspace, checkout))
    if not isinstance(command, str):
        return [*found, *words[len(found) :]]
    rest, start = command, ""
    for written, resolved in zip(words, found, strict=False):
        space, _, rest = rest.partition(written)
        start += space + (written if resolved == written else shlex.quote(resolved))
    return start + rest


def _find_program(name: str, workspace: str, checkout: str, path: str) -> str:
    if "/" in name:
        return _find_file(name, workspace, checkout)
    return name if shutil.which(name, path=path) else shutil.which(name) or name


def _find_file(name: str, workspace: str, checkout: str) -> str:
    own = os.path.join(checkout, name)
    is_only_there = os.path.isfile(own) and not os.path.exists(os.path.join(workspace, name))
    return own if is_only_there else name
