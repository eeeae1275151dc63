"""Reads the end of a log, however large the log is."""

import os
import re

from plangate.syntax.redact import redact

_MARGIN = 4096  # a secret that the cut falls in would not be known for one
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")


def tail(path: str, lines: int, size: int = 4096) -> list[str]:
    """The last lines that say something, fit to be shown: with no colours and no secrets."""
    text = redact(ending(path, size + _MARGIN))[-size:]
    return [line.rstrip().expandtabs() for line in text.splitlines() if line.strip()][-lines:]


def ending(path: str, size: int) -> str:
    """The last `size` bytes, without their colours."""
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return _ESCAPES.sub("", file.read(size).decode(errors="replace"))
    except OSError:
        return ""
