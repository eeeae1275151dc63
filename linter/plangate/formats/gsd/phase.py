"""Reads the files of one phase, and makes a node of each plan."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial

from plangate import formats
from plangate.core.graph import Graph
from plangate.core.model import LazyNode, Node
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.formats.gsd import folders, overlooked, references, summaries
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.references import Entry, Meaning, References
from plangate.formats.gsd.source import PlanFile
from plangate.project.files import Files
from plangate.syntax.text import in_natural_order, join

MAX_CHARACTERS = 500_000
MAX_PARSED = 300_000  # characters of front matter; the YAML parser takes seconds for a million
_GAP = "gap-closure"


class _Allowance:
    """Limits how many characters of one project go to the YAML parser."""

    def __init__(self) -> None:
        self._granted: set[str] = set()
        self._left = MAX_PARSED

    def grants(self, path: str, size: int) -> bool:
        if path not in self._granted and size <= self._left:
            self._granted.add(path)
            self._left -= size
        return path in self._granted


@lru_cache(maxsize=2)
def _allowance(files: Files, is_done: bool) -> _Allowance:
    """Finished plans have a separate allowance, so that a long history cannot use it all."""
    return _Allowance()


class Phase:
    def __init__(self, files: Files, path: str) -> None:
        self._files = files
        self._path = path
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)
        self.unread: set[str] = set()
        names = folders.contents(files, path)
        self._usual = dict(folders.ids(files.names(path), "PLAN"))
        # Beside plans with the usual names, any other may be a draft of one of them.
        self._names = self._usual or overlooked.plan_files(files, path)
        formats.limit(path, len(self._names))
        self._stopped: dict[str, tuple[str, Place]] = {}  # what a summary says, and where
        matched = summaries.matched(path, names, self._names)
        self._done = {name for name, file in matched.items() if self._finishes(name, file)}
        self._blank: list[str] = []
        self._short: dict[str, list[Entry]] = {}  # by status, since done tasks get no finding
        read = {}
        for name in in_natural_order(self._names):
            if file := self._read(name):
                read[name] = file
        waves = {name: _wave(file.front) for name, file in read.items()}
        # A phase whose plans are all blank may be an outline, so it only warns.
        if len(self._blank) == len(self._names):
            read, self.unread = {name: PlanFile("") for name in self._blank}, set()
        self._waves = dict.fromkeys([*self.unread, *self._blank]) | waves
        self._dropped = {name for name, file in read.items() if _is_superseded(file.front)}
        self._live = self._waves.keys() - self._dropped - self._done.intersection(self._blank)
        self._references = References(files, path, self._waves)
        nodes = [self._node(name, file) for name, file in read.items() if name in self._live]
        self.nodes = _gaps_last(nodes)
        self._report(names, has_other_files=len(names) > len(self._names) + len(matched))

    def _report(self, names: list[str], has_other_files: bool) -> None:
        """Adds the faults of the phase as a whole."""
        self.faults["dependency-spelling"] += map(references.short_spellings, self._short.values())
        self.faults["host-incompatible"] += self._started_too_soon()
        self.faults["invalid-file"] += self._blank_files()
        if not self._usual:
            self.faults["host-incompatible"] += self._skipped()
        elif has_other_files:
            self.faults["invalid-file"] += self._unchecked(names)

    def _skipped(self) -> Iterator[Fault]:
        """Plans that GSD will not find. It allows the form `PLAN-01.md` only in `plans/`."""
        pending = {name: file for name, file in self._names.items() if name not in self._done}
        skipped = [file for file in pending.values() if not file.startswith("plans/")]
        if skipped:
            yield overlooked.misnamed(self._path, skipped, "GSD will not run")

    def _unchecked(self, names: list[str]) -> Iterator[Fault]:
        others = overlooked.plan_files(self._files, self._path)
        finished = summaries.matched(self._path, names, others)
        pending = [file for name, file in others.items() if name not in finished]
        if pending:
            yield overlooked.misnamed(self._path, pending, "not checked as a plan:")

    def _finishes(self, name: str, summary: str) -> bool:
        path = f"{self._path}/{summary}"
        try:
            status = summaries.stopped(summaries.read(self._files, path))
        except Unreadable as unreadable:
            message = f"{summary} {unreadable}, so {name} is not done, though GSD will skip it"
            fault = Fault(message, unreadable.help, Place(path), [name], sure=False)
            self.faults["invalid-file"].append(fault)
            return False
        if status:
            self._stopped[name] = status[1].lower().rstrip(), Place(path, span=status.span(1))
        return not status

    def _read(self, name: str) -> PlanFile | None:
        path = f"{self._path}/{self._names[name]}"
        try:
            text = self._files.text(path)
            if len(text) > MAX_CHARACTERS:
                raise Unreadable(f"has more than {MAX_CHARACTERS:,} characters", "split the plan")
        except Unreadable as unreadable:
            self.faults["invalid-file"].append(unreadable.fault(path, [name]))
            if name in self._done:
                return PlanFile("")
            self.unread.add(name)
            return None
        if text and not text.isspace():
            return PlanFile(text, partial(_allowance(self._files, name in self._done).grants, path))
        self._blank.append(name)
        if name not in self._done:
            self.unread.add(name)
        return None

    def _blank_files(self) -> Iterator[Fault]:
        lost = [name for name in self._blank if name not in self._done]
        if lost:
            names = [self._names[name] for name in lost]
            message = f"{join(names, 4)} {'is' if len(names) == 1 else 'are'} empty"
            help = "restore the plan, write it, or delete the file"
            place = Place(f"{self._path}/{names[0]}")
            yield Fault(message, help, place, lost, sure=lost[0] in self.unread)

    def _started_too_soon(self) -> Iterator[Fault]:
        """Faults for stopped plans that GSD takes as done: all but `blocked` and `halted` ones."""
        if not self._stopped:
            return
        waiting: dict[str, list[str]] = {name: [] for name in self._stopped}
        for node in self.nodes:
            if node.status != "done":
                for name in waiting.keys() & node.depends_on:
                    waiting[name].append(node.id)
        for name, (status, place) in self._stopped.items():
            if waiting[name] and not status.startswith(("blocked", "halted")):
                message = f"{name} is {status}, but GSD counts it as done"
                message += f" and will start {join(waiting[name], 4)}"
                help = "write status: blocked, or status: complete if it is finished"
                yield Fault(message, help, place, [name, *waiting[name]])

    def _node(self, name: str, file: PlanFile) -> Node:
        front = file.front
        written = front.values("depends_on")
        path = f"{self._path}/{self._names[name]}"
        node: Node
        if name in self._done:
            node = LazyNode(name, path, file, file.lazy_fields, status="done")
        else:
            scope, guessed, criteria = file.lazy_fields(name)
            node = Node(name, path, file, scope=scope, guessed=guessed, criteria=criteria)
            if "</automated>" in file.text:
                from plangate.formats.gsd import automated  # finished phases start sooner without

                self.faults["invalid-file"] += automated.unrunnable(node, front)
        node.title, node.wave, node.depends_on = file.title(), self._waves[name], written
        if front.scalar("gap_closure").lower() == "true":
            node.kind = _GAP
        if not self._live.issuperset(written):
            self._resolve(node)
        if unread := _unread(node, front):
            self.faults["invalid-file"].append(unread)
        elif unseen := overlooked.front_matter(node, front):
            self.faults["host-incompatible"].append(unseen)
        elif not written and len(self._names) > 1:
            self.faults["schema"] += overlooked.dependency(node, front, self._references)
        return node

    def _resolve(self, node: Node) -> None:
        """Replaces each entry of `depends_on` with the full id that it means."""
        entries = [Entry(node, position, text) for position, text in enumerate(node.depends_on)]
        known = {text: self._references.meaning(text, node.id) for text in set(node.depends_on)}
        node.depends_on = [self._needed(known[text], text) for text in node.depends_on]
        for entry, needed in zip(entries, node.depends_on, strict=True):
            meaning = known[entry.written]
            if meaning.kind in ("plan", "short") and meaning.id in self._dropped:
                if meaning.id not in self._done:
                    help = "name the plan that took its place, or remove the entry"
                    fault = references.fault(entry, "which is superseded and will not run", help)
                    self.faults["unknown-dependency"].append(fault)
            elif meaning.kind == "short" and self._usual and needed not in ("", node.id):
                self._short.setdefault(node.status, []).append(entry)
            for rule, fault in references.faults(entry, meaning):
                self.faults[rule].append(fault)

    def _needed(self, meaning: Meaning, written: str) -> str:
        if meaning.kind == "missing":
            return written
        return meaning.id if meaning.kind in ("plan", "short") and meaning.id in self._live else ""


def _unread(node: Node, front: FrontMatter) -> Fault | None:
    """A fault for broken front matter. GSD runs what it can, so only a merge conflict blocks."""
    if front.start and front.closed and not front.problem:
        return None
    at = front.merge_marker()
    if at is not None:
        merge = Unreadable("has a merge conflict", "resolve it, and remove the markers", at)
        return merge.fault(node.path, [node.id])
    if not front.problem or not front.closed:
        return None
    fault = front.problem.fault(node.path, [node.id])
    return fault._replace(message=f"{node.id}: the front matter {front.problem}", sure=False)


def _is_superseded(front: FrontMatter) -> bool:
    return "status" in front.keys and front.scalar("status").lower() == "superseded"


def _wave(front: FrontMatter) -> int | None:
    text = front.scalar("wave")
    if text.isdecimal() and len(text) < 10:
        return int(text)
    digits = re.match(r"[0-9]{1,9}", text)
    return int(digits[0]) if digits else None


def _gaps_last(nodes: list[Node]) -> list[Node]:
    """Orders the `gap_closure` plans after the rest of the phase, whose gaps they close.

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
