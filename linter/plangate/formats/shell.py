"""Joins a plan's scripts into one `verify`. The runner sees to it that each step must pass."""

import re
import shlex
from collections.abc import Sequence

_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_ONLY_CD = r"cd [^;&|\n]*"
_ONLY_PREPARES = rf"{_ONLY_CD}|(?:export|source|\.) [^;&|\n]*|\w+=(?:\S*|\$\([^()]*\))"


def script(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def all_of(scripts: Sequence[str]) -> str:
    """Joins separate checks with `&&`, so that none affects another."""
    distinct = list(dict.fromkeys(scripts))
    return " &&\n".join(map(_apart, distinct)) if len(distinct) > 1 else "".join(distinct)


def in_turn(steps: Sequence[str]) -> str:
    """Joins the items of a list with `&&`. One that only prepares, as `cd web` does, carries over.

    `cd web && make` holds for itself alone, unless an item such as `cd ..` shows otherwise.
    """
    if len(steps) < 2:
        return "".join(steps)
    shares_folder = any(re.fullmatch(_ONLY_CD, step) for step in steps)
    joined = []
    for step in steps:
        if re.fullmatch(_ONLY_PREPARES, step) and "#" not in step:
            joined.append(step)
        elif shares_folder and step.startswith("cd "):
            joined.append(f"{{ {step}\n}}")
        else:
            joined.append(_apart(step))
    return " &&\n".join(joined)


def _apart(command: str) -> str:
    """The command in a shell of its own."""
    if re.search(_STOPS_AT_FAILURE, command):  # a subshell ignores `set -e` before an `&&`
        return f"bash -c {shlex.quote(command)}"
    start = "( " if command.startswith("(") else "("  # `((` is arithmetic
    return f"{start}{command}\n)" if "#" in command or "<<" in command else f"{start}{command})"
