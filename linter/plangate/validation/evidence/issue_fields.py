"""The labelled fields of an issue file: headings, `Label: value` lines or table rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.syntax import markdown
from plangate.syntax.markdown import Line

# The eight that every issue needs, by the protocol's labels.
REQUIRED = {
    "route": "Screen/route",
    "control": "Control type",
    "expected": "Expected intent",
    "actual": "Actual result",
    "steps": "Repro steps",
    "evidence": "Evidence links",
    "spec": "Spec link/ID",
    "fix": "Suggested fix path",
}
_RESULT = r"(?: (?:intent|result|behaviou?r|outcome)s?)*"
_LABELS = {
    "route": r"(?:affected )?(?:(?:screen|route|url|page|endpoint)s? ?(?:or )?)+",
    "control": r"(?:ui )?(?:control|element)(?: type)?",
    "expected": rf"expected{_RESULT}(?: proposed)?|what should happen",
    "actual": rf"(?:actual|observed){_RESULT}|what happen(?:ed|s)(?: instead)?",
    "steps": r"(?:steps to |how to |to )?repro(?:duce|duction)?(?: steps)?|steps",
    "evidence": r"evidence(?: (?:link|file|path)s?)*|screenshots?|attachments?",
    "spec": r"(?:spec(?:ification)?|req(?:uirement)?)s?"
    r"(?: (?:or|link|id|ref(?:erence)?|requirement)s?)*",
    "gap": r"spec gap",
    "fix": r"(?:suggested|proposed|likely) (?:fix|owner)(?: (?:path|location|owner))*"
    r"|fix (?:path|location|pointer|suggestion)",
    "status": r"status|state",
    "proof": r"verif(?:ication|ied by)|(?:fix|validation|verification) evidence|proof(?: of fix)?",
    "id": r"(?:issue )?id",
}
_BULLET = r"\s*+(?:(?:[-*+>]|[0-9]++[.)])\s++)?"
_NAME = r"[^:|(]{1,60}(?:\([^()|]{0,200}\)[^:|]{0,20})?"  # perhaps with a note
_LABEL = rf"({_NAME}):(?!//)(?:(?:\*\*|__)(?!\w))?|(\*\*[^*:]{{1,60}}\*\*)"


class Value(NamedTuple):
    text: str
    span: Span


class _Label(NamedTuple):
    field: str  # empty where it only ends the field before it
    line: Line
    end: int  # of the label, in the line
    bullet: str = ""
    marked: bool = True  # a heading, a cell or bold, so it is no line of prose


def read(text: str) -> dict[str, Value]:
    """A field that is given twice has both values, and the place of the first."""
    labels = list(_labels(text))
    starts = [label.line.start for label in labels[1:]]
    parts: dict[str, list[Value]] = {}
    for label, end in zip(labels, [*starts, len(text)], strict=False):
        value = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text[label.line.start + label.end : end])
        parts.setdefault(label.field, []).append(Value(value.strip(), (label.line.span[0], end)))
    return {
        field: Value("\n".join(value.text for value in values).strip(), values[0].span)
        for field, values in parts.items()
    }


def _labels(text: str) -> Iterator[_Label]:
    owner: _Label | None = None
    for line in markdown.prose(text):
        label = _label(line)
        if label and not (owner and _is_part_of(owner, label)):
            owner = label
            yield label


def _is_part_of(owner: _Label, label: _Label) -> bool:
    """As "- Status: 500" is of the "Actual result" above it."""
    if not owner.field or owner.line.text[owner.end :].strip():
        return not label.marked and label.bullet.startswith(f"{owner.bullet[:-2]}  ")
    if label.line.level:
        return not label.field and label.line.level > owner.line.level > 0
    if not label.field:
        return owner.line.level > 0 or label.bullet != owner.bullet
    return not label.marked and label.bullet not in ("", owner.bullet)


def _label(line: Line) -> _Label | None:
    if line.level:
        name = line.text.partition(":")[0]
        return _Label(_field(name), line, min(len(name) + 1, len(line.text)))
    if cell := re.match(r"\s*+\|([^|]{1,60})\|", line.text):
        return _Label(field, line, cell.end()) if (field := _field(cell[1])) else None
    if found := re.match(f"({_BULLET})(?:{_LABEL})", line.text):
        name = found[2] or found[3]
        field, bold = _field(name), name.startswith(("**", "__"))
        return _Label(field, line, found.end(), found[1], bold) if field or bold else None
    return _Label("", line, 0) if line.text.strip() == "---" else None


def _field(label: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+", label[:80].partition("(")[0].lower()))
    return next((name for name, usual in _LABELS.items() if re.fullmatch(usual, words)), "")
