"""The rows of the tables in planning notes, and their answers."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.formats.ohmylink import phrases
from plangate.syntax.markdown import Line, cells, is_rule, plain


class Row(NamedTuple):
    line: Line
    subject: str
    answer: str | None  # None where the table has no column for it

    @property
    def is_undecided(self) -> bool:
        if self.answer is None or not phrases.is_undecided(self.answer):
            return False
        return bool(self.answer.strip("-–— ")) or not phrases.is_nothing(phrases.said(self.subject))


def rows(lines: Sequence[Line]) -> Iterator[Row]:
    """The body rows, less those that only give a group of rows a bold title."""
    in_body, column = False, None
    above: list[str] = []
    for line in lines:
        row = cells(line.text)
        if not row:
            in_body = False
        elif is_rule(row) and not in_body:
            in_body, column = True, _answer_column([phrases.said(cell) for cell in above])
        elif in_body and (any(row[1:]) or not row[0].startswith("**") or "?" in row[0]):
            answer = None if column is None else phrases.said("".join(row[column : column + 1]))
            yield Row(line, " ".join(filter(None, map(plain, row[:column]))), answer)
        above = row


def _answer_column(head: list[str]) -> int | None:
    """In `ID | Decision | Choice`, the Decision is what was asked."""
    answer = rf"(?:\S+ )?(?:{phrases.ANSWERS})(?: made| taken| ?[(/].*)?"
    column = next((at for at, cell in enumerate(head) if re.fullmatch(answer, cell)), None)
    if column is not None and set(head[:column]) <= {"id", "#", "no", ""}:
        chosen = ("answer", "choice", "chosen", "value", "resolution")
        return next((at for at, cell in enumerate(head) if cell in chosen), column)
    return column
