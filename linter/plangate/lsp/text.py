"""Converts between our offsets, in characters, and the editor's positions, in its own units."""

from bisect import bisect_right
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from io import StringIO
from itertools import accumulate

from lsprotocol import types

from plangate.diagnostic import Location, Span

BOM = "\ufeff"
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """A file's text. If the editor sends a byte-order mark, it counts in columns, not offsets."""

    def __init__(self, source: str, encoding: str) -> None:
        self.body = source.removeprefix(BOM)
        self._codec, self._width = _UNITS[encoding]
        self._mark = self._units(BOM) if source.startswith(BOM) else 0

    def span(self, location: Location) -> Span:
        start = self._starts[location.line - 1] + location.column - 1
        return start, self._starts[location.end_line - 1] + location.end_column - 1

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span[0]), self.position(span[1]))

    def position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        before = self.body[self._starts[line] : offset].removesuffix("\r")
        return types.Position(line, self._units(before) + (0 if line else self._mark))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if position.line >= len(self._lines):
            return len(self.body)
        units = max(position.character - (0 if position.line else self._mark), 0)
        line = self._lines[position.line].rstrip("\r\n").encode(self._codec, "replace")
        before = line[: units * self._width].decode(self._codec, "ignore")
        return self._starts[position.line] + len(before)

    def edits(self, wanted: str) -> list[types.TextEdit]:
        """Small edits that give the wanted text, so that cursors, marks and folds stay put."""
        hunks = (self._narrowed(*hunk) for hunk in self._hunks(_split(wanted)))
        return [types.TextEdit(self.range(span), new) for span, new in hunks]

    def _hunks(self, new: list[str]) -> Iterator[tuple[int, str, str]]:
        """Each run of lines that differs: its offset, its old text and its new text."""
        old = self._lines
        for tag, first, last, start, end in SequenceMatcher(None, old, new).get_opcodes():
            if tag != "equal":
                offset = self._starts[first] if first < len(old) else len(self.body)
                yield offset, "".join(old[first:last]), "".join(new[start:end])

    @staticmethod
    def _narrowed(offset: int, old: str, new: str) -> tuple[Span, str]:
        """Trims what both texts start and end with, but never between a CR and its LF."""
        head = len(_shared_start(old, new).removesuffix("\r"))
        old, new = old[head:], new[head:]
        ending = _shared_start(old[::-1], new[::-1])
        splits = any(text[: len(text) - len(ending)].endswith("\r") for text in (old, new))
        tail = len(ending.removesuffix("\n") if splits else ending)
        return (offset + head, offset + head + len(old) - tail), new[: len(new) - tail]

    def _units(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._width

    @cached_property
    def _lines(self) -> list[str]:
        return _split(self.body)

    @cached_property
    def _starts(self) -> list[int]:
        starts = [0, *accumulate(map(len, self._lines))]
        return starts[:-1] if self._lines and self.body[-1] not in "\r\n" else starts


def _shared_start(one: str, other: str) -> str:
    differences = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return one[: next(differences, len(other))]


def _split(text: str) -> list[str]:
    """Unlike `splitlines`, this ends a line only where the protocol does."""
    return StringIO(text, newline="").readlines()
