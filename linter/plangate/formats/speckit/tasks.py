"""A checklist's tasks as nodes: where their parts stand in tasks.md, and how to order them."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from functools import cached_property

from plangate.core.graph import Graph
from plangate.core.model import LazyFields, LazyNode, Node, SourceMap
from plangate.diagnostic import Edit, Place
from plangate.formats import checklist
from plangate.formats.speckit.order import TaskOrder
from plangate.formats.speckit.paths import TaskPaths
from plangate.project.files import Files
from plangate.syntax.text import fold


class ChecklistNode(LazyNode):
    def fingerprint(self) -> str:
        """`after` moves with progress. The plan's order and `details` say the same without it."""
        return Node.fingerprint(self.replace(after=()))


class TasksFile(SourceMap):
    """One serves a whole file, since which `[P]` to drop depends on the tasks around."""

    def __init__(self, files: Files, path: str, found: Sequence[checklist.Task]) -> None:
        super().__init__({"scope": "the files", "depends_on": '"depends on"'})
        self._tasks = checklist.without_repeats(found)
        self.faults = {"duplicate-id": list(checklist.renumber(self._tasks, path))}
        self._positions = {task.id: at for at, task in enumerate(self._tasks)}
        self._paths = TaskPaths(files, self._tasks)
        self._order = TaskOrder(self._tasks, files.text(path))
        self.faults["dependency-cycle"] = list(self._order.contradictions(path))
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

    def how_to_order(self, before: Node, after: Node) -> str:
        first, second = sorted((before, after), key=self._position)
        return f"remove [P] from {second.id} so that it runs after {first.id}"

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """The file's own order decides which task goes first."""
        cuts = sorted({self._cut(other, after) for other in before})
        marks = [self._tasks[at].parallel for at in cuts]
        return [Edit("set", Place(after.path, span=mark)) for mark in marks if mark]

    def _lazy_fields(self, name: str) -> LazyFields:
        files = self._paths.of(self._positions[name])
        return LazyFields([f.text for f in files], {i for i, f in enumerate(files) if not f.sure})

    def _position(self, node: Node) -> int:
        return self._positions[node.id]

    def _cut(self, one: Node, other: Node) -> int:
        """The position of a task that orders the two by losing its `[P]`, and others if it can."""
        first, last = sorted(map(self._position, (one, other)))
        cuts = self._replay_cuts if "done" in (one.status, other.status) else self._pending_cuts
        at = bisect_right(cuts, last) - 1
        return cuts[at] if at >= 0 and cuts[at] >= first else last

    @cached_property
    def _pending_cuts(self) -> list[int]:
        return self._cuts([node for node in self.nodes if node.status != "done"], ())

    @cached_property
    def _replay_cuts(self) -> list[int]:
        return self._cuts(self.nodes, set(self._pending_cuts))

    def _cuts(self, nodes: Sequence[Node], made: Collection[int]) -> list[int]:
        """The positions that must lose their `[P]` for no two tasks to share a file at once.

        A task without `[P]` runs after all above it and before all below it. One late cut thus
        serves the most pairs. Those already `made` are kept.
        """
        graph = Graph(nodes)
        found = []
        holders: dict[str, int] = {}  # of each path, since the last cut
        for vertex, node in enumerate(nodes):
            at, paths = self._position(node), [fold(path) for path in node.scope]
            if at in made or any(graph.concurrent(vertex, holders.get(p, 0)) for p in paths):
                found.append(at)
                holders = {}
            else:
                holders |= {path: holders.get(path, 0) | 1 << vertex for path in paths}
        return found
