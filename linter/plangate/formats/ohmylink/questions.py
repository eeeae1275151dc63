"""Open questions and decision ids in Markdown notes. A question mark alone opens nothing."""

import re
from collections.abc import Iterator, Sequence

from plangate.diagnostic import Place
from plangate.plan.model import Question
from plangate.syntax.markdown import Line, cells, is_rule, plain
from plangate.syntax.text import fold

_ITEM = r"\s*+(?:[-*+]|\d{1,4}[.)])\s++"
_OPEN_HEADING = (
    r"\b(?:open|unresolved|unanswered|outstanding|pending|remaining)"
    r" (?:questions?|decisions?|issues?|items?|points?)\b"
    r"|^\W*(?:open|unresolved|undecided)\W*$|câu hỏi (?:mở|chưa|còn)"
)
_UNDECIDED = (
    r"\W*+(?:(?:tbd|tbc|tba|to be (?:decided|determined|confirmed)|not (?:yet )?decided|undecided"
    r"|chưa (?:quyết định|chốt|rõ))\b|(?:todo|pending|open|unresolved)\s*(?:$|[^\w\s-]|- )|$)"
)
_NOTHING = r"\W*+(?:(?:none|n/?a|nothing|no (?:\w+ ){0,2}questions?|không có)\b[^?]*+)?$"
_SETTLED = (
    r"^\[x\]|^~~|[✅✓✔]|[(\[](?:resolved|answered)"
    r"|^(?:[qd]-?\d+\W+)?(?:resolved|answered|decided|closed)\b"
)
_ANSWER = (
    r"(?:^|(?<=[?.—–-] ))(?:a\d*|answer|decision|resolution|resolved|trả lời|quyết định) ?:(.*)"
)
_ANSWER_COLUMNS = ("decision", "answer", "resolution", "quyết định", "trả lời")


def decision_ids(lines: Sequence[Line]) -> Iterator[str]:
    """Ids that start a row, an item, a heading or a line."""
    for line in lines:
        if found := re.match(r"[\W\d_]*+(?:x\]\W*+)?(?:Decision )?(D-?\d+)(?!\d)", line.text, re.I):
            yield found[1]


def open_in(path: str, lines: Sequence[Line], tables_only: bool) -> list[Question]:
    found = dict(_undecided_rows(lines))
    if not tables_only:
        found = dict(_open_entries(lines)) | found
    in_order = sorted(found, key=lambda line: line.start)
    return [Question(found[line], Place(path, span=line.span)) for line in in_order]


def _undecided_rows(lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    for line, row, column in _rows(lines):
        answer = row[column] if column is not None and column < len(row) else ""
        if column is not None and any(row) and re.match(_UNDECIDED, fold(answer)):
            yield line, " ".join(filter(None, row[:column])) or line.text.strip()


def _rows(lines: Sequence[Line]) -> Iterator[tuple[Line, list[str], int | None]]:
    """The body rows of tables, each with the position of its table's answers."""
    head: list[str] | None = None
    above: list[str] = []
    for line in lines:
        row = [plain(cell) for cell in cells(line.text)]
        if not row:
            head = None
        elif is_rule(row):
            head = [fold(cell) for cell in above]
        elif head is not None:
            yield line, row, next((i for i, c in enumerate(head) if c in _ANSWER_COLUMNS), None)
        above = row


def _open_entries(lines: Sequence[Line]) -> Iterator[tuple[Line, str]]:
    """An entry is a heading, an item or a paragraph, with the lines that elaborate on it."""
    listed = {line for line, row, column in _rows(lines) if column is None and any(row)}
    open_level = 0
    for entry in _entries(lines, listed):
        first, title = entry[0], _words(entry[0])
        if first.level and first.level <= open_level:
            open_level = 0
        if _is_open_heading(first, title):
            open_level = open_level or first.level or 6
        elif _is_open(entry, under_open_heading=open_level > 0):
            yield first, title.removeprefix("[ ]").strip()


def _entries(lines: Sequence[Line], listed: set[Line]) -> Iterator[list[Line]]:
    entry: list[Line] = []
    parted = False
    for line in lines:
        if not line.text.strip():
            parted = True
        elif line in listed or not line.text.lstrip().startswith("|"):
            if entry and (line in listed or not _elaborates(entry, line, parted)):
                yield entry
                entry = []
            entry.append(line)
            parted = False
    yield from [entry] if entry else ()


def _elaborates(entry: list[Line], line: Line, parted: bool) -> bool:
    first, words = entry[0], fold(_words(line))
    asks = "?" in first.text or re.match(r"[qd]-?\d", fold(_words(first)))
    if line.level or _is_open_heading(first, _words(first)) or _is_open_heading(line, words):
        return False
    if re.match(r"\[[ x]\]|[qd]-?\d|q:", words):
        return False
    if first.level:
        return bool(asks)
    if re.match(_ANSWER, words) or line.span[0] - line.start > first.span[0] - first.start:
        return True
    return not parted and not re.match(_ITEM, line.text)


def _is_open(entry: list[Line], under_open_heading: bool) -> bool:
    texts = [fold(_words(line)) for line in entry]
    if texts[0].startswith("[ ]"):
        return True
    if re.search(_SETTLED, texts[0]):
        return False
    answers = [(i, found[1]) for i, text in enumerate(texts) if (found := re.search(_ANSWER, text))]
    if answers:  # an answer may start on the line below its label
        position, answer = answers[-1]
        return bool(re.match(_UNDECIDED, answer.strip() or "".join(texts[position + 1 :][:1])))
    # Elsewhere a TBD counts where it stands as an answer, not where prose mentions it.
    tails = [re.split(r"[:?=→—–]| -+>? ", text)[-1].strip() for text in texts]
    if any(re.match(r"\W*(?:tbd|tbc|to be decided|undecided)\b", tail) for tail in tails):
        return True
    if len(texts) == 1 and re.fullmatch(r"d-?\d+ ?:", texts[0]):
        return True
    return under_open_heading and _is_entry(entry[0])


def _is_open_heading(line: Line, words: str) -> bool:
    """A heading, or a short label that serves as one."""
    label = len(words) < 40 and (words.endswith(":") or line.text.strip().endswith("**"))
    if not line.level and (not label or re.match(_ITEM, line.text)):
        return False
    words = fold(words)
    return bool(re.search(_OPEN_HEADING, words)) and not re.search(
        r"\b(?:no|none|resolved|answered|closed|previously|formerly)\b", words
    )


def _is_entry(line: Line) -> bool:
    """Under an open-questions heading, prose that asks nothing is only an introduction."""
    words = fold(_words(line))
    listed = line.level or re.match(rf"{_ITEM}|\s*\||\W*[qd]-?\d", line.text, re.I)
    return bool(listed or "?" in words) and not re.match(_NOTHING, words)


def _words(line: Line) -> str:
    text = line.title if line.level else re.sub(rf"^[>\s]*+(?:{_ITEM})?", "", line.text)
    return plain(text).strip("| ")
