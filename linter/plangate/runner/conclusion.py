"""Ends a run of tasks: makes the final checks, and prints the verdict and the summary."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from plangate.core.model import Node, Plan, SourceMap
from plangate.diagnostic import UserError
from plangate.journal.history import combined
from plangate.output.terminal import Colour, Paint, emit, lines, paint_for
from plangate.project.files import Files
from plangate.runner import task_listing
from plangate.runner.process import Command
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import Outcome
from plangate.runner.steps import Steps, Stopped
from plangate.runner.task_states import FAILED, TaskState, TaskStates
from plangate.syntax.text import join

_PROJECT = Node("(project)", "", SourceMap())
_COLOURS: dict[str, Colour] = {"PASS": "green", "CONDITIONAL": "yellow"}


def conclude(context: RunContext, outcomes: Mapping[str, Outcome], is_whole_plan: bool) -> int:
    """Checks the plan as it is now, prints the summary, and returns the exit status."""
    halt, root = context.session.halt, context.session.root
    plan = _plan_now(context)
    failures = _failures(context, plan)
    tasks = TaskStates(root, context.checkout.top, plan, context.history).all()
    if not halt.reason:
        tasks = [_as_scheduled(task, outcomes.get(task.id)) for task in tasks]
    asked = [task for task in tasks if is_whole_plan or task.id in outcomes]
    verdict = "FAIL" if failures else _verdict(context, asked, tasks)
    context.session.record("verdict", verdict=verdict)
    _print(context, verdict, tasks, failures)
    if halt.error:
        raise UserError(halt.reason, "mend the command, and run again")
    if halt.signal:
        return 128 + halt.signal
    return 1 if verdict in ("FAIL", "INCOMPLETE") else 0


def _plan_now(context: RunContext) -> Plan:
    """Reads the plan again, and warns of tasks that it calls done with no proof."""
    before, history = context.plan, context.history
    plan = context.statuses.load(Files(context.session.root, {})) or before._replace(nodes=[])
    if plan.unread or not plan.nodes:
        context.session.halt.request("the plan cannot be read any more; see `plangate check`")
        return before
    was_done = {node.fingerprint() for node in before.nodes if node.status == "done"}
    for node in plan.nodes:
        is_proved = history.of(node).state == "done" and history.is_current(node)
        if node.status != "done" or is_proved or node.fingerprint() in was_done:
            continue
        context.warn(f"{node.id} was edited or marked done during the run, with no proof")
        # A worker in the checkout may have marked the task itself.
        if not context.is_isolated and history.of(node).state != "done":
            context.set_status(node, "pending")
            node.status = "pending"
    return plan


def _failures(context: RunContext, plan: Plan) -> list[str]:
    """Runs the final checks. Returns lines on those that fail, and on work that is gone."""
    done = [node for node in plan.nodes if context.history.status(node) == "done"]
    # Only commands that were shown at Gate 3 are run.
    agreed = {node.verify for node in context.plan.nodes}
    by_command: dict[str, list[Node]] = {}
    for node in done:
        if node.verify and node.verify in agreed:
            by_command.setdefault(node.verify, []).append(node)
    found: list[str] = []
    with context.checkout.locked(), suppress(Stopped):
        for name in _gone(context, done):
            undo, run = context.hints.command("undo", name), context.hints.command("run")
            found.append(f"The change of {name} is no longer in the checkout.")
            found.append(f"    next: `{undo}`, and then `{run}`")
        if context.session.halt.now or context.session.halt.error:
            return found
        context.warn(Steps(context, _PROJECT, "final").set_up_checkout())
        for command, nodes in by_command.items():
            found += _check(context, command, nodes)
        if context.commands.verify and done:
            found += _check(context, context.commands.verify, [])
    return found


def _check(context: RunContext, command: Command, nodes: Sequence[Node]) -> list[str]:
    """Runs the check of `nodes`, or the project's if there are none. Returns failure lines."""
    names, hints = [node.id for node in nodes], context.hints
    steps = Steps(context, nodes[0] if nodes else _PROJECT, "final")
    proof = steps.check("verify", "final check", command)
    whose = f"the verify of {join(names)}" if nodes else "the project's verify"
    if proof.result == "nothing" and not any(context.history.of(n).needs_no_test for n in nodes):
        advice = f"; if that is meant, `{hints.command('accept', names[0])}`" if names else ""
        context.warn(f"at the end, {whose} {proof.reason}{advice}")
    if proof.result != "failed":
        return []
    undo = hints.command("undo", names[0] if names else "ID")
    return [
        f"At the end, {whose} {proof.reason}.",
        *(f"    | {line[:200]}" for line in steps.tail(3)),
        f"    log: {steps.log}",
        f"    next: `{hints.command('diff')}`; mend it and `{hints.command('run')}`, or `{undo}`",
    ]


def _gone(context: RunContext, done: Sequence[Node]) -> Iterator[str]:
    """The ids of tasks whose changes have all been reverted, other than by a later task."""
    landings = context.history.landings()
    built_on = {
        (path, before): at for at in sorted(landings) for path, (before, _) in landings[at].items()
    }
    for node in done:
        past = context.history.of(node)
        steps = combined(past.landed.values()).items()
        is_built_on = any(built_on.get((p, after), 0) > past.landed_at for p, (_, after) in steps)
        if not is_built_on and context.is_gone(node):
            yield node.id


def _as_scheduled(task: TaskState, outcome: Outcome | None) -> TaskState:
    """Marks a task that the scheduler blocked. With `waves`, it may not depend on the failure."""
    if outcome and outcome.blocked_by and task.state == "pending":
        return task.blocked_by(outcome.blocked_by)
    return task


def _verdict(context: RunContext, asked: Sequence[TaskState], tasks: Sequence[TaskState]) -> str:
    if any(task.state in FAILED for task in asked):
        return "FAIL"
    if context.session.halt.reason or any(task.state != "done" for task in asked):
        return "INCOMPLETE"
    if context.warnings or any(task.outside for task in tasks):
        return "CONDITIONAL"
    return "PASS"


def _print(
    context: RunContext, verdict: str, tasks: Sequence[TaskState], failures: Sequence[str]
) -> None:
    paint = paint_for()
    head = paint(f"RUN: {verdict}", _COLOURS.get(verdict, "red"))
    listed = task_listing.listing(context.session.root, tasks, paint, whole=False)
    blocks = (
        [f"{head} ({task_listing.tally(tasks)})", *listed],
        [paint(line) for line in failures],
        _closing(context, tasks, paint),
    )
    for block in filter(None, blocks):
        emit(lines(["", *block]))


def _closing(context: RunContext, tasks: Sequence[TaskState], paint: Paint) -> list[str]:
    halt, hints = context.session.halt, context.hints
    closing = [paint(f"Warning: {warning}", "yellow") for warning in context.warnings]
    if halt.reason and not halt.error:
        closing.append(paint(f"Stopped: {halt.reason}."))
    if any(task.state != "done" for task in tasks):
        closing.append(paint(f"`{hints.command('run')}` resumes, and skips what is done."))
    if any(task.landed for task in tasks):
        closing.append(paint(f"`{hints.command('diff')}` shows what the tasks changed."))
    return closing
