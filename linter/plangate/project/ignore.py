"""What git would ignore, worked out without git, and gitignore-style patterns in general."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from plangate.diagnostic import Unreadable
from plangate.project.files import Files

# Never a project's own work, even where no ignore file says so.
_ALWAYS = frozenset({".git", ".hg", ".svn", ".venv", "__pycache__", "node_modules"})

# True for a match, False for a `!` match, None for neither. A folder's path ends in a slash.
Matcher = Callable[[str], bool | None]


def matcher(lines: Iterable[str]) -> Matcher:
    """Lines that git would reject match nothing."""
    from pathspec import GitIgnoreSpec

    def compiled(lines: list[str]) -> GitIgnoreSpec:
        specs: list[Any] = []
        for line in lines:
            with suppress(ValueError, re.error):
                specs += GitIgnoreSpec.from_lines([line], backend="simple").patterns
        return GitIgnoreSpec(specs, backend="simple")

    kept = list(filter(_is_tame, lines))
    # pathspec lets `*` outrank a later `!*/` for "src/", so a folder is matched by its bare name.
    files, folders = compiled(kept), compiled([line.rstrip().removesuffix("/") for line in kept])
    return lambda path: (
        (folders.check_file(path[:-1]) if path.endswith("/") else files.check_file(path)).include
    )


def _is_tame(line: str) -> bool:
    """pathspec's regular expressions backtrack over each `**`, and each further `*` in a name."""
    further = sum(len(re.findall(r"\*+", name)[1:]) for name in line.split("/"))
    return further <= 2 and line.count("**") <= 3


class Ignores:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._rules: dict[str, list[tuple[int, Matcher]]] = {}

    def hides(self, path: str) -> bool:
        """Whether an entry of a visible folder is ignored. A folder's path ends in a slash."""
        folder, slash, name = path.removesuffix("/").rpartition("/")
        if name in _ALWAYS:
            return True
        for start, matches in self._for(folder + slash):
            if (verdict := matches(path[start:])) is not None:
                return verdict
        return False

    def _for(self, prefix: str) -> list[tuple[int, Matcher]]:
        """The ignore files that rule a folder, nearest first."""
        if prefix not in self._rules:
            folder, slash, _ = prefix[:-1].rpartition("/")
            above = self._for(folder + slash) if prefix else self._read("", ".git/info/exclude")
            self._rules[prefix] = self._read(prefix, ".gitignore") + above
        return self._rules[prefix]

    def _read(self, prefix: str, name: str) -> list[tuple[int, Matcher]]:
        try:
            lines = self._files.text(prefix + name).splitlines()
        except Unreadable:
            return []
        lines = [line for line in lines if line.strip() and not line.startswith("#")]
        return [(len(prefix), matcher(lines))] if lines else []
