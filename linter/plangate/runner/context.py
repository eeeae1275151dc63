"""What all the attempts of a run share, and the commands that each of them executes."""

import os
from collections.abc import Iterable
from contextlib import suppress

from plangate import journal
from plangate.core.model import Node, Plan
from plangate.diagnostic import Unreadable
from plangate.formats.status_store import store_of
from plangate.journal.history import Change, History, combined
from plangate.project.project import Project
from plangate.runner import agents, checks, commands, logs, settings, setup
from plangate.runner.claims import Claims
from plangate.runner.process import Command, Exit
from plangate.runner.scheduler import NOT_STARTED, Outcome
from plangate.runner.session import Session
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.workspace import Workspace
from plangate.syntax.text import join


class Stopped(Exception):
    """Ends an attempt."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class RunContext:
    def __init__(
        self, session: Session, project: Project, plan: Plan, options: settings.Options
    ) -> None:
        self.session = session
        self.limits = settings.limits(project, options)
        self.commands = commands.load(project, options)
        self.statuses = store_of(project.root, plan)
        self.history = History(session.journal)
        self.plan = plan
        self.left = [node.id for node in plan.nodes if self.history.status(node) != "done"]
        self.checkout = Checkout(project, plan)
        self.checkout.open()
        self.claims = Claims(project, plan, self.checkout)
        self.warnings: dict[str, None] = {}
        self.landings = 0
        # A file, so that a run that is killed leaves the install to the next one.
        self.setup_mark = f"{project.root}/{journal.RUNS}/setup-needed"

    def record(self, event: str, node: Node | None, **fields: object) -> None:
        self.history.add(self.session.record(event, node, **fields))

    def warn(self, trouble: str) -> None:
        if trouble:
            self.warnings[trouble] = None

    def named(self, paths: Iterable[str], limit: int = 8) -> str:
        """The paths in words, as seen from the project's root."""
        return join(self.checkout.shown(paths), limit)

    def apply(self, name: str, changes: Iterable[Change]) -> Change:
        """Writes to the checkout for a task. The next run takes it out, unless the task ends."""

        def announce(steps: Change) -> None:
            self.record("apply", None, id=name, files=steps)
            self.note_manifests(steps)

        return self.checkout.apply(changes, announce)

    def is_gone(self, node: Node) -> bool:
        """Whether every file that it landed is back as it was before."""
        checkout, landed = self.checkout, combined(self.history.of(node).landed.values())
        change = self.claims.without_plan(node, landed)
        return bool(change) and all(
            apply.current(checkout.top, path, checkout.store) == before
            for path, (before, _) in change.items()
        )

    def note_manifests(self, change: Change) -> None:
        if self.commands.setup and setup.manifests(change):
            self.session.write(self.setup_mark, "")

    def mark_done(self, node: Node, report: str) -> None:
        """After the journal. Until this is on record, "pending" in the file is not a person's."""
        trouble = self.write_status(node, "done", report)
        self.warn(trouble)
        if not trouble:
            self.record("marked", node)

    def write_status(self, node: Node, status: str, report: str = "") -> str:
        """What went wrong, if anything."""
        past = self.history.of(node)
        summary = past.account if self.statuses.result_is_status else past.summary
        try:
            if self.statuses.write_status(node, status, report, summary):
                return ""
        except Unreadable as unreadable:
            return f"{node.path} {unreadable}"
        except OSError as error:
            return f"{node.path} cannot be written: {error.strerror}"
        return f"{node.id} was edited during the run, so it stays pending"


class Steps:
    """Executes commands for one node. `label` tells their logs from those of its other attempts."""

    def __init__(self, context: RunContext, node: Node, label: str, slot: int = 1) -> None:
        self._context = context
        self._session = context.session
        self._node = node
        self._label = label
        self._brief = os.devnull
        self._variables = {
            "PLANGATE_ATTEMPT": label if label.isdecimal() else "1",
            "PLANGATE_SLOT": str(slot),
            "PLANGATE_CHECKOUT": self._session.root,
        }
        # Of the latest step.
        self.log = ""
        self._answer = ""
        self.exit = Exit("exited")

    def path(self, name: str) -> str:
        return self._session.file(self._node, f"{self._label}.{name}")

    def write(self, name: str, text: str | bytes) -> str:
        self._session.write(self.path(name), text)
        return self.path(name)

    def brief(self, lane: str, text: str) -> None:
        """The standard input of the commands that follow."""
        self._brief = self.write(f"{lane}.md", text)

    def run(self, name: str, state: str, command: Command, where: Workspace | None = None) -> Exit:
        """In a workspace, or else in the checkout."""
        session, node = self._session, self._node
        self.log = self.path(f"{name}.log")
        is_retry = self._label.isdecimal() and self._label != "1"
        note = f"attempt {self._label}" if is_retry else ""
        session.board.update(node.id, state, f"{session.root}/{self.log}", note)
        self._answer = self.path(f"{name}.answer")
        repository = where.top if where and where.top != where.root else ""
        command = agents.completed(command, repository, f"{session.root}/{self._answer}")
        folder, environment = session.root, None
        if where:
            where.touched()
            folder, environment = where.root, commands.workspace_environment(where.top)
            if name != "setup":
                path = environment.get("PATH", "")
                command = commands.found_from(command, folder, session.root, path)
        timeout, variables = self._context.limits.timeout, self._variables
        self.exit = session.execute(
            node, command, self._brief, self.log, timeout, variables, folder, environment
        )
        return self.exit

    def check(self, name: str, state: str, command: Command) -> checks.Proof:
        """In the checkout, where the user's own environment is."""
        watch = checks.Watch(command, self._session.root)
        exit = self.run(name, state, watch.command)
        if exit.how == "interrupted":
            raise self.stop("interrupted", None, f"verify {exit}")
        return watch.proof(exit, f"{self._session.root}/{self.log}")

    def set_up_checkout(self) -> str:
        """Installs again if a manifest has changed there. Gives what went wrong, if anything."""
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
        """For a command that all tasks share: it would fail them all in the same way."""
        ending = "".join(f": {line}" for line in self.tail(1))
        self._session.halt.request(reason if ending in reason else reason + ending, error=True)
        return Stopped(NOT_STARTED)

    def stop(self, state: str, passed: bool | None, reason: str) -> Stopped:
        return Stopped(Outcome(state, passed, reason, self.log))

    def fail(self, reason: str) -> Stopped:
        return self.stop("failed", False, reason)

    def said(self) -> str:
        """The file with the command's own words: an agent's last message, or else all output."""
        answer = f"{self._session.root}/{self._answer}"
        return answer if os.path.isfile(answer) else f"{self._session.root}/{self.log}"

    def tail(self, lines: int, size: int = 4096) -> list[str]:
        return logs.tail(self.said(), lines, size)
