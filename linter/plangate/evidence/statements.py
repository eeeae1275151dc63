"""Finds the lines of a report that state a verdict, for the platform or for one journey."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from plangate.evidence import spellings
from plangate.evidence.spellings import Value
from plangate.syntax.markdown import Line, cells, is_rule

# What a label promises: the platform's verdict, some verdict, or a value that may be one.
Kind = Literal["overall", "verdict", "status"]

_LONGEST = 400  # of a line's part or a cell; a verdict stands near its start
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
    r"|(?:previous|prior|earlier|last|first|initial) (?:runs?|attempts?|verdict|result)\b"
    r"|expected(?: \w+)?$|(?:before|previously|was)(?: (?:the )?fix)?$"
)
# A verdict whose box is not ticked was not chosen.
_BOX = r"(?i)(?:\[ ?\]|☐) ?(?:pass|conditional|partial|fail)(?:ed)?\b[ /|,]*|(?:\[[ x]\]|[☐☑☒]) ?"
_SEPARATOR = re.compile(r":|\s[-=]+>?\s|[—–→]")
_FIELD = re.compile(r"[|·•;,]|\. ")  # one line may hold several: "Date: today | Verdict: PASS"
_MARKED = re.compile(r"^\W{0,4}\[\w+\]|[(\[]\w+[)\]]\W{0,4}$|[✅❌⚠✓✗✔✘].{0,40}")
_FAILURE = re.compile(
    r"^\W*+FAIL(?:ED)?\s*+[:—–-]\s*+(?!(?i:\d|none|no\b|any\b|if\b|n/a))\w"
    r"|[:—–-] FAIL(?:ED)? (?:because|due|on|at|with|when|after|in)\b"
)


class Statement(NamedTuple):
    value: Value
    line: Line
    overall: bool = False
    loose: bool = False  # has no label, so it may count against a pass but cannot give one
    prose: bool = False  # has a label, but words in place of a verdict


def find(lines: Sequence[Line]) -> Iterator[Statement]:
    """Those about this validation, in order."""
    asides = dict(_asides(lines))
    last_heading = max((line.start for line in lines if line.level), default=0)
    for each in _concluded(list(_by_line(lines))):
        aside = asides.get(each.line.start)
        closes = each.overall and each.line.start > last_heading
        # Had an upstream platform failed, this one would not have run.
        if not aside or closes or (aside["upstream"] and each.value == "FAIL"):
            yield each


def clean(text: str) -> str:
    """Without emphasis, tags, struck-out words, and the marks that start a quote or an item."""
    text = re.sub(r"~~[^~]*+~~|</?(?:b|strong|em|span|p|h\d|summary)\b[^<>]*+>|[*`]", "", text)
    text = re.sub(r"^[>\s]*+(?:(?:[-+]|\d{1,3}[.)])\s++)?", "", text)
    text = re.sub(_BOX, "", text)
    return " ".join(text.replace("_", " ").replace("：", ":").split())


def _asides(lines: Sequence[Line]) -> Iterator[tuple[int, re.Match[str]]]:
    aside, level = None, 0
    for line in lines:
        if line.level and (not aside or line.level <= level):
            aside, level = line.level > 1 and _ASIDE.match(_words(line.title)), line.level
        if aside:
            yield line.start, aside


def _by_line(lines: Sequence[Line]) -> Iterator[tuple[Line, str, list[Statement]]]:
    """Each line with its clean text. A label with no value takes it from the next line."""
    head: list[Kind | None] = []
    waiting: Kind | None = None
    for line, following in zip(lines, [*lines[1:], Line("", 0)], strict=False):
        text = clean(line.title if line.level else line.text)
        opens = is_rule(cells(following.text))
        row = cells(text) if text.startswith("|") or head or opens else []
        head = _head(row) if opens else head if row else []
        if text:
            found = (
                _in_row(line, row, [] if opens else head) if row else _in_line(line, text, waiting)
            )
            yield line, text, [] if opens and len(row) > 2 else found
            waiting = None if found or row else _kind(text)


def _concluded(lines: list[tuple[Line, str, list[Statement]]]) -> Iterator[Statement]:
    """The verdict may stand anywhere under an overall heading. A label with none is unfilled."""
    section: Line | None = None
    for at, (line, text, found) in enumerate(lines):
        if section and not found and spellings.is_bare(text):
            found = _in_line(line, text, "overall")
        if section and not found and 0 < line.level <= section.level:
            yield from _unanswered(section)
        yield from found
        kind = None if found else _kind(text)
        if found or (section and 0 < line.level <= section.level):
            section = None
        section = line if line.level and kind == "overall" else section
        answered = any(later for _, _, later in lines[at + 1 : at + 2])
        if kind in ("overall", "verdict") and text.endswith(":") and not answered:
            yield from _unanswered(line)
    yield from _unanswered(section) if section else ()


def _unanswered(label: Line) -> list[Statement]:
    """An "Overall assessment" may well be prose."""
    return [Statement("UNFILLED", label, prose=True)] * ("verdict" in label.text.lower())


def _words(label: str) -> str:
    label = re.sub(r"\([^()]*+\)", "", clean(label[:_LONGEST]).lower())
    return " ".join(re.findall(r"[\w/]+", label)).lstrip("0123456789 ")


def _kind(label: str) -> Kind | None:
    found = _KIND.fullmatch(_words(label)) if len(label) < 80 else None
    return next((kind for kind in _KINDS if found and found[kind]), None)


def _in_line(line: Line, text: str, waiting: Kind | None) -> list[Statement]:
    parts = [part[:_LONGEST] for part in _SEPARATOR.split(text, 20)]
    if len(parts) > 1 and _ASIDE.match(_words(parts[0])):
        return []
    # A heading such as "Failed journeys" is no value for the label above it.
    may_answer = waiting and (not line.level or spellings.is_bare(text))
    sure = waiting != "status" and len(text.split()) < 4
    if may_answer and (value := spellings.read(text[:_LONGEST], sure)):
        return [Statement(value, line, waiting == "overall")]
    return list(_labelled(line, text, parts)) or _unlabelled(line, text, parts)


def _labelled(line: Line, text: str, parts: list[str]) -> Iterator[Statement]:
    for at, (label, mark) in enumerate(zip(parts[:-1], _SEPARATOR.finditer(text), strict=False)):
        kind, rest = _kind(_FIELD.split(label)[-1]), text[mark.end() : mark.end() + _LONGEST]
        if kind and (value := spellings.read(rest, kind != "status")):
            yield Statement(value, line, kind == "overall" and not at)
        elif kind in ("overall", "verdict") and rest and not line.level and not at:
            yield Statement("UNFILLED", line, prose=True)


def _unlabelled(line: Line, text: str, parts: list[str]) -> list[Statement]:
    """`Login — FAIL`, `Login (FAIL)`, `[FAIL] Login`, `Login ❌ FAILED` and the like."""
    crossed = line.level and "❌" in text and not re.search("(?i)fail|issue|error|problem", text)
    if crossed or _FAILURE.search(text):
        return [Statement("FAIL", line)]
    leading = parts[:1] if line.level and len(parts) > 1 else []
    for part in (*parts[1:], *_MARKED.findall(text[-_LONGEST:]), *leading):
        counted = re.search(rf"(?i){re.escape(part.strip())}: ?(?:\d|none)", text[: 4 * _LONGEST])
        plain = re.fullmatch(r"(?i)\W*+(?:pass|fail)(?:ed)?\W*+(?:\(.*\))?", part)
        if (plain or spellings.is_bare(part)) and not counted and "ERROR" not in part:
            value = spellings.read(part)
            if value and not (value == "UNFILLED" and re.search("(?i)verdicts|results", text)):
                return [Statement(value, line, loose=not line.level)]
    return []


def _head(row: list[str]) -> list[Kind | None]:
    """Beside a verdict column, a status is that of something else, such as an order."""
    kinds = [_kind(cell) for cell in row]
    return [None if kind == "status" and "verdict" in kinds else kind for kind in kinds]


def _in_row(line: Line, row: list[str], head: list[Kind | None]) -> list[Statement]:
    row = [cell[:_LONGEST] for cell in row[:40]]
    if _ASIDE.match(_words(row[0])) or _is_count(row):
        return []
    label = _kind(row[0])
    kinds = [None, label] if label else head
    # The bars of a template's `PASS | FAIL` make more cells than the table has columns.
    texts = [" | ".join(row[at:]) for at in range(len(row))] if len(row) > len(head) else row
    values = [
        kind and spellings.read(t, kind != "status") for kind, t in zip(kinds, texts, strict=False)
    ]
    if not any(values) and _owes_a_verdict(row, head):
        return [Statement("UNFILLED", line, prose=True)]
    # Where no column is named for it, a lone verdict in a row is that row's.
    bare = [spellings.read(cell) for cell in row[1:] if spellings.is_bare(cell)]
    if not any(kinds) and len(bare) == 1 and bare[0]:
        return [Statement(bare[0], line, loose=True)]
    return [Statement(value, line, label == "overall") for value in values if value]


def _owes_a_verdict(row: list[str], head: list[Kind | None]) -> bool:
    owed = [cell for kind, cell in zip(head[1:], row[1:], strict=False) if kind == "verdict"]
    return any(not re.match(r"(?i)n/?a\b|[-—–:\d]", cell) for cell in owed)


def _is_count(row: list[str]) -> bool:
    """`| FAIL | 0 |` in a table of totals."""
    totals = all(re.fullmatch(r"[\d\s%()./-]*+", cell) for cell in row[1:])
    return totals and spellings.read(row[0], sure=True) is not None
