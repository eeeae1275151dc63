"""Joins a plan's commands into one `verify`, which passes only if each of them does."""

import re
import shlex
from collections.abc import Sequence
from itertools import pairwise

from plangate.syntax.shell import Pipeline, pipelines

_QUOTED = r"""(?s)\\.|"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|(?<![^\s;&|])#[^\n]*+"""
_IGNORES_FAILURE = r"\bset(?: +[-+]\w+)*? +(?:\+\w*e|\+o +errexit)"
_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_BASH_ONLY = r"""(?x) \[\[\s | for\s*\(\( | \w=\( | <\( | <<< | &> | \|& | [ ]==[ ]
    | PIPESTATUS | pipefail | (?<![^\s(])source[ ] | \w\{\w[^\s{}]*,  # src/a{b,c}
"""
# A block has the status of its last step, and the script may go on from that: `{ a; } || b`.
_END_OF_BLOCK = r"[\s;]*(?:[})]|(?:fi|else|elif|esac)(?![^\s;]))"
# After `&&`, these make a condition of what is before them: `grep -q TODO a && exit 1`.
_DECISION = r"(?s)(?:\{.*\s)?(?:exit|return|break|continue)(?![^\s;])|\w+=\w*$"
# Before a `;`, these may fail: a count may be zero, and there may be nothing to clear away.
_MAY_FAIL = r"(?:[ef]?grep|rg) +-[a-zA-Z]*c|(?:rm|p?kill|killall|wait)\b"


def script(text: str) -> str:
    """One command for `sh`. Planners write for bash, so it starts bash where that is needed."""
    guarded = _guarded(text.replace("\r\n", "\n").strip())
    needs_bash = re.search(_BASH_ONLY, re.sub(_QUOTED, "_", guarded))
    return f"bash -c {shlex.quote(guarded)}" if needs_bash else guarded


def _guarded(text: str) -> str:
    """Puts `|| exit` after each step, since a shell gives only the status of the last one.

    `set -e` would not do: it overlooks `! a`, and the `a` of `a && b`.
    """
    if re.search(_IGNORES_FAILURE, text):
        return text
    try:
        found = pipelines(text)
    except ValueError:  # the shell may understand more of it
        return f"set -e\n{text}"
    pieces, done = [], 0
    for step, following in pairwise(found):
        if _must_pass(text, step) and not _reads_status(text, step, following):
            guard = " || return" if step.place == "function" else " || exit"
            pieces += [text[done : step.end], guard]
            done = step.end
    return "".join([*pieces, text[done:]])


def _must_pass(text: str, step: Pipeline) -> bool:
    if step.place == "condition" or step.ending not in (";", "\n"):
        return False
    if re.compile(_END_OF_BLOCK).match(text, step.end):
        return False
    last_stage = text[step.stages[-1][0][0] : step.end]
    if step.ending == ";" and re.match(_MAY_FAIL, last_stage):
        return False
    return not (step.operator == "&&" and re.match(_DECISION, last_stage))


def _reads_status(text: str, step: Pipeline, following: Pipeline) -> bool:
    """Whether the script goes on to look at the step's status. Printing it decides nothing."""
    if not re.search(r"\$\{?\?|PIPESTATUS", text[step.end : following.end]):
        return False
    return not re.fullmatch(r"(?:echo|printf)\s[^|>]*", text[following.start : following.end])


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
