"""Shows a run's progress: a live table on a terminal, and a line for each event elsewhere."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from plangate.output.terminal import Colour, emit, paint_for
from plangate.runner.scheduler import Outcome
from plangate.syntax.duration import spoken


class Row(NamedTuple):
    state: str = "waiting"
    colour: Colour = "dim"
    began: float | None = None
    ended: float | None = None
    log: str = ""  # absolute; its last line is shown while the node runs
    note: str = ""

    @property
    def seconds(self) -> float:
        return 0 if self.began is None else (self.ended or time.monotonic()) - self.began


def colour_of(outcome: Outcome) -> Colour:
    if outcome.passed is None or outcome.blocked_by:
        return "yellow"
    return "green" if outcome.passed else "red"


class Board:
    def __init__(self, ids: Sequence[str]) -> None:
        self.rows = dict.fromkeys(ids, Row())
        self._paint = paint_for()
        self._live = False

    @contextmanager
    def shown(self, live: bool = True) -> Iterator[None]:
        """`live=False` keeps to lines, for a run in which a person must read or type."""
        if not (live and sys.stdout and sys.stdout.isatty()):
            yield
            return
        from plangate.runner.live_table import live_table

        with live_table(self.rows) as self._live:
            yield
        self._live = False

    def update(self, name: str, state: str, log: str = "", note: str = "") -> None:
        """A node has started, or has moved on to another step."""
        began = self.rows[name].began or time.monotonic()
        self.rows[name] = Row(state, "cyan", began, None, log, note)
        self._print(name, note and f" ({note})")

    def finish(self, name: str, outcome: Outcome) -> None:
        began, ended = self.rows[name].began, time.monotonic()
        row = Row(outcome.state, colour_of(outcome), began, ended, note=outcome.reason)
        self.rows[name] = row
        self._print(name, f" after {spoken(row.seconds)}" + (row.note and f": {row.note}"))

    def _print(self, name: str, rest: str) -> None:
        if not self._live:
            paint, row = self._paint, self.rows[name]
            with suppress(OSError):  # a terminal that has gone must not cost a result
                emit(f"{paint(name)}: {paint(row.state, row.colour)}{paint(rest)}\n")
