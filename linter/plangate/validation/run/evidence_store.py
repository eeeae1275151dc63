"""Looks after the evidence folders during a run: clears them, stamps them and watches them."""

import os
import shutil
import uuid
from datetime import UTC, datetime
from threading import Lock

from plangate.project import files
from plangate.project.files import Files
from plangate.runner.session import Session
from plangate.syntax.text import join
from plangate.validation.evidence import listing, stamp
from plangate.validation.evidence.file_names import COORDINATED, STAMP
from plangate.validation.evidence.folder import Folder
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.platform import Platform


class EvidenceStore:
    """Stamps are also kept in memory, where no validator can rewrite them."""

    def __init__(self, session: Session, schedule: str) -> None:
        self._root = session.root
        self._aside = f"{session.folder}/previous"
        self._schedule = schedule
        # Run numbers start at 1 in every checkout, so they cannot tell runs apart.
        self._run = uuid.uuid4().hex[:16]
        self._commit = stamp.head(session.root)
        self._finished: dict[str, tuple[Platform, Stamp, dict[str, str]]] = {}
        self._active: set[str] = set()
        self._lock = Lock()
        self.breached = False

    def clear(self, platforms: list[Platform]) -> str | None:
        """Moves earlier evidence aside, and says where to. A killed run leaves no old verdict."""
        moved = [self._move(platform.evidence_dir) for platform in platforms]
        for suffix in (".md", ".json"):
            self._move(COORDINATED + suffix)
        return self._aside if any(moved) else None

    def adopt(self, platform: Platform) -> None:
        """Watches evidence that was there before the run."""
        found = self._read(platform).stamp
        found = found or self._new(platform, {})._replace(state="delivered", commit=None, files={})
        with self._lock:
            self._finished[platform.id] = platform, found, self._snapshot(platform)

    def open(self, platform: Platform, needs: list[Platform]) -> Stamp:
        """Starts an empty, stamped folder. Another validator may have written there meanwhile."""
        stamps = {need.id: self._read(need).stamp for need in needs}
        opened = self._new(platform, {name: each and each.run for name, each in stamps.items()})
        with self._lock:
            self._move(platform.evidence_dir)
            self._write(platform, opened)
            self._active.add(platform.id)
        return opened

    def close(self, platform: Platform, ended: Stamp) -> None:
        found = self._read(platform).stamp
        reused = found is not None and found.run != self._run
        closed = ended._replace(files=listing.seal(self.folder(platform)), reused=reused)
        self.inspect()
        with self._lock:
            self._write(platform, closed)
            self._finished[platform.id] = platform, closed, self._snapshot(platform)
            self._active.remove(platform.id)

    def inspect(self) -> None:
        """Records changes to finished evidence in its stamp, where undoing them hides nothing."""
        with self._lock:
            during = f" while {join(sorted(self._active))} ran" if self._active else ""
            for platform, known, before in list(self._finished.values()):
                if changes := listing.changes(before, self._snapshot(platform)):
                    notes = [f"{name} was {how}{during}" for name, how in changes.items()]
                    known = known._replace(changes=[*known.changes, *notes])
                    self._write(platform, known)
                    self._finished[platform.id] = platform, known, self._snapshot(platform)
                    self.breached = True

    def folder(self, platform: Platform) -> str:
        return f"{self._root}/{platform.evidence_dir}"

    def _new(self, platform: Platform, upstream: dict[str, str | None]) -> Stamp:
        now, definition = datetime.now(UTC).isoformat(timespec="seconds"), platform.definition()
        return Stamp(
            platform.id, self._run, self._commit, definition, self._schedule, upstream, now
        )

    def _read(self, platform: Platform) -> Folder:
        return Folder(platform, Files(self._root, {}))

    def _snapshot(self, platform: Platform) -> dict[str, str]:
        folder = self.folder(platform)
        return listing.seal(folder) | {STAMP: listing.checksum(f"{folder}/{STAMP}")}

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
