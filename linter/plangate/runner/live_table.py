"""The board as a table that redraws itself."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from rich.console import Console, Group
from rich.live import Live
from rich.text import Text

from plangate.runner import logs
from plangate.runner.progress import Row
from plangate.syntax.text import printable


@contextmanager
def live_table(rows: Mapping[str, Row]) -> Iterator[bool]:
    """Gives whether the terminal can redraw at all."""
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


def _draw(rows: Mapping[str, Row], height: int) -> Group:
    """Where not all fit, what runs comes first, then what failed, then what waits."""
    urgency = {"cyan": 0, "red": 1, "dim": 2}
    fitting = set(sorted(rows, key=lambda name: urgency.get(rows[name].colour, 3))[:height])
    width = min(40, max((Text(printable(name)).cell_len for name in fitting), default=0))
    lines = [_line(name, row, width) for name, row in rows.items() if name in fitting]
    states = Counter("running" if row.colour == "cyan" else row.state for row in rows.values())
    tally = ", ".join(f"{number} {state}" for state, number in states.items())
    return Group(*lines, Text(f"{tally}. Ctrl-C stops the run.", "dim"))


def _line(name: str, row: Row, width: int) -> Text:
    label = Text(printable(name))
    label.truncate(width, overflow="ellipsis", pad=True)
    minutes, seconds = divmod(int(row.seconds), 60)
    clock = "" if row.began is None else f"{minutes}:{seconds:02}"
    last = printable("".join(logs.tail(row.log, 1)) or row.note)
    parts = "  ", label, (f"  {row.state:<11}", row.colour), f" {clock:>6}  ", (last, "dim")
    return Text.assemble(*parts, no_wrap=True, overflow="ellipsis")
