"""Reads the end of a log, however large the log is."""

import os
import re

from plangate.syntax.redact import redact

_MARGIN = 4096  # extra bytes to read, since half a secret would not be recognised
# A colour code such as `ESC [31m`, or a title or link such as `ESC ]0;build BEL`.
_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
# What `go test -v` adds to the plain output. A check gets that flag; see `quiet_runners`.
_PASSED = r"(?m)^(?:=== (?:RUN|PAUSE|CONT|NAME) .*| *--- (?:PASS|SKIP): .*|PASS)\n"
_MAX_SEARCH = 2**22  # bytes


def answer_file(log: str) -> str:
    """Where an agent may save its last message, apart from its tools' output and token counts."""
    return log.removesuffix(".log") + ".answer"


def answer_or_log(log: str) -> str:
    """The file with an agent's last message if there is one, or else the whole log."""
    return answer_file(log) if os.path.isfile(answer_file(log)) else log


def tail(path: str, lines: int, size: int = 4096) -> list[str]:
    """The last lines that are not blank, with colours removed and secrets masked."""
    return _last_lines(ending(answer_or_log(path), size + _MARGIN), lines, size)


def failure(path: str, lines: int, size: int = 4096) -> list[str]:
    """As `tail`, without the tests that passed, which could crowd out the one that failed."""
    text = re.sub(_PASSED, "", ending(answer_or_log(path), _MAX_SEARCH))
    return _last_lines(text, lines, size)


def _last_lines(text: str, lines: int, size: int) -> list[str]:
    text = redact(text[-size - _MARGIN :])[-size:]
    return [line.rstrip().expandtabs() for line in text.splitlines() if line.strip()][-lines:]


def ending(path: str, size: int) -> str:
    """The last `size` bytes, without their colours."""
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - size))
            return _ESCAPES.sub("", file.read(size).decode(errors="replace"))
    except OSError:
        return ""
