"""Running a Task Master tag. Only the value of a task's `status` is ever written."""

from functools import reduce
from operator import getitem
from typing import Any

from plangate.core.model import Duty, Node, Plan, digest
from plangate.diagnostic import Edit
from plangate.formats.status_store import StatusStore, json_object
from plangate.project.files import Files
from plangate.prose import duties
from plangate.syntax.values import text_of

_DOCUMENTS = ".taskmaster/docs"
_FINISHED = ("done", "completed", "cancelled")
_NOT_OFFERED = ("deferred", "blocked", "review")  # Task Master's `next` passes these over too
_TEXTS = ("title", "description", "details", "testStrategy")
Task = dict[str, Any]


class Store(StatusStore):
    def prepared(self, files: Files, plan: Plan) -> Plan:
        if not plan.nodes:
            return plan
        data = json_object(files, plan.path)
        names = [name for name in files.names(_DOCUMENTS) if "prd" in name.lower()]
        documents = [f"{_DOCUMENTS}/{name}" for name in names if name.endswith((".md", ".txt"))]
        return plan._replace(nodes=[_whole(data, node, documents) for node in plan.nodes])

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        """Task Master has no word for a failure, so such a task is pending again."""
        task, _ = _task_and_parent(json_object(files, node.path), node)
        now = _status(task)
        wanted = {"done": "done", "in_progress": "in-progress"}.get(status, "pending")
        if status == "done":
            is_right = now in _FINISHED
        else:  # a person's own word, such as `deferred`, stays
            is_right = now == wanted or now in ("cancelled", *_NOT_OFFERED)
        return [] if is_right else [Edit("set", node.at("status"), wanted)]


def _whole(data: Task, node: Node, documents: list[str]) -> Node:
    task, parent = _task_and_parent(data, node)
    parts = [node.description, text_of(task.get("details"))]
    if parent:
        name = f"{text_of(parent['id'])}, {text_of(parent.get('title'))}"
        parts.append(f"## The task that this is one step of: {name}")
        parts += [text_of(parent.get(key)) for key in _TEXTS[1:]]
    asked = [text_of(each.get(key)) for each in (task, parent) for key in _TEXTS]
    own = [name for name in node.after if not parent]  # its subtasks
    return node.replace(
        definition=digest([node.id, asked, node.depends_on, own]),
        description="\n\n".join(filter(None, parts)),
        duty=_duty(node, task, parent, has_subtasks=bool(own)),
        documents=documents,
    )


def _duty(node: Node, task: Task, parent: Task, has_subtasks: bool) -> Duty:
    if _status(task) in _NOT_OFFERED or _status(parent) in _NOT_OFFERED:
        return "person"
    return "group" if has_subtasks else duties.duty(node.title)


def _task_and_parent(data: Task, node: Node) -> tuple[Task, Task]:
    route: tuple[Any, ...] = node.at("status").route[:-1]
    is_subtask = route[-2] == "subtasks" and len(route) > 2
    return reduce(getitem, route, data), reduce(getitem, route[:-2], data) if is_subtask else {}


def _status(task: Task) -> str:
    return text_of(task.get("status")).lower() or "pending"
