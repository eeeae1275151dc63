"""Takes each task through its attempts, and keeps the journal and the task's file in step."""

import time
from contextlib import ExitStack, suppress
from itertools import count
from queue import LifoQueue

from plangate.core.graph import Graph
from plangate.core.model import Node
from plangate.diagnostic import UserError
from plangate.journal.history import combined
from plangate.runner import reaper
from plangate.runner.attempt import Attempt
from plangate.runner.brief import Briefing
from plangate.runner.commit import Committer
from plangate.runner.landing import Landing
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import Outcome
from plangate.runner.steps import Steps, Stopped
from plangate.runner.trees.origin import Origin
from plangate.runner.trees.workspace import Workspace
from plangate.runner.undoing import shared_part
from plangate.syntax.redact import redact

_MAX_IDLE = 3  # idle workers in a row that stop the run; see `Attempt.is_idle`
_ONLY_GROUPS = "it only groups other tasks"
WAITING = Outcome("waiting", None, "it needs a person")


class TaskRunner:
    """Runs the tasks in `left`, which are not done yet. An empty `folder` means no workspaces."""

    def __init__(
        self, context: RunContext, left: Graph, jobs: int, folder: str, committer: Committer | None
    ) -> None:
        self._context = context
        self._left = left
        self._halt = context.session.halt
        self._committer = committer
        root, plan = context.session.root, context.history.applied(context.plan)
        self._briefing = Briefing(root, plan, context.history, is_isolated=bool(folder))
        self._origin = Origin(context.checkout)
        self._slots: LifoQueue[tuple[int, Workspace | None]] = LifoQueue()
        self._folder, self._numbers = folder, count(1)
        for slot in range(min(jobs, len(left.nodes)), 0, -1):
            self._slots.put((slot, self._new_workspace() if folder else None))
        self._idle: list[tuple[Node, Outcome]] = []  # the latest workers in a row that gave up

    def run(self, node: Node) -> Outcome:
        context = self._context
        if node.duty == "person" or context.history.is_waiting(node):
            return WAITING
        if node.duty == "group":
            return self._close_group(node)
        retries, number = context.limits.retries, 0
        slot, workspace = self._slots.get()
        try:
            while True:
                number += 1
                steps = Steps(context, node, str(number), slot)
                earlier = reaper.pids()
                outcome = self._attempt(node, steps, workspace, number)
                # A process still in the workspace may be the user's, so leave that folder to it.
                if workspace and reaper.works_in(workspace.top, earlier):
                    workspace = self._new_workspace()
                if outcome.passed is False and outcome.log:
                    retries -= 1
                elif outcome.state != "conflict":
                    return outcome
                if retries < 0 or self._halt.reason:
                    return outcome
        finally:
            self._slots.put((slot, workspace))

    def reset_idle_tasks(self) -> None:
        """If idle workers stopped the run, their tasks are not at fault, and are pending again."""
        if len(self._idle) < _MAX_IDLE:
            return
        context = self._context
        for node, outcome in self._idle:
            if context.history.of(node).state == "failed":
                context.set_status(node, "pending")
                facts = {"reason": outcome.reason, "log": outcome.log}
                context.record("end", node, state="not done", **facts)

    def _new_workspace(self) -> Workspace:
        return Workspace(f"{self._folder}/{next(self._numbers)}", self._context.checkout)

    def _close_group(self, node: Node) -> Outcome:
        context = self._context
        with context.checkout.locked():
            context.record("end", node, state="done", reason=_ONLY_GROUPS, marking=True)
            context.mark_done(node, "")
            if self._committer:
                self._committer.commit(node, Steps(context, node, "1"), {})
        return Outcome("done", True)

    def _attempt(
        self, node: Node, steps: Steps, workspace: Workspace | None, number: int
    ) -> Outcome:
        context, began = self._context, time.monotonic()
        fields, landings = self._briefing.fields(node), context.landings
        context.record("start", node, attempt=number, title=node.title, gone=context.is_gone(node))
        if trouble := context.write_status(node, "in_progress"):
            context.record("end", node, attempt=number, state="not done", reason=trouble)
            return Outcome("not done", None, trouble)
        attempt = Attempt(context, node, steps, fields, workspace)
        has_dependants = bool(self._left.back_edges[self._left.index[node.id]])
        landing = Landing(context, attempt, has_dependants)
        # The checkout stays locked until the journal says what became of the change.
        with ExitStack() as held:
            outcome = self._outcome(attempt, landing, held)
            # Retry a conflict for free only if a task or a formatter caused it, or it could loop.
            is_free = context.landings != landings or (number == 1 and landing.was_rewritten_before)
            if outcome.state == "conflict" and not is_free:
                outcome = outcome._replace(state="failed", passed=False)
            if landing.rollback_error:
                reason = f"{outcome.reason}; {landing.rollback_error}"
                outcome = Outcome("failed", False, reason, outcome.log)
            self._close(attempt, landing, outcome, number, time.monotonic() - began)
        self._count_idle(attempt, outcome)
        return outcome

    def _outcome(self, attempt: Attempt, landing: Landing, held: ExitStack) -> Outcome:
        try:
            self._carry_out(attempt, landing, held)
        except Stopped as stopped:
            return stopped.outcome
        except (OSError, UserError):
            with suppress(OSError, UserError):  # or else the next run does it
                self._context.restore(attempt.node.id)
            raise
        if attempt.node.duty == "sign-off":
            return WAITING
        return Outcome("done", True, landing.why_unverified, attempt.steps.log)

    def _carry_out(self, attempt: Attempt, landing: Landing, held: ExitStack) -> None:
        """Runs the worker and lands its change. The checkout's lock is added to `held`."""
        context, steps = self._context, attempt.steps
        if attempt.workspace:
            attempt.prepare(self._origin)
            attempt.work()
            context.session.board.update(attempt.node.id, "landing")
            held.enter_context(context.checkout.locked())
            if self._halt.now:
                raise steps.interrupt("the run stopped before its change landed")
            landing.check_before()
        else:
            held.enter_context(context.checkout.locked())
            landing.check_before()
            attempt.prepare(self._origin)
            attempt.work()
        if trouble := context.write_status(attempt.node, "in_progress"):
            raise Stopped(Outcome("not done", None, trouble))
        landing.land()

    def _close(
        self, attempt: Attempt, landing: Landing, outcome: Outcome, number: int, seconds: float
    ) -> None:
        """Records the outcome. In this order, a kill neither fakes a "done" nor loses one."""
        context, node = self._context, attempt.node
        landed = landing.landed if attempt.workspace else combined([attempt.change, landing.landed])
        reason = redact(outcome.reason)
        report = f"{outcome.state}, {reason}" if reason else outcome.state
        has_passed_checks = outcome.passed or outcome is WAITING
        if outcome.passed is None:
            context.set_status(node, "pending")
        elif not outcome.passed:
            context.set_status(node, "failed", report)
        facts: dict[str, object] = {
            "attempt": number,
            "state": outcome.state,
            "reason": reason,
            "log": outcome.log,
            "summary": attempt.summary,
            "changed": context.checkout.named(attempt.change, 20),
            "notes": attempt.notes,
            "landed": landed,
        }
        if has_passed_checks:
            facts |= {"verified": landing.verified, "outside": attempt.outside}
            facts["marking"] = bool(outcome.passed)
            if attempt.workspace:
                facts["shared"] = shared_part(attempt.change, landed, context.checkout.store)
        facts["seconds" if outcome.passed else "elapsed"] = round(seconds, 3)
        context.record("end", node, **facts)
        if landed:
            context.checkout.add_to_latest(landed)
            context.landings += 1
        context.note_rewrite(landing.rewritten)
        if outcome.passed:
            context.mark_done(node, report)
        if self._committer and has_passed_checks:
            self._committer.commit(node, attempt.steps, combined([landed, landing.rewritten]))

    def _count_idle(self, attempt: Attempt, outcome: Outcome) -> None:
        if attempt.is_idle and outcome.state == "failed":
            self._idle.append((attempt.node, outcome))
        elif len(self._idle) < _MAX_IDLE:
            self._idle = []
        if len(self._idle) >= _MAX_IDLE:
            self._halt.request(f"{_MAX_IDLE} workers in a row gave up quickly and changed nothing")
