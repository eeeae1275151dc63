"""Joins a plan's scripts into one `verify`. The runner sees to it that each step must pass."""

import re
from collections.abc import Sequence

_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_AFFECTS_THE_SHELL = r"(?<![^\s;&|({])(?:cd|pushd|exit|exec|set|trap)\b"
_ONLY_PREPARES = r"(?:cd|pushd|set) [^;&|\n]*|popd|trap .*"


def script(text: str) -> str:
    return text.replace("\r\n", "\n").strip()


def all_of(scripts: Sequence[str]) -> str:
    """Joins separate checks with `&&`, each in a subshell so that it affects no other."""
    distinct = list(dict.fromkeys(scripts))
    if len(distinct) < 2:
        return "".join(distinct)
    if any(re.search(_STOPS_AT_FAILURE, each) for each in distinct):
        # A shell ignores `set -e` in everything that stands before an `&&`.
        return "\n".join(map(_subshell, distinct))
    return " &&\n".join(map(_subshell, distinct))


def in_turn(steps: Sequence[str]) -> str:
    """Joins the items of a list as the lines of one script, since a later one may clean up.

    `cd web && make` holds only for its own item, unless one such as `cd ..` shows otherwise.
    """
    if len(steps) < 2 or any(re.fullmatch(_ONLY_PREPARES, step) for step in steps):
        return "\n".join(steps)
    return "\n".join(_subshell(s) if re.search(_AFFECTS_THE_SHELL, s) else s for s in steps)


def _subshell(command: str) -> str:
    start = "( " if command.startswith("(") else "("  # `((` is arithmetic
    return f"{start}{command}\n)" if "#" in command or "<<" in command else f"{start}{command})"
