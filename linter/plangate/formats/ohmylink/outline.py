"""Cuts planning notes into entries: a heading, item, paragraph or row, with what elaborates it."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from plangate.formats.ohmylink import phrases
from plangate.formats.ohmylink.phrases import ANSWERS, BOX, ID, Section
from plangate.syntax.markdown import Line, plain

_ITEM = r"(?:[-*+•]|\d{1,4}[.)])\s++"
_LABEL = 7  # a short line that serves as a heading ranks below every real one
_FIELD = rf"(?:a\d*|{ANSWERS}|options|status)(?: \([^()]*+\))? ?:"


class Part(NamedTuple):
    """A line that is not blank."""

    line: Line
    title: str  # less its bullet and emphasis
    words: str  # the same, for `phrases`
    indent: int
    is_item: bool
    is_row: bool
    after_gap: bool


class Entry(NamedTuple):
    parts: list[Part]
    section: Section


def entries(lines: Sequence[Line], rows: Container[Line]) -> Iterator[Entry]:
    above: list[tuple[int, Section]] = [(0, "settled")]
    entry = None
    for part, following in pairwise([*_parts(lines, rows), None]):
        assert part
        if entry and _elaborates(entry.parts, part):
            entry.parts.append(part)
            continue
        if entry:
            yield entry
        is_heading = _enter(part, following, above)
        entry = None if is_heading else Entry([part], above[-1][1])
    if entry:
        yield entry


def _parts(lines: Sequence[Line], rows: Container[Line]) -> Iterator[Part]:
    """A code block or a table's head stands as one indented word, since it may be an answer."""
    for before, line in pairwise([Line("", 0), *lines]):
        text = line.text.lstrip("> \t")
        is_head = text.startswith("|") and line not in rows
        if is_head or (not before.level and line.start > before.start + len(before.text) + 2):
            yield Part(line, "", "block", 99, False, False, False)
        if text.strip() and not is_head:
            bullet = re.match(_ITEM, text)
            body = line.title if line.level else text[bullet.end() if bullet else 0 :].strip("| ")
            indent, gap = len(line.text) - len(line.text.lstrip()), not before.text.strip()
            words = phrases.said(body)
            words += ":" * bool(line.level and re.fullmatch(ANSWERS, words))
            yield Part(line, plain(body), words, indent, bool(bullet), line in rows, gap)


def _enter(part: Part, following: Part | None, above: list[tuple[int, Section]]) -> bool:
    """Notes the section that a line starts. False if the line is an entry itself."""
    says = _says(part)
    level = part.line.level or (_LABEL if says else 0)
    if not level:
        return False
    while above[-1][0] >= level:
        above.pop()
    above.append((level, says or above[-1][1]))
    if says or _asks(part):
        return bool(says)
    if above[-1][1] == "open":  # a subject to settle, or else the name of a group of questions
        return bool(
            following and (following.line.level or (following.is_item and _asks(following)))
        )
    return not phrases.is_marked_open(part.words, asks=False)


def _says(part: Part) -> Section | None:
    if part.line.level:
        return phrases.section(part.words)
    if part.is_item or part.is_row or part.indent or re.search(r"[.?]|: \S", part.words):
        return None
    is_label = part.line.text.rstrip().endswith((":", "**", "uestions"))
    return phrases.section(part.words) if is_label and len(part.words) < 60 else None


def _asks(part: Part) -> bool:
    return "?" in part.words or bool(re.match(rf"{ID}|{BOX}", part.words))


def _elaborates(parts: list[Part], part: Part) -> bool:
    first, last = parts[0], parts[-1]
    if part.line.level:
        is_below = 0 < first.line.level < part.line.level
        return is_below and _asks(first) and not _asks(part) and _says(part) != "open"
    if part.is_row or first.is_row or re.match(rf"{ID}|q:", part.words):
        return False
    if first.line.level:
        return _says(part) != "open"
    if re.match(_FIELD, part.words) or part.indent > first.indent:
        return True
    if _says(part) or re.match(BOX, part.words):
        return False
    # What a label such as "Decision:" announces may follow as a paragraph or a list.
    is_announced = re.fullmatch(_FIELD, last.words) or (part.is_item and last.is_item)
    if is_announced and not first.is_item and "?" not in part.words:
        return True
    return not part.after_gap and not part.is_item
