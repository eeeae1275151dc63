"""Writing to standard output: the same bytes everywhere, and colour only on a terminal."""

import errno
import os
import re
import sys
from typing import Literal, TextIO

from plangate.syntax.text import printable

Colour = Literal["bold", "dim", "red", "green", "yellow", "cyan"]
_CODES = {"bold": 1, "dim": 2, "red": "1;31", "green": "1;32", "yellow": 33, "cyan": 36}
_CLOSED_PIPE = errno.EINVAL if os.name == "nt" else errno.EPIPE


class Paint:
    """Makes any text safe to print, and colours it if asked to."""

    def __init__(self, on: bool = False) -> None:
        self._on = on

    def __call__(self, text: str, colour: Colour | None = None) -> str:
        text = printable(text)
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if colour and self._on else text


def paint_for(stream: TextIO | None = None) -> Paint:
    stream = stream or sys.stdout
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    if os.name == "nt" and not any(map(os.environ.get, ("WT_SESSION", "TERM", "TERM_PROGRAM"))):
        wanted = False  # the old console would print the codes as text
    return Paint(wanted and stream is not None and stream.isatty())


def emit(
    text: str, stream: TextIO | None = None, commands: str = "", errors: str = "backslashreplace"
) -> None:
    """Prints text as UTF-8. On GitHub Actions, only `commands` can instruct the runner.

    A pipe that its reader has closed, as `head` does, is no error.
    """
    text = commands + (inert(text) if commands or on_github_actions() else text)
    stream = stream or sys.stdout
    if stream is None:
        return
    try:
        stream.buffer.write(text.encode("utf-8", errors))
        stream.buffer.flush()
    except OSError as error:
        # Python would try the same write again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if error.errno != _CLOSED_PIPE:
            raise


def on_github_actions() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(text: str) -> str:
    """Escapes what the Actions runner obeys: `::` at the start of a line, and `##[` anywhere."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text).replace("##[", "##\\[")


def inert_json(document: str) -> str:
    """As `inert`, for JSON. The data is unchanged, since `##[` can only be inside a string."""
    return document.replace("##[", "##\\u005b")


def lines(parts: list[str]) -> str:
    return "".join(part + "\n" for part in parts)
