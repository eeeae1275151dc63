"""Which of a project's paths are ignored. It agrees with git, and never starts it."""

import os
from codecs import BOM_UTF8
from collections.abc import Callable
from typing import NamedTuple

from plangate.project import repository
from plangate.project.files import bytes_or_nothing, relative
from plangate.project.gitignore import compile_lines

# Never a project's own work, even where no ignore file says so.
_ALWAYS = frozenset({".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules"})


class _IgnoreFile(NamedTuple):
    start: int  # where, in a path from the top, the part that it judges begins
    verdict: Callable[[str], bool | None]  # None where no line matches


class _FolderRules(NamedTuple):
    """What holds for the entries of a folder that is not ignored."""

    checkout: repository.Checkout | None
    files: list[_IgnoreFile]  # the strongest first


class Ignores:
    """A project's ignore rules. Files are read once, so make a new one to see changes."""

    def __init__(self, root: str) -> None:
        self.top = repository.enclosing(root) or root
        self._prefix = "" if self.top == root else relative(root, self.top) + "/"
        self._folders: dict[str, _FolderRules | None] = {}
        # A repository that ignores the whole project, as one of dotfiles may, is disregarded.
        if self._prefix and self._rules(self._prefix) is None:
            self.top, self._prefix, self._folders = root, "", {}

    def hides(self, path: str) -> bool:
        """Whether a path is ignored. A folder's path ends in a slash."""
        path = self._prefix + path
        return self._rules(path) is None if path.endswith("/") else self._matches(path)

    def is_foreign(self, folder: str) -> bool:
        """Whether a folder is a repository inside the project's own, and no submodule of it."""
        path = f"{self._prefix}{folder}/"
        inner, outer = self._rules(path), self._rules(_parent(path))
        if not (inner and outer and outer.checkout) or inner.checkout is outer.checkout:
            return False
        return relative(f"{self.top}/{path}", outer.checkout.top) not in outer.checkout.submodules

    def _matches(self, path: str) -> bool:
        rules = self._rules(_parent(path))
        if rules is None or path.removesuffix("/").rpartition("/")[2] in _ALWAYS:
            return True
        for file in rules.files:
            verdict = file.verdict(path[file.start :])
            if verdict is not None:
                return verdict
        return False

    def _rules(self, folder: str) -> _FolderRules | None:
        """The rules inside a folder. None if the folder, and so all that it holds, is ignored."""
        if folder not in self._folders:
            ignored = folder and self._matches(folder)
            self._folders[folder] = None if ignored else self._read(folder)
        return self._folders[folder]

    def _read(self, folder: str) -> _FolderRules | None:
        checkout, files = self._folders.get(_parent(folder)) or _FolderRules(None, [])
        path = f"{self.top}/{folder}.gitignore"
        # git follows no link here.
        paths = [path] if os.access(path, os.R_OK) and not os.path.islink(path) else []
        inner = repository.checkout_at(f"{self.top}/{folder}")
        if inner:
            if checkout and inner.common == checkout.common:  # a linked worktree: only copies
                return None
            checkout, files = inner, []
            paths += inner.exclude_files
        any_case = checkout is not None and checkout.ignores_case
        texts = filter(None, map(bytes_or_nothing, paths))
        own = [_ignore_file(text, len(folder), any_case) for text in texts]
        return _FolderRules(checkout, own + files)


def _parent(path: str) -> str:
    return path[: path.rfind("/", 0, -1) + 1]


def _ignore_file(data: bytes, start: int, any_case: bool) -> _IgnoreFile:
    """Compiles an ignore file. git compares bytes, so Latin-1 gives one character for each."""
    lines = data.removeprefix(BOM_UTF8).decode("latin-1").split("\n")
    check = compile_lines([line.removesuffix("\r") for line in lines], any_case).check_file
    return _IgnoreFile(start, lambda path: check(os.fsencode(path).decode("latin-1")).include)
