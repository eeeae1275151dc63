"""One phase's files to nodes."""

import re
from collections import defaultdict

from plangate import formats
from plangate.core.graph import Graph
from plangate.core.model import LazyNode, Node
from plangate.diagnostic import Fault, Place, Span, Unreadable
from plangate.formats.gsd import folders, references
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.references import Meaning, References
from plangate.formats.gsd.source import PlanFile
from plangate.project.files import Files
from plangate.syntax.text import in_natural_order

_GAP = "gap-closure"


class Phase:
    def __init__(self, files: Files, path: str) -> None:
        self._files = files
        self._path = path
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)
        self.unread: set[str] = set()
        names = files.names(path)
        self._names = dict(folders.ids(names, "PLAN"))
        formats.limit(path, len(self._names))
        summaries = dict(folders.ids(names, "SUMMARY"))
        self._summaries = _by_other_names(summaries, path) | summaries
        read = {name: file for name in in_natural_order(self._names) if (file := self._read(name))}
        waves = {name: _wave(file.front) for name, file in read.items()}
        self._waves = dict.fromkeys(self.unread) | waves
        self._dropped = {name for name, file in read.items() if _is(file.front, "superseded")}
        self._live = self._waves.keys() - self._dropped
        self._references = References(files, path, self._waves)
        nodes = [self._node(name, file) for name, file in read.items() if name in self._live]
        self.nodes = _gaps_last(nodes)

    def _read(self, name: str) -> PlanFile | None:
        path = f"{self._path}/{self._names[name]}"
        try:
            text = self._files.text(path)
        except Unreadable as unreadable:
            self.faults["invalid-file"].append(unreadable.fault(path, [name]))
            if self._is_done(name):
                return PlanFile("")
            self.unread.add(name)
            return None
        return PlanFile(text) if text and not text.isspace() else None

    def _is_done(self, name: str) -> bool:
        """A summary that says `status: blocked` records an attempt, not a result."""
        summary = self._summaries.get(name) or self._summaries.get(folders.canonical(name))
        if not summary:
            return False
        try:
            text = self._files.text(f"{self._path}/{summary}")
        except Unreadable:
            return True
        return not ("\nstatus:" in text and _is(FrontMatter(text), "blocked"))

    def _node(self, name: str, file: PlanFile) -> Node:
        written = file.front.values("depends_on")
        path = f"{self._path}/{self._names[name]}"
        node: Node
        if self._summaries and self._is_done(name):
            node = LazyNode(name, path, file, file.lazy_fields, status="done")
        else:
            scope, guessed, criteria = file.lazy_fields(name)
            node = Node(name, path, file, scope=scope, guessed=guessed, criteria=criteria)
        node.title, node.wave, node.depends_on = file.title(), self._waves[name], written
        if file.front.scalar("gap_closure").lower() == "true":
            node.kind = _GAP
        if not self._live.issuperset(written):
            meanings = [self._references.meaning(text, name) for text in written]
            node.depends_on = list(map(self._needed, meanings, written))
            for index, meaning in enumerate(meanings):
                for rule, fault in references.faults(node, index, written[index], meaning):
                    self.faults[rule].append(fault)
        if unseen := _unseen(node, file.front):
            self.faults["host-incompatible"].append(unseen)
        return node

    def _needed(self, meaning: Meaning, written: str) -> str:
        if meaning.kind == "missing":
            return written
        is_plan = meaning.kind in ("plan", "short") and meaning.id not in self._dropped
        return meaning.id if is_plan else ""


def _by_other_names(summaries: dict[str, str], path: str) -> dict[str, str]:
    """Executors also write `03-01-auth-SUMMARY.md`, or put the folder's name before the number."""
    prefix = path.rpartition("/")[2] + "-"
    found = {}
    for name, file in summaries.items():
        if name.startswith(prefix):
            number = name.removeprefix(prefix)
            found[number] = found[f"{prefix.partition('-')[0]}-{number}"] = file
        elif name.count("-") > 1 or name.endswith("-PLAN"):
            found[folders.canonical(name.removesuffix("-PLAN"))] = file
    return found


def _is(front: FrontMatter, status: str) -> bool:
    return "status" in front.fields and front.scalar("status").lower() == status


def _wave(front: FrontMatter) -> int | None:
    text = front.scalar("wave")
    if text.isdecimal() and len(text) < 10:
        return int(text)
    digits = re.match(r"[0-9]{1,9}", text)
    return int(digits[0]) if digits else None


def _gaps_last(nodes: list[Node]) -> list[Node]:
    """Plans marked `gap_closure` are written after the rest of the phase has run, and follow it.

    Only the first of the later plans and the last of the earlier ones get an edge.
    """
    if not any(node.kind == _GAP for node in nodes):
        return nodes
    graph = Graph(nodes)
    gaps = [vertex for vertex, node in enumerate(graph.nodes) if node.kind == _GAP]
    late = set(graph.ids(graph.downstream(gaps)))
    # A finished plan passes no order on.
    pending = {node.id for node in nodes if node.status != "done"}
    early = [node for node in nodes if node.id not in late]
    covered = {name for node in early if node.id in pending for name in node.depends_on}
    last = [node.id for node in early if node.id not in covered]
    leading = late & pending
    return [
        node.replace(after=last)
        if node.kind == _GAP and leading.isdisjoint(node.depends_on)
        else node
        for node in nodes
    ]


def _unseen(node: Node, front: FrontMatter) -> Fault | None:
    """Front matter that GSD passes over, so that the plan starts in the first wave."""
    if not front.start:
        return None
    opening = front.text.rfind("---", 0, front.start)
    at: Span | None = opening, opening + 3
    if not front.closed:
        why, help = "is never closed, so GSD", "end it with a line of ---"
    elif opening:
        why, help = "does not start the file, so GSD", "move it to the first line"
    elif any(node.depends_on) and (at := front.broken()):
        why, help = "is not valid YAML, so current GSD", "put this whole value in single quotes"
    else:
        return None
    message = f"{node.id}: the front matter {why} reads none of it, depends_on included"
    return Fault(message, help, Place(node.path, span=at), [node.id])
