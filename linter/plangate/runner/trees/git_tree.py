"""Writes git's tree objects. Two git commands would do it, but cost a quarter of a quick task."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable

_FOLDER = "40000"


class GitTree:
    """A tree that rewrites only its changed folders. `put` stores an object and returns its id."""

    def __init__(self, put: Callable[[bytes, str], str]) -> None:
        self._put = put
        # Each folder's rows, by name. A subfolder's name ends in a slash, as when git sorts.
        self._rows: dict[bytes, dict[bytes, bytes]] = defaultdict(dict)

    def update(self, entries: Iterable[tuple[str, str]]) -> str:
        """Sets each path's entry, or removes the path for an empty one. Returns the tree's id."""
        changed = {b""}
        for path, entry in entries:
            folder, _, name = os.fsencode(path).rpartition(b"/")
            self._set(folder, name, entry)
            while folder not in changed:
                changed.add(folder)
                folder = folder.rpartition(b"/")[0]
        for folder in sorted(changed - {b""}, key=len, reverse=True):  # each before its parent
            parent, _, name = folder.rpartition(b"/")
            entry = f"{_FOLDER} {self._write(folder)}" if self._rows[folder] else ""
            self._set(parent, name + b"/", entry)
        return self._write(b"")

    def _set(self, folder: bytes, name: bytes, entry: str) -> None:
        if entry:
            mode, digits = entry.split()
            row = b"%b %b\0%b" % (mode.encode(), name.removesuffix(b"/"), bytes.fromhex(digits))
            self._rows[folder][name] = row
        else:
            self._rows[folder].pop(name, None)

    def _write(self, folder: bytes) -> str:
        rows = self._rows[folder]
        return self._put(b"".join(rows[name] for name in sorted(rows)), "tree")
