"""Executes the commands of one attempt, each with a log of its own."""

import os
import re
import time
from contextlib import suppress
from copy import copy

from plangate.core.model import Node
from plangate.journal.history import Change
from plangate.runner import agents, borrowed_venv, checks, commands, logs, recovery, rewrites, setup
from plangate.runner.process import Command, Exit, in_bash, shown
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import NOT_STARTED, Outcome
from plangate.runner.trees.origin import Origin
from plangate.runner.trees.workspace import Workspace

# A check that installs is not repeated, since that could point the user's packages at a workspace.
_INSTALLS = r"""(?x)  # pip install -e . Not `npm install`, which stays in its folder.
    (?<!npm\ ) (?<!yarn\ ) (?<!bun\ ) (?<![\w/.]) install (?![\w/.])
  | \b install \ + (?: -g | --global )
"""


class Stopped(Exception):
    """Ends an attempt before its task is done."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Steps:
    """Runs commands for one node. `label`, an attempt's number or a word, is in each log's name."""

    def __init__(self, context: RunContext, node: Node, label: str, slot: int = 1) -> None:
        self._context = context
        self._session = context.session
        self._node = node
        self._label = label
        self._brief = os.devnull
        self._attempt = label if label.isdecimal() else "1"
        self._variables = {
            "PLANGATE_ATTEMPT": self._attempt,
            "PLANGATE_SLOT": str(slot),
            "PLANGATE_CHECKOUT": self._session.root,
        }
        # The log and the exit of the latest step.
        self.log = ""
        self.exit = Exit("exited")
        self.rewritten: Change = {}  # what the latest check did to the files of its `landing`
        # Only `_repeat` sets these.
        self._tools = ""  # a folder of further programs, for commands in a workspace
        self._spared = 0.0  # seconds for which a command goes on despite a halt

    @property
    def log_file(self) -> str:
        return f"{self._session.root}/{self.log}"

    def path(self, name: str) -> str:
        return self._session.file(self._node, f"{self._label}.{name}")

    def write(self, name: str, text: str | bytes) -> str:
        self._session.write(self.path(name), text)
        return self.path(name)

    def brief(self, role: str, text: str) -> None:
        """Sets the standard input of the commands that follow."""
        self._brief = self.write(f"{role}.md", text)

    def run(
        self,
        name: str,
        state: str,
        command: Command,
        where: Workspace | None = None,
        is_check: bool = False,
    ) -> Exit:
        """Runs a command in a workspace, or else in the checkout. The board shows `state`."""
        session, node = self._session, self._node
        self.log = self.path(f"{name}.log")
        note = "" if self._attempt == "1" else f"attempt {self._attempt}"
        session.board.update(node.id, state, self.log_file, note)
        repository = where.top if where and where.top != where.root else ""
        command = agents.with_paths(command, repository, logs.answer_file(self.log_file))
        folder, environment = session.root, None
        if where:
            where.forget_scan()
            folder, environment = where.root, commands.workspace_environment(where.top, self._tools)
            if name != "setup":
                path = environment.get("PATH", "")
                command = commands.with_checkouts_programs(command, folder, session.root, path)
        timeout, variables = self._context.limits.timeout, self._variables
        self.exit = session.execute(
            node,
            in_bash(command) if is_check else command,
            self._brief,
            self.log,
            timeout,
            variables,
            folder,
            environment,
            self._spared,
        )
        return self.exit

    def check(
        self, name: str, state: str, command: Command, landing: Change | None = None
    ) -> checks.Proof:
        """Runs a check in the checkout, where the user's own environment is.

        `landing` is the change that is there on trial. What the check does to its files is left in
        `self.rewritten`. What it does to the files of earlier landings goes in the journal.
        """
        context, checkout, landing = self._context, self._context.checkout, landing or {}
        root = self._session.root
        watch = checks.Watch(command, root, record=f"{root}/{self.path(f'{name}.steps')}")
        self.rewritten, began = {}, time.time()
        exit = self.run(name, state, watch.command, is_check=True)
        proof = watch.proof(exit, self.log_file)
        rewrite = rewrites.found(checkout, {path: after for path, (_, after) in landing.items()})
        # With no workspaces, nothing can tell who wrote. Only the task's own files go with it.
        if context.is_isolated:
            earlier = checkout.expected(context.history.landed_paths - landing.keys())
            rewrite |= rewrites.found(checkout, earlier, began)
            if rewrite:  # on a copy, so that `log` and `exit` stay those of the real check
                rewrite = copy(self)._repeat(name, state, command, landing, rewrite)
        self.rewritten = {path: step for path, step in rewrite.items() if path in landing}
        context.note_rewrite({path: step for path, step in rewrite.items() if path not in landing})
        if exit.how == "interrupted":
            raise self.interrupt(f"verify {exit}")
        return proof

    def _repeat(
        self, name: str, state: str, command: Command, landing: Change, seen: Change
    ) -> Change:
        """Runs a check again in a workspace. Returns the part of `seen` that it does there too."""
        context, checkout = self._context, self._context.checkout
        if re.search(_INSTALLS, shown(command)):
            return {}
        if context.spare is None:
            context.spare = Workspace(f"{recovery.new_workspaces(context)}/checks", checkout)
        # After Ctrl-C too, it must get as far as the check did, or the change cannot be taken out.
        self._spared = min(self.exit.seconds + 1, context.limits.grace)
        workspace = context.spare
        workspace.reset(checkout.latest_with(landing), Origin(checkout))
        # As in the checkout, the work is uncommitted. A check may format what `git diff` lists.
        self.run("uncommit", state, ["git", "reset", "--quiet", "HEAD^"], workspace)
        self.set_up(workspace, {})
        self._tools = borrowed_venv.lend(checkout, workspace)
        # A script may call pip, which must not point a system or conda install at the workspace.
        self._variables = self._variables | {"PIP_REQUIRE_VIRTUALENV": "1"}
        self.run(f"{name}-again", state, command, workspace, is_check=True)
        return rewrites.repeated(seen, workspace.top, checkout.store)

    def set_up(self, workspace: Workspace, change: Change) -> Exit:
        """Runs `setup`, unless it last ran in this workspace with the same manifests."""
        command = self._context.commands.setup
        if not command:
            return Exit("exited")
        wanted = {path: workspace.base[path] for path in setup.manifests(workspace.base)}
        wanted |= {path: change[path][1] for path in setup.manifests(change)}
        if wanted == workspace.installed:
            return Exit("exited")
        before, workspace.installed = workspace.scan(), None
        exit = self.run("setup", "installing", command, workspace)
        workspace.note_setup(before)
        if exit.ok:
            workspace.installed = wanted
        return exit

    def set_up_checkout(self) -> str:
        """Runs `setup` in the checkout if a manifest has changed. Returns any problem, or ""."""
        context = self._context
        if not context.commands.setup or not os.path.exists(context.setup_mark):
            return ""
        exit = self.run("setup", "installing", context.commands.setup)
        if not exit.ok:
            return f"setup {exit} in the checkout"
        with suppress(FileNotFoundError):
            os.unlink(context.setup_mark)
        return ""

    def give_up(self, reason: str) -> Stopped:
        """Stops the whole run. For a broken command that would fail every task in the same way."""
        ending = "".join(f": {line}" for line in self.tail(1))
        self._session.halt.request(reason if ending in reason else reason + ending, error=True)
        return Stopped(NOT_STARTED)

    def stop(self, state: str, passed: bool | None, reason: str) -> Stopped:
        return Stopped(Outcome(state, passed, reason, self.log))

    def fail(self, reason: str) -> Stopped:
        return self.stop("failed", False, reason)

    def hold(self, reason: str) -> Stopped:
        return self.stop("held", False, reason)

    def interrupt(self, reason: str) -> Stopped:
        return self.stop("interrupted", None, reason)

    def tail(self, lines: int, size: int = 4096) -> list[str]:
        return logs.tail(self.log_file, lines, size)
