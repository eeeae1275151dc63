"""The dependencies that tasks state in words, such as "(depends on T012, T014-T016)"."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.formats.speckit.checklist import Item

_REFERENCE = r"T-?\d{1,6}+(?:\.\d{1,4})*+[a-z]?+(?:-(?!T\d)[A-Z]{1,12}\b)?+(?!\w)"
_RANGE = r"\s?(?:[-–—]|\.{2,3}|through|to)\s?"
_PHRASE = (
    r"(?i:\b(?P<not>(?:not|no|never|n't) )?(?P<cue>depend(?:s|ent|ing)?\s+(?:up)?on|depends"
    r"|dependenc(?:y|ies|ias?)|deps?|blocked\s+by|gated\s+on|requires|needs|prerequisites?|after"
    r"|depende\s+de)|依赖)[\s:*：]*+(?:tasks?\s)?"
    rf"(?P<ids>{_REFERENCE}(?:(?:{_RANGE}|(?:[\s,/+&、]|and\b)++){_REFERENCE})*+)"
)
_LONGEST_RANGE = 200


class Need(NamedTuple):
    id: str
    span: Span
    plain: bool  # written as a dependency and nothing else, so that a slip in it is a fault


class Needs:
    def __init__(self, items: Sequence[Item], text: str) -> None:
        self._text = text
        self._ids = [item.id for item in items]
        self._positions = {_key(name): at for at, name in enumerate(self._ids)}

    def of(self, item: Item) -> list[Need]:
        text = item.text
        found: dict[str, Need] = {}
        for phrase in re.finditer(_PHRASE, text) if re.search(r"T-?\d", text) else ():
            if not phrase["not"]:
                for name, (start, end) in self._listed(phrase["ids"]):
                    at = item.start + phrase.start("ids")
                    found.setdefault(name, Need(name, (at + start, at + end), _is_plain(phrase)))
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
    def _traces(self) -> set[str]:
        """Ids that are no task, and no slip either: split into T012a and T012b, or only noted."""
        noted = re.findall(rf"(?m)^[^\w\n]*+(?:[xX]\][^\w\n]*+)?({_REFERENCE})", self._text)
        parents = [part for name in self._ids for part in re.findall(r"T-?\d+", name)]
        return {_key(name) for name in noted + parents}


def _key(name: str) -> str:
    """T12 and T012 are one task."""
    return name.lower().lstrip("t-0")


def _is_plain(phrase: re.Match[str]) -> bool:
    """Not "the cleanup depends on T040", nor "depends on T012 of the login feature"."""
    text, (start, end) = phrase.string, phrase.span()
    opens = re.search(r"(?:[(\[;.,—–]|\n\s*[-*]?)[\s*]*$", text[max(0, start - 20) : start])
    closes = re.match(r"[ \t\r*]*(?:[)\];.\n]|$)", text[end : end + 20])
    return bool(opens and closes) and (phrase["cue"] or "").lower().startswith(("dep", "block"))
