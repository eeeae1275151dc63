"""The tasks' states as text, for `status` and for the summary of a run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from plangate.output.terminal import Colour, Paint
from plangate.runner import logs
from plangate.runner.task_states import NO_CHECK, TaskState
from plangate.syntax.duration import spoken
from plangate.syntax.text import count, join

_COLOURS: dict[str, Colour] = {"done": "green", "failed": "red", "held": "red", "running": "cyan"}
_LISTED = 50  # the most tasks of one state in a run's summary, besides those that need action


def tally(states: Sequence[TaskState]) -> str:
    counts = Counter(each.state for each in states)
    return ", ".join(f"{number} {state}" for state, number in counts.items())


def listing(root: str, states: Sequence[TaskState], paint: Paint, whole: bool) -> list[str]:
    """The lines for the tasks, with those that need a person last. `whole` gives all details."""
    in_order = sorted(
        states, key=lambda each: (bool(each.next), each.state != "done", each.position)
    )
    listed: list[TaskState] = []
    counts: Counter[str] = Counter()
    for each in in_order:
        counts[each.state] += 1
        if whole or each.next or each.notes or counts[each.state] <= _LISTED:
            listed.append(each)
    printed: list[str] = []
    unchecked = [] if whole else list(filter(_is_only_unchecked, listed))
    if len(unchecked) > 1:  # their reason is given once
        for each in unchecked:
            printed += _lines(root, each._replace(reason=""), paint, whole)
        printed.append(f"    these {len(unchecked)} have no check of their own")
    for each in listed:
        if len(unchecked) < 2 or not _is_only_unchecked(each):
            printed += _lines(root, each, paint, whole)
    if len(listed) < len(states):
        printed.append(
            f"  and {count(len(states) - len(listed), 'more task')}; see `plangate status`"
        )
    return printed


def _is_only_unchecked(task: TaskState) -> bool:
    return task.state == "done" and task.reason == NO_CHECK and not (task.notes or task.next)


def _lines(root: str, task: TaskState, paint: Paint, whole: bool) -> Iterator[str]:
    label, reason = task.state, task.reason
    if task.state == "done" and not task.verified:
        label = "done but unverified"
    elif task.state == "blocked":
        label, reason = f"BLOCKED {reason}", ""
    title = f" ({task.title})" if task.title else ""
    time = f", {spoken(task.seconds)}" if whole and task.seconds is not None else ""
    yield f"  {paint(label, _COLOURS.get(task.state, 'yellow'))}: {paint(task.id + title + time)}"
    details = [reason, *task.notes]
    if task.changed and (whole or task.state != "done" or not task.landed):
        where = "changed" if task.landed else "kept, and not in the checkout"
        deleted = set() if task.landed else set(task.deleted)
        names = [f"{path} (deleted)" if path in deleted else path for path in task.changed]
        details.append(f"{where}: {join(names, 12)}")
    if task.outside:
        details.append(f"outside its scope: {join(task.outside, 50)}")
    yield from (f"    {paint(line)}" for line in details if line)
    if task.log and task.state not in ("done", "held"):
        ending = logs.tail(f"{root}/{task.log}", 3)
        yield from (paint(f"    | {line[:200]}", "dim") for line in ending)
        yield f"    log: {paint(task.log, 'cyan')}"
    if task.next:
        yield f"    next: {paint(join([f'`{command}`' for command in task.next], word='or'))}"
