"""What the JSON and YAML readers have in common."""

from typing import NamedTuple

from plangate.diagnostic import Route, Unreadable

MAX_DEPTH = 64


class Number(float):
    """A number that remembers its spelling, since an id such as 22.10 is not 22.1."""

    text = ""

    def __repr__(self) -> str:
        return self.text


def number(text: str) -> Number:
    value = Number(text)
    value.text = text
    return value


class Member(NamedTuple):
    """The offsets of a value and of its key. Without a key, both key offsets are `start`."""

    key_start: int
    key_end: int
    start: int
    end: int


Members = dict[Route, Member]


def too_deep() -> Unreadable:
    return Unreadable(f"is nested more than {MAX_DEPTH} levels deep", "flatten the data")


def text_of(value: object) -> str:
    """Text as it is, a number as it was written, and nothing for anything else."""
    if isinstance(value, str):
        return value
    return repr(value) if isinstance(value, int | float) and not isinstance(value, bool) else ""


def texts_of(value: object) -> list[str]:
    """The best reading of what should be a list of texts. Items keep their positions."""
    if isinstance(value, list):
        return [text_of(item) for item in value]
    text = text_of(value)
    return [text] if text else []
