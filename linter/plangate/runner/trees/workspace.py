"""A worker's private copy of the checkout, which is a git repository of its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from plangate.diagnostic import UserError
from plangate.journal import Record
from plangate.journal.history import Change
from plangate.project.files import bytes_or_nothing, folders, relative, within
from plangate.runner.trees import apply
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.origin import INCLUDE, Origin
from plangate.runner.trees.packages import Packages
from plangate.runner.trees.snapshot import CACHE_MARKS, CACHES, LARGE, Scanner
from plangate.runner.trees.store import BRANCH, LINK, Snapshot, difference, make_repository

_INSTALLED = ("node_modules/", "venv/", "vendor/")
_MAX_FILES = 200
_CLONE = ["-c"] if sys.platform == "darwin" else ["--reflink=auto"]


class Workspace:
    """A folder that one task after another reuses. `top` matches the top of the checkout."""

    def __init__(self, folder: str, checkout: Checkout) -> None:
        self._folder = folder
        self._checkout = checkout
        self.top = f"{folder}/{os.path.basename(checkout.top) or 'project'}"
        self.root = f"{self.top}/{checkout.selection.prefix}".removesuffix("/")
        self.scanner = Scanner(self.top, checkout.selection, is_checkout=False)
        self.base: Snapshot = {}  # what the task started from
        self.made: set[str] = set()  # what `setup` created; a folder ends in a slash
        self.installed: Snapshot | None = None  # the manifests with which `setup` last ran
        self.packages = Packages()
        self._by_setup: Snapshot = {}  # the entries that `setup` wrote for this task
        self._ignored_stamps: dict[str, tuple[int, int] | None] = {}
        self._last: Snapshot | None = {}  # as last scanned; None if a command has run since

    def reset(self, snapshot: Snapshot, origin: Origin) -> str:
        """Resets the files to the snapshot, and returns the id of their tree.

        The last task's change must have been kept by now.
        """
        tree = self._checkout.tree_of(snapshot)
        if self.scanner.take_latest_rules():
            self.forget_scan()
        try:
            self._reset(snapshot, tree, origin)
        except (OSError, UserError):  # a worker left it in a state that git cannot mend
            delete(self._folder)
            self._last, self.made, self.installed = {}, set(), None
            self.packages = Packages()
            self._reset(snapshot, tree, origin)
        self.base, self._by_setup = snapshot, {}
        self._repoint_links()
        if not all(os.path.lexists(f"{self.top}/{path}") for path in self.made):
            self.installed = None
        return tree

    def forget_scan(self) -> None:
        """Drops the cached scan, since something may have written here."""
        self._last = None

    def note_setup(self, before: Snapshot) -> None:
        """Notes what `setup` has just written, so that it does not count as the task's change."""
        old_folders = {folder for path in before for folder in folders(path)}
        for path, (old, new) in difference(before, self.scan()).items():
            if old == self.base.get(path, ""):
                self._by_setup[path] = new
            if not old:
                new_folders = [folder for folder in folders(path) if folder not in old_folders]
                self.made.add(new_folders[-1] if new_folders else path)
                if self._checkout.selection.areas(path):
                    self.made.add(path)
        for name in self.scanner.left_out:
            if name.endswith(_INSTALLED):
                self.packages.watch(f"{self.top}/{name[:-1]}")

    def description(self) -> Record:
        """The journal fields from which `resume` lets a later run work out the change."""
        by_setup = {path: entry for path, entry in self._by_setup.items() if path in self.base}
        return {
            "workspace": self._folder,
            "name": os.path.basename(self.top),
            "made": sorted(self.made),
            "by_setup": by_setup,
        }

    def resume(self, base: Snapshot, description: Record) -> None:
        name = os.path.basename(description["name"])  # the project may have been renamed since
        self.top = f"{self._folder}/{name}"
        self.scanner = Scanner(self.top, self._checkout.selection, is_checkout=False)
        self.base, self._last = base, None
        self.made, self._by_setup = set(description["made"]), description["by_setup"]

    def scan(self) -> Snapshot:
        if self._last is None:
            self._last = self.scanner.scan(self._checkout.store)
        return self._last

    def change(self) -> Change:
        """How the files differ from those that the task started with, committed or not."""
        self._add_tracked()
        return {
            path: (before, after)
            for path, (before, after) in difference(self.base, self.scan()).items()
            if not self._is_by_setup(path, after) and (before or not self._is_made(path))
        }

    def ignored_edits(self, is_claimed: Callable[[str], bool]) -> Change:
        """The worker's edits to ignored files that were copied in or claimed. They never land."""
        checkout, edits = self._checkout, {}
        for name in self.scanner.left_out:
            is_watched = name in self._ignored_stamps or is_claimed(name.removesuffix("/"))
            for path in _files_at(self.top, name) if is_watched else ():
                stamp = _stamp(f"{self.top}/{path}")
                if stamp and stamp != self._ignored_stamps.get(path) and stamp[0] <= LARGE:
                    self._ignored_stamps[path] = stamp
                    before = checkout.current(path)
                    after = apply.current(self.top, path, checkout.store)
                    edits[path] = "" if before == apply.UNREADABLE else before, after
        return edits

    def save_repository(self, target: str) -> bool:
        """Copies `.git` if the worker left a stash or another branch. Gives whether it did."""
        own = f"{self.top}/.git"
        current = os.fsdecode(bytes_or_nothing(f"{own}/HEAD")).removeprefix("ref: ").strip()
        branches = {
            relative(f"{folder}/{name}", own)
            for folder, _, names in os.walk(f"{own}/refs/heads")
            for name in names
        }
        if branches - {current, BRANCH} or os.path.exists(f"{own}/refs/stash"):
            shutil.copytree(own, target, symlinks=True, dirs_exist_ok=True)
            return True
        return False

    def _is_by_setup(self, path: str, entry: str) -> bool:
        if entry != self._by_setup.get(path):
            return False
        return entry.startswith(LINK) or not self._is_named(path)

    def _is_named(self, path: str) -> bool:
        return any(area.kind == "file" for area in self._checkout.selection.areas(path))

    def _is_made(self, path: str) -> bool:
        """Whether `setup` made the path. A file that a scope covers is the worker's, though."""
        if path in self.made:
            return not self._is_named(path)
        return not self.made.isdisjoint(folders(path)) and not self._checkout.selection.areas(path)

    def _repoint_links(self) -> None:
        """Makes each link lead where it does in the checkout, but never into the checkout."""
        checkout = self._checkout
        for path in [path for path, entry in self.base.items() if entry.startswith(LINK)]:
            link, written = f"{self.top}/{path}", os.readlink(f"{self.top}/{path}")
            meant = os.path.normpath(os.path.join(checkout.top, os.path.dirname(path), written))
            target = os.path.realpath(meant) if os.path.isabs(written) else meant
            inside = relative(target, checkout.top)
            is_outside = within(inside, "..")
            if is_outside != os.path.isabs(written):
                os.unlink(link)
                os.symlink(meant if is_outside else f"{self.top}/{inside}", link)
                self._by_setup[path] = apply.current(self.top, path, checkout.store)

    def _add_tracked(self) -> None:
        """Makes snapshots include the files that the worker added to git, even ignored ones."""
        index = f"{self.top}/.git/index"
        if _stamp(index) in (None, _stamp(f"{self._folder}/.index")):
            return
        with suppress(UserError):  # the worker may have damaged it
            listed = os.fsdecode(self._checkout.store.git("ls-files", "-z", index=index))
            new = set(listed.split("\0")[:-1]) - self.base.keys() - self._ignored_stamps.keys()
            self._checkout.selection.add(p for p in new if CACHES.isdisjoint(p.split("/")))

    def _reset(self, snapshot: Snapshot, tree: str, origin: Origin) -> None:
        for path in self.scan().keys() - snapshot.keys():
            if not self._is_made(path):
                apply.remove(self.top, path)
        for folder in self.packages.take_changed():
            parent = os.path.dirname(folder)
            if os.path.realpath(parent) == parent:  # never delete through a link
                delete(folder)
            self.installed = None
        is_new = not os.path.exists(self._folder)
        os.makedirs(self._folder, mode=0o700, exist_ok=True)
        os.makedirs(self.top, exist_ok=True)
        # The worker gets a copy of our index, and a new repository with no stash or hook in it.
        index = f"{self._folder}/.index"
        self._checkout.store.git("read-tree", "--reset", "-u", tree, index=index, tree=self.top)
        if is_new:
            self.scanner.scan(self._checkout.store, written=snapshot)
        delete(f"{self.top}/.git")
        make_repository(f"{self.top}/.git", origin.repository_files(tree))
        shutil.copy2(index, f"{self.top}/.git/index")
        for folder in (*self._checkout.scanner.empty_folders, self._checkout.selection.prefix):
            with suppress(FileExistsError, NotADirectoryError):
                os.makedirs(f"{self.top}/{folder}", exist_ok=True)
        for path in (path for path in origin.ignored(index) if path not in snapshot):
            source, target = f"{self._checkout.top}/{path}", f"{self.top}/{path}"
            if not os.path.isdir(source):
                _copy_file(source, target)
            elif not os.path.lexists(target):
                _copy_folder(source, target)
                self.packages.watch(target)
            self._ignored_stamps[path] = _stamp(target)
        self.forget_scan()


def delete(path: str) -> None:
    """Removes a file or a folder, even one that a tool has made read-only, as Go does."""
    if os.path.islink(path) or os.path.isfile(path):
        os.unlink(path)
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):
        subprocess.run(["chmod", "-R", "u+rwx", path], capture_output=True)
        shutil.rmtree(path)


def _files_at(top: str, name: str) -> list[str]:
    """A file, or the files of a folder that is neither a cache nor as large as build output."""
    if not name.endswith("/"):
        return [name]
    found: list[str] = []
    for folder, inner, names in os.walk(f"{top}/{name}"):
        if os.path.basename(folder.rstrip("/")) in (".git", *CACHES) or CACHE_MARKS & set(names):
            inner.clear()
            continue
        found += [relative(f"{folder}/{each}", top) for each in names]
        if len(found) > _MAX_FILES:
            return []
    return found


def _stamp(path: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(path)
        return status.st_size, status.st_mtime_ns
    return None


def _copy_folder(source: str, target: str) -> None:
    """Copies a folder. A link to one is followed, or an install would write through the link."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    done = subprocess.run(["cp", "-RHp", *_CLONE, source, target], capture_output=True)
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
        help = f"name the ignored files that workers need in {INCLUDE}"
        raise UserError(f"{source} cannot be copied to a workspace: {reason}", help)


def _copy_file(source: str, target: str) -> None:
    """Copies a file, unless the copy already has its size and time."""
    if os.path.isfile(source) and os.access(source, os.R_OK) and _stamp(source) != _stamp(target):
        delete(target)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        shutil.copy2(source, target)
