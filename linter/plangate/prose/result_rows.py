"""What one row of a report's table says of a journey or a criterion."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from plangate.prose import notes
from plangate.prose.expectations import ACTUAL, EXPECTED, compare
from plangate.prose.notes import Topic
from plangate.prose.verdicts import (
    NOT_CHECKED,
    Stated,
    is_alone,
    is_loud_word,
    kind_of,
    spelt,
    worst,
)

# A column of yes and no.
_QUESTION = re.compile(r"(?i)(?:criteria )?(?:pass(?:ed)?|met|ok|match(?:es)?)\W*+")
_ANSWERS: dict[str, Stated] = {"yes": "PASS", "y": "PASS", "no": "FAIL", "n": "FAIL"}
_EVIDENCE = re.compile(r"(?i)\b(?:evidence|proof)\b")
_COUNTED = re.compile(r"(?i)fail(?:ed|ures)?|skipped")
_STATE = re.compile(r"(?i)\b(?:status|state|http|response)\b")
_NOTHING = re.compile(r"(?i)[\s(—–-]*+(?:none|n/?a|nil|no)?[\s.)]*+")
_WAS_RUN = re.compile(r"(?i)(?:run|ran|tested|checked|executed|verified|complete\w*|real)\b")
# A column about another run, or about what should have happened.
_OTHER_RUN = re.compile(r"(?i)\b(?:expect\w*|previous|prior|before|last|baseline|first|initial)\b")
# A column in which "OK" is a remark, or the product's own word.
_TELLS = re.compile(
    r"(?i)\b(?:note|comment|detail|remark|observation|evidence|proof|response|output)s?\b"
)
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
    is_among_results: bool


class Table(NamedTuple):
    head: Sequence[str]
    result_columns: frozenset[int]  # those that hold results, whatever their titles

    @property
    def has_verdicts(self) -> bool:
        return any(is_verdict_column(self.head[at]) for at in self.result_columns)

    @classmethod
    def of(cls, head: Sequence[str], rows: Sequence[Sequence[str]]) -> "Table":
        columns: dict[int, list[str]] = {}
        for row in rows:
            for at, text in enumerate(row[: len(head)]):
                columns.setdefault(at, []).append(text)
        return cls(head, frozenset(at for at in columns if _holds_results(head[at], columns[at])))


class RowResult(NamedTuple):
    value: Stated
    is_guess: bool = False  # no column is named for a verdict, and there is only a mark


def is_verdict_column(title: str) -> bool:
    return bool(kind_of(title) or _QUESTION.fullmatch(title)) and not _OTHER_RUN.search(title)


def _holds_results(title: str, texts: Sequence[str]) -> bool:
    """A PASS or a tick makes it so. "OK" may be the product's word, so it must be the usual one."""
    if _TELLS.search(title):
        return False
    passes = [text for text in texts if is_alone(text) and spelt(text) == "PASS"]
    is_usual = 2 * len(passes) >= len(texts) and not (kind_of(title) or ACTUAL.match(title))
    return is_usual or any(re.match(r"(?i)pass|\W", text) for text in passes)


def read(table: Table, row: Sequence[str], name_at: int, topic: Topic) -> RowResult | None:
    """The worst of its verdicts. The other cells may hold a reservation against a PASS."""
    head = table.head
    if len(row) > len(head) and not _has_one_verdict(row):
        return RowResult("UNFILLED")  # the bars of a template's `PASS | FAIL` make more cells
    padded = [*row, *[""] * (len(head) - len(row))]
    titles = [*head, *["notes"] * (len(row) - len(head))]
    every = [Cell(titles[at], text, at in table.result_columns) for at, text in enumerate(padded)]
    del every[name_at]
    expected = [cell.text for cell in every if EXPECTED.match(cell.title)]
    others = [cell for cell in every if not _OTHER_RUN.search(cell.title)]
    actual = _actual(others) if expected else []
    others = [cell for cell in others if cell not in actual]
    values = _values(others, topic)
    compared = [compare(one, cell.text, topic) for one, cell in zip(expected, actual, strict=False)]
    if not values:
        return RowResult("CONDITIONAL") if "CONDITIONAL" in compared else None
    value = worst([*values.values(), *compared])
    if value == "PASS" and not all(_is_plain(c, topic) for c in others if c not in values):
        value = "RESERVED"
    is_named = any(is_verdict_column(cell.title) or is_loud_word(cell.text) for cell in values)
    is_named |= any(cell.is_among_results and values[cell] != "PASS" for cell in values)
    return RowResult(value, not is_named)


def _actual(cells: list[Cell]) -> list[Cell]:
    """Those to compare with what was expected. Beside a verdict, Result may be one."""
    has_verdict = any(cell.is_among_results for cell in cells)
    told = [cell for cell in cells if not cell.is_among_results]
    titled = [cell for cell in told if ACTUAL.match(cell.title)]
    return titled or [c for c in told if has_verdict and c.title.lower() == "result"]


def _has_one_verdict(row: Sequence[str]) -> bool:
    return sum(map(is_loud_word, row)) < 2


def _values(cells: list[Cell], topic: Topic) -> dict[Cell, Stated]:
    """Each cell of a column of results owes a pass, beside those of the verdict columns."""
    owed = [cell for cell in cells if cell.is_among_results and not is_verdict_column(cell.title)]
    stated = _stated([cell for cell in cells if cell not in owed], topic)
    return stated | {cell: spelt(cell.text, topic) or "UNFILLED" for cell in owed}


def _stated(cells: list[Cell], topic: Topic) -> dict[Cell, Stated]:
    """Those of the verdict columns. With none, each cell that is a verdict."""
    named = [cell for cell in cells if is_verdict_column(cell.title)]
    if not named:
        shown = [cell for cell in cells if not _EVIDENCE.search(cell.title)]
        values = {cell: value for cell in shown if (value := spelt(cell.text, topic))}
        return {c: v for c, v in values.items() if is_loud_word(c.text) or len(c.text.split()) < 3}
    values = {cell: value for cell in named if (value := _value(cell, topic))}
    if any(kind_of(cell.title) != "status" and cell in values for cell in named):
        # Beside a verdict, a status may be that of something else, such as an order.
        values = {c: v for c, v in values.items() if not _may_be_others(c) or is_loud_word(c.text)}
    unread = [cell for cell in named if cell not in values]
    owed = [cell for cell in unread if not _may_be_others(cell) or not values]
    owed = [cell for cell in owed if cell.is_among_results or not _describes(cell, topic)]
    return values | dict.fromkeys(owed, "UNFILLED")


def _may_be_others(cell: Cell) -> bool:
    return kind_of(cell.title) == "status" and not cell.is_among_results


def _value(cell: Cell, topic: Topic) -> Stated | None:
    if _QUESTION.fullmatch(cell.title) and cell.text.lower() in _ANSWERS:
        return _ANSWERS[cell.text.lower()]
    return spelt(cell.text, topic, sure=kind_of(cell.title) == "verdict")


def _describes(cell: Cell, topic: Topic) -> bool:
    """A status of 200, or a result that tells what was seen, is no verdict and owes none."""
    is_filled = kind_of(cell.title) != "verdict" and re.search(r"\w", cell.text)
    return bool(is_filled) and notes.is_description(cell.text, topic)


def _is_products(state: str) -> bool:
    """`404 Not Found`, or one word such as an order's `Pending`."""
    is_short = re.fullmatch(r"[1-4]\d\d(?: [A-Z]\w+){0,3}|[A-Z]?[a-z]+", state)
    return bool(is_short) and not notes.is_never_meant(state)


def _is_plain(cell: Cell, topic: Topic) -> bool:
    is_evidence = bool(_EVIDENCE.search(cell.title))
    if _NOTHING.fullmatch(cell.text):
        is_denied = cell.text.lower() == "no" and _WAS_RUN.match(cell.title)
        return not cell.text or not (is_evidence or is_denied)
    if is_alone(cell.text) and spelt(cell.text) in ("INCOMPLETE", "SKIPPED"):
        return False  # "timed out", under any title
    is_others = kind_of(cell.title) is None or cell.text[:1].isdigit()
    if _STATE.search(cell.title) and is_others and _is_products(cell.text):
        return True
    is_errors = cell.title.lower().endswith("errors") and cell.text.isdigit()
    if _COUNTED.fullmatch(cell.title) or (is_errors and not topic.is_refusal):
        return cell.text == "0"
    if is_evidence or not _PLANNED.search(cell.title):
        return notes.is_description(cell.text, topic)
    if re.fullmatch(r"\d+ ?(?:/|of) ?\d+\D*", cell.text):
        return not notes.has_short_tally(cell.text)
    return not NOT_CHECKED.search(cell.text)
