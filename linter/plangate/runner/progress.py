"""Shows a run's progress: a live table on a terminal, and a line for each event elsewhere."""

import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from plangate.core.model import Node
from plangate.output.terminal import Colour, emit, paint_for
from plangate.runner.scheduler import Outcome
from plangate.syntax.duration import spoken
from plangate.syntax.redact import redact


class BoardRow(NamedTuple):
    title: str
    state: str = "waiting"
    colour: Colour = "dim"
    began: float | None = None
    ended: float | None = None
    log: str = ""  # absolute; its last line is shown while the node runs
    note: str = ""
    failed: bool = False

    @property
    def is_running(self) -> bool:
        return self.began is not None and self.ended is None

    @property
    def seconds(self) -> float:
        return 0 if self.began is None else (self.ended or time.monotonic()) - self.began


def _colour(outcome: Outcome) -> Colour:
    if outcome.passed is None or outcome.blocked_by:
        return "yellow"
    return "green" if outcome.passed else "red"


class Board:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.rows = {node.id: BoardRow(node.title) for node in nodes}
        self._paint = paint_for()
        self._live = False

    @contextmanager
    def shown(self, live: bool = True) -> Iterator[None]:
        """Shows the live table on a terminal. Pass `live=False` if a person must read or type."""
        if not (live and sys.stdout and sys.stdout.isatty()):
            yield
            return
        from plangate.runner.live_table import live_table

        with live_table(self.rows) as self._live:
            yield
        self._live = False

    def update(self, name: str, state: str, log: str = "", note: str = "") -> None:
        """Shows that a node has started, or has moved on to another step."""
        old = self.rows.get(name) or BoardRow("")
        began = old.began or time.monotonic()
        self.rows[name] = BoardRow(old.title, state, "cyan", began, None, log, note)
        title = "" if old.began else old.title
        notes = ", ".join(filter(None, [title, note]))
        if not old.is_running or (old.state, old.note) != (state, note):
            self._print(name, f" ({notes})" if notes else "")

    def finish(self, name: str, outcome: Outcome) -> None:
        old, ended, note = self.rows[name], time.monotonic(), redact(outcome.reason)
        row = BoardRow(old.title, outcome.state, _colour(outcome), old.began, ended, note=note)
        self.rows[name] = row._replace(failed=outcome.passed is False)
        reason = f": {note}" if note else ""
        self._print(name, f" after {spoken(row.seconds)}{reason}")

    def _print(self, name: str, rest: str) -> None:
        if not self._live:
            paint, row = self._paint, self.rows[name]
            with suppress(OSError):  # a closed terminal must not lose a task's result
                emit(f"{paint(name)}: {paint(row.state, row.colour)}{paint(rest)}\n")
