"""One tag's tasks and subtasks as nodes. A subtask's id is `parent.own`."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from plangate import formats
from plangate.core.model import JsonSourceMap, Node
from plangate.diagnostic import Fault, Place, Route
from plangate.formats.taskmaster import dependency_errors, nesting
from plangate.syntax.values import text_of

_KEYS = {"depends_on": "dependencies", "criteria": "testStrategy"}
_STARTED = ("in-progress", "review")
_DONE = ("done", "completed", "cancelled")


class TaskMap(JsonSourceMap):
    def place(self, node: Node, field: str, index: int | None) -> Place:
        return super().place(node, field, None if field == "criteria" else index)


class Reader:
    def __init__(self, path: str, route: Route, tasks: list[Any]) -> None:
        self._path = path
        self._count = 0
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)
        families = [self._family(task, at) for task, at in self._usable(tasks, route, None)]
        self.faults["unknown-dependency"] += dependency_errors.take(families)
        self.nodes = nesting.ordered(families)

    def _family(self, task: dict[str, Any], route: Route) -> list[Node]:
        """A task, then its subtasks."""
        parent = self._node(task, route, None)
        subtasks = self._list(task, route, "subtasks", parent.id)
        usable = self._usable(subtasks, (*route, "subtasks"), parent)
        return [parent, *(self._node(subtask, at, parent) for subtask, at in usable)]

    def _usable(
        self, tasks: list[Any], route: Route, parent: Node | None
    ) -> Iterator[tuple[dict[str, Any], Route]]:
        self._count += len(tasks)
        formats.limit(self._path, self._count)
        for index, task in enumerate(tasks):
            if isinstance(task, dict) and text_of(task.get("id")).strip():
                yield task, (*route, index)
                continue
            which = f"subtask {index + 1} of {parent.id}" if parent else f"task {index + 1}"
            help = 'write it as an object with an "id", such as {"id": 1, "title": "…"}'
            place = Place(self._path, (*route, index), on_key=True)
            # Nothing can depend on a subtask that has no id, and its parent still runs.
            tasks_named = [parent.id] if parent else []
            fault = Fault(f"{which} has no id", help, place, tasks_named, sure=not parent)
            self.faults["schema"].append(fault)

    def _node(self, task: dict[str, Any], route: Route, parent: Node | None) -> Node:
        name = text_of(task["id"])
        if parent and not name.startswith(f"{parent.id}."):
            name = f"{parent.id}.{name}"
        needs = self._dependencies(task, route, name)
        if parent:
            needs = [need if "." in need or not need else f"{parent.id}.{need}" for need in needs]
        # Task Master never offers the subtasks of a finished task.
        status = text_of(task.get("status")).lower()
        done = status in _DONE or (parent and parent.status == "done")
        return Node(
            name,
            self._path,
            TaskMap(_KEYS, route),
            text_of(task.get("title")),
            text_of(task.get("description")),
            [strategy] if (strategy := text_of(task.get("testStrategy"))) else [],
            depends_on=needs,
            status="done" if done else "in_progress" if status in _STARTED else "pending",
        )

    def _dependencies(self, task: dict[str, Any], route: Route, name: str) -> list[str]:
        needs = [text_of(need) for need in self._list(task, route, "dependencies", name)]
        for index in (i for i, need in enumerate(needs) if not need) if "" in needs else ():
            message = f"{name}: item {index + 1} of dependencies is not an id"
            place = Place(self._path, (*route, "dependencies", index))
            self.faults["schema"].append(Fault(message, 'write 3 or "3.1"', place, [name]))
        return needs

    def _list(self, task: dict[str, Any], route: Route, key: str, name: str) -> list[Any]:
        value = task.get(key)
        if isinstance(value, list):
            return value
        if value:
            place = Place(self._path, (*route, key))
            fault = Fault(f"{name}: {key} is not a list", "put it in [ ]", place, [name])
            self.faults["schema"].append(fault)
        return []
