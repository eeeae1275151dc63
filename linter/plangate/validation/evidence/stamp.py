"""What the runner records in an evidence folder, so that a later audit judges it the same.

It holds no modification time and no absolute path, since evidence travels between machines.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Unreadable
from plangate.project.git import ask
from plangate.syntax import json_text, schema

# `running` stays behind when plangate itself is killed.
State = Literal["running", "exited", "delivered", "stopped"]


class Stamp(NamedTuple):
    platform: str
    run: str
    commit: str | None
    definition: str
    schedule: str
    upstream: Mapping[str, str | None]  # the run that each dependency's evidence came from
    started: str
    state: State = "running"
    status: int | None = None  # of a command that exited
    cause: str = ""  # why it stopped; completes "the validator …"
    seconds: float | None = None
    files: Mapping[str, str] | None = None  # SHA-256 by name, as the validator left them
    changes: Sequence[str] = ()  # what the run saw happen to them afterwards
    reused: bool = False  # the validator brought back another run's stamp
    content: Mapping[str, Any] | None = None  # what was validated; see `content.Content`
    # Of a command whose status is its verdict:
    failure: str = ""  # why it failed, though it exited with 0; completes "the command …"
    tests: Mapping[str, int] | None = None  # how many passed, failed and were skipped

    def encoded(self) -> bytes:
        return (json.dumps({"version": 1, **self._asdict()}, indent=2) + "\n").encode()


def parse(text: str) -> Stamp:
    """Reads a stamp, or raises `Unreadable`."""
    data, _ = json_text.parse(text)
    for problem in schema.problems("stamp", data):
        raise Unreadable(f"is not a stamp that this plangate reads: {problem.message}", "")
    return Stamp(**{key: value for key, value in data.items() if key in Stamp._fields})


def head(root: str) -> str | None:
    return ask(root, "rev-parse", "--verify", "--quiet", "HEAD")


def current(context: Context) -> str | None:
    """The project's commit, for `Context.once`."""
    return head(context.project.root)
