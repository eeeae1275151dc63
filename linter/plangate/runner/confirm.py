"""Gate 3: nothing starts until someone has chosen how."""

import sys
from typing import Literal

from plangate.diagnostic import UserError
from plangate.output.terminal import emit, lines
from plangate.output.text import GATE_3

Mode = Literal["sequential", "parallel"]
_ANSWERS: dict[str, Mode] = {
    "s": "sequential",
    "sequential": "sequential",
    "p": "parallel",
    "parallel": "parallel",
}


def choose(mode: Mode | None) -> Mode:
    """The mode given in advance, or else the answer of the person at the terminal."""
    if mode:
        return mode
    emit(lines(GATE_3))
    if not (sys.stdin and sys.stdin.isatty()):
        message = "Gate 3 needs an answer, and there is no terminal to ask; nothing was started"
        raise UserError(message, "add --mode sequential or --mode parallel")
    # Where the output is redirected, the person must still see the question.
    while True:
        emit("[S]equential, [P]arallel or [Q]uit? ", sys.stderr)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        answer = line.strip().lower()
        if answer in _ANSWERS:
            emit("\n")
            return _ANSWERS[answer]
        if not line or answer in ("q", "quit"):
            raise UserError("no mode was chosen; nothing was started")
