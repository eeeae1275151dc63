"""The labelled fields of an issue file: headings, `Label: value` lines or table rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.syntax import markdown
from plangate.syntax.markdown import BULLET, Line

# The fields that every issue needs, with the protocol's label for each.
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
_LABEL = rf"""(?x)
    (?P<bullet> \s*+ (?:{BULLET}|>\s++)? )
    (?: (?P<name> [^:|(]{{1,60}} (?:\([^()|]{{0,200}}\)[^:|]{{0,20}})? )  # **Steps (all):**
        :(?!//) (?:(?:\*\*|__)(?!\w))?
      | (?P<bold> \*\*[^*:]{{1,60}}\*\* ) )                               # **Steps**"""
_DONE = r"(?i)(?!.*\[ ])\W*+(?:x\W++)?(?:done|closed|fixed|resolved|completed?|verified)\b"
_DROPPED = r"(?i)duplicate|won.?t.?fix|not planned"  # closed, with no work to prove
# Marks, and the numbers of an empty list. A longer number, such as "500.", is a value.
_MARKS = r"(?>(?:[\s*_`|?.…—–>-]|\d{1,2}[.)](?!\S))*)"
_UNFILLED = rf"""(?ix)
    {_MARKS} (?: tbd | tba | todo | no\ response
               | </?[^<>:/]*+> | \{{[^{{}}:]*+\}}      # <the route>, {{the route}}
               | \[[a-z]++(?>(?:,?\ [a-z/]++)+)\]      # [the exact route]
             )? {_MARKS}"""
_GAP = r"""(?ix)
    \bspec\\?[-_ ]gap\b
    (?! [\W_]*+ (?:none|no|false|n/a) [ \t*_`.|)]*+ (?:[\r\n(,;—-]|\Z) )  # SPEC_GAP: none"""


class Field(NamedTuple):
    text: str
    span: Span


class _Label(NamedTuple):
    field: str  # empty where it only ends the field before it
    line: Line
    end: int  # of the label, in the line
    bullet: str = ""
    marked: bool = True  # set as a heading, a cell or in bold, so surely a label


def read(text: str) -> dict[str, Field]:
    """The fields by name. A field that is given twice has both values and its first span."""
    labels = list(_labels(text))
    starts = [label.line.start for label in labels[1:]]
    parts: dict[str, list[Field]] = {}
    for label, end in zip(labels, [*starts, len(text)], strict=False):
        value = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text[label.line.start + label.end : end])
        parts.setdefault(label.field, []).append(Field(value.strip(), (label.line.span[0], end)))
    return {
        field: Field("\n".join(value.text for value in values).strip(), values[0].span)
        for field, values in parts.items()
    }


def is_filled(value: str) -> bool:
    return not re.fullmatch(_UNFILLED, value)


def is_done(status: str) -> bool:
    first_line = status.partition("\n")[0]
    return bool(re.match(_DONE, first_line)) and not re.search(_DROPPED, first_line)


def is_gap(value: str) -> bool:
    """Whether the value says that no requirement covers the behaviour."""
    return bool(re.search(_GAP, value))


def _labels(text: str) -> Iterator[_Label]:
    owner: _Label | None = None
    for line in markdown.prose(text):
        label = _label(line)
        if label and not (owner and _is_part_of(owner, label)):
            owner = label
            yield label


def _is_part_of(owner: _Label, label: _Label) -> bool:
    """Whether a label is within the field above, as "- Status: 500" is in "Actual result"."""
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
        field = _field(cell[1])
        return _Label(field, line, cell.end()) if field else None
    if found := re.match(_LABEL, line.text):
        name = found["name"] or found["bold"]
        field, bold = _field(name), name.startswith(("**", "__"))
        return _Label(field, line, found.end(), found["bullet"], bold) if field or bold else None
    return _Label("", line, 0) if line.text.strip() == "---" else None


def _field(label: str) -> str:
    words = " ".join(re.findall(r"[^\W\d_]+", label[:80].partition("(")[0].lower()))
    return next((name for name, usual in _LABELS.items() if re.fullmatch(usual, words)), "")
