"""Running a Markdown plan. A task's box is ticked; if it has none, only the journal records it."""

import posixpath
import re

from plangate import formats
from plangate.core.model import Duty, Node, Plan
from plangate.diagnostic import Edit
from plangate.formats.markdown import verify
from plangate.formats.markdown.plan import PlanFile
from plangate.formats.markdown.tasks import Entry
from plangate.formats.status_store import StatusStore
from plangate.project.files import Files
from plangate.prose import duties, task_fields

_BESIDE = ("requirements.md", "bugfix.md", "design.md")
_ORIGIN = r"(?im)^\W*(?:origin|spec|design)(?: doc\w*)?\W*:.{0,80}?([\w./-]+\.md)"
_CREATES = r"(?i)\bcreate\W*(?:(?:a |new |the |file:? )+\W*)?$"


class Store(StatusStore):
    def prepared(self, files: Files, plan: Plan) -> Plan:
        documents = _documents(files, plan)
        return plan._replace(nodes=[_prepared(node, documents) for node in plan.nodes])

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        """The edits to the task's box. A group's box is ticked with the last of its tasks."""
        file = _file(node)
        started = "-" if self.plan.format == formats.KIRO else " "
        edits = []
        for entry in file.lineage(file.entries[node.id]) if node.is_recorded else ():
            mark = {"done": "x", "in_progress": started}.get(status, " ")
            if entry.id != node.id:
                others = (name for name in file.named(entry.id) if name != node.id)
                mark = "x" if status == "done" and all(map(file.is_done, others)) else " "
            is_other_task = entry.id != node.id and entry.id in file.entries
            if entry.box and not is_other_task:
                was = file.text[slice(*entry.box)].lower()
                if was != mark and (entry.id == node.id or "x" in (was, mark)):
                    edits.append(file.edit(entry.box, mark))
        return edits


def _file(node: Node) -> PlanFile:
    assert isinstance(node.source, PlanFile)
    return node.source


def _prepared(node: Node, documents: list[str]) -> Node:
    file = _file(node)
    entry, *groups = file.lineage(file.entries[node.id])
    text = file.text[entry.lines[0].start : entry.end]
    parts = [text.rstrip()]
    for group in groups:
        parts.append(
            f"It is part of {group.id}: {file.text[group.task.start : group.end].rstrip()}"
        )
    sure = [each for each in file.written(node.id) if each.sure and "/" in each.text]
    new = [
        f.text for f in sure if re.search(_CREATES, file.text[max(0, f.span[0] - 30) : f.span[0]])
    ]
    return node.replace(
        description="\n\n".join(parts).replace("\r\n", "\n"),
        documents=documents,
        verify=verify.command(file.text, entry),
        duty=_duty(entry, bool(node.scope)),
        new_files=new,
    )


def _duty(entry: Entry, names_files: bool) -> Duty:
    """Who does the task. An entry that names no file, such as "TBD", still counts as work."""
    listed = [line.text for line in entry.values("files")]
    lists_files = not all(map(task_fields.lists_no_change, listed))
    duty = duties.duty(entry.title, entry.task.text, has_files=names_files)
    if duty == "person" or not listed:
        return duty
    return "work" if lists_files else "check"


def _documents(files: Files, plan: Plan) -> list[str]:
    """The plan itself, whose opening holds what every task shares, and what it was made from."""
    beside = [posixpath.join(posixpath.dirname(plan.path), name) for name in _BESIDE]
    cited = re.findall(_ORIGIN, files.text(plan.path)[:3000]) if plan.nodes else []
    others = beside if plan.format == formats.KIRO else [p for p in cited if ".." not in p]
    return [*filter(files.exists, dict.fromkeys(others)), plan.path]
