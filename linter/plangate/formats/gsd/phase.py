"""One phase's files to nodes. Of a finished plan, only the front matter is read at first."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import cast

from plangate import formats
from plangate.diagnostic import Fault, Unreadable
from plangate.formats.gsd import faults, folders, gaps
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.layout import PlanFile
from plangate.formats.gsd.references import Meaning, References
from plangate.plan.model import Node
from plangate.project.files import Files
from plangate.syntax.text import natural


class _Finished(Node):
    """Most of a project's plans are finished, and only a replay asks what they say."""

    @property
    def title(self) -> str:
        return cast(PlanFile, self.layout).title()

    @cached_property
    def criteria(self) -> Sequence[str]:
        return cast(PlanFile, self.layout).criteria()

    @property
    def scope(self) -> Sequence[str]:
        return self._scope[0]

    @property
    def guessed(self) -> Collection[int]:
        return self._scope[1]

    @cached_property
    def _scope(self) -> tuple[list[str], Collection[int]]:
        return cast(PlanFile, self.layout).scope()


class Phase:
    def __init__(self, files: Files, path: str) -> None:
        self._files = files
        self._path = path
        self.faults: defaultdict[str, list[Fault]] = defaultdict(list)
        self.unread: set[str] = set()
        names = files.names(path)
        self._names = folders.ids(names, "PLAN")
        formats.limit(path, len(self._names))
        summaries = folders.ids(names, "SUMMARY")
        self._summaries = _by_other_names(summaries, path) | summaries
        read = {
            name: file for name in sorted(self._names, key=natural) if (file := self._read(name))
        }
        self._waves = dict.fromkeys(self.unread) | {
            name: _wave(f.front) for name, f in read.items()
        }
        self._dropped = {name for name, file in read.items() if _is(file.front, "superseded")}
        self._references = References(files, path, self._waves)
        nodes = [self._node(name, file) for name, file in read.items() if name not in self._dropped]
        self.nodes = gaps.ordered(nodes)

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
        summaries = self._summaries
        summary = summaries and (summaries.get(name) or summaries.get(folders.canonical(name)))
        if not summary:
            return False
        try:
            text = self._files.text(f"{self._path}/{summary}")
        except Unreadable:
            return True
        return not ("\nstatus:" in text and _is(FrontMatter(text), "blocked"))

    def _node(self, name: str, file: PlanFile) -> Node:
        written = file.front.values("depends_on")
        meanings = {
            index: self._references.meaning(text, name)
            for index, text in enumerate(written)
            if text not in self._waves or text in self._dropped
        }
        needs = written.copy()
        for index, meaning in meanings.items():
            needs[index] = self._needed(meaning, written[index])
        node = self._build(name, file, needs)
        for index, meaning in meanings.items():
            for rule, fault in faults.of_dependency(node, index, written[index], meaning):
                self.faults[rule].append(fault)
        if unseen := faults.unseen(node, file.front):
            self.faults["host-incompatible"].append(unseen)
        return node

    def _build(self, name: str, file: PlanFile, needs: list[str]) -> Node:
        path, wave = f"{self._path}/{self._names[name]}", self._waves[name]
        kind = gaps.GAP if file.front.scalar("gap_closure").lower() == "true" else ""
        if self._summaries and self._is_done(name):
            return _Finished(
                name, path, file, depends_on=needs, status="done", kind=kind, wave=wave
            )
        scope, guessed = file.scope()
        said = file.title(), "", file.criteria(), scope, needs
        return Node(name, path, file, *said, kind=kind, wave=wave, guessed=guessed)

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
