"""A checklist's tasks as nodes: where their parts stand in tasks.md, and how to order them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from plangate.core.graph import Graph
from plangate.core.model import LazyFields, LazyNode, Node, SourceMap
from plangate.diagnostic import Edit, Fault, Fix, Place
from plangate.formats import checklist
from plangate.formats.speckit import dialects
from plangate.formats.speckit.order import TaskOrder
from plangate.formats.speckit.paths import TaskPaths
from plangate.project.files import Files
from plangate.prose import unwritten
from plangate.syntax.markdown import Line
from plangate.syntax.text import fold, join

_BOX = "[]✅✔☑✓☐⬜❌⏳"  # whole or broken
# "can run in parallel" or "launch them together", but not "together they are the MVP"
_AT_ONCE = r"""(?xi) parallel | concurrently
    | \b(?: run | launch | start | execut | done | work | written ) .{0,200}? \btogether"""
# A note with one of these forbids parallel work, or makes groups: "T1 and T2; then T3".
_IN_GROUPS = r"""(?xi) [;|→] | -> | n['’]t\b
    | \b(?: not | cannot | never | avoid | no[ ]parallel\w* | within | each | then | after | before
          | except | but | sequen\w+ | parallel[ ](?:with|to) )\b"""
# What stands between two ids of one list: `, ` or ` (the models), and `
_WITHIN_A_LIST = r"(?i)(?>(?:[\s,&+/*`]|and\b|\[\w+\]|\([^()]*+\))*)"
_MOST_NOTES = 300
_LONGEST_NOTE = 300


class ChecklistNode(LazyNode):
    def fingerprint(self) -> str:
        """Leaves out `after`, which changes with progress. `details` records the `[P]`."""
        return Node.fingerprint(self.replace(after=()))


class _Example(NamedTuple):
    note: Place
    ids: set[str]
    uses: Counter[str]  # how many of its tasks write each path


class TasksFile(SourceMap):
    """The source map of a whole file, since which `[P]` to drop depends on the tasks around."""

    def __init__(
        self, files: Files, path: str, found: checklist.Checklist, dialect: checklist.Dialect
    ) -> None:
        super().__init__({"scope": "the files", "depends_on": '"depends on"'})
        self._path = path
        self._text = files.text(path)
        self._tasks = found.tasks
        self.faults = found.faults
        self._positions = {task.id: at for at, task in enumerate(self._tasks)}
        self._paths = TaskPaths(files, self._tasks)
        self._order = TaskOrder(found, self._text, dialects.REFERENCES[dialect])
        self._sharers: dict[tuple[int, bool], set[int]] = {}
        self.faults["dependency-cycle"] = list(self._order.contradictions(path))
        self.faults["unknown-dependency"] = list(self._order.unknown(path))
        self.nodes: list[Node] = []
        after = self._order.implied()
        for step in self._order.steps:
            for task in step:
                title, _, description = task.text.replace("\r", "").partition("\n")
                node = ChecklistNode(
                    task.id,
                    path,
                    self,
                    self._lazy_fields,
                    title=title.strip(),
                    description=" ".join(description.split()),
                    depends_on=[need.id for need in self._order.needs[task.id]],
                    status="done" if task.done else "pending",
                    after=after[task.id],
                    details={"beside_previous": task is not step[0]},
                )
                self.nodes.append(node)
        self.faults["file-conflict"] = list(self._conflicts_in_notes(found.notes))

    def task(self, node: Node) -> checklist.Task:
        return self._tasks[self._position(node)]

    def place(self, node: Node, field: str, index: int | None) -> Place:
        at = self._position(node)
        task = self._tasks[at]
        if index is not None and field == "scope":
            start, end = self._paths.of(at)[index].span
            return Place(node.path, span=(task.start + start, task.start + end))
        if index is not None:
            return Place(node.path, span=self._order.needs[node.id][index].span)
        if field in ("title", "description"):
            return Place(node.path, span=(task.start, task.start + len(task.text)))
        return Place(node.path, span=task.span)

    def can_order(self, before: Node, after: Node) -> bool:
        return self._position(before) < self._position(after)

    def how_to_order(self, before: Node, after: Node) -> str:
        first, second = sorted((before, after), key=self._position)
        ids = join([self._tasks[at].id for at in self._to_unmark(first, second)])
        subject = "it" if ids == second.id else second.id
        return f"remove [P] from {ids} so that {subject} runs after {first.id}"

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """Removes `[P]` marks, so that the tasks run in the file's order."""
        positions = sorted({at for other in before for at in self._to_unmark(other, after)})
        marks = [self._tasks[at].parallel for at in positions]
        return [Edit("set", Place(after.path, span=mark)) for mark in marks if mark]

    def notes(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """Points at each example that starts a task beside one that it must now follow."""
        return [
            Edit("note", note)
            for note, ids, uses in self._examples.get(after.id, [])
            if any(node.id in ids for node in before)
            or any(uses[fold(path)] > 1 for path in after.scope)
        ]

    def _conflicts_in_notes(self, notes: list[Line]) -> Iterator[Fault]:
        """Warnings for notes that start `[P]` tasks of different steps that share a file."""
        pending = [task.id for task in self._tasks if task.parallel and not task.done]
        if self._step_count(pending) < 2:
            return
        marked, reported = set(pending), set()
        for line in [note for note in notes if _mentions_parallel_work(note.text)][:_MOST_NOTES]:
            words = line.text[:_LONGEST_NOTE]
            ids = [id for id in self._order.mentioned(words) if id in marked]
            if self._step_count(ids) < 2 or not self._starts_all_its_tasks(words):
                continue
            for path, writers in self._writers(ids).items():
                # Writers within one step are reported as an ordinary conflict.
                is_unseen = self._step_count(writers) == len(writers) > 1
                if is_unseen and (path, *writers) not in reported:
                    reported.add((path, *writers))
                    yield self._conflict_in_note(line, path, writers)

    def _starts_all_its_tasks(self, note: str) -> bool:
        """Whether a note starts one list of tasks together, and names no other task."""
        if re.search(_IN_GROUPS, note) or not re.search(_AT_ONCE, note):
            return False
        gaps = (note[end:start] for (_, end), (start, _) in pairwise(self._order.id_spans(note)))
        return all(re.fullmatch(_WITHIN_A_LIST, gap) for gap in gaps)

    def _conflict_in_note(self, note: Line, path: str, writers: list[str]) -> Fault:
        later = sorted(writers, key=self._positions.__getitem__)[1:]
        message = f"this note starts {join(writers)} together, but each writes {path}"
        help = f"remove [P] from {join(later)}, and correct the note"
        place = Place(self._path, span=note.span)
        marks = (self._tasks[self._positions[name]].parallel for name in later)
        edits = [Edit("set", Place(self._path, span=mark)) for mark in marks]
        edits.append(Edit("note", place._replace(note=_still_starts(writers))))
        return Fault(message, help, place, writers, fix=Fix("Remove [P]", edits), sure=False)

    def _step_count(self, ids: list[str]) -> int:
        return len({self._order.step_of[name] for name in ids})

    def _writers(self, ids: list[str]) -> dict[str, list[str]]:
        """By path, the tasks among `ids` that surely write it."""
        writers: dict[str, list[str]] = {}
        for node in (self.nodes[self._positions[name]] for name in ids):
            for index, path in enumerate(node.scope):
                if index not in node.guessed:
                    writers.setdefault(path, []).append(node.id)
        return writers

    def _lazy_fields(self, name: str) -> LazyFields:
        at = self._positions[name]
        files = self._paths.of(at)
        is_doubtful = bool(files) and self._may_be_no_work(self._tasks[at])
        guessed = {index for index, file in enumerate(files) if is_doubtful or not file.sure}
        return LazyFields([file.text for file in files], guessed)

    def _may_be_no_work(self, task: checklist.Task) -> bool:
        """Whether a task may be a sample, withdrawn or an idea. Its conflicts then only warn."""
        if task.heading in self._aside_headings:
            return True
        words = self._text[task.span[1] : task.start] + task.text  # with its tags
        return unwritten.is_withdrawn(words.partition("\n")[0].rstrip())

    @cached_property
    def _aside_headings(self) -> set[str]:
        """Headings such as "Out of scope", and those with no box under them if others have any."""
        boxed = set()
        for task in self._tasks:
            if task.heading not in boxed:
                lead = self._text[max(0, task.span[0] - 30) : task.span[0]].rpartition("\n")[2]
                if task.is_heading or any(mark in lead for mark in _BOX):
                    boxed.add(task.heading)
        headings = {task.heading for task in self._tasks}
        return set(filter(unwritten.is_aside, headings)) | (headings - boxed if boxed else set())

    def _position(self, node: Node) -> int:
        return self._positions[node.id]

    def _to_unmark(self, one: Node, other: Node) -> list[int]:
        """The positions of those of the two tasks that lose `[P]`, by default the later one."""
        first, last = sorted(map(self._position, (one, other)))
        key = self._order.step_of[one.id], "done" in (one.status, other.status)
        if key not in self._sharers:
            self._sharers[key] = self._later_sharers(*key)
        return [at for at in (first, last) if at in self._sharers[key]] or [last]

    def _later_sharers(self, step: int, with_done: bool) -> set[int]:
        """The tasks of a step that must lose `[P]` for no two marked ones to share a file.

        Unmarking one task between two others would order them too, but an agent that looks only at
        their marks would still start them together.
        """
        nodes = [self.nodes[self._positions[task.id]] for task in self._order.steps[step]]
        nodes = [node.replace(after=()) for node in nodes if with_done or node.status != "done"]
        graph = Graph(nodes)
        found = set()
        holders: dict[str, int] = {}  # of each path, among those that keep their mark
        for vertex, node in enumerate(nodes):
            paths = [fold(path) for path in node.scope]
            if any(graph.concurrent(vertex, holders.get(path, 0)) for path in paths):
                found.add(self._position(node))
            else:
                holders |= {path: holders.get(path, 0) | 1 << vertex for path in paths}
        return found

    @cached_property
    def _examples(self) -> dict[str, list[_Example]]:
        """The examples of parallel work, by the id of each task that they start."""
        from plangate.formats.speckit.examples import examples

        found: dict[str, list[_Example]] = {}
        for span, ids in examples(self._text, self._tasks, self._order):
            scopes = (self.nodes[self._positions[name]].scope for name in ids)
            uses = Counter(fold(path) for scope in scopes for path in scope)
            example = _Example(
                Place(self._path, span=span, note=_still_starts(ids)), set(ids), uses
            )
            for name in ids:
                found.setdefault(name, []).append(example)
        return found


def _mentions_parallel_work(line: str) -> bool:
    """A quick test that saves running `_AT_ONCE` on most lines."""
    return "arallel" in line or " together" in line or " concurrently" in line


def _still_starts(ids: list[str]) -> str:
    return f"this example still starts {join(ids)} together; keep only those with [P]"
