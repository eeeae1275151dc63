"""What a check proves. It is the same for a task's `verify` and a platform's command."""

from typing import Literal, NamedTuple

from plangate.runner.process import Command, Exit


class Proof(NamedTuple):
    result: Literal["passed", "failed", "nothing"]
    reason: str = ""  # completes "the command …", unless it passed


class Watch:
    """Made just before a check starts in a folder. `command` is what to execute."""

    def __init__(self, command: Command, folder: str) -> None:
        self.command = command

    def proof(self, exit: Exit, log: str) -> Proof:
        return Proof("passed") if exit.ok else Proof("failed", str(exit))
