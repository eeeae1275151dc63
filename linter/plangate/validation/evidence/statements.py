"""Finds the lines of a report that state a verdict, for the platform or for one journey."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.syntax.markdown import Line, cells, is_rule
from plangate.validation.evidence import failures, spellings
from plangate.validation.evidence.labels import LONGEST, Kind, aside_lines, clean, is_aside, kind_of
from plangate.validation.evidence.spellings import Value

_NO_COLON = r"^((?i:(?:the )?(?:\w+ )?verdict)) (?:is )?(?=[✅❌⚠️ ]*+(?:PASS|FAIL|CONDITIONAL))"
_SEPARATOR = re.compile(r":|\s[-=]+>?\s|[—–→]")
_FIELD = re.compile(r"[|·•;,]|\. ")  # one line may hold several: "Date: today | Verdict: PASS"
_MARKED = re.compile(r"^\W{0,4}\[\w+\]|[(\[]\w+[)\]]\W{0,4}$|[✅❌⚠✓✗✔✘].{0,40}")


class Statement(NamedTuple):
    value: Value
    line: Line
    overall: bool = False
    loose: bool = False  # has no label, so it may count against a pass but cannot give one
    prose: bool = False  # has a label, but words in place of a verdict


def find(lines: Sequence[Line]) -> Iterator[Statement]:
    """Those about this validation, in order."""
    asides = dict(aside_lines(lines))
    last_heading = max((line.start for line in lines if line.level), default=0)
    for each in _concluded(list(_by_line(lines))):
        aside = asides.get(each.line.start)
        closes = each.overall and each.line.start > last_heading
        # Had an upstream platform failed, this one would not have run.
        if not aside or closes or (aside["upstream"] and each.value == "FAIL"):
            yield each


def _by_line(lines: Sequence[Line]) -> Iterator[tuple[Line, str, list[Statement]]]:
    """Each line with its clean text. A label with no value takes it from the next line."""
    head: list[str] = []
    waiting: Kind | None = None
    for line, following in zip(lines, [*lines[1:], Line("", 0)], strict=False):
        text = re.sub(_NO_COLON, r"\1: ", clean(line.title if line.level else line.text))
        opens = is_rule(cells(following.text))
        row = cells(text) if text.startswith("|") or head or opens else []
        head = row if opens else head if row else []
        if text:
            found = (
                _in_row(line, row, [] if opens else head) if row else _in_line(line, text, waiting)
            )
            yield line, text, [] if opens and len(row) > 2 else found
            waiting = None if found or row else kind_of(text)


def _concluded(lines: list[tuple[Line, str, list[Statement]]]) -> Iterator[Statement]:
    """The verdict may stand anywhere under an overall heading. A label with none is unfilled."""
    section: Line | None = None
    for at, (line, text, found) in enumerate(lines):
        if section and not found and spellings.is_bare(text):
            found = _in_line(line, text, "overall")
        if section and not found and 0 < line.level <= section.level:
            yield from _unanswered(section)
        yield from found
        kind = None if found else kind_of(text)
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


def _in_line(line: Line, text: str, waiting: Kind | None) -> list[Statement]:
    parts = [part[:LONGEST] for part in _SEPARATOR.split(text, 20)]
    if len(parts) > 1 and is_aside(parts[0], text):
        return []
    # A heading such as "Failed journeys" is no value for the label above it.
    may_answer = waiting and (not line.level or spellings.is_bare(text))
    sure = waiting != "status" and len(text.split()) < 4
    if may_answer and (value := spellings.read(text[:LONGEST], sure)):
        return [Statement(value, line, waiting == "overall")]
    return list(_labelled(line, text, parts)) or _unlabelled(line, text, parts)


def _labelled(line: Line, text: str, parts: list[str]) -> Iterator[Statement]:
    for at, (label, mark) in enumerate(zip(parts[:-1], _SEPARATOR.finditer(text), strict=False)):
        kind, rest = kind_of(_FIELD.split(label)[-1]), text[mark.end() : mark.end() + LONGEST]
        if kind and (value := spellings.read(rest, kind != "status")):
            yield Statement(value, line, kind == "overall" and not at)
        elif kind in ("overall", "verdict") and rest and not line.level and not at:
            yield Statement("UNFILLED", line, prose=True)


def _unlabelled(line: Line, text: str, parts: list[str]) -> list[Statement]:
    """`Login — FAIL`, `Login (FAIL)`, `[FAIL] Login`, `Login ❌ FAILED` and the like."""
    if failures.in_line(text[:LONGEST], bool(line.level)):
        return [Statement("FAIL", line)]
    if value := _alone(line, parts):
        return [Statement(value, line)]
    if len(parts) == 2 and re.search("(?i) stat(?:us|e)$", parts[0]) and parts[1].islower():
        return []  # of something else, such as a payment
    leading = parts[:1] if line.level and len(parts) > 1 else []
    for part in (*parts[1:], *_MARKED.findall(text[-LONGEST:]), *leading):
        counted = re.search(rf"(?i){re.escape(part.strip())}: ?(?:\d|none)", text[: 4 * LONGEST])
        plain = re.fullmatch(r"(?i)\W*+(?:pass|fail)(?:ed)?\W*+(?:\(.*\))?", part)
        if (plain or spellings.is_bare(part)) and not counted and "ERROR" not in part:
            value = spellings.read(part)
            if value and not (value == "UNFILLED" and re.search("(?i)verdicts|results", text)):
                return [Statement(value, line, loose=not line.level)]
    return []


def _alone(line: Line, parts: list[str]) -> Value | None:
    """A paragraph or a title that starts with one of the protocol's three words, and stops."""
    is_paragraph = line.level < 2 and not re.match(r"\s*+[-*+] ", line.text)
    is_word = re.fullmatch(r"\W*+(?:PASS(?:ED)?|CONDITIONAL|FAIL(?:ED)?)\W*+", parts[0])
    is_total = len(parts) > 1 and re.match(r"(?i)\s*+(?:\d|none|n/a|any|if)", parts[1])
    return spellings.read(parts[0]) if is_paragraph and is_word and not is_total else None


def _head(row: list[str]) -> list[Kind | None]:
    """Beside a verdict column, a status is that of something else, such as an order."""
    kinds = [kind_of(cell) for cell in row]
    return [None if kind == "status" and "verdict" in kinds else kind for kind in kinds]


def _in_row(line: Line, row: list[str], names: list[str]) -> list[Statement]:
    row = [cell[:LONGEST] for cell in row[:40]]
    if is_aside(row[0], line.text):
        return []
    if failures.in_row(row, names):
        return [Statement("FAIL", line)]
    return [] if _is_count(row) else _in_columns(line, row, _head(names[:40]))


def _in_columns(line: Line, row: list[str], head: list[Kind | None]) -> list[Statement]:
    label = kind_of(row[0])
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
