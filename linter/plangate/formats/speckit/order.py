"""The order of a checklist's tasks: what their places imply, and what their words state."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core.graph import Graph
from plangate.core.model import Node, SourceMap
from plangate.diagnostic import Fault, Place, Span
from plangate.formats.checklist import Task
from plangate.prose import dependencies
from plangate.syntax.text import join

# An id inside a sentence, where the `-T014` of `T012-T014` is no suffix.
REFERENCE = r"""
    T-?\d{1,6}+ (?>(?:\.\d{1,4})*) [a-z]?+  # T012, T1.2 or T012a
    (?>(?:-(?!T\d)[A-Z]{1,12}\b)?) (?![A-Za-z0-9_])  # T012-API
"""
_MAY_REFER = re.compile(r"T-?\d")
_LONGEST_RANGE = 200


class Need(NamedTuple):
    id: str
    span: Span
    plain: bool  # as in `Dependency`


class TaskOrder:
    """A step is one task, or adjacent `[P]`s of a section."""

    def __init__(self, tasks: Sequence[Task], text: str) -> None:
        self._tasks = tasks
        self._text = text
        self.steps: list[list[Task]] = []
        for task in tasks:
            last = self.steps[-1][-1] if self.steps else None
            if last and task.parallel and last.parallel and task.section == last.section:
                self.steps[-1].append(task)
            else:
                self.steps.append([task])
        self.needs: dict[str, list[Need]] = {}
        self._ahead: list[tuple[str, Need]] = []  # on a task of a later step, and not in `needs`
        step_of = {task.id: number for number, step in enumerate(self.steps) for task in step}
        for task in tasks:
            # A loose phrase counts only if it names an earlier task.
            stated = [need for need in self._stated(task) if need.plain or need.id in self.needs]
            self.needs[task.id] = []
            for need in stated:
                if step_of.get(need.id, 0) > step_of[task.id]:
                    self._ahead.append((task.id, need))
                else:
                    self.needs[task.id].append(need)

    def implied(self) -> dict[str, list[str]]:
        """What each task follows. A done task may be left out, so the order reaches past it too."""
        after: dict[str, list[str]] = {}
        previous: list[str] = []  # the step before
        unfinished: list[str] = []  # of the last step that has any such tasks
        skips_a_step = False
        for step in self.steps:
            pending = [task.id for task in step if not task.done]
            bridged = previous + unfinished if pending and skips_a_step else previous
            for task in step:
                after[task.id] = previous if task.done else bridged
            previous = [task.id for task in step]
            unfinished, skips_a_step = pending or unfinished, not pending
        return after

    def contradictions(self, path: str) -> Iterator[Fault]:
        """Moving a line mends a dependency on a later task, unless the two wait for each other."""
        for name, need in self._ahead:
            place, cycle = Place(path, span=need.span), self._cycles.get(name, [])
            if need.id in cycle:
                message = f"dependency cycle: {join(cycle)} wait for each other"
                yield Fault(message, f'remove {need.id} from "depends on" of {name}', place, cycle)
            else:
                message = f"{name} depends on {need.id}, which the file's order runs after it"
                yield Fault(message, f"move {name} below {need.id}", place, [name], sure=False)

    def _stated(self, task: Task) -> list[Need]:
        if not _MAY_REFER.search(task.text):
            return []
        found: dict[str, Need] = {}
        for first, last, (start, end), plain in dependencies.stated(task.text, REFERENCE):
            for name in self._meant(first, last):
                found.setdefault(name, Need(name, (task.start + start, task.start + end), plain))
        return list(found.values())

    def _meant(self, first: str, last: str) -> list[str]:
        """The ids of a range, or of one reference, as their tasks spell them."""
        keys = _key(first), _key(last or first)
        ends = [self._positions[key] for key in keys if key in self._positions]
        if len(ends) == 2 and max(ends) - min(ends) < _LONGEST_RANGE:
            return [task.id for task in self._tasks[min(ends) : max(ends) + 1]]
        if last:  # a range may be loose at its ends
            return [self._tasks[at].id for at in ends]
        return [] if _key(first) in self._former_ids else [first]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {_key(task.id): at for at, task in enumerate(self._tasks)}

    @cached_property
    def _former_ids(self) -> set[str]:
        """Ids that are no task, and no slip either: split into T012a and T012b, or only noted."""
        noted = re.findall(rf"(?mx)^[^\w\n]*+(?:[xX]\][^\w\n]*+)?({REFERENCE})", self._text)
        parents = [part for task in self._tasks for part in re.findall(r"T-?\d+", task.id)]
        return {_key(name) for name in noted + parents}

    @cached_property
    def _cycles(self) -> dict[str, list[str]]:
        """For each unfinished task, those that are in one written cycle with it."""
        written = {name: [n.id for n in needs if n.plain] for name, needs in self.needs.items()}
        for name, need in self._ahead:
            written[name].append(need.id)
        pending = [task.id for task in self._tasks if not task.done]
        graph = Graph([Node(name, "", SourceMap(), depends_on=written[name]) for name in pending])
        cycles = [graph.ids(component) for component in graph.components]
        return {name: cycle for cycle in cycles for name in cycle}


def _key(name: str) -> str:
    """T12 and T012 are one task."""
    return name.lower().lstrip("t-0")
