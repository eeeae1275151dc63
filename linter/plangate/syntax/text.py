"""Small helpers for the words that we print."""

import re
from collections.abc import Iterable, Sequence

_DIGITS = re.compile(r"([0-9]+)")


def printable(text: str) -> str:
    """One line with no control characters, so users' text cannot steer a terminal or a log."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def quote(text: str, limit: int = 80) -> str:
    one_line = " ".join(text.split())
    return f'"{shortened(one_line, limit)}"'


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def join(names: Sequence[str], limit: int = 8, word: str = "and") -> str:
    """`a, b and c`, or `a, b and 5 more` past the limit."""
    if len(names) > limit:
        names = [*names[: limit - 1], f"{len(names) - limit + 1} more"]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


def some_of(names: Sequence[str], limit: int) -> str:
    """`a, b and c`, with `, among others` past the limit."""
    shown = join(names[:limit], limit)
    return f"{shown}, among others" if len(names) > limit else shown


def natural(text: str) -> str:
    """A sort key that puts task-2 before task-10."""
    parts = _DIGITS.split(text)
    parts[1::2] = [number.zfill(20) for number in parts[1::2]]
    return "".join(parts)


def in_natural_order(names: Iterable[str]) -> list[str]:
    """Sorts by `natural`. It makes all the keys in one pass, which is far quicker."""
    names = list(names)
    keys = natural("\0".join(names)).split("\0")
    return [names[position] for position in sorted(range(len(names)), key=keys.__getitem__)]


def composed(text: str) -> str:
    """The text in Unicode's composed form: macOS may store a name's accents decomposed."""
    from unicodedata import normalize

    return normalize("NFC", text)


def fold(text: str) -> str:
    """A key that is equal for any letter case or Unicode normal form."""
    if text.isascii():
        return text.lower()
    from unicodedata import normalize  # most plans never need this library

    return composed(normalize("NFD", text).casefold())
