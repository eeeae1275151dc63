"""The patterns of a workflow's `branches` and `paths`, which are neither globs nor gitignore."""

import re
from collections.abc import Callable

from plangate.handoff.api import Json
from plangate.syntax.values import texts_of

_PART = r"(\*\*/|\*\*?)|(\[[^\[\]]+\]|\\?.)([?+]?)"


def admits(event: Json, key: str, name: str) -> bool:
    """Whether a name gets past the filter `key`, or its `-ignore` twin."""
    if key in event:
        return _selects(event[key], name)
    return not _selects(event.get(f"{key}-ignore"), name)


def matches(pattern: str, name: str) -> bool:
    """Tracks every offset that the pattern can have reached, so nothing backtracks."""
    ends = {0}
    for stars, atom, repeat in re.findall(_PART, pattern):
        if stars == "**/":
            first = min(ends, default=len(name))
            ends |= {at + 1 for at in range(first, len(name)) if name[at] == "/"}
        else:
            moved = _advance(ends, name, _fits(stars or atom), bool(stars) or repeat == "+")
            ends = ends | moved if stars or repeat == "?" else moved
    return len(name) in ends


def _selects(patterns: object, name: str) -> bool:
    """The last pattern that matches decides."""
    hits = [each for each in texts_of(patterns) if matches(each.removeprefix("!"), name)]
    return bool(hits) and not hits[-1].startswith("!")


def _fits(part: str) -> Callable[[str], bool]:
    if part in ("*", "**"):
        return lambda letter: part == "**" or letter != "/"
    if len(part) > 2:
        ranges = re.findall(r"(.)(?:-(.))?", part[1:-1])
        return lambda letter: any(low <= letter <= (high or low) for low, high in ranges)
    return lambda letter: letter == part[-1]


def _advance(ends: set[int], name: str, fits: Callable[[str], bool], many: bool) -> set[int]:
    moved: set[int] = set()
    for at in range(min(ends, default=len(name)), len(name)):
        if (at in ends or (many and at in moved)) and fits(name[at]):
            moved.add(at + 1)
    return moved
