"""Shows a run's progress as a table that redraws itself."""

import os
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from plangate.runner import logs
from plangate.runner.progress import BoardRow
from plangate.syntax.text import printable


@contextmanager
def live_table(rows: Mapping[str, BoardRow]) -> Iterator[bool]:
    """Shows the table while the block runs. Yields whether the terminal can redraw."""
    console = Console()
    live = Live(
        get_renderable=lambda: _draw(dict(rows), console.height - 2),
        console=console,
        transient=True,
        refresh_per_second=5,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    live.start(refresh=True)
    try:
        yield console.is_interactive
    finally:
        with suppress(OSError):
            live.stop()


def _draw(rows: Mapping[str, BoardRow], height: int) -> Group:
    """The table. If not all rows fit, it prefers running tasks, then failed, then waiting."""
    fitting = set(sorted(rows, key=lambda name: _urgency(rows[name]))[:height])
    labels = {name: Text(printable(f"{name}  {rows[name].title}")) for name in fitting}
    width = min(44, max((label.cell_len for label in labels.values()), default=0))
    lines = [_line(labels[name], row, width) for name, row in rows.items() if name in fitting]
    states = Counter("running" if row.is_running else row.state for row in rows.values())
    tally = ", ".join(f"{number} {state}" for state, number in states.items())
    return Group(*lines, Text(f"{tally}. Ctrl-C stops the run.", "dim"))


def _urgency(row: BoardRow) -> tuple[bool, bool, bool]:
    return not row.is_running, not row.failed, row.ended is not None


def _line(label: Text, row: BoardRow, width: int) -> Text:
    label.truncate(width, overflow="ellipsis", pad=True)
    clock = "" if row.began is None else _clock(row.seconds)
    last = printable("".join(logs.tail(row.log, 1)) or row.note)
    with suppress(OSError):
        last = f"({_clock(time.time() - os.path.getmtime(row.log))} ago) {last}"
    parts = "  ", label, (f"  {row.state:<11}", row.colour), f" {clock:>6}  ", (last, "dim")
    return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")


def _clock(seconds: float) -> str:
    minutes, rest = divmod(max(0, int(seconds)), 60)
    return f"{minutes}:{rest:02}"
