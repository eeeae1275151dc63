"""What `plangate run` needs of a format: the whole of each task, and a place to record progress."""

import json
import os
import re
from importlib import import_module
from threading import Lock
from typing import Any

from plangate.core.model import Node, Plan
from plangate.diagnostic import Edit, Unreadable
from plangate.formats.portable import portable
from plangate.project.files import Files, write
from plangate.syntax import json_text
from plangate.syntax.values import text_of

RESULT = ".plangate/runs/result.json"  # no snapshot holds it, so it never lands
_DONE = ("done", "complete", "completed", "success", "succeeded", "ok", "pass", "passed")


class StatusStore:
    """Records nothing itself. Most formats override only `prepared` and `edits`."""

    result_is_status = False  # whether the worker's result file is what marks its task done

    def __init__(self, root: str, plan: Plan) -> None:
        self.root = root
        self.plan = plan
        self.writing = Lock()  # many tasks may share one file
        self._read: tuple[str, dict[str, Node]] = "", {}  # a file's outline, and its tasks

    def prepared(self, files: Files, plan: Plan) -> Plan:
        """Adds what only a run needs: each task's whole text, `verify`, `documents` and `duty`.

        The fingerprint covers text and `verify`, and must not change with the task's progress.
        """
        return plan

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        """The edits that record pending, in_progress, done or failed, as its own tool would."""
        return []

    def ready(self, files: Files, plan: Plan) -> Plan:
        """The plan as a run sees it. Its rules read the same descriptions as those of `check`."""
        whole = self.prepared(files, plan)
        descriptions = {node.id: node.description for node in plan.nodes}
        nodes = [
            node.replace(
                definition=node.fingerprint(),
                text=node.description,
                description=descriptions.get(node.id, ""),
            )
            for node in whole.nodes
        ]
        return portable(files, whole._replace(nodes=nodes))

    def load(self, files: Files) -> Plan | None:
        """Reads the plan again. A plan of tasks is also made `ready`."""
        plan = self._unprepared(files)
        return self.ready(files, plan) if plan and plan.noun == "task" else plan

    def current(self, files: Files, node: Node) -> Node | None:
        """The task as its file has it now, or None if it is gone."""
        outline = self.outline(files.text(node.path))
        if self._read[0] != outline:
            plan = self._unprepared(files)
            nodes = self.prepared(files, plan).nodes if plan else ()
            self._read = outline, {each.id: each for each in nodes}
        return self._read[1].get(node.id)

    def outline(self, text: str) -> str:
        """The text without its statuses. `current` rereads the tasks only when this changes."""
        return text

    def _unprepared(self, files: Files) -> Plan | None:
        plan = self.plan
        found = plan.format.load(files, plan.path) if files.exists(plan.path) else ()
        return next((each for each in found if each.name == plan.name), None)

    def write_status(self, node: Node, status: str, report: str = "", summary: str = "") -> bool:
        """Records a status, and keeps every other byte. Raises `Unreadable` or `OSError`.

        False if the task has been edited since it was read. It is then left pending.
        `report` says how the attempt ended, and `summary` is the worker's own summary: with
        `result_is_status`, the whole of its result file.
        """
        with self.writing:
            for _ in range(5):  # an editor may save the file meanwhile
                files = Files(self.root, {})
                now = self.current(files, node)
                is_same = now is not None and now.fingerprint() == node.fingerprint()
                if now is None or (not is_same and now.status != "in_progress"):
                    return False
                if save(files, now.path, self.edits(files, now, status if is_same else "pending")):
                    return is_same
        raise Unreadable("keeps changing", "stop whatever else writes to it")

    def result_path(self, node: Node) -> str:
        """The file in which a worker may report its result. It is kept if the task is done."""
        return RESULT

    def result_help(self, node: Node) -> str:
        """The end of the worker's brief."""
        return (
            f'Write {{"status": "done", "summary": "what you did"}} to {self.result_path(node)}.\n'
            'If you cannot finish, write "failed" as the status, and say why in the summary.'
        )

    def result(self, root: str, node: Node) -> tuple[str, str]:
        """The result file's status, such as `done`, and its summary. Raises `Unreadable`."""
        files, path = Files(root, {}), self.result_path(node)
        try:
            data = json_object(files, path)
        except Unreadable:  # agents leave quotes in a summary, or put a code fence around it all
            said = re.findall(r'"status"\s*:\s*"(\w+)"', files.text(path))
            if len(said) != 1:
                raise
            data = {"status": said[0]}
        texts = (text_of(data.get(k)) for k in ("summary", "completion_report", "error", "reason"))
        status = text_of(data.get("status")).strip()
        return "done" if status.lower() in _DONE else status, next(filter(None, texts), "")

    def masked_result(self, masked: str, status: str, summary: str) -> str:
        """A result file without its secrets. Masking them in place could break JSON."""
        return json.dumps({"status": status, "summary": summary}) + "\n"


def store_of(root: str, plan: Plan) -> StatusStore:
    module = plan.format.status_module
    store: type[StatusStore] = import_module(module).Store if module else StatusStore
    return store(root, plan)


def save(files: Files, path: str, edits: list[Edit]) -> bool:
    """Makes the edits. False if the file has changed since it was read."""
    if not edits:
        return True
    encoded = files.encoded(path, files.document(path).edited(edits))
    if encoded:
        write(os.path.realpath(files.absolute(path)), encoded)
    return bool(encoded)


def json_object(files: Files, path: str) -> dict[str, Any]:
    data, _ = json_text.parse(files.text(path))
    if not isinstance(data, dict):
        raise Unreadable("is not a JSON object", "restore it")
    return data
