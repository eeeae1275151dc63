"""Executes the commands of one attempt, each with a log of its own."""

import os
import time
from contextlib import suppress

from plangate.core.model import Node
from plangate.runner import agents, checks, commands, logs, rewrites
from plangate.runner.process import Command, Exit
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import NOT_STARTED, Outcome
from plangate.runner.trees.workspace import Workspace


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

    def run(self, name: str, state: str, command: Command, where: Workspace | None = None) -> Exit:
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
            folder, environment = where.root, commands.workspace_environment(where.top)
            if name != "setup":
                path = environment.get("PATH", "")
                command = commands.with_checkouts_programs(command, folder, session.root, path)
        timeout, variables = self._context.limits.timeout, self._variables
        self.exit = session.execute(
            node, command, self._brief, self.log, timeout, variables, folder, environment
        )
        return self.exit

    def check(self, name: str, state: str, command: Command) -> checks.Proof:
        """Runs a check in the checkout, where the user's own environment is."""
        watch = checks.Watch(command, self._session.root)
        began = time.time()
        exit = self.run(name, state, watch.command)
        self._note_formatting(began)
        if exit.how == "interrupted":
            raise self.interrupt(f"verify {exit}")
        return watch.proof(exit, self.log_file)

    def _note_formatting(self, began: float) -> None:
        """Records what a check has just done to the files that earlier tasks landed."""
        checkout, history = self._context.checkout, self._context.history
        landing = {path for steps in history.of(self._node).applying for path in steps}
        expected = checkout.expected(history.landed_paths - landing)
        self._context.note_rewrite(rewrites.formatting(checkout, expected, began))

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
