"""What one row of a report's table says of a journey or a criterion."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plangate.prose import notes
from plangate.prose.notes import Topic
from plangate.prose.verdicts import NOT_CHECKED, Stated, is_loud_word, kind_of, spelt, worst

# A column of yes and no.
_QUESTION = re.compile(r"(?i)(?:criteria )?(?:pass(?:ed)?|met|ok|match(?:es)?)\W*+")
_ANSWERS: dict[str, Stated] = {"yes": "PASS", "y": "PASS", "no": "FAIL", "n": "FAIL"}
_EVIDENCE = re.compile(r"(?i)\b(?:evidence|proof)\b")
_COUNTED = re.compile(r"(?i)fail(?:ed|ures)?|skipped")
_NOTHING = re.compile(r"(?i)[\s(—–-]*+(?:none|n/?a|nil|no)?[\s.)]*+")
_WAS_RUN = re.compile(r"(?i)(?:run|ran|tested|checked|executed|verified|complete\w*|real)\b")
# A column about another run, or about what should have happened.
_OTHER_RUN = re.compile(r"(?i)\b(?:expect\w*|previous|prior|before|last|baseline|first|initial)\b")
# A column that says what was to be done, when or by whom, and not how it went.
_PLANNED = re.compile(
    r"""^\W*+$ | \b(?: criteri\w+ | descri\w+ | steps? | goal | action | request | check | command
        | what\ (?:was\ |i\ )?(?:tested|checked|done|did) | endpoint | url | route | id | no | name
        | scenario | journey | priority | severity | time | duration | date | tester | owner | by
        | platform | browser | device | spec | requirements? )\b""",
    re.IGNORECASE | re.VERBOSE,
)


class Cell(NamedTuple):
    title: str  # of its column
    text: str


class RowResult(NamedTuple):
    value: Stated
    is_guess: bool = False  # no column is named for a verdict, and there is only a mark


def is_verdict_column(title: str) -> bool:
    return bool(kind_of(title) or _QUESTION.fullmatch(title)) and not _OTHER_RUN.search(title)


def read(head: Sequence[str], row: Sequence[str], name_at: int, topic: Topic) -> RowResult | None:
    """The worst of its verdicts. The other cells may hold a reservation against a PASS."""
    if len(row) > len(head) and not _has_one_verdict(row):
        return RowResult("UNFILLED")  # the bars of a template's `PASS | FAIL` make more cells
    padded = [*row, *[""] * (len(head) - len(row))]
    titles = [*head, *["notes"] * (len(row) - len(head))]
    every = [Cell(*pair) for pair in zip(titles, padded, strict=True)]
    del every[name_at]
    others = [cell for cell in every if not _OTHER_RUN.search(cell.title)]
    values = _values(others, topic)
    if not values:
        return None
    value = worst(values.values())
    if value == "PASS" and not all(_is_plain(c, topic) for c in others if c not in values):
        value = "RESERVED"
    is_named = any(is_verdict_column(cell.title) or is_loud_word(cell.text) for cell in values)
    return RowResult(value, not is_named)


def _has_one_verdict(row: Sequence[str]) -> bool:
    return sum(map(is_loud_word, row)) < 2


def _values(cells: list[Cell], topic: Topic) -> dict[Cell, Stated]:
    """Those of the verdict columns. With none, each cell that is a verdict: a browser's, say."""
    named = [cell for cell in cells if is_verdict_column(cell.title)]
    if not named:
        shown = [cell for cell in cells if not _EVIDENCE.search(cell.title)]
        values = {cell: value for cell in shown if (value := spelt(cell.text, topic))}
        return {c: v for c, v in values.items() if is_loud_word(c.text) or len(c.text.split()) < 3}
    values = {cell: value for cell in named if (value := _value(cell, topic))}
    if any(kind_of(cell.title) != "status" and cell in values for cell in named):
        # Beside a verdict, a status may be that of something else, such as an order.
        values = {
            c: v for c, v in values.items() if kind_of(c.title) != "status" or is_loud_word(c.text)
        }
    unread = [cell for cell in named if cell not in values]
    owed = [cell for cell in unread if kind_of(cell.title) != "status" or not values]
    owed = [cell for cell in owed if not _describes(cell, topic)]
    return values | dict.fromkeys(owed, "UNFILLED")


def _value(cell: Cell, topic: Topic) -> Stated | None:
    if _QUESTION.fullmatch(cell.title) and cell.text.lower() in _ANSWERS:
        return _ANSWERS[cell.text.lower()]
    return spelt(cell.text, topic, sure=kind_of(cell.title) == "verdict")


def _describes(cell: Cell, topic: Topic) -> bool:
    """A status of 200, or a result that tells what was seen, is no verdict and owes none."""
    is_filled = kind_of(cell.title) != "verdict" and re.search(r"\w", cell.text)
    return bool(is_filled) and notes.is_description(cell.text, topic)


def _is_plain(cell: Cell, topic: Topic) -> bool:
    is_evidence = bool(_EVIDENCE.search(cell.title))
    if _NOTHING.fullmatch(cell.text):
        is_denied = cell.text.lower() == "no" and _WAS_RUN.match(cell.title)
        return not cell.text or not (is_evidence or is_denied)
    if _COUNTED.fullmatch(cell.title):
        return cell.text == "0"
    if is_evidence or not _PLANNED.search(cell.title):
        return notes.is_description(cell.text, topic)
    if re.fullmatch(r"\d+ ?(?:/|of) ?\d+\D*", cell.text):
        return not notes.has_short_tally(cell.text)
    return not NOT_CHECKED.search(cell.text)
