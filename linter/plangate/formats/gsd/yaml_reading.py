"""Front matter that the line reader is not sure of, as a YAML parser reads it."""

import re
from collections.abc import Iterator

from plangate.diagnostic import Route, Span, Unreadable
from plangate.syntax import yaml_text
from plangate.syntax.values import Members

_ANCHOR_OR_TAG = re.compile(r"(?>(?:[&!]\S*+\s++)*)")
_LINE = re.compile(r"(?m)^[ \t]*+(?:-[ \t]*+|\*[ \t]++)?([^\s#].*+)")  # less its bullet


def items(text: str, start: int, end: int) -> dict[str, list[Span]]:
    """Where the items of each key stand, `truths` among them. Raises `Unreadable`."""
    data, members = yaml_text.parse(text[start:end])
    if not isinstance(data, dict):
        raise Unreadable("is not a list of keys", "write each line as key: value")
    reader = _Reader(text[start:end], members)
    found = {key: list(reader.items((key,), value)) for key, value in data.items()}
    must_haves = data.get("must_haves")
    if isinstance(must_haves, dict) and "truths" in must_haves:
        found["truths"] = list(reader.listed(("must_haves", "truths"), must_haves["truths"]))
    return {key: [(start + a, start + b) for a, b in spans] for key, spans in found.items()}


class _Reader:
    def __init__(self, text: str, members: Members) -> None:
        self._text = text
        self._members = members

    def items(self, route: Route, value: object) -> Iterator[Span]:
        """Where a value's items are: a string's lines, or a list's items, also under headings."""
        if isinstance(value, str):
            yield from self._lines(*self._span(route))
        elif isinstance(value, dict):
            for key, inner in value.items():
                member = self._members[*route, key]
                if isinstance(inner, list):
                    yield from self.listed((*route, key), inner)
                elif inner is None:
                    yield member.key_start, member.key_end
                else:
                    yield member.key_start, max(member.key_end, member.end)
        else:
            yield from self.listed(route, value)

    def listed(self, route: Route, value: object) -> Iterator[Span]:
        if isinstance(value, list):
            for index, item in enumerate(value):
                yield from self.listed((*route, index), item)
        elif isinstance(value, dict) and all(isinstance(each, list) for each in value.values()):
            yield from self.items(route, value)
        elif value is not None:
            yield self._span(route)

    def _span(self, route: Route) -> Span:
        _, _, start, end = self._members[route]
        lead = _ANCHOR_OR_TAG.match(self._text, start, end)
        return lead.end() if lead else start, end

    def _lines(self, start: int, end: int) -> Iterator[Span]:
        written = self._text[start:end]
        if written.startswith(('"', "'")):
            yield start, end
            return
        after_header = len(written.partition("\n")[0]) if written.startswith(("|", ">")) else 0
        for line in _LINE.finditer(written, after_header):
            yield start + line.start(1), start + line.end(1)
