"""The order of a checklist's tasks: what their places imply, and what their words state."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core.graph import Graph
from plangate.core.model import Node, SourceMap
from plangate.diagnostic import Fault, Place, Span, Unreadable
from plangate.formats.checklist import Checklist, Task
from plangate.prose import dependencies
from plangate.syntax.markdown import Line
from plangate.syntax.text import join

_PADDING = re.compile(r"(?<!\d)0+(?=\d)|-(?=\d)")
_LONGEST_RANGE = 200
_MOST_DEPENDENCIES = 100_000


class Need(NamedTuple):
    id: str
    span: Span
    plain: bool  # stated outright, as by "depends on", and not in a loose phrase


class TaskOrder:
    """The order of one file. A step is one task, or the adjacent `[P]` tasks of a section."""

    def __init__(self, found: Checklist, text: str, reference: str) -> None:
        """`reference` is the verbose pattern of an id inside a sentence. Raises `Unreadable`."""
        self._tasks = tasks = found.tasks
        self._stated_count = 0
        self._unknown: list[tuple[str, Need]] = []  # on an id that only a note has
        self._text = text
        self._reference = reference
        initials = re.escape("".join(sorted({task.id[0] for task in tasks})))
        self._may_refer = re.compile(rf"[{initials}Tt][A-Z.-]{{0,30}}+\d")  # a quick first test
        self.steps: list[list[Task]] = []
        for task in tasks:
            last = self.steps[-1][-1] if self.steps else None
            if last and task.parallel and last.parallel and task.section == last.section:
                self.steps[-1].append(task)
            else:
                self.steps.append([task])
        self.needs: dict[str, list[Need]] = {}
        self._ahead: list[tuple[str, Need]] = []  # on a task of a later step, and not in `needs`
        self.step_of = {task.id: at for at, step in enumerate(self.steps) for task in step}
        for task in tasks:
            # A loose phrase counts only if it names an earlier task.
            stated = [need for need in self._stated(task) if need.plain or need.id in self.needs]
            self.needs[task.id] = []
            for need in stated:
                if self.step_of.get(need.id, 0) > self.step_of[task.id]:
                    self._ahead.append((task.id, need))
                else:
                    self.needs[task.id].append(need)
        self._add_notes(found.notes)

    def implied(self) -> dict[str, list[str]]:
        """What each task follows: the step before, and the last unfinished one if that is done."""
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
        """Each dependency on a later task. It blocks only if the two wait for each other."""
        for name, need in self._ahead:
            place, cycle = Place(path, span=need.span), self._cycles.get(name, [])
            if need.plain and need.id in cycle:
                message = f"dependency cycle: {join(cycle)} wait for each other"
                yield Fault(message, f'remove {need.id} from "depends on" of {name}', place, cycle)
            else:
                message = f"{name} depends on {need.id}, which the file's order runs after it"
                yield Fault(message, f"move {name} below {need.id}", place, [name], sure=False)

    def unknown(self, path: str) -> Iterator[Fault]:
        """Warnings for unknown ids in notes, which renumbering often leaves behind."""
        for name, need in self._unknown:
            message = f"{name} is said to depend on {need.id}, which is no task in this plan"
            place = Place(path, span=need.span)
            yield Fault(message, "correct the id, or delete it", place, [name], sure=False)

    def mentioned(self, text: str) -> list[str]:
        """The tasks whose ids stand in a text, alone or in a range."""
        ranges = dependencies.listed(text, self._reference)
        names = (name for first, last, _ in ranges for name in self._meant(first, last))
        return [name for name in dict.fromkeys(names) if name in self.needs]

    def id_spans(self, text: str) -> list[Span]:
        """Where each id, or range of ids, stands in a text."""
        return [span for _, _, span in dependencies.listed(text, self._reference)]

    def _add_notes(self, lines: Sequence[Line]) -> None:
        """Adds the dependencies in notes. One on a later or unknown task is only reported."""
        seen = {(name, need.id) for name, needs in self.needs.items() for need in needs}
        seen |= {(name, need.id) for name, need in self._ahead}
        faulted = set()  # one fault for each spot, however many tasks the note is about
        for name, need in self._noted(lines):
            if (name, need.id) in seen:
                continue
            seen.add((name, need.id))
            if need.id in self.needs and self.step_of[need.id] <= self.step_of[name]:
                self.needs[name].append(need)
            elif need.span not in faulted:
                faulted.add(need.span)
                reported = self._ahead if need.id in self.needs else self._unknown
                reported.append((name, need))

    def _noted(self, lines: Sequence[Line]) -> Iterator[tuple[str, Need]]:
        """The dependencies that lines outside the tasks state, each with the task that waits."""
        for line in lines:
            for sides in dependencies.noted(line.text, self._reference):
                waiting, needed = (self._listed(line, side) for side in sides)
                self._count(len(waiting) * len(needed))
                # "T010-T015 depend on T012" cannot be meant literally.
                if {each.id for each in waiting}.isdisjoint(each.id for each in needed):
                    ids = [each.id for each in waiting if each.id in self.needs]
                    yield from ((name, need) for name in ids for need in needed)

    def _listed(self, line: Line, within: Span) -> list[Need]:
        found = []
        for first, last, (start, end) in dependencies.listed(line.text, self._reference, within):
            span = line.start + start, line.start + end
            names = self._meant(first, last)
            self._count(len(names))
            found += [Need(name, span, False) for name in names]
        return found

    def _count(self, dependencies: int) -> None:
        """Enforces the limit. With ranges, a short text can state very many dependencies."""
        self._stated_count += dependencies
        if self._stated_count > _MOST_DEPENDENCIES:
            raise Unreadable(f"has more than {_MOST_DEPENDENCIES:,} dependencies", "split the plan")

    def _stated(self, task: Task) -> list[Need]:
        if not self._may_refer.search(task.text):
            return []
        found: dict[str, Need] = {}
        for first, last, (start, end), plain in dependencies.stated(task.text, self._reference):
            names = self._meant(first, last)
            self._count(len(names))
            for name in names:
                found.setdefault(name, Need(name, (task.start + start, task.start + end), plain))
        return list(found.values())

    def _meant(self, first: str, last: str) -> list[str]:
        """The ids of a range, or of one reference, as their tasks spell them."""
        if not last and first in self.step_of:
            return [first]
        keys = _key(first), _key(last or first)
        ends = [self._positions[key] for key in keys if key in self._positions]
        if len(ends) == 2 and max(ends) - min(ends) < _LONGEST_RANGE:
            return [task.id for task in self._tasks[min(ends) : max(ends) + 1]]
        if last:  # a range may be loose at its ends
            return [self._tasks[at].id for at in ends]
        is_typo = _key(first) not in self._former_ids and _prefix(first) in self._prefixes
        return [first] if is_typo else []

    @cached_property
    def _prefixes(self) -> set[str]:
        """The tasks' id prefixes. Among ids such as TASK-1, FR-2 is not taken for a typo."""
        return {_prefix(task.id) for task in self._tasks} - {""}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {_key(task.id): at for at, task in enumerate(self._tasks)}

    @cached_property
    def _former_ids(self) -> set[str]:
        """Ids of former tasks: one that was split into T012a and T012b, or that starts a note."""
        leading = rf"(?mx)^[^\w\n]*+(?:[xX]\][^\w\n]*+)?({self._reference})"
        noted = re.findall(leading, self._text)
        parents = [part for task in self._tasks for part in re.findall(r"[A-Z-]+\d+", task.id)]
        return {_key(name) for name in noted + parents}

    @cached_property
    def _cycles(self) -> dict[str, list[str]]:
        """For each unfinished task, those that are in one written cycle with it."""
        written = {name: [n.id for n in needs if n.plain] for name, needs in self.needs.items()}
        for name, need in self._ahead:
            if need.plain:
                written[name].append(need.id)
        pending = [task.id for task in self._tasks if not task.done]
        graph = Graph([Node(name, "", SourceMap(), depends_on=written[name]) for name in pending])
        cycles = [graph.ids(component) for component in graph.components]
        return {name: cycle for cycle in cycles for name in cycle}


def _key(name: str) -> str:
    """A key that is equal for T12, t012 and T-12, which are one task."""
    return _PADDING.sub("", name.lower())


def _prefix(name: str) -> str:
    return re.split(r"[-\d]", name.lower(), maxsplit=1)[0]
