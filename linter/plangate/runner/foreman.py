"""Takes a task through its attempts, and keeps the journal and the task's file in step."""

import time

from plangate.core.model import Node, Plan
from plangate.diagnostic import Unreadable
from plangate.runner import unaudited
from plangate.runner.attempt import Attempt, Site
from plangate.runner.audit import Audit, Stray
from plangate.runner.scheduler import NOT_STARTED, Outcome
from plangate.syntax.text import join


class Foreman:
    def __init__(self, site: Site, retries: int) -> None:
        self._site = site
        self._retries = retries
        self._halt = site.session.halt
        self._audit = Audit(site.territory, self._halt)
        self._late = self._audit.since(*unaudited.take_over(site.session, self._audit.start))
        self.warnings: list[str] = []

    @property
    def strays(self) -> list[Stray]:
        return [*self._audit.strays.values(), *self._late]

    def settle(self, plan: Plan) -> None:
        """Brings up to date the files that a killed runner, a worker or a host left wrong."""
        history = self._site.history
        for node in plan.nodes:
            if (status := history.status(node)) != node.status:
                self._warn(self._mirror(node, status))
            if history.cut_off(node):
                reason = "the run was cut off"
                self._site.record("end", node, state="interrupted", reason=reason, log="")

    def run(self, node: Node) -> Outcome:
        for number in range(1, self._retries + 2):
            outcome = self._attempt(node, number)
            tried_and_failed = outcome.passed is False and outcome.log
            if not tried_and_failed or self._halt.reason:
                break
        return outcome

    def _attempt(self, node: Node, number: int) -> Outcome:
        began, attempt = time.monotonic(), Attempt(self._site, node, number)
        self._site.record("start", node, attempt=number)
        if trouble := self._mirror(node, "in_progress"):
            self._site.record("end", node, attempt=number, state="not started")
            return Outcome("failed", False, trouble)
        self._audit.enter(node.id)
        # Entering waits for any look at the tree, and that look may have found damage.
        outcome = NOT_STARTED if self._halt.reason else attempt.run()
        if (damage := self._audit.leave(node.id)) and outcome.passed:
            outcome = Outcome("failed", False, _blame(damage), outcome.log)
        if outcome.passed:
            attempt.facts["seconds"] = round(time.monotonic() - began, 3)
        self._close(node, outcome, attempt.facts | {"attempt": number})
        return outcome

    def _close(self, node: Node, outcome: Outcome, facts: dict[str, object]) -> None:
        """In the order that leaves no false "done", and loses no true one, if we die between."""
        report = ", ".join(filter(None, [outcome.state, outcome.reason]))
        if outcome.passed is None:
            self._warn(self._mirror(node, "pending"))
        elif not outcome.passed:
            self._warn(self._mirror(node, "failed", report))
        state, _, reason, log, _ = outcome
        self._site.record("end", node, state=state, reason=reason, log=log, **facts)
        if outcome.passed:
            self._warn(self._mirror(node, "done", report))

    def _mirror(self, node: Node, status: str, report: str = "") -> str:
        """What went wrong, if anything."""
        try:
            if self._site.host.write_status(self._site.session.root, node, status, report):
                return ""
        except Unreadable as unreadable:
            return f"{node.path} {unreadable}"
        except OSError as error:
            return f"{node.path} cannot be written: {error.strerror}"
        return f"{node.path} was edited during the run, so it stays pending"

    def _warn(self, trouble: str) -> None:
        if trouble and trouble not in self.warnings:
            self.warnings.append(trouble)


def _blame(damage: list[Stray]) -> str:
    return "outside its scope, it " + join([f"{stray.change} {stray.path}" for stray in damage], 3)
