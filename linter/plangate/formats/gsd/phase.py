"""One phase's files to nodes."""

import re
from collections import defaultdict

from plangate import formats
from plangate.core.model import LazyNode, Node
from plangate.diagnostic import Fault, Unreadable
from plangate.formats.gsd import faults, folders, gap_closure
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.references import Meaning, References
from plangate.formats.gsd.source import PlanFile
from plangate.project.files import Files
from plangate.syntax.text import in_natural_order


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
        self.nodes = gap_closure.ordered(nodes)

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
        is_exact = self._live.issuperset(written)
        node = self._build(name, file, written) if is_exact else self._resolved(name, file, written)
        if unseen := faults.unseen(node, file.front):
            self.faults["host-incompatible"].append(unseen)
        return node

    def _resolved(self, name: str, file: PlanFile, written: list[str]) -> Node:
        """For a plan whose dependencies are not all the whole ids of its neighbours."""
        meanings = [self._references.meaning(text, name) for text in written]
        node = self._build(name, file, list(map(self._needed, meanings, written)))
        for index, meaning in enumerate(meanings):
            for rule, fault in faults.of_dependency(node, index, written[index], meaning):
                self.faults[rule].append(fault)
        return node

    def _build(self, name: str, file: PlanFile, needs: list[str]) -> Node:
        path, wave, title = f"{self._path}/{self._names[name]}", self._waves[name], file.title()
        kind = gap_closure.GAP if file.front.scalar("gap_closure").lower() == "true" else ""
        if self._summaries and self._is_done(name):
            return LazyNode(
                name,
                path,
                file,
                file.lazy_fields,
                title=title,
                depends_on=needs,
                status="done",
                kind=kind,
                wave=wave,
            )
        scope, guessed, criteria = file.lazy_fields(name)
        return Node(
            name,
            path,
            file,
            title,
            "",
            criteria,
            scope,
            needs,
            kind=kind,
            wave=wave,
            guessed=guessed,
        )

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
