"""Which files a snapshot holds, and how one is taken of the checkout or of a workspace."""

import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import cache

from plangate import journal
from plangate.core.globs import fixed_folder
from plangate.core.model import Plan
from plangate.core.scopes import Area, Scopes
from plangate.project import git, repository
from plangate.project.files import bytes_or_nothing, folders, relative, within
from plangate.project.ignore import Ignores
from plangate.project.project import Project
from plangate.runner.trees.store import FILE, LINK, PROGRAM, Snapshot, Store

LARGE = 32 * 2**20
CACHES = frozenset({"__pycache__", "node_modules", ".venv"})
CACHE_MARKS = frozenset({"CACHEDIR.TAG", "pyvenv.cfg"})
_OTHERS_READ = stat.S_IRGRP | stat.S_IROTH
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000  # the resolution of file times, in nanoseconds


class Selection:
    """Tracked files, untracked ones that are not ignored, the plan, and what a scope names.

    Workspaces are read under these same rules, so a worker cannot hide a file by ignoring it.
    """

    def __init__(self, project: Project, plan: Plan) -> None:
        self.top = Ignores(project.root).top
        self.prefix = "" if self.top == project.root else relative(project.root, self.top) + "/"
        self.scopes = Scopes(plan.nodes, project)
        self.is_repository = repository.checkout_at(self.top) is not None
        self.known: set[str] = set()  # once in a snapshot, a file stays, whatever is ignored later
        self._entered: set[str] = set()  # the folders of those files, and of the scopes
        self._plan = [self.prefix + path for path in (plan.path, *plan.side_files)]
        if plan.format.home:
            self._plan.append(self.prefix + plan.format.home)
        self._ours = (f"{self.prefix}{journal.RUNS}/", relative(state_folder(), self.top) + "/")
        self.read_ignore_files()
        # A worker must find what its brief points to, even where git ignores that.
        self.add(self.prefix + path for node in plan.nodes for path in node.documents)
        if self.is_repository:
            self.add(git.git(self.top, "ls-files", "-z", "--recurse-submodules").split("\0")[:-1])
        claimed = [self.prefix + _fixed_part(area) for area in self.scopes.areas.values()]
        for path in (*claimed, *self._plan):
            self._entered.update(folders(f"{path}/any"))

    def read_ignore_files(self) -> None:
        self.hides = cache(Ignores(self.top).hides)

    def add(self, paths: Iterable[str]) -> None:
        new = set(paths) - self.known
        self.known |= new
        self._entered.update(folder for path in new for folder in folders(path))

    def is_ours(self, path: str) -> bool:
        """Whether the path is in one of plangate's own folders for runs."""
        return f"{path}/".startswith(self._ours)

    def is_plan(self, path: str) -> bool:
        return any(within(path, own) for own in self._plan)

    def areas(self, path: str) -> list[Area]:
        """The scope entries that cover a path, even a file entry that has become a folder."""
        if not path.startswith(self.prefix):
            return []
        inside = path.removeprefix(self.prefix)
        above = [area for f in folders(inside) for area in self.scopes.covering(f[:-1])]
        return self.scopes.covering(inside) + [area for area in above if area.kind == "file"]

    def enters(self, folder: str, in_cache: bool) -> bool:
        """Whether a scan should look inside the folder."""
        if folder in self._ours:
            return False
        if folder in self._entered or self.is_plan(folder):
            return True
        return not in_cache and (not self.hides(folder) or self._is_named(folder + "any", False))

    def holds(self, path: str, in_cache: bool) -> bool:
        """Whether an untracked file belongs in a snapshot."""
        if not in_cache and not self.hides(path):
            return True
        return self.is_plan(path) or self._is_named(path, in_cache)

    def _is_named(self, path: str, in_cache: bool) -> bool:
        """Whether a scope names an ignored file. `dist/` and `gen/*.pb.go` do, but not `src/`."""
        for area in self.areas(path):
            fixed = self.prefix + _fixed_part(area)
            if area.kind == "file" and len(fixed) == len(path):
                return True
            if in_cache and CACHES.isdisjoint(fixed.split("/")):
                continue
            # A rule such as `dist/*` singles the folder out. A `*` with exceptions does not.
            singled_out = self.hides(f"{fixed}/any") and not self.hides(f"{self.prefix}any")
            if fixed != self.prefix and (singled_out or self.hides(f"{fixed}/")):
                return True
            if names_files(area) and not self.hides(next(folders(path), "")):
                return True
        return False


class Scanner:
    """Takes snapshots of one folder. A file is read again only when its metadata changes."""

    def __init__(self, folder: str, selection: Selection, is_checkout: bool) -> None:
        self._folder = folder
        self._latest = selection
        self._selection = selection if is_checkout else copy(selection)
        self._is_checkout = is_checkout
        self._seen: dict[str, tuple[object, str]] = {}
        self._output = _output_files()
        # From the last walk. A folder's path ends in a slash.
        self.left_out: list[str] = []
        self.empty_folders: list[str] = []
        self.large: list[str] = []  # untracked; they stay out of the checkout's snapshot

    def take_latest_rules(self) -> bool:
        """Between tasks, takes the checkout's ignore rules. Gives whether they have changed."""
        old, self._selection = self._selection, copy(self._latest)
        return old.hides is not self._selection.hides

    def scan(self, store: Store, written: Snapshot | None = None) -> Snapshot:
        """Takes a snapshot. Files in `written`, which git has just made, are not read back."""
        found: Snapshot = {}
        seen, began = self._seen, time.time_ns()
        for path, status in self._walk():
            stamp = status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
            old_stamp, entry = seen.get(path) or (None, "")
            if stamp != old_stamp:
                if written and path in written:
                    entry = written[path]
                else:
                    with suppress(PermissionError, FileNotFoundError):
                        entry = self._read(path, status, store)
                # Within one tick of the clock, a second write would leave the same stamp.
                tick = _TICK if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK
                is_reliable = status.st_ctime_ns + tick < began
                seen[path] = (stamp if is_reliable else None, entry)
            if entry:
                found[path] = entry
        return found

    def _read(self, path: str, status: os.stat_result, store: Store) -> str:
        if not self._is_checkout and not status.st_mode & stat.S_IRUSR:
            os.chmod(f"{self._folder}/{path}", status.st_mode | stat.S_IRUSR)
        return entry_of(f"{self._folder}/{path}", status, store)

    def find_large(self) -> list[str]:
        """The files that are too large for a snapshot. It reads and stores none."""
        for _ in self._walk():
            pass
        return self.large

    def _walk(self) -> Iterator[tuple[str, os.stat_result]]:
        self.left_out, self.empty_folders, self.large = [], [], []
        known, waiting = self._selection.known, [("", False)]
        while waiting:
            prefix, in_cache = waiting.pop()
            listed = self._list(prefix)
            in_cache = in_cache or bool(prefix and CACHE_MARKS.intersection(listed))
            if prefix and ".git" in listed and _is_linked_worktree(listed[".git"].path):
                continue  # a second copy of the project, as an agent makes for its helpers
            if not listed:
                self.empty_folders.append(prefix)
            for name, item in listed.items():
                path = prefix + name
                if item.is_dir(follow_symlinks=False):
                    is_cache = in_cache or name in CACHES
                    if name.lower() != ".git" and self._selection.enters(path + "/", is_cache):
                        waiting.append((path + "/", is_cache))
                    else:
                        self.left_out.append(path + "/")
                    continue
                try:
                    status = item.stat(follow_symlinks=False)
                except OSError:  # it has just gone
                    continue
                if path in known or self._takes(path, name, status, in_cache):
                    yield path, status

    def _takes(self, path: str, name: str, status: os.stat_result, in_cache: bool) -> bool:
        if name.lower() == ".git" or (status.st_dev, status.st_ino) in self._output:
            return False
        if not self._selection.holds(path, in_cache):
            if not in_cache:
                self.left_out.append(path)
            return False
        if status.st_size > LARGE and not any(map(names_files, self._selection.areas(path))):
            self.large.append(path)
            return not self._is_checkout
        return True

    def _list(self, prefix: str) -> dict[str, os.DirEntry[str]]:
        folder = f"{self._folder}/{prefix}"
        if not self._is_checkout and not os.access(folder, os.R_OK | os.X_OK):
            with suppress(FileNotFoundError):
                os.chmod(folder, 0o700)  # or its files would count as deleted
        try:
            with os.scandir(folder) as items:
                return {item.name: item for item in items}
        except (FileNotFoundError, NotADirectoryError, PermissionError):
            return {}


def entry_of(path: str, status: os.stat_result, store: Store) -> str:
    """Stores a file and returns its entry. As in git, a link is stored as its target's name."""
    if stat.S_ISLNK(status.st_mode):
        return f"{LINK} {store.put(os.fsencode(os.readlink(path)))}"
    if not stat.S_ISREG(status.st_mode):
        return ""
    with open(path, "rb", buffering=0) as file:
        data = file.readall()
    mode = PROGRAM if status.st_mode & stat.S_IXUSR else FILE
    is_private = bool(data) and not status.st_mode & _OTHERS_READ
    return f"{mode} {store.put(data, is_private=is_private)}"


def names_files(area: Area) -> bool:
    """Whether a scope entry names files, as `a.py` and `*.py` do, and not just a folder."""
    return area.kind == "file" or (area.kind == "glob" and not area.real.endswith("*"))


def state_folder() -> str:
    """Where workspaces go. A cache or a temporary folder might be emptied during a run."""
    home = os.environ.get("XDG_STATE_HOME", "")
    home = home if os.path.isabs(home) else os.path.expanduser("~/.local/state")
    return os.path.realpath(f"{home}/plangate")


def _is_linked_worktree(git_file: str) -> bool:
    """Whether a `.git` is a file that reads like `gitdir: /project/.git/worktrees/name`."""
    parts = bytes_or_nothing(git_file).split(b"/") if os.path.isfile(git_file) else []
    return len(parts) > 1 and parts[-2] == b"worktrees"


def _fixed_part(area: Area) -> str:
    return fixed_folder(area.real) if area.kind == "glob" else area.real


def _output_files() -> set[tuple[int, int]]:
    """The device and inode of files that plangate's own output goes to. No task wrote those."""
    found = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)
            if stat.S_ISREG(status.st_mode):
                found.add((status.st_dev, status.st_ino))
    return found
