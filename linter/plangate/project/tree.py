"""The project's tree, listed one folder at a time and only when asked."""

import os
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal

from plangate.project.files import Files, relative, within
from plangate.project.ignore import Ignores
from plangate.syntax.text import fold

Kind = Literal["file", "folder", "link", "missing"]


class Folder:
    def __init__(self, path: str, entries: dict[str, Kind]) -> None:
        self.path = path
        self.prefix = path + "/" if path else ""
        self.entries = entries

    @cached_property
    def folded(self) -> dict[str, str]:
        return {fold(name): name for name in sorted(self.entries, reverse=True)}


class Tree:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders: dict[str, Folder] = {"": self._list("")}
        self.ignores = Ignores(files)

    def find(self, path: str) -> tuple[str, Kind]:
        """Where a path really leads, through links and in any letter case, and what is there."""
        parent, _, name = path.rpartition("/")
        folder = self._folders.get(parent) or self.folder(parent)
        kind = folder.entries.get(name)
        if kind == "file" and folder.path == parent:
            return path, kind
        if kind is None:
            name = folder.folded.get(fold(name), name)
            kind = folder.entries.get(name, "missing" if path else "folder")
        return (
            self._follow(folder.prefix + name) if kind == "link" else (folder.prefix + name, kind)
        )

    def folder(self, path: str) -> Folder:
        """What is in a folder. One that is missing or outside the project looks empty."""
        if path not in self._folders:
            real, kind = self.find(path)
            if kind != "folder" or within(real, ".."):
                self._folders[path] = Folder(real, {})
            else:
                self._folders[path] = self._folders.get(real) or self._list(real)
        return self._folders[path]

    def walk(self, enter: Callable[[str], object] = bool) -> Iterator[Folder]:
        """The root, and the folders that `enter` accepts and git would not ignore."""
        waiting = [self._folders[""]]
        while waiting:
            folder = waiting.pop()
            yield folder
            for name in [name for name, kind in folder.entries.items() if kind == "folder"]:
                path = folder.prefix + name
                if enter(path) and not self.ignores.hides(path + "/"):
                    if path not in self._folders:
                        self._folders[path] = self._list(path)
                    waiting.append(self._folders[path])

    def _follow(self, link: str) -> tuple[str, Kind]:
        target = os.path.realpath(self._files.absolute(link))
        real = relative(target, self._files.root)
        if os.path.isdir(target):
            return real, "folder"
        return real, "file" if os.path.exists(target) else "missing"

    def _list(self, path: str) -> Folder:
        try:
            with os.scandir(self._files.absolute(path)) as found:
                entries: dict[str, Kind] = {
                    e.name: "file" if e.is_file(follow_symlinks=False) else _kind(e) for e in found
                }
        except OSError:
            entries = {}
        return Folder(path, entries)


def _kind(entry: os.DirEntry[str]) -> Kind:
    return "link" if entry.is_symlink() else "folder" if entry.is_dir() else "file"
