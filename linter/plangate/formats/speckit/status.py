"""Running a Spec Kit feature. A tick is all that it records."""

import posixpath
import re
from itertools import pairwise

from plangate.core.model import Node, Plan, digest
from plangate.diagnostic import Edit, Place, Span
from plangate.formats.checklist import Task
from plangate.formats.speckit.tasks import TasksFile
from plangate.formats.status_store import StatusStore
from plangate.project.files import Files
from plangate.prose import duties
from plangate.syntax import markdown

_DOCUMENTS = ("spec.md", "plan.md", "data-model.md", "research.md", "quickstart.md")
_CONSTITUTION = ".specify/memory/constitution.md"
_BOX = re.compile(r"\[([^\]\nP]{0,2})\]")
_TICK = "[xX✅✔☑✓]"
_FENCE = r"\s*(?:```|~~~)"


class Store(StatusStore):
    def prepared(self, files: Files, plan: Plan) -> Plan:
        if not plan.nodes:
            return plan
        folder, text = posixpath.dirname(plan.path), files.text(plan.path)
        contracts = [f"contracts/{name}" for name in files.names(f"{folder}/contracts")]
        wanted = [posixpath.join(folder, name) for name in (*_DOCUMENTS, *contracts)]
        documents = [*filter(files.exists, [*wanted, _CONSTITUTION]), plan.path]
        starts = sorted(_line_start(text, _task(node).span[0]) for node in plan.nodes)
        limits = dict(pairwise([*starts, len(text)]))
        nodes = [_for_run(text, node, limits, documents) for node in plan.nodes]
        return plan._replace(nodes=nodes)

    def outline(self, text: str) -> str:
        """The text without ticks. A tick moves no task, and `edits` reads the box afresh."""
        return _unticked(text)

    def edits(self, files: Files, node: Node, status: str) -> list[Edit]:
        text = files.text(node.path)
        box = _box(text, _task(node))
        if not box or bool(re.search(_TICK, text[slice(*box)])) == (status == "done"):
            return []
        # Spec Kit asks for a capital, and many agents write a small one.
        tick = "x" if text.count("[x]") > text.count("[X]") else "X"
        return [Edit("set", Place(node.path, span=box), tick if status == "done" else " ")]


def _for_run(text: str, node: Node, limits: dict[int, int], documents: list[str]) -> Node:
    """The task for a run. Its scope depends on the tree, so its fingerprint leaves that out."""
    task = _task(node)
    words = _words(text, task, limits[_line_start(text, task.span[0])])
    tags = "".join(re.findall(r"\[[^\]\n]{1,20}\]", text[task.span[1] : task.start]))
    under = f"\n\nIt stands under: {task.heading.strip('#* ')}" if task.heading else ""
    has_files = len(node.scope) > len(node.guessed)  # a check may mention what it looks at
    return node.replace(
        definition=digest([node.id, _unticked(words).split()]),
        description=words + under,
        duty=duties.duty(tags + node.title, words, has_files=has_files),
        documents=documents,
        is_recorded=bool(_box(text, task)),
    )


def _unticked(text: str) -> str:
    return text.replace("[x]", "[ ]").replace("[X]", "[ ]")


def _words(text: str, task: Task, limit: int) -> str:
    """The task's text, with the code blocks that the checklist's reader leaves out."""
    end, in_fence = task.start + len(task.text), False
    for line in markdown.raw_lines(text, end, max(end, limit)):
        is_fence = bool(re.match(_FENCE, line.text))
        if not (in_fence or is_fence or not line.text.strip()):
            break
        in_fence ^= is_fence
        end = line.span[1]
    return text[task.start : end].replace("\r\n", "\n").strip()


def _box(text: str, task: Task) -> Span | None:
    """The span inside a task's checkbox. For a task with no id, `span` is the box itself."""
    start = _line_start(text, task.span[0])
    found = _BOX.search(text, max(start, text.rfind("- [", start, task.span[0])), task.span[1])
    return found.span(1) if found else None


def _line_start(text: str, at: int) -> int:
    newline = text.rfind("\n", 0, at) + 1
    return max(newline, text.rfind("\r", newline, at) + 1)


def _task(node: Node) -> Task:
    assert isinstance(node.source, TasksFile)
    return node.source.task(node)
