"""The files that a commit or the index records.

git only lists and prints what it has stored. Asked to compare that with the working tree, it would
run the repository's filters, so that is done here.
"""

import hashlib
import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property

from plangate.project import git
from plangate.project.files import bytes_or_nothing, folders, relative
from plangate.project.tree import EntryKind

_KINDS: dict[str, EntryKind] = {"120000": "link", "160000": "folder"}  # by mode; else a file


class Repository:
    """A git repository, which is only read. Paths start at its top."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._folders: dict[str, str] = {}

    def path(self, absolute: str) -> str:
        """Where a path leads, through any link. Each folder is resolved only once."""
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

    def at(self, commit: str | None, below: Iterable[str] = ()) -> "Revision":
        """The files of a commit, or none for None. `below` limits them to those paths."""
        entries = {}
        if commit:
            paths = (f":(literal){path}" for path in below)
            for row in self.rows("ls-tree", "-r", "--end-of-options", commit, *paths):
                entry, _, path = row.partition("\t")
                entries[path] = entry
        return Revision(self, entries)

    def head(self, below: Iterable[str] = ()) -> "Revision":
        try:
            return self.at("HEAD", below)
        except git.GitError:
            if self.commit("HEAD"):
                raise
            return self.at(None)

    def staged(self, head: "Revision") -> "Revision":
        """What a commit would record now. The index also lists files that are only to be added."""
        entries = dict(head.entries)
        rows = self.rows("diff", "--cached", "--raw", "--no-abbrev", "--no-renames")
        for row, path in zip(rows[::2], rows[1::2], strict=True):
            _, mode, _, id, status = row.split()
            if status == "D":
                entries.pop(path, None)
            elif status != "U":
                entries[path] = f"{mode} {'commit' if mode == '160000' else 'blob'} {id}"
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
    def __init__(self, repository: Repository, entries: dict[str, str]) -> None:
        """`entries` has each path's mode, type and id, as `git ls-tree` prints them."""
        self.repository = repository
        self.entries = entries

    def id(self, path: str) -> str:
        """The id of a file's content. Empty if there is no such file."""
        return self.entries.get(path, "").rpartition(" ")[2]

    def has_plain_file(self, path: str) -> bool:
        return self.entries.get(path, "").startswith("100")

    def changed_since(self, earlier: "Revision") -> set[str]:
        return {path for path, _ in self.entries.items() ^ earlier.entries.items()}

    def has(self, path: str) -> bool:
        return path in self.entries or any(self.listing(path))

    def lacks(self, path: str) -> bool:
        """Whether a path is absent. False for an ignored one, which may still be on disk."""
        if self.has(path):
            return False
        unignored = self.repository.unignored
        above = (folder.removesuffix("/") for folder in folders(path))
        # A folder that is recorded is a submodule, whose files are not listed here.
        return path in unignored or any(f in unignored and f not in self.entries for f in above)

    def listing(self, folder: str) -> Iterator[tuple[str, EntryKind]]:
        paths, prefix = self._sorted, f"{folder}/" if folder else ""
        at = bisect_left(paths, prefix)
        while at < len(paths) and paths[at].startswith(prefix):
            name, slash, _ = paths[at].removeprefix(prefix).partition("/")
            yield name, "folder" if slash else _KINDS.get(self.entries[paths[at]][:6], "file")
            # "0" is the character after the slash, so this skips what the folder holds.
            at = bisect_left(paths, f"{prefix}{name}0") if slash else at + 1

    def is_as_on_disk(self, path: str) -> bool:
        file = f"{self.repository.top}/{path}"
        if path not in self.entries or not os.path.isfile(file):
            return path not in self.entries and not os.path.isfile(file)
        return _has_id(bytes_or_nothing(file), self.id(path))

    def content(self, path: str) -> bytes | None:
        """None for a file that is not recorded, or that git stores only after a filter."""
        id = self.id(path)
        if not id:
            return None
        data = bytes_or_nothing(f"{self.repository.top}/{path}")
        if _has_id(data, id):  # as for nearly every file, and far quicker than starting git
            return data
        if path in self.repository.filtered:
            return None
        return git.output(self.repository.top, "cat-file", "blob", id)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.entries)


def _has_id(data: bytes, id: str) -> bool:
    """Whether data has a blob's id, also after git's conversion of CRLF to LF."""
    return _blob_id(data, id) == id or _blob_id(data.replace(b"\r\n", b"\n"), id) == id


def _blob_id(data: bytes, like: str) -> str:
    algorithm = hashlib.sha1 if len(like) == 40 else hashlib.sha256
    return algorithm(b"blob %d\0%b" % (len(data), data)).hexdigest()
