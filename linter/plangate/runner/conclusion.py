"""Ends a run of tasks: makes the final checks, and prints the verdict and the summary."""

from collections.abc import Mapping, Sequence

from plangate.diagnostic import UserError
from plangate.output.terminal import Colour, Paint, emit, lines, paint_for
from plangate.runner import final_checks, task_listing
from plangate.runner.run_context import RunContext
from plangate.runner.scheduler import Outcome
from plangate.runner.task_states import FAILED, TaskState, TaskStates

_COLOURS: dict[str, Colour] = {"PASS": "green", "CONDITIONAL": "yellow"}


def conclude(
    context: RunContext, outcomes: Mapping[str, Outcome], is_isolated: bool, is_whole_plan: bool
) -> int:
    """Gives the exit status. It goes by the plan as it is now, which may have been edited."""
    halt, root = context.session.halt, context.session.root
    plan = final_checks.plan_now(context, is_isolated)
    failures = final_checks.failures(context, plan)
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


def _as_scheduled(task: TaskState, outcome: Outcome | None) -> TaskState:
    """By waves, a failure blocks more than its dependants."""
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
