"""Looks after the evidence folders during a run: clears them, stamps them and watches them."""

import os
import shutil
import uuid
from collections.abc import Collection
from datetime import UTC, datetime
from threading import Lock

from plangate.project import files
from plangate.project.files import Files
from plangate.runner.session import Session
from plangate.syntax.text import fold, join
from plangate.validation.evidence import listing, stamp
from plangate.validation.evidence.content import Tree
from plangate.validation.evidence.file_names import COORDINATED, EVIDENCE, REPORTS, STAMP
from plangate.validation.evidence.folder import Folder
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.platform import Platform
from plangate.validation.run import redaction, unmasked

# On average, at most this many finished folders are read again for each validator that ends.
_INSPECTIONS = 8


class EvidenceStore:
    """A run's evidence folders. Stamps are also kept in memory, safe from validators."""

    def __init__(self, session: Session, schedule: str) -> None:
        self._root = session.root
        self._aside = f"{session.folder}/previous"
        self._schedule = schedule
        # Run numbers start at 1 in every checkout, so they cannot tell runs apart.
        self._run = uuid.uuid4().hex[:16]
        self._commit = stamp.head(session.root)
        self.tree = Tree(session.root)
        self.content = self.tree.content()
        self._finished: dict[str, tuple[Platform, Stamp, dict[str, str]]] = {}
        self._active: set[str] = set()
        self._ended: set[str] = set()  # since the last inspection
        self._lock = Lock()
        self.was_tampered_with = False  # finished evidence changed during the run

    def mask_leftovers(self) -> None:
        """Masks the evidence that a killed run left."""
        for folder in unmasked.folders(self._root):
            redaction.of_evidence(f"{self._root}/{folder}", [folder])
            unmasked.remove(self._root, folder)

    def clear(self, platforms: list[Platform]) -> str | None:
        """Moves earlier evidence aside, so that a killed run cannot pass on it. Returns where."""
        moved = [self._move(platform.evidence_dir) for platform in platforms]
        for suffix in (".md", ".json"):
            self._move(COORDINATED + suffix)
        names = Files(self._root, {}).names(EVIDENCE)
        moved += [self._move(f"{EVIDENCE}/{name}") for name in names if fold(name) in REPORTS]
        return self._aside if any(moved) else None

    def is_delivered(self, platform: Platform) -> bool:
        """Whether a person finished the evidence in an earlier run, and its stamp can date it."""
        found = self._read(platform).stamp
        return bool(found and found.state == "delivered" and found.content)

    def adopt(self, platform: Platform) -> None:
        """Watches evidence that was there before the run."""
        found = self._read(platform).stamp
        if not found:
            found = self._new(platform, {})
            found = found._replace(state="delivered", commit=None, content=None, files={})
        with self._lock:
            self._finished[platform.id] = platform, found, self._snapshot(platform)

    def open(self, platform: Platform, needs: list[Platform]) -> Stamp:
        """Starts an empty, stamped folder. Another validator may have written there meanwhile."""
        stamps = {need.id: self._read(need).stamp for need in needs}
        opened = self._new(platform, {name: each and each.run for name, each in stamps.items()})
        with self._lock:
            self._move(platform.evidence_dir)
            if not platform.manual:
                unmasked.add(self._root, platform.evidence_dir)
            self._write(platform, opened)
            self._active.add(platform.id)
        return opened

    def close(self, platform: Platform, ended: Stamp) -> None:
        """Records the checksums of the folder's files in its stamp, and starts to watch them."""
        found = self._read(platform).stamp
        reused = found is not None and found.run != self._run
        closed = ended._replace(files=listing.checksums(self.folder(platform)), reused=reused)
        is_due = (len(self._ended) + 1) * _INSPECTIONS >= len(self._finished)
        if is_due:
            self.inspect()
        with self._lock:
            self._write(platform, closed)
            unmasked.remove(self._root, platform.evidence_dir)
            self._finished[platform.id] = platform, closed, self._snapshot(platform)
            self._active.remove(platform.id)
            if not is_due:
                self._ended.add(platform.id)

    def finish(self, ran: Collection[str]) -> Tree:
        """Leaves the files that the run generated out of its stamps. Returns the current tree."""
        self.inspect()
        now = Tree(self._root)
        if outputs := now.outputs_since(self.tree):
            self.content = self.tree.content(outputs)
            for platform, known, _ in self._finished.values():
                if platform.id in ran:
                    self._write(platform, known._replace(content=self.content._asdict()))
        self.tree.save_listing(self.content)
        return now

    def inspect(self) -> None:
        """Records each change to finished evidence in its stamp, so that it cannot be undone."""
        with self._lock:
            ran, self._ended = self._active | self._ended, set()
            for platform, known, before in list(self._finished.values()):
                if changes := listing.changes(before, self._snapshot(platform)):
                    suspects = sorted(ran - {platform.id})
                    during = f" while {join(suspects)} ran" if suspects else ""
                    notes = [f"{name} was {how}{during}" for name, how in changes.items()]
                    known = known._replace(changes=[*known.changes, *notes])
                    self._write(platform, known)
                    self._finished[platform.id] = platform, known, self._snapshot(platform)
                    self.was_tampered_with = True

    def folder(self, platform: Platform) -> str:
        return f"{self._root}/{platform.evidence_dir}"

    def _new(self, platform: Platform, upstream: dict[str, str | None]) -> Stamp:
        now, definition = datetime.now(UTC).isoformat(timespec="seconds"), platform.definition()
        new = Stamp(platform.id, self._run, self._commit, definition, self._schedule, upstream, now)
        return new._replace(content=self.content._asdict())

    def _read(self, platform: Platform) -> Folder:
        return Folder(platform, Files(self._root, {}))

    def _snapshot(self, platform: Platform) -> dict[str, str]:
        folder = self.folder(platform)
        return listing.checksums(folder) | {STAMP: listing.checksum(f"{folder}/{STAMP}")}

    def _write(self, platform: Platform, written: Stamp) -> None:
        os.makedirs(self.folder(platform), exist_ok=True)
        files.write(f"{self.folder(platform)}/{STAMP}", written.encoded())

    def _move(self, path: str) -> bool:
        source, target = f"{self._root}/{path}", f"{self._root}/{self._aside}/{path}"
        if not os.path.lexists(source):
            return False
        free, number = target, 1
        while os.path.lexists(free):
            number += 1
            free = f"{target}.{number}"
        os.makedirs(os.path.dirname(target), exist_ok=True)
        shutil.move(source, free)
        return True
