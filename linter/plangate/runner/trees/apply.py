"""Merges changes into a folder as it is now. Landing, rolling back, `undo` and `accept` use it."""

import errno
import glob
import os
import shutil
import stat
import tempfile
from collections.abc import Container, Iterable
from contextlib import suppress

from plangate.journal.history import Change
from plangate.project.files import folders
from plangate.runner.trees.snapshot import entry_of
from plangate.runner.trees.store import LINK, PROGRAM, Store
from plangate.syntax.text import fold

UNREADABLE = "unreadable"  # the entry of a file that we may not read; it matches no other


class Conflict(Exception):
    """A change cannot be made, since these paths are not as it expects."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths


class Denied(Conflict):
    """A change cannot be made, since we may not read these paths or write to their folders."""


def reverse(change: Change) -> Change:
    return {path: (after, before) for path, (before, after) in change.items()}


def merge(folder: str, changes: Iterable[Change], store: Store) -> Change:
    """What must be written to make these changes, one after another. Raises `Conflict`.

    Only their own paths are read, so the cost does not grow with the folder.
    """
    steps: Change = {}
    conflicts = []
    for change in changes:
        removed = {fold(path): path for path, (_, after) in change.items() if not after}
        for path, (before, after) in change.items():
            if path not in steps:
                is_renamed = after and _is_same_file(folder, path, removed.get(fold(path)))
                now = "" if is_renamed else current(folder, path, store)
                steps[path] = now, now
            first, now = steps[path]
            merged = store.merge(before, now, after)
            if merged is None:
                conflicts.append(path)
            else:
                steps[path] = first, merged
    steps = {path: step for path, step in steps.items() if step[0] != step[1]}
    gone = {path for path, (_, after) in steps.items() if not after}
    conflicts += [path for path in steps.keys() - gone if _is_obstructed(folder, path, gone)]
    denied = [path for path in steps if not _may_write(folder, path)]
    denied += [path for path in conflicts if current(folder, path, store) == UNREADABLE]
    if denied:
        raise Denied(sorted(set(denied)))
    if conflicts:
        raise Conflict(sorted(set(conflicts)))
    return steps


def write(folder: str, steps: Change, store: Store, spared: Container[str] = ()) -> None:
    """Writes the steps that `merge` returned, each file by a rename.

    All is on disk before the first rename, so a full disk changes nothing. Raises `Conflict` for
    a file that someone has edited since the merge, with the paths before it already written.
    """
    with tempfile.TemporaryDirectory(dir=store.folder) as staging:
        staged = {path: f"{staging}/{number}" for number, path in enumerate(steps)}
        for path, (_, after) in steps.items():
            if after:
                _stage(staged[path], after, f"{folder}/{path}", store)
        # Removals come first, since a folder may take the place of a file.
        for path, (before, after) in sorted(steps.items(), key=lambda step: bool(step[1][1])):
            if current(folder, path, store) != before:
                raise Conflict([path])
            if after:
                _place(staged[path], f"{folder}/{path}")
            else:
                remove(folder, path, spared)
            _forget_bytecode(f"{folder}/{path}")


def current(folder: str, path: str, store: Store) -> str:
    """The entry for a path as it is now. Its bytes are stored, so no write can lose them."""
    if any(os.path.islink(f"{folder}/{above[:-1]}") for above in folders(path)):
        return ""
    try:
        return entry_of(f"{folder}/{path}", os.lstat(f"{folder}/{path}"), store)
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except PermissionError:
        return UNREADABLE


def remove(folder: str, path: str, spared: Container[str] = ()) -> None:
    """Removes a file, and the folders that this leaves empty, except those in `spared`."""
    os.unlink(f"{folder}/{path}")
    with suppress(OSError):
        for above in folders(path):
            if above in spared:
                break
            os.rmdir(f"{folder}/{above}")


def _forget_bytecode(path: str) -> None:
    """Deletes a module's bytecode, which Python would reuse for a same-size edit in one second."""
    if not path.endswith(".py"):
        return
    folder, name = os.path.split(path)
    pattern = f"{glob.escape(folder)}/__pycache__/{glob.escape(name[:-2])}*.pyc"
    for stale in glob.glob(pattern):
        with suppress(OSError):
            os.unlink(stale)


def _is_same_file(folder: str, path: str, other: str | None) -> bool:
    """Whether two paths are one file, as `README` and `Readme` are if the disk ignores case."""
    with suppress(OSError):
        if other:
            return os.path.samestat(os.lstat(f"{folder}/{path}"), os.lstat(f"{folder}/{other}"))
    return False


def _may_write(folder: str, path: str) -> bool:
    """Whether the nearest folder that exists above the path lets us add and remove files."""
    above = os.path.dirname(f"{folder}/{path}")
    while not os.path.isdir(above):
        above = os.path.dirname(above)
    return os.access(above, os.W_OK | os.X_OK)


def _is_obstructed(folder: str, path: str, gone: set[str]) -> bool:
    """Whether a parent of the path is a file or a link, or the path is a folder with files."""
    for above in reversed([each[:-1] for each in folders(path)]):
        if above in gone or not os.path.lexists(f"{folder}/{above}"):
            return False
        if not stat.S_ISDIR(os.lstat(f"{folder}/{above}").st_mode):
            return True
    target = f"{folder}/{path}"
    if os.path.islink(target):
        return False
    for inner, subfolders, names in os.walk(target):
        links = [name for name in subfolders if os.path.islink(f"{inner}/{name}")]
        if any(f"{inner}/{name}"[len(folder) + 1 :] not in gone for name in names + links):
            return True
    return False


def _stage(staged: str, entry: str, target: str, store: Store) -> None:
    """Writes an entry to `staged`, with the permissions of `target` but its own executable bit."""
    if entry.startswith(LINK):
        os.symlink(store.read(entry), staged)
        return
    with open(staged, "wb") as file:
        file.write(store.read(entry))
    is_replaced = os.path.isfile(target) and not os.path.islink(target)
    mode = stat.S_IMODE(os.stat(target if is_replaced else staged).st_mode)
    if entry.startswith(PROGRAM) != bool(mode & stat.S_IXUSR):
        readers = (mode & 0o444) >> 2
        mode = mode | readers if entry.startswith(PROGRAM) else mode & ~0o111
    os.chmod(staged, mode & 0o700 if store.is_private(entry) and not is_replaced else mode)


def _place(staged: str, target: str) -> None:
    os.makedirs(os.path.dirname(target), exist_ok=True)
    if os.path.isdir(target) and not os.path.islink(target):
        for inner, _, _ in os.walk(target, topdown=False):
            os.rmdir(inner)
    try:
        os.replace(staged, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        beside = f"{target}.plangate-tmp"  # this folder is on another disk than the store
        os.replace(shutil.move(staged, beside), target)
