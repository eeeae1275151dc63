"""What a rule says about a plan: where, what is wrong, and how to mend it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]
Route = tuple[str | int, ...]
Span = tuple[int, int]  # character offsets into the decoded text, the end excluded


class UserError(Exception):
    """Trouble that is neither a verdict nor a bug: bad usage, bad configuration, no plan."""

    def __init__(self, message: str, help: str = "") -> None:
        super().__init__(message)
        self.help = help


class Unreadable(Exception):
    """A file that cannot be read or parsed. The message completes "<file> …"."""

    def __init__(self, message: str, help: str, offset: int = 0) -> None:
        super().__init__(message)
        self.help = help
        self.offset = offset

    def fault(self, path: str, tasks: Sequence[str] = ()) -> "Fault":
        place = Place(path, span=(self.offset, self.offset + 1))
        return Fault(f"{path.rpartition('/')[2]} {self}", self.help, place, tasks)


class Place(NamedTuple):
    """A spot in a file. Its line and column are worked out only if it is reported."""

    path: str
    route: Route = ()  # keys and indexes into JSON, YAML or TOML
    span: Span | None = None  # for text that has no routes
    words: str = ""  # narrows the spot to these words
    on_key: bool = False
    note: str = ""  # why a related place is shown


class Location(NamedTuple):
    """Lines and columns count from 1, in characters. The end column is excluded."""

    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class Edit(NamedTuple):
    """One change to a document. `append` creates a missing list; `rename` acts on the key.

    A `set` on a place that has a span replaces that text with the value. A `note` changes nothing:
    `fix` shows its place and the place's `note`, for what the author still has to mend there.
    """

    action: Literal["set", "append", "remove", "rename", "note"]
    place: Place
    value: str | int | list[str] = ""


class Fix(NamedTuple):
    title: str
    edits: Sequence[Edit]
    orders: Sequence[tuple[str, str]] = ()  # pairs of ids: the second will wait for the first


class Fault(NamedTuple):
    """A finding as a rule or a loader states it, before levels and waivers are applied."""

    message: str
    help: str
    place: Place
    tasks: Sequence[str] = ()
    related: Sequence[Place] = ()
    fix: Fix | None = None
    sure: bool = True  # False if it is only likely, which makes it a warning
    subject: str = ""  # the project path that it is about, if any
    # For a collision: no task of one side should run beside a task of the other.
    sides: tuple[Sequence[str], Sequence[str]] | None = None
    # For a missing step: the first task should come before the second.
    order: tuple[str, str] | None = None
    asks: bool = False  # the help is a question, so nothing can be added to its sentence
    routine: bool = False  # so common that text output folds such warnings into one entry
