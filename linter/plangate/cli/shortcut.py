"""Parses a simple, correct command line without typer, whose import takes longer than a check.

Anything else, mistakes and `--help` included, gives None and goes to typer.
"""

from collections.abc import Callable, Sequence
from typing import Literal, get_args, get_origin

_WORDS = list[str] | None  # takes all the remaining positions


def parse(command: Callable[..., int], arguments: Sequence[str]) -> dict[str, object] | None:
    """The command's arguments by name, or None if typer must parse them."""
    code = command.__code__
    positions = list(code.co_varnames[: code.co_argcount])
    optional = len(command.__defaults__ or ())
    values: dict[str, object] = {}
    lists: dict[str, list[str]] = {}
    words = iter(arguments)
    for word in words:
        if not word.startswith("-") and positions and _type(command, positions[0]) == _WORDS:
            lists.setdefault(positions[0], []).append(word)
            continue
        if not word.startswith("-") and positions:
            name, value = positions.pop(0), word
        else:
            flag, equals, value = word.partition("=")
            name = flag[2:].replace("-", "_")
            if flag != "--" + name.replace("_", "-") or name not in (command.__kwdefaults__ or ()):
                return None
            if _type(command, name) is bool and not equals:
                values[name] = True
                continue
            value = value if equals else next(words, "-")
        if value.startswith("-") or not _accepts(_type(command, name), value):
            return None
        values[name] = value
    return values | lists if len(positions) <= optional else None


def _type(command: Callable[..., int], name: str) -> object:
    return get_args(command.__annotations__[name])[0]


def _accepts(kind: object, value: str) -> bool:
    if get_origin(kind) is Literal:
        return value in get_args(kind)
    if type(None) in get_args(kind):
        return _accepts(get_args(kind)[0], value)
    return kind is str
