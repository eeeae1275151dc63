"""Joins a plan's commands into one `verify`, which passes only if each of them does."""

import re
import shlex
from collections.abc import Sequence

_QUOTED = r"""(?s)\\.|"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|(?<![^\s;&|])#[^\n]*+"""
# A script that cannot be split into lines: it has a loop, a condition or a here-document.
_PROGRAM = r"(?m)<<|[({]\s*$|(?:^|[;&|])\s*(?:if|for|while|until|case)\s"
# A script that decides for itself which of its commands may fail.
_OWN_RULES = r"\$\?|\bset(?: +[-+]\w+)*? +[-+]\w*e|errexit"
_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_BASH_ONLY = r"\[\[ |<\(|<<<|&>|\|&|PIPESTATUS|pipefail|(?<![^\s(])source |\w\{\w[^\s{}]*,| == "


def script(text: str) -> str:
    """One command for `sh`. Planners write for bash, so it starts bash where that is needed."""
    joined = _joined(text.replace("\r\n", "\n").strip())
    needs_bash = re.search(_BASH_ONLY, re.sub(_QUOTED, "_", joined))
    return f"bash -c {shlex.quote(joined)}" if needs_bash else joined


def _joined(text: str) -> str:
    """Joins plain lines with `&&`, since a shell gives only the status of the last line.

    Lines that cannot be joined, as in a loop or in brackets, run under `set -e` instead.
    """
    if "\n" not in text or re.search(_OWN_RULES, text):
        return text
    if re.search(_PROGRAM, text):
        return f"set -e\n{text}"
    code = re.sub(_QUOTED, _masked, text)
    commands = []
    for line in re.finditer(r"\S(?:[^\n]*(?:&&|\|)\s*\n)*[^\n]*", code):
        if sum(map(line[0].count, "({")) != sum(map(line[0].count, ")}")):
            return f"set -e\n{text}"
        start, end = line.start(), line.start() + len(line[0].rstrip())
        commands.append((text[start:end], code[start:end]))
    if len(commands) == 1:
        return commands[0][0]
    return " &&\n".join(_grouped(*each) for each in commands)


def _masked(found: re.Match[str]) -> str:
    """Spaces for a comment and underscores for quoted text, so that offsets hold."""
    filler = " " if found[0].startswith("#") else "_"
    return filler * len(found[0])


def _grouped(command: str, bare: str) -> str:
    if bare.endswith(("&", ";")):
        return f"{{ {command} }}"
    return f"{{ {command}; }}" if "||" in bare or ";" in bare else command


def all_of(commands: Sequence[str]) -> str:
    """Joins commands with `&&`, each in a subshell so that a `cd` or `exit` affects no other."""
    distinct = list(dict.fromkeys(commands))
    if len(distinct) < 2:
        return "".join(distinct)
    if any(re.search(_STOPS_AT_FAILURE, command) for command in distinct):
        # A shell ignores `set -e` in everything that stands before an `&&`.
        return "\n".join(["set -e", *(f"(set +e\n{command}\n)" for command in distinct)])
    return " &&\n".join(map(_subshell, distinct))


def _subshell(command: str) -> str:
    start = "( " if command.startswith("(") else "("  # `((` is arithmetic
    return f"{start}{command}\n)" if "#" in command or "<<" in command else f"{start}{command})"
