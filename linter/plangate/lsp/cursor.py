"""Whether the cursor is in a list of dependencies, read from text that need not parse."""

import re
from collections.abc import Collection
from typing import NamedTuple

from plangate.diagnostic import Span

_REACH = 20_000  # characters that a list may take up before the cursor
_OPEN_ITEM = r"""(?P<quote>["'])[^"'\r\n]*+"""
# Each shape is the text from the list's name up to the cursor.
_BRACKETS = rf"""(?x) ["']? \s*+ : \s*+ \[                  # depends_on: ["a", b, "c
    (?>(?: "[^"\r\n]*+" | '[^'\r\n]*+' | \#[^\r\n]*+[\r\n] | [^\]:{{}}"'\#] )*)
    (?:{_OPEN_ITEM})?"""
_DASHES = rf"""(?x) ["']? :                                 # depends_on:
    (?>(?: [ \t]*+ (?:[-\#][^\r\n]*+)? [\r\n]++ )+)         #   - a
    [ \t]*+ - [ \t]++ (?: {_OPEN_ITEM} | [^\s:"'\#]*+ )     #   - b
"""
_PROSE = r":?[ \t][^\r\n();]*+"  # (depends on T001, T0
_BARE = r"""[^\s,\[\]()"'{}]*+"""


class Slot(NamedTuple):
    """The item at the cursor, which may be empty."""

    span: Span  # without its quotes
    quote: str  # the one that opens it
    closed: bool
    listed: str  # the list's text before the item
    is_json: bool  # the list's name is in double quotes


def slot(text: str, offset: int, words: Collection[str]) -> Slot | None:
    """`words` are what the format calls the list. Words with a space in them stand in prose."""
    start = max(offset - _REACH, 0)
    pattern = rf"(?<![\w-])(?i:{'|'.join(map(re.escape, words))})"
    openers = list(re.compile(pattern).finditer(text, start, offset))
    if not openers:
        return None
    opener = openers[-1]
    for shape in (_PROSE,) if " " in opener[0] else (_BRACKETS, _DASHES):
        if found := re.compile(shape).fullmatch(text, opener.end(), offset):
            return _item(text, found)
    return None


def _item(text: str, found: re.Match[str]) -> Slot | None:
    offset = found.end()
    quote = found.groupdict().get("quote") or ""
    if quote:
        start = found.end("quote")
        # In `["ta, "b"]` the next quote opens another item.
        rest = re.compile(rf"(?:[^\r\n,\]{quote}]*+(?={quote}))|{_BARE}").match(text, offset)
    else:
        start = offset - _length(re.match(_BARE, found[0][::-1]))
        rest = re.compile(_BARE).match(text, offset)
        if text[start - 1] in "\"'":  # just after a finished item
            return None
    end = offset + _length(rest)
    closed = bool(quote) and text.startswith(quote, end)
    return Slot((start, end), quote, closed, text[found.start() : start], found[0].startswith('"'))


def _length(match: re.Match[str] | None) -> int:
    return len(match[0]) if match else 0
