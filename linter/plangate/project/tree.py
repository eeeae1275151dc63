"""The project's tree, listed one folder at a time and only when asked."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from plangate.project.files import Files, relative, slashed, within
from plangate.syntax.text import fold

if TYPE_CHECKING:
    from plangate.project.ignore import Ignores

EntryKind = Literal["file", "folder", "link", "missing"]


class Listing:
    def __init__(self, path: str, entries: dict[str, EntryKind]) -> None:
        self.path = path
        self.prefix = path + "/" if path else ""
        self.entries = entries

    @cached_property
    def folded(self) -> dict[str, str]:
        return {fold(name): name for name in sorted(self.entries, reverse=True)}


class Tree:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders: dict[str, Listing] = {"": self._list("")}
        self._committed: dict[str, str | None] = {}

    @cached_property
    def ignores(self) -> "Ignores":
        from plangate.project.ignore import Ignores  # most checks never need it

        return Ignores(self._files.root)

    def find(self, path: str) -> tuple[str, EntryKind]:
        """Where a path really leads, through links and in any letter case, and what is there."""
        parent, _, name = path.rpartition("/")
        folder = self._folders.get(parent) or self.folder(parent)
        kind = folder.entries.get(name)
        if kind == "file" and folder.path == parent:
            return path, kind
        if kind is None:
            name = folder.folded.get(fold(name), name)
            kind = folder.entries.get(name, "missing" if path else "folder")
        real = folder.prefix + name
        return self._follow(real) if kind == "link" else (real, kind)

    def folder(self, path: str) -> Listing:
        """What is in a folder. One that is missing or outside the project looks empty."""
        if path not in self._folders:
            real, kind = self.find(path)
            if kind != "folder" or within(real, ".."):
                self._folders[path] = Listing(real, {})
            else:
                self._folders[path] = self._folders.get(real) or self._list(real)
        return self._folders[path]

    def walk(self, enter: Callable[[str], object] = bool) -> Iterator[Listing]:
        """The root, and the folders that `enter` accepts, less ignored and foreign ones."""
        waiting = [self._folders[""]]
        while waiting:
            folder = waiting.pop()
            yield folder
            for name in [name for name, kind in folder.entries.items() if kind == "folder"]:
                path = folder.prefix + name
                if not enter(path) or self.ignores.hides(path + "/"):
                    continue
                inner = self.folder(path)
                if ".git" not in inner.entries or not self.ignores.is_foreign(path):
                    waiting.append(inner)

    def committed_link(self, path: str) -> str | None:
        """A link to a folder as the disk spells it, if HEAD has it with this target. Starts git."""
        if path not in self._committed:
            from plangate.project.git import ask  # most checks never need it

            parent, _, name = path.rpartition("/")
            folder = self.folder(parent)
            link = folder.prefix + (name if name in folder.entries else folder.folded[fold(name)])
            target = ask(self._files.root, "cat-file", "blob", f"HEAD:./{link}")
            is_same = target and target == slashed(os.readlink(self._files.absolute(link)))
            self._committed[path] = link if is_same and self.find(link)[1] != "file" else None
        return self._committed[path]

    def _follow(self, link: str) -> tuple[str, EntryKind]:
        target = os.path.realpath(self._files.absolute(link))
        real = relative(target, self._files.root)
        if os.path.isdir(target):
            return real, "folder"
        return real, "file" if os.path.exists(target) else "missing"

    def _list(self, path: str) -> Listing:
        try:
            with os.scandir(self._files.absolute(path)) as found:
                entries: dict[str, EntryKind] = {
                    e.name: "file" if e.is_file(follow_symlinks=False) else _kind(e) for e in found
                }
        except OSError:
            entries = {}
        return Listing(path, entries)


def _kind(entry: os.DirEntry[str]) -> EntryKind:
    if sys.platform == "win32":  # where a junction is the usual link to a folder
        tag = entry.stat(follow_symlinks=False).st_reparse_tag
        if tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
            return "link"
    if entry.is_symlink():
        return "link"
    return "folder" if entry.is_dir() else "file"
