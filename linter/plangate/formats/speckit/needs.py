"""The dependencies that tasks state in words, such as "(depends on T012, T014-T016)"."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.formats.speckit.checklist import Item

_REFERENCE = r"T-?\d{1,6}+(?>(?:\.\d{1,4})*)[a-z]?+(?>(?:-(?!T\d)[A-Z]{1,12}\b)?)(?![A-Za-z0-9_])"
_RANGE = r"\s?(?:[-–—]|\.{2,3}|through|to)\s?"
# Between two ids stand commas, marks, a note on the first, or the bullet of an id on its own line.
_COMMA = r"(?>(?:[\s,/+&、，`*]|and\b|\([^()\n]{1,60}+\)|- (?=T\S++[ \r]*+(?:\n|$)))+)"
_PHRASE = (
    r"(?i:(?P<not>\b(?:not|no|never) |n't |[不无])?"
    r"(?:\b(?P<cue>depend(?:s|ent|ing)?[\s_-]++(?:up)?on"
    r"|depends|dependenc(?:y|ies|ias?)|deps?|blocked\s+by|gated\s+on|requires|needs|prerequisites?"
    r"|after|once|sequential\s+(?:to|with)|d[eé]pende?\s+de|después\s+de|após|зависит\s+от|после"
    r"|phụ\s+thuộc)|依[赖賴存][于於]?)[\s:：*`\[-]*+(?:tasks?\s)?)"
    rf"(?P<ids>{_REFERENCE}(?>(?:(?:{_RANGE}|{_COMMA}){_REFERENCE})*))"
)
# Japanese, Korean and Chinese may put the cue after the id.
_TRAILING_CUE = rf"(?P<ids>{_REFERENCE}) ?(?:に依存|完了後|の後|이후|완료 후|之后|完成后)"
_MENTION = re.compile(r"T-?\d")
_LONGEST_RANGE = 200


class Need(NamedTuple):
    id: str
    span: Span
    plain: bool  # written as a dependency and nothing else, so that a slip in it is a fault


class Needs:
    def __init__(self, items: Sequence[Item], text: str) -> None:
        self._text = text
        self._ids = [item.id for item in items]

    def of(self, item: Item) -> list[Need]:
        found: dict[str, Need] = {}
        for phrase, plain in _phrases(item.text) if _MENTION.search(item.text) else ():
            at = item.start + phrase.start("ids")
            for name, (start, end) in self._listed(phrase["ids"]):
                found.setdefault(name, Need(name, (at + start, at + end), plain))
        return list(found.values())

    def _listed(self, text: str) -> Iterator[tuple[str, Span]]:
        for found in re.finditer(rf"({_REFERENCE})(?:{_RANGE}({_REFERENCE}))?", text):
            first, last = (self._positions.get(_key(name or found[1])) for name in found.groups())
            if first is not None and last is not None and abs(last - first) < _LONGEST_RANGE:
                names = self._ids[min(first, last) : max(first, last) + 1]
            elif found[2]:  # a range may be loose at its ends
                names = [self._ids[at] for at in (first, last) if at is not None]
            else:
                names = [] if _key(found[1]) in self._traces else [found[1]]
            yield from ((name, found.span()) for name in names)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {_key(name): at for at, name in enumerate(self._ids)}

    @cached_property
    def _traces(self) -> set[str]:
        """Ids that are no task, and no slip either: split into T012a and T012b, or only noted."""
        noted = re.findall(rf"(?m)^[^\w\n]*+(?:[xX]\][^\w\n]*+)?({_REFERENCE})", self._text)
        parents = [part for name in self._ids for part in re.findall(r"T-?\d+", name)]
        return {_key(name) for name in noted + parents}


def _phrases(text: str) -> Iterator[tuple[re.Match[str], bool]]:
    for phrase in re.finditer(_PHRASE, text):
        if not phrase["not"]:
            yield phrase, _is_plain(phrase)
    if not text.isascii():
        yield from ((phrase, False) for phrase in re.finditer(_TRAILING_CUE, text))


def _key(name: str) -> str:
    """T12 and T012 are one task."""
    return name.lower().lstrip("t-0")


def _is_plain(phrase: re.Match[str]) -> bool:
    """Not "the cleanup depends on T040", nor "depends on T012 of the login feature"."""
    text, (start, end) = phrase.string, phrase.span()
    opens = re.search(r"(?:[(\[;.,—–]|\n\s*[-*]?)[\s*]*$", text[max(0, start - 20) : start])
    closes = re.match(r"[ \t\r*`]*(?:[)\];.\n]|$)", text[end : end + 20])
    return bool(opens and closes) and (phrase["cue"] or "").lower().startswith(("dep", "block"))
