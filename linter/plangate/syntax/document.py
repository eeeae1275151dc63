"""A file's text, in which places become lines and columns, and edits become new text."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property

from plangate.diagnostic import Edit, Location, Place, Span, Unreadable
from plangate.syntax import json_text
from plangate.syntax.values import Members

# Routes must stay valid until their edit is made, so what moves or renames things comes last.
_EDIT_ORDER = ("set", "append", "remove", "rename")


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._suffix = path.rpartition(".")[2].lower()

    def locate(self, place: Place) -> Location:
        start, end = place.span or self._span(place)
        at = self.text.find(place.words, start, end) if place.words else -1
        if at >= 0:
            start, end = at, at + len(place.words)
        return Location(self.path, *self.position(start), *self.position(end))

    def position(self, offset: int) -> tuple[int, int]:
        offset = min(offset, len(self.text))
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def edited(self, edits: Iterable[Edit]) -> str:
        """The text after edits whose places all refer to the text as it is now."""
        text = self.text
        for edit in sorted(edits, key=_edit_order):
            if edit.place.span:
                text = f"{text[: edit.place.span[0]]}{edit.value}{text[edit.place.span[1] :]}"
            else:
                text = json_text.edited(text, edit)
        return text

    def _span(self, place: Place) -> Span:
        """Where a route leads. If it does not exist, the key of the nearest value above it."""
        route = place.route
        while route and route not in self._members:
            route = route[:-1]
        if route not in self._members:
            return 0, 0
        key_start, key_end, start, end = self._members[route]
        if route and route == place.route and not place.on_key and start < end:
            return start, end
        return key_start, max(key_end, key_start + 1)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(r"\r\n?|\n", self.text))]

    @cached_property
    def _members(self) -> Members:
        if self._suffix == "json":
            return json_text.members(self.text)
        if self._suffix == "toml":
            from plangate.syntax import toml_text

            return toml_text.members(self.text)
        if self._suffix not in ("yaml", "yml"):
            return {}
        from plangate.syntax import yaml_text

        try:
            return yaml_text.parse(self.text)[1]
        except Unreadable:
            return {}


def _edit_order(edit: Edit) -> tuple[int, int]:
    """A sort key that puts later spans and items first, so that the earlier do not move."""
    if edit.place.span:
        return -1, -edit.place.span[0]
    index = edit.place.route[-1]
    return _EDIT_ORDER.index(edit.action), -index if isinstance(index, int) else 0
