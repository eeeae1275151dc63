"""Joins a plan's scripts into one `verify`. The runner sees to it that each step must pass."""

import re
import shlex
from collections.abc import Sequence

_QUOTED = r"""(?s)\\.|"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|(?<![^\s;&|])#[^\n]*+"""
_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_BASH_SYNTAX = r"""(?x) \[\[\s | (?<!\$)\(\( | \w=\( | <\( | <<< | &> | \|& | [ ]==[ ]
    | \$_  # $'a\tb', once its quotes are masked
    | pipefail | [ ]ERR\b | (?<![^\s(]) (?:source|function|pushd|time)[ ]
    | \w\{\w[^\s{}]*, | \{\w+\.\.\w+\}  # src/a{b,c} or {1..3}
"""
_BASH_EXPANSION = r"PIPESTATUS|\$\{\w+(?::\d|/|\^|,|\[)"  # ${name:0:3}, also in double quotes


def script(text: str) -> str:
    """One command for `sh`. Planners write for bash, so it starts bash where that is needed."""
    text = text.replace("\r\n", "\n").strip()
    unquoted = re.sub(_QUOTED, "_", text)
    if re.search(_BASH_SYNTAX, unquoted) or re.search(_BASH_EXPANSION, text):
        return f"bash -c {shlex.quote(text)}"
    return text


def all_of(commands: Sequence[str]) -> str:
    """Joins commands with `&&`, each in a subshell so that a `cd` or `exit` affects no other."""
    distinct = list(dict.fromkeys(commands))
    if len(distinct) < 2:
        return "".join(distinct)
    if any(re.search(_STOPS_AT_FAILURE, command) for command in distinct):
        # A shell ignores `set -e` in everything that stands before an `&&`.
        return "\n".join(map(_subshell, distinct))
    return " &&\n".join(map(_subshell, distinct))


def _subshell(command: str) -> str:
    start = "( " if command.startswith("(") else "("  # `((` is arithmetic
    return f"{start}{command}\n)" if "#" in command or "<<" in command else f"{start}{command})"
