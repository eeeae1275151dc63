"""What a report's labels and headings announce: a verdict, or something that is none."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from plangate.syntax.markdown import Line

# What a label promises: the platform's verdict, some verdict, or a value that may be one.
Kind = Literal["overall", "verdict", "status"]

LONGEST = 400  # of a line's part or a cell; a verdict stands near its start
_NOUN = r"(?:verdict|result|status|outcome|decision|assessment)"
_KINDS: dict[Kind, str] = {
    "overall": rf"(?:[a-z]+ )?overall"
    rf"|(?:[a-z]+ )?(?:overall|final|platform|ship) (?:\w+ )?{_NOUN}s?",
    "verdict": r"(?:.* )?verdict",
    "status": r"(?:(?:journey|test|validation|check|step)(?: \w+)? )?"
    r"(?:results?|status|outcome)|pass ?/ ?fail|conclusion",
}
_KIND = re.compile("|".join(f"(?P<{kind}>{labels})" for kind, labels in _KINDS.items()))
# These speak of another platform, another run or the rules.
_ASIDE = re.compile(
    r"(?P<upstream>upstream|dependency context)|verdict (?:rules|legend|key)|legend$"
    r"|(?:previous|prior|earlier|last|first|initial)"
    rf"(?: (?:(?:runs?|attempts?)(?: s)?|{_NOUN}s?|[\d ]+))+$"
    r"|(?:before|previously|was)(?: (?:the )?fix)?$"
)
_EXPECTED = rf"expected(?: (?:{_NOUN}|behaviou?r|value|response|output))?"
# A verdict whose box is not ticked was not chosen.
_BOX = r"(?i)(?:\[ ?\]|☐) ?(?:pass|conditional|partial|fail)(?:ed)?\b[ /|,]*|(?:\[[ x]\]|[☐☑☒]) ?"


def clean(text: str) -> str:
    """Without emphasis, tags, struck-out words, and the marks that start a quote or an item."""
    text = re.sub(r"~~[^~]*+~~|</?(?:b|strong|em|span|p|h\d|summary)\b[^<>]*+>|[*`]", "", text)
    text = re.sub(r"^[>\s]*+(?:(?:[-+]|\d{1,3}[.)])\s++)?", "", text)
    text = re.sub(_BOX, "", text)
    return " ".join(text.replace("_", " ").replace("：", ":").split())


def kind_of(label: str) -> Kind | None:
    found = _KIND.fullmatch(_words(label)) if len(label) < 80 else None
    return next((kind for kind in _KINDS if found and found[kind]), None)


def is_aside(label: str, text: str) -> bool:
    aside = _ASIDE.match(_words(label))
    if aside and aside["upstream"]:
        return "FAIL" not in text
    return bool(aside or re.fullmatch(_EXPECTED, _words(label)))


def aside_lines(lines: Sequence[Line]) -> Iterator[tuple[int, re.Match[str]]]:
    aside, level = None, 0
    for line in lines:
        if line.level and (not aside or line.level <= level):
            aside, level = line.level > 1 and _ASIDE.match(_words(line.title)), line.level
        if aside:
            yield line.start, aside


def _words(label: str) -> str:
    label = re.sub(r"\([^()]*+\)", "", clean(label[:LONGEST]).lower())
    return " ".join(re.findall(r"[\w/]+", label)).lstrip("0123456789 ")
