"""Questions for the user. Gate 3 is the one before a run: sequential, parallel or quit."""

import sys
from collections.abc import Container
from typing import Literal

from plangate.diagnostic import UserError
from plangate.output.terminal import emit, lines
from plangate.output.text import GATE_3
from plangate.syntax.text import printable

Mode = Literal["sequential", "parallel"]
_ANSWERS: dict[str, Mode] = {
    "s": "sequential",
    "sequential": "sequential",
    "p": "parallel",
    "parallel": "parallel",
}


def has_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def pick(question: str, choices: list[str]) -> int:
    """Asks the person at the terminal to choose, and returns the index of the choice."""
    listed = [f"  {number}. {printable(each)}" for number, each in enumerate(choices, 1)]
    emit(lines([question, *listed]), sys.stderr)
    answers = {str(number + 1): number for number in range(len(choices))}
    return answers[_ask("Its number, or [Q]uit? ", answers, "nothing was chosen")]


def choose(mode: Mode | None) -> Mode:
    """The mode given in advance, or else the answer of the person at the terminal."""
    if mode:
        return mode
    emit(lines(GATE_3))
    if not has_terminal():
        message = "Gate 3 needs an answer, and there is no terminal to ask; nothing was started"
        raise UserError(message, "add --mode sequential or --mode parallel")
    question = "[S]equential, [P]arallel or [Q]uit? "
    return _ANSWERS[_ask(question, _ANSWERS, "no mode was chosen")]


def _ask(question: str, answers: Container[str], refusal: str) -> str:
    while True:
        emit(question, sys.stderr)  # where the output is redirected, the person must still see it
        line = sys.stdin.buffer.readline().decode(errors="replace")
        answer = line.strip().lower()
        if answer in answers:
            emit("\n")
            return answer
        if not line or answer in ("q", "quit"):
            raise UserError(f"{refusal}; nothing was started")
