"""One tag's tasks and subtasks as nodes. A subtask's id is `parent.own`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from plangate import formats
from plangate.core.graph import WIDE, Graph
from plangate.core.model import JsonSourceMap, Node
from plangate.diagnostic import Edit, Fault, Place, Route
from plangate.formats.taskmaster import dependency_errors
from plangate.prose.unwritten import MEANS_DEPENDS_ON
from plangate.syntax.values import text_of, texts_of

_KEYS = {"depends_on": "dependencies", "criteria": "testStrategy"}
_STATUSES = {
    **dict.fromkeys(("in-progress", "review"), "in_progress"),
    **dict.fromkeys(("done", "completed", "cancelled"), "done"),
}
_USUAL = frozenset("id title description details status priority dependencies testStrategy".split())
_USUAL_AT_TOP = _USUAL | {"subtasks"}
_MEANS_SUBTASKS = r"(?i)sub[-_ ]?tasks?"


class TaskMap(JsonSourceMap):
    def place(self, node: Node, field: str, index: int | None) -> Place:
        return super().place(node, field, None if field == "criteria" else index)

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """No edits, since a subtask would take a task's id for a sibling's."""
        return []


class TaskNode(Node):
    is_wide = False  # one of many subtasks behind many dependencies

    def fingerprint(self) -> str:
        """Leaves out a wide `after`, which is slow to hash and is covered by the parent's."""
        return Node.fingerprint(self.replace(after=()) if self.is_wide else self)


class TagReader:
    def __init__(self, path: str, route: Route, tasks: list[Any]) -> None:
        self._path = path
        self._count = 0
        self._cancelled: set[str] = set()
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)
        families = [self._family(task, at) for task, at in self._usable(tasks, route, None)]
        self.faults["unknown-dependency"] += dependency_errors.take(families)
        self.nodes = _nested(families)
        if self._cancelled:
            stuck = dependency_errors.behind_cancelled(self.nodes, self._cancelled)
            self.faults["unknown-dependency"] += stuck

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
        is_dropped = parent and parent.status == "done"
        status = text_of(task.get("status")).lower()
        if status == "cancelled":
            self._cancelled.add(name)
        if not (_USUAL if parent else _USUAL_AT_TOP).issuperset(task):
            self._warn_of_unread_fields(task, route, name, is_subtask=bool(parent))
        strategy = text_of(task.get("testStrategy"))
        return TaskNode(
            name,
            self._path,
            TaskMap(_KEYS, route),
            text_of(task.get("title")),
            text_of(task.get("description")),
            [strategy] if strategy else [],
            depends_on=needs,
            status="done" if is_dropped else _STATUSES.get(status, "pending"),
        )

    def _warn_of_unread_fields(
        self, task: dict[str, Any], route: Route, name: str, is_subtask: bool
    ) -> None:
        for key in sorted(task.keys() - _USUAL):
            if help := _unread_field(task, key, is_subtask):
                place = Place(self._path, (*route, key), on_key=True)
                fault = Fault(f"{name}: {key} has no effect here", help, place, [name], sure=False)
                self.faults["schema"].append(fault)

    def _dependencies(self, task: dict[str, Any], route: Route, name: str) -> list[str]:
        needs = [text_of(need) for need in self._list(task, route, "dependencies", name)]
        for index, need in enumerate(needs):
            if not need:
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


def _unread_field(task: dict[str, Any], key: str, is_subtask: bool) -> str:
    """What to do about a field that seems to hold dependencies or tasks, and is not read."""
    if not task[key] or (key == "subtasks" and not is_subtask):
        return ""
    if re.fullmatch(_MEANS_SUBTASKS, key):
        return "move them to subtasks of a task; a subtask can have none"
    if re.fullmatch(MEANS_DEPENDS_ON, key, re.IGNORECASE):
        is_lost = set(texts_of(task[key])) - set(texts_of(task.get("dependencies")))
        return "move its value to dependencies" if is_lost else ""
    return "move the tasks in it to a list of tasks or subtasks" if holds_tasks(task[key]) else ""


def holds_tasks(value: object) -> bool:
    """Whether a value is a task, or has one at any depth."""
    if isinstance(value, dict):
        return value.keys() >= {"id", "title", "dependencies"} or holds_tasks([*value.values()])
    return isinstance(value, list) and any(map(holds_tasks, value))


def _nested(families: Sequence[Sequence[Node]]) -> list[Node]:
    """All the nodes. Subtasks follow their task's dependencies, and the task follows them."""
    on_cycles = _on_cycles(families)
    nodes: list[Node] = []
    seen: set[str] = set()
    for parent, *subtasks in families:
        own = [subtask.id for subtask in subtasks]
        if parent.id in seen:  # one fault, and not one more for each subtask
            subtasks = [subtask for subtask in subtasks if subtask.id not in seen]
        seen.update([parent.id], own)
        nodes.append(parent.replace(after=own) if own else parent)
        # A cycle of tasks is one fault, not one more for each way through their subtasks.
        if subtasks and parent.depends_on and parent.id not in on_cycles:
            inside = {parent.id, *own}
            needs = [name for name in parent.depends_on if name not in inside]
            is_wide = min(len(needs), len(subtasks)) > WIDE
            subtasks = [subtask.replace(after=needs, is_wide=is_wide) for subtask in subtasks]
        nodes += subtasks
    return nodes


def _on_cycles(families: Sequence[Sequence[Node]]) -> set[str]:
    if all(len(family) == 1 for family in families):
        return set()
    graph = Graph([family[0] for family in families])
    return {name for group in graph.components if len(group) > 1 for name in graph.ids(group)}
