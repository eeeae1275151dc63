"""The files that a commit or the index records.

git only lists and prints what it has stored. Asked to compare that with the working tree, it would
run the repository's filters, so that is done here.
"""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from plangate.project import git
from plangate.project.files import bytes_or_nothing, folders, relative
from plangate.project.tree import EntryKind

_KINDS: dict[str, EntryKind] = {"120000": "link", "160000": "folder"}  # by mode; else a file


class Entry(NamedTuple):
    mode: str
    id: str


class Repository:
    """Paths start at its top."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._folders: dict[str, str] = {}

    def path(self, absolute: str) -> str:
        """Where a path leads, through any link. A plan's many files share a few folders."""
        folder, name = os.path.split(absolute)
        if name in ("", ".", "..") or os.path.islink(absolute):
            return relative(os.path.realpath(absolute), self.top)
        if folder not in self._folders:
            self._folders[folder] = relative(os.path.realpath(folder), self.top)
        return f"{self._folders[folder]}/{name}".removeprefix("/")

    def commit(self, name: str) -> str | None:
        return git.ask(self.top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")

    def merge_base(self, one: str, other: str) -> str | None:
        return git.ask(self.top, "merge-base", "--end-of-options", one, other)

    def is_shallow(self) -> bool:
        return git.git(self.top, "rev-parse", "--is-shallow-repository") == "true"

    def at(self, commit: str | None) -> "Revision":
        """None is the time before the first commit."""
        entries = {}
        for row in self.rows("ls-tree", "-r", "--end-of-options", commit) if commit else ():
            mode, _, id, path = row.replace("\t", " ", 1).split(" ", 3)
            entries[path] = Entry(mode, id)
        return Revision(self, entries)

    def staged(self, head: "Revision") -> "Revision":
        """What a commit would record now. The index also lists files that are only to be added."""
        entries = dict(head.entries)
        rows = self.rows("diff", "--cached", "--raw", "--no-abbrev", "--no-renames")
        for row, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, id, status = row.split()
            if status == "D":
                entries.pop(path, None)
            elif status != "U":
                entries[path] = Entry(mode, id)
        return Revision(self, entries)

    @cached_property
    def unignored(self) -> set[str]:
        """The files that are tracked or could be. A folder stands for all its untracked files."""
        others = "--others", "--exclude-standard", "--directory", "--no-empty-directory"
        return {path.removesuffix("/") for path in self.rows("ls-files", "--cached", *others)}

    @cached_property
    def filtered(self) -> set[str]:
        return set(self.rows("ls-files", "--", ":(exclude,attr:!filter)"))

    def rows(self, command: str, *arguments: str) -> list[str]:
        # In a linked work tree a hook has GIT_DIR set, and git takes any folder for the top.
        return git.paths(self.top, command, *arguments)


class Revision:
    def __init__(self, repository: Repository, entries: dict[str, Entry]) -> None:
        self.repository = repository
        self.entries = entries

    def changed_since(self, earlier: "Revision") -> set[str]:
        return {path for path, _ in self.entries.items() ^ earlier.entries.items()}

    def has(self, path: str) -> bool:
        return path in self.entries or any(self.listing(path))

    def lacks(self, path: str) -> bool:
        """Never true of what git ignores: no revision has a say in that."""
        unignored = self.repository.unignored
        if self.has(path):
            return False
        above = (folder.removesuffix("/") for folder in folders(path))
        # A recorded one is a submodule, whose files are its own affair.
        return path in unignored or any(f in unignored and f not in self.entries for f in above)

    def listing(self, folder: str) -> Iterator[tuple[str, EntryKind]]:
        paths, prefix = self._sorted, f"{folder}/" if folder else ""
        at = bisect_left(paths, prefix)
        while at < len(paths) and paths[at].startswith(prefix):
            name, slash, _ = paths[at].removeprefix(prefix).partition("/")
            yield name, "folder" if slash else _KINDS.get(self.entries[paths[at]].mode, "file")
            # "0" is the character after the slash, so this skips what the folder holds.
            at = bisect_left(paths, f"{prefix}{name}0") if slash else at + 1

    def is_as_on_disk(self, path: str) -> bool:
        """Line ends may differ, since git may have changed them."""
        file = f"{self.repository.top}/{path}"
        if path not in self.entries or not os.path.isfile(file):
            return path not in self.entries and not os.path.isfile(file)
        data, id = bytes_or_nothing(file), self.entries[path].id
        return id == _blob_id(data, id) or id == _blob_id(data.replace(b"\r\n", b"\n"), id)

    def stored(self, path: str) -> bytes | None:
        """None where the file on disk will do, or must, since a filter stands between the two."""
        if path not in self.entries or self.is_as_on_disk(path) or path in self.repository.filtered:
            return None
        return git.output(self.repository.top, "cat-file", "blob", self.entries[path].id)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.entries)


def _blob_id(data: bytes, like: str) -> str:
    algorithm = "sha1" if len(like) == 40 else "sha256"
    return hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data)).hexdigest()
