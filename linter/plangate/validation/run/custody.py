"""Looks after the evidence folders during a run: clears them, stamps them and watches them."""

import os
import shutil
import uuid
from datetime import UTC, datetime
from itertools import count
from threading import Lock

from plangate.core.model import Node
from plangate.project import files
from plangate.project.files import Files
from plangate.runner.session import Session
from plangate.syntax.text import join
from plangate.validation.evidence import listing, stamp
from plangate.validation.evidence.file_names import COORDINATED, STAMP
from plangate.validation.evidence.folder import Folder
from plangate.validation.evidence.stamp import Stamp


class Custody:
    """Stamps are also kept in memory, where no validator can rewrite them."""

    def __init__(self, session: Session, schedule: str) -> None:
        self._root = session.root
        self._aside = f"{session.folder}/previous"
        self._schedule = schedule
        # Run numbers start at 1 in every checkout, so they cannot tell runs apart.
        self._run = uuid.uuid4().hex[:16]
        self._commit = stamp.head(session.root)
        self._finished: dict[str, tuple[Node, Stamp, dict[str, str]]] = {}
        self._active: set[str] = set()
        self._lock = Lock()
        self.breached = False

    def clear(self, nodes: list[Node]) -> str | None:
        """Moves earlier evidence aside, and says where to. A killed run leaves no old verdict."""
        moved = [self._move(node.details["evidence_dir"]) for node in nodes]
        for suffix in (".md", ".json"):
            self._move(COORDINATED + suffix)
        return self._aside if any(moved) else None

    def adopt(self, node: Node) -> None:
        """Watches evidence that was there before the run."""
        found = self._read(node).stamp
        found = found or self._new(node, {})._replace(state="delivered", commit=None, files={})
        with self._lock:
            self._finished[node.id] = node, found, self._snapshot(node)

    def open(self, node: Node, needs: list[Node]) -> Stamp:
        """Whatever another validator has put in the folder meanwhile is moved aside too."""
        stamps = {need.id: self._read(need).stamp for need in needs}
        opened = self._new(node, {name: each and each.run for name, each in stamps.items()})
        with self._lock:
            self._move(node.details["evidence_dir"])
            self._write(node, opened)
            self._active.add(node.id)
        return opened

    def close(self, node: Node, ended: Stamp) -> None:
        found = self._read(node).stamp
        reused = found is not None and found.run != self._run
        closed = ended._replace(files=listing.seal(self.folder(node)), reused=reused)
        self.inspect()
        with self._lock:
            self._write(node, closed)
            self._finished[node.id] = node, closed, self._snapshot(node)
            self._active.remove(node.id)

    def inspect(self) -> None:
        """A change goes into the stamp, so that undoing it later hides nothing."""
        with self._lock:
            during = f" while {join(sorted(self._active))} ran" if self._active else ""
            for node, known, before in list(self._finished.values()):
                if changes := listing.changes(before, self._snapshot(node)):
                    notes = [f"{name} was {how}{during}" for name, how in changes.items()]
                    known = known._replace(changes=[*known.changes, *notes])
                    self._write(node, known)
                    self._finished[node.id] = node, known, self._snapshot(node)
                    self.breached = True

    def folder(self, node: Node) -> str:
        return f"{self._root}/{node.details['evidence_dir']}"

    def _new(self, node: Node, upstream: dict[str, str | None]) -> Stamp:
        now, definition = datetime.now(UTC).isoformat(timespec="seconds"), stamp.definition(node)
        return Stamp(node.id, self._run, self._commit, definition, self._schedule, upstream, now)

    def _read(self, node: Node) -> Folder:
        return Folder(node, Files(self._root, {}))

    def _snapshot(self, node: Node) -> dict[str, str]:
        folder = self.folder(node)
        return listing.seal(folder) | {STAMP: listing.checksum(f"{folder}/{STAMP}")}

    def _write(self, node: Node, written: Stamp) -> None:
        os.makedirs(self.folder(node), exist_ok=True)
        files.write(f"{self.folder(node)}/{STAMP}", written.encoded())

    def _move(self, path: str) -> bool:
        source, target = f"{self._root}/{path}", f"{self._root}/{self._aside}/{path}"
        if not os.path.lexists(source):
            return False
        targets = (target + f".{number}" * (number > 1) for number in count(1))
        os.makedirs(os.path.dirname(target), exist_ok=True)
        shutil.move(source, next(each for each in targets if not os.path.lexists(each)))
        return True
