"""Running a Task Master tag. Only the value of a task's `status` is ever written."""

import json
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import getitem
from typing import Any

from plangate.core.model import Duty, Node, Plan, digest
from plangate.diagnostic import Edit, Place, Route, Span, Unreadable
from plangate.formats.status_store import StatusStore, json_object
from plangate.project.files import Files
from plangate.prose import duties
from plangate.syntax.values import text_of, texts_of

_DOCUMENTS = ".taskmaster/docs"
_FINISHED = ("done", "completed", "cancelled")
_NOT_OFFERED = ("deferred", "blocked", "review")  # Task Master's `next` skips these too
_TEXTS = ("title", "description", "details", "testStrategy")
_GAP = re.compile(r"[\s,:]*")
_STALE = 10  # seconds, after which Task Master also breaks a lock
Task = dict[str, Any]


class Store(StatusStore):
    _parsed: tuple[str, Task] = "", {}

    def prepared(self, files: Files, plan: Plan) -> Plan:
        names = [name for name in files.names(_DOCUMENTS) if "prd" in name.lower()]
        documents = [f"{_DOCUMENTS}/{name}" for name in names if name.endswith((".md", ".txt"))]
        nodes = [_for_run(node, *self._family(files, node), documents) for node in plan.nodes]
        return plan._replace(nodes=nodes)

    def current(self, files: Files, node: Node) -> Node | None:
        """Looks first where the task was, since then the other tasks need not be read."""
        with suppress(LookupError, TypeError, AttributeError):
            if _definition(*self._family(files, node)) == node.fingerprint():
                return node
        return super().current(files, node)

    def write_status(self, node: Node, status: str, report: str = "", summary: str = "") -> bool:
        with _locked(os.path.join(self.root, f"{node.path}.lock")):
            return super().write_status(node, status, report, summary)

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        """The edit to `status`. Task Master has none for a failure, so that becomes pending."""
        task, _ = self._family(files, node)
        now, place = _status(task), node.at("status")
        wanted = {"done": "done", "in_progress": "in-progress"}.get(status, "pending")
        # A status that a person set, such as `deferred`, stays until the task is done.
        kept = _FINISHED if status == "done" else (wanted, "cancelled", *_NOT_OFFERED)
        if now in kept:
            return []
        if "status" not in task:
            return [Edit("set", place, wanted)]
        span = _span(files.text(node.path), place.route)
        return [Edit("set", Place(node.path, span=span), f'"{wanted}"')]

    def _family(self, files: Files, node: Node) -> tuple[Task, Task]:
        """The task, and its parent or nothing."""
        if self._parsed[0] != files.text(node.path) or not self._parsed[1]:
            self._parsed = files.text(node.path), json_object(files, node.path)
        route: tuple[Any, ...] = node.at("status").route[:-1]
        is_subtask = len(route) > 3 and route[-2] == "subtasks"
        parent = reduce(getitem, route[:-2], self._parsed[1]) if is_subtask else {}
        return reduce(getitem, route, self._parsed[1]), parent


@contextmanager
def _locked(path: str) -> Iterator[None]:
    """Task Master locks with a file in some commands, and with a folder in others.

    Ours is a folder, since both kinds of command can break that one if we are killed.
    """
    deadline = time.monotonic() + 2 * _STALE
    while not _take(path):
        if time.monotonic() > deadline:
            raise Unreadable("stays locked", f"stop Task Master, or delete {path}")
        time.sleep(0.02)
    try:
        yield
    finally:
        with suppress(FileNotFoundError):
            os.rmdir(path)


def _take(path: str) -> bool:
    try:
        os.mkdir(path)
    except FileExistsError:
        with suppress(FileNotFoundError):
            if time.time() - os.lstat(path).st_mtime > _STALE:
                remove = os.rmdir if os.path.isdir(path) else os.unlink
                remove(path)
        return False
    return True


def _for_run(node: Node, task: Task, parent: Task, documents: list[str]) -> Node:
    parts = [node.description, text_of(task.get("details"))]
    if parent:
        name = f"{text_of(parent['id'])}, {text_of(parent.get('title'))}"
        parts.append(f"## The task that this is one step of: {name}")
        parts += [text_of(parent.get(key)) for key in _TEXTS[1:]]
    return node.replace(
        definition=_definition(task, parent),
        description="\n\n".join(filter(None, parts)),
        duty=_duty(node, task, parent),
        documents=documents,
    )


def _definition(task: Task, parent: Task) -> str:
    """A digest of what the task asks. Ids count as text, since Task Master changes their type."""
    asked = [text_of(each.get(key)) for each in (task, parent) for key in ("id", *_TEXTS)]
    listed = task.get("subtasks")
    subtasks = len(listed) if isinstance(listed, list) else 0
    return digest([asked, texts_of(task.get("dependencies")), subtasks])


def _duty(node: Node, task: Task, parent: Task) -> Duty:
    if _status(task) in _NOT_OFFERED or _status(parent) in _NOT_OFFERED:
        return "person"
    if node.after and not parent:
        return "group"
    return duties.duty(node.title, f"{node.description}\n{text_of(task.get('details'))}")


def _status(task: Task) -> str:
    return text_of(task.get("status")).lower() or "pending"


def _span(text: str, route: Route) -> Span:
    """Where an existing value is. It skips other values whole, which beats scanning tokens."""
    skip = json.JSONDecoder().raw_decode

    def after_gap(at: int) -> int:
        gap = _GAP.match(text, at)
        return gap.end() if gap else at

    span = after_gap(0), len(text)
    for wanted in route:
        at, position = after_gap(span[0] + 1), 0
        while text[at] not in "]}":
            key, at = skip(text, at) if isinstance(wanted, str) else (position, at)
            start = after_gap(at)
            end = skip(text, start)[1]
            if key == wanted:  # of two equal keys, the last counts
                span = start, end
            at, position = after_gap(end), position + 1
    return span
