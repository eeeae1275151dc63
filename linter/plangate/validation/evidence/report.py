"""What a validator's report says, however it is spelt."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.prose.verdicts import Stated, Statement, clean, statements
from plangate.syntax.markdown import Line, cells, item, prose
from plangate.syntax.text import fold, quote
from plangate.validation.evidence.verdicts import PlatformVerdict

_BEST_FIRST: dict[Stated, PlatformVerdict] = {
    "PASS": "PASS",
    "SKIPPED": "CONDITIONAL",
    "CONDITIONAL": "CONDITIONAL",
    "UNFILLED": "INCOMPLETE",
    "INCOMPLETE": "INCOMPLETE",
    "BLOCKED": "FAIL",  # only an upstream failure makes a platform BLOCKED
    "FAIL": "FAIL",
}
_SUMMARY = 600


class Reading(NamedTuple):
    verdict: PlatformVerdict
    why: str  # completes "report.md …"
    line: Line | None = None


def lines_of(text: str) -> list[Line]:
    """The prose of a report, also inside a ```markdown fence or after one that is left open."""
    if fence := re.match(r"\s*+`{3,}(?:markdown|md)\b", text):
        text = " " * fence.end() + text[fence.end() :]
    fences = list(re.finditer(r"(?m)^[ \t]*+```(?=`*[^`\n]*$)", text))
    if len(fences) % 2:
        text = text[: fences[-1].end() - 3] + "   " + text[fences[-1].end() :]
    return prose(text)


def read(lines: Sequence[Line], journeys: Sequence[str] = ()) -> Reading:
    """The overall line, else the worst verdict. An overall PASS is no better than its journeys."""
    found = [each for each in statements(lines) if _counts(each, journeys)]
    filled = [each for each in found if each.value != "UNFILLED"]
    if not any(each.overall for each in filled):
        return _without_overall(found, lines)
    stated = _worst([each for each in filled if each.overall])
    lowest = _worst(filled)
    if stated.value == "PASS" and lowest.value != "PASS":
        verdict = "FAIL" if lowest.value == "INCOMPLETE" else _BEST_FIRST[lowest.value]
        return Reading(verdict, f"says PASS overall, but also {_quoted(lowest)}", lowest.line)
    if stated.value == "CONDITIONAL" and lowest.value == "FAIL":
        return Reading("CONDITIONAL", f"says CONDITIONAL, with {_quoted(lowest)}", lowest.line)
    return _reading(stated)


def summary(lines: Sequence[Line]) -> str:
    """The first paragraph of prose under a heading that sums up, or anywhere; else the verdicts."""
    heading = r"(?i)\b(?:summary|overview|conclusion|overall)\b"
    starts = [at for at, line in enumerate(lines) if line.level and re.search(heading, line.text)]
    text = next(filter(None, (_paragraph(lines[at:]) for at in (*starts[:1], 0))), "")
    text = text or "; ".join(_journeys(lines))
    return text if len(text) <= _SUMMARY else text[: _SUMMARY - 1] + "…"


def mentions(text: str, journey: str) -> bool:
    """Whether the words of a journey's name all stand on one line of folded text."""
    words = re.findall(r"\w+", fold(journey))
    return any(all(word in line for word in words) for line in text.splitlines())


def _counts(statement: Statement, journeys: Sequence[str]) -> bool:
    """`- DB: PASS` says nothing of this platform, unless it names one of its journeys."""
    if not statement.loose or statement.value in ("FAIL", "CONDITIONAL"):
        return True
    text = fold(statement.line.text)
    return bool(re.search(r"\bjourney|\bj\d", text)) or any(mentions(text, j) for j in journeys)


def _without_overall(found: list[Statement], lines: Sequence[Line]) -> Reading:
    """A verdict above the first section is the platform's, so later prose leaves no doubt."""
    first_section = next((line.start for line in lines if line.level > 1), 0)
    if any(each.line.start < first_section and not each.prose for each in found):
        found = [each for each in found if not each.prose]
    if all(each.value == "SKIPPED" for each in found):
        return Reading("INCOMPLETE", "states no verdict")
    return _reading(_worst(found))


def _worst(found: list[Statement]) -> Statement:
    order = list(_BEST_FIRST)
    return max(found, key=lambda each: order.index(each.value))


def _reading(statement: Statement) -> Reading:
    if statement.value == "UNFILLED" or (statement.overall and statement.value == "SKIPPED"):
        return Reading("INCOMPLETE", f"states no verdict in {_quoted(statement)}", statement.line)
    why = f"says {statement.value if statement.overall else _quoted(statement)}"
    return Reading(_BEST_FIRST[statement.value], why, statement.line)


def _quoted(statement: Statement) -> str:
    return quote(clean(statement.line.title).strip("| "))


def _journeys(lines: Sequence[Line]) -> Iterator[str]:
    values = {each.line: each.value for each in statements(lines) if not each.overall}
    title = ""
    for line in lines:
        title = clean(line.title) if line.level > 1 else title
        if line in values:
            yield _named(clean(line.title), values[line], "" if line.level else title)


def _named(text: str, value: Stated, title: str) -> str:
    """A line that has only a label and a verdict takes its name from the heading above."""
    if names := [cell for cell in cells(text) if len(cell) > 2 and cell != value]:
        return f"{names[0]}: {value}"
    return f"{title}: {value}" if title and len(text.split()) < 3 else text


def _paragraph(lines: Sequence[Line]) -> str:
    taken: list[str] = []
    for line in lines:
        text = line.text.replace("*", "").replace("`", "").strip()
        is_marked = line.level or item(Line(text, 0)) or re.match(r"[\w ]{1,30}:", text)
        is_prose = text[:1].isalnum() and not is_marked
        if is_prose and (taken or len(text.split()) > 3):
            taken.append(text)
        elif taken:
            break
    return " ".join(taken)
