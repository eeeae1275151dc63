"""The user's own files: their latest snapshot, and every write that a run makes to them.

The latest snapshot has the user's edits and the finished landings, but no landing under way.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cached_property
from threading import Lock

from plangate import journal
from plangate.core.model import Plan
from plangate.journal.history import Change
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.runner import lock
from plangate.runner.trees import apply
from plangate.runner.trees.git_tree import GitTree
from plangate.runner.trees.snapshot import Scanner, Selection
from plangate.runner.trees.store import Snapshot, Store, difference
from plangate.syntax.text import join

_WORTH_PACKING = 100  # files; git would not pack fewer


class Checkout:
    def __init__(self, project: Project, plan: Plan) -> None:
        self.root = project.root
        self.selection = Selection(project, plan)
        self.top = self.selection.top
        self.scanner = Scanner(self.top, self.selection, is_checkout=True)
        self._folder = f"{project.root}/{journal.folder(plan)}"
        self._latest: Snapshot = {}  # replaced and never changed, since workspaces keep it
        self._scan_after = 0.0
        self._empty_folders: set[str] = set()  # the user's own, which a rollback must not remove
        self._tree = GitTree(lambda data, kind: self.store.put(data, kind))
        self._in_tree: Snapshot = {}
        self._tree_lock = Lock()

    @cached_property
    def store(self) -> Store:
        """Made on first use, since it needs git and a dry run does not."""
        return Store(self.root)

    def open(self) -> None:
        """Makes the store. Needs the plan's lock."""
        self.store.create(self._folder)

    def shown(self, paths: Iterable[str]) -> list[str]:
        """The paths as seen from the project's root."""
        return [relative(f"{self.top}/{path}", self.root) for path in paths]

    def named(self, paths: Iterable[str], limit: int = 8) -> str:
        """The paths in words, as `a, b and c`."""
        return join(self.shown(paths), limit)

    def current(self, path: str) -> str:
        """The entry for a path as it is now."""
        return apply.current(self.top, path, self.store)

    def expected(self, paths: Iterable[str]) -> Snapshot:
        """The entries of these paths in the latest snapshot, with no new scan."""
        return {path: self._latest.get(path, "") for path in paths}

    def locked(self, wait: bool = True) -> AbstractContextManager[None]:
        """The lock for one landing at a time, across threads and plans. See `lock.held`."""
        return lock.held(self.top, wait)

    def scan(self) -> Snapshot:
        """Takes a snapshot. Needs the lock, or it could see a landing that is later reverted."""
        began = time.monotonic()
        # The first scan stores every file, and comes before any worker starts.
        is_large = not self._scan_after and len(self.selection.known) > _WORTH_PACKING
        with self.store.packing() if is_large else nullcontext():
            found = self.scanner.scan(self.store)
        changed = difference(self._latest, found) if self._latest else ()
        if any(path.endswith(".gitignore") for path in changed):
            self.selection.read_ignore_files()
            found = self.scanner.scan(self.store)
        self.selection.add(found)
        self._empty_folders.update(self.scanner.empty_folders)
        self._latest = found
        # Scans take at most a tenth of the run's time. An edit that they miss is merged at landing.
        self._scan_after = began + 10 * (time.monotonic() - began)
        return found

    def latest(self) -> Snapshot:
        """The latest snapshot, taken again if that is due and no landing is under way."""
        if time.monotonic() > self._scan_after:
            with suppress(BlockingIOError), self.locked(wait=False):
                self.scan()
        return self._latest

    def latest_with(self, change: Change) -> Snapshot:
        """The latest snapshot as it would be after a change, with no new scan."""
        entries = self._latest | {path: after for path, (_, after) in change.items()}
        for path, (_, after) in change.items():
            if not after:
                del entries[path]
        return entries

    def add_to_latest(self, landed: Change) -> None:
        """Adds a finished landing to the latest snapshot."""
        self.selection.add(landed)
        self._latest = self.latest_with(landed)
        if any(path.endswith(".gitignore") for path in landed):
            self.selection.read_ignore_files()

    def tree_of(self, snapshot: Snapshot) -> str:
        """The id of a git tree in the store that holds the snapshot."""
        with self._tree_lock:
            change, self._in_tree = difference(self._in_tree, snapshot), snapshot
            return self._tree.update((path, after) for path, (_, after) in change.items())

    def apply(self, changes: Iterable[Change], announce: Callable[[Change], object]) -> Change:
        """Merges the changes into the checkout, and returns what was written. Needs the lock.

        `announce` is called first, to put the steps in the journal. After an `apply.Conflict`,
        those steps may be half written.
        """
        steps = apply.merge(self.top, changes, self.store)
        if steps:
            announce(steps)
            apply.write(self.top, steps, self.store, self._empty_folders)
        return steps
