"""Ids that are used twice: by a second task, or by an echo.

An echo only repeats a task, as a line in a list of progress does.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from plangate.diagnostic import Fault, Place
from plangate.formats.checklist.tasks import Task
from plangate.prose import paths

_RECAP = r"(?i)progress|summary|status|check ?list|track|overview|order|depend|done|complet|index"
_FILLERS = frozenset(
    """a an the and or of to in at on for with per is was all task
    done complete completed finished pending started progress verified passed""".split()
)


class _Wording(NamedTuple):
    names: set[str]  # of files
    bare_names: set[str]  # of files, without their folders
    words: set[str]  # the first four letters of each, so that "tests" is "test"


def without_repeats(tasks: list[Task]) -> list[Task]:
    """Drops each echo of a task. The fullest wording stays, and a tick on an echo finishes it."""
    uses = Counter(task.id for task in tasks)
    tasks = [task for task in tasks if not _is_range(task.id, uses)]
    if all(uses[task.id] == 1 for task in tasks):
        return tasks
    echoes = _Echoes(tasks, uses)
    kept: dict[int, Task] = {}
    latest: dict[str, int] = {}
    for at, task in enumerate(tasks):
        first = kept.get(latest.get(task.id, -1))
        if first:
            merged = echoes.merged(task, first, is_next=latest[task.id] == at - 1)
            if merged:
                kept[latest[task.id]] = merged
                continue
            merged = echoes.merged(first, task, is_next=False)  # the echo may come first
            if merged:
                task = merged
                del kept[latest[task.id]]
        kept[at], latest[task.id] = task, at
    return list(kept.values())


class _Echoes:
    def __init__(self, tasks: Sequence[Task], uses: Counter[str]) -> None:
        self._recaps = _recaps(tasks, uses)
        self._wordings = {task.span: _wording(task) for task in tasks if uses[task.id] > 1}

    def merged(self, echo: Task, original: Task, is_next: bool) -> Task | None:
        """The original with the echo's tick, or None if the two are different work."""
        ours, theirs = self._wordings[echo.span], self._wordings[original.span]
        if ours.names - theirs.names - theirs.bare_names:
            return None
        if original.section in self._recaps and echo.section not in self._recaps:
            return None  # here the summary comes first, so `original` is the echo
        shared = len(ours.words & theirs.words)
        is_own_box = is_next and original.is_heading and not echo.is_heading
        if echo.section == original.section:
            is_echo = echo.text == original.text
        elif echo.parallel and not original.parallel:
            is_echo = shared == len(ours.words)
        else:
            is_echo = is_own_box or echo.section in self._recaps or shared >= 0.8 * len(ours.words)
        is_ticked = echo.done and (is_own_box or shared > 0 or not ours.words)
        return original._replace(done=original.done or is_ticked) if is_echo else None


def renumbered(path: str, tasks: Sequence[Task]) -> tuple[list[Task], list[Fault]]:
    """Adds `#2` to a repeated id, with a fault. An agent runs both tasks, so both are checked."""
    if len({task.id.lower() for task in tasks}) == len(tasks):
        return list(tasks), []
    groups: dict[str, list[Task]] = {}
    distinct = []
    for task in tasks:
        same_id = groups.setdefault(task.id.lower(), [])
        same_id.append(task._replace(id=f"{task.id}#{len(same_id) + 1}") if same_id else task)
        distinct.append(same_id[-1])
    return distinct, [_fault(path, same_id) for same_id in groups.values() if len(same_id) > 1]


def _fault(path: str, same_id: Sequence[Task]) -> Fault:
    first, second, *others = same_id
    shown = f"the later ones are shown as {second.id} to {same_id[-1].id}"
    if not others:
        shown = f"this one is shown as {second.id}"
    return Fault(
        f"{first.id} is the id of {len(same_id)} tasks, so {shown}",
        "give each task an id of its own",
        Place(path, span=second.span),
        [task.id for task in same_id],
        [Place(path, span=task.span, note="also used here") for task in (first, *others)],
        sure=False,
    )


def _recaps(tasks: Sequence[Task], uses: Counter[str]) -> set[int]:
    """The sections that only repeat tasks, as their heading or their lack of files shows."""
    sizes = Counter(task.section for task in tasks)
    has_own = {task.section for task in tasks if uses[task.id] == 1}
    has_work = {task.section for task in tasks if task.parallel or paths.names(task.text)}
    headings = {task.section: task.heading[:200] for task in tasks}
    return {
        section
        for section, heading in headings.items()
        if section not in has_own
        and (re.search(_RECAP, heading) or (sizes[section] > 2 and section not in has_work))
    }


def _is_range(name: str, uses: Counter[str]) -> bool:
    """As in "T001-T006 all pass", where both ends are tasks."""
    first, _, last = name.partition("-")
    return first in uses and last in uses


def _wording(task: Task) -> _Wording:
    names, rest, end = set(), [], 0
    for start, stop in paths.names(task.text):
        names.add(paths.slashed(task.text[start:stop]))
        rest.append(task.text[end:start])
        end = stop
    text = " ".join([*rest, task.text[end:]]).lower()
    # An ideograph is a word of its own.
    words = re.findall(r"[\u2e80-\u9fff]|[^\W\d_\u2e80-\u9fff]+", text)
    bare_names = {name.rpartition("/")[2] for name in names}
    return _Wording(names, bare_names, {word[:4] for word in words if word not in _FILLERS})
