"""Running a Markdown plan. A task with a box is ticked; of any other, only the journal knows."""

import posixpath
import re

from plangate import formats
from plangate.core.model import Duty, Node, Plan
from plangate.diagnostic import Edit
from plangate.formats import shell
from plangate.formats.markdown.plan import PlanFile
from plangate.formats.markdown.tasks import Entry
from plangate.formats.status_store import StatusStore
from plangate.project.files import Files
from plangate.prose import commands, duties, task_fields

_BESIDE = ("requirements.md", "bugfix.md", "design.md")
_ORIGIN = r"(?im)^\W*(?:origin|spec|design)(?: doc\w*)?\W*:.{0,80}?([\w./-]+\.md)"
_CODE = re.compile(r"""(?x) \s*+ (?:[-*][ ])? (?:
    ```(?:(?:ba|z)?sh|shell)? [ \t\r]*+\n (?P<fenced>(?s:.*?)) \n\s*```
    | `(?P<inline>[^`\n]++)` (?= [ \t.]*+ (?:\r?\n|\Z|\W*Expected) )
)""")
_RUN = re.compile(r"\W*Run\**:\**")
_EXPECTED = re.compile(r"\W*Expected\**:(.*)")
_CREATES = r"(?i)\bcreate\W*(?:(?:a |new |the |file:? )+\W*)?$"


class Store(StatusStore):
    def prepared(self, files: Files, plan: Plan) -> Plan:
        documents = _documents(files, plan)
        return plan._replace(nodes=[_prepared(node, documents) for node in plan.nodes])

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        """A group is ticked with the last of its tasks."""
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
        verify=_verify(file.text, entry),
        duty=_duty(entry, bool(sure)),
        new_files=new,
    )


def _duty(entry: Entry, writes: bool) -> Duty:
    if duties.duty(entry.title) == "person":
        return "sign-off" if writes else "person"
    listed = entry.values("files")
    lists_none = listed and not any(any(task_fields.written(line.text)) for line in listed)
    return "check" if lists_none or task_fields.only_checks(entry.title) else "work"


def _documents(files: Files, plan: Plan) -> list[str]:
    """The plan itself, whose opening holds what every task shares, and what it was made from."""
    beside = [posixpath.join(posixpath.dirname(plan.path), name) for name in _BESIDE]
    cited = re.findall(_ORIGIN, files.text(plan.path)[:3000]) if plan.nodes else []
    others = beside if plan.format == formats.KIRO else [p for p in cited if ".." not in p]
    return [*filter(files.exists, dict.fromkeys(others)), plan.path]


def _verify(text: str, entry: Entry) -> str:
    """A `Verify` field that is all code, or else the last `Run:`, if that is expected to pass."""
    found: list[re.Match[str]] = []
    for field in (field for field in entry.fields if field.name == "verify"):
        at = field.start
        while code := _CODE.match(text, at, entry.end):
            found.append(code)
            at = code.end()
    runs = [line.start + run.end() for line in entry.lines if (run := _RUN.match(line.text))]
    if not found and runs and (code := _CODE.match(text, runs[-1], entry.end)):
        expected = _EXPECTED.match(text, code.end(), entry.end)
        found = [code] if expected and task_fields.expects_a_pass(expected[1]) else []
    written = (code["fenced"] or code["inline"] or "" for code in found)
    return shell.all_of([shell.script(each) for each in written if commands.is_command(each)])
