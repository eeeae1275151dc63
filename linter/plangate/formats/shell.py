"""Joins a plan's commands into one `verify`, which passes only if each of their steps does."""

import re
import shlex
from collections.abc import Iterator, Sequence

from plangate.diagnostic import Span
from plangate.syntax.shell import Pipeline, pipelines

STEP_FAILED = r"plangate: the check fails, since a step exited (\d+)"
# It says so in the log and keeps the status, so that the script goes on just as it was written.
_FAILED = """\
failed() { set -- $?; echo "plangate: the check fails, since a step exited $1" >&2; return $1; }
"""
_QUOTED = r"""(?s)\\.|"(?>(?:[^"\\]|\\.)*)"|'[^']*+'|(?<![^\s;&|])#[^\n]*+"""
_IGNORES_FAILURE = r"\bset(?: +[-+]\w+)*? +(?:\+\w*e|\+o +errexit)"
_STOPS_AT_FAILURE = r"\bset(?: +[-+]\w+)*? +-\w*e|errexit"
_BASH_SYNTAX = r"""(?x) \[\[\s | (?<!\$)\(\( | \w=\( | <\( | <<< | &> | \|& | [ ]==[ ]
    | \$_  # $'a\tb', once its quotes are masked
    | pipefail | (?<![^\s(]) (?:source|function|pushd|time)[ ]
    | \w\{\w[^\s{}]*, | \{\w+\.\.\w+\}  # src/a{b,c} or {1..3}
"""
_BASH_EXPANSION = r"PIPESTATUS|\$\{\w+(?::\d|/|\^|,|\[)"  # ${name:0:3}, also in double quotes
_ASSIGNMENT = r"""\w+=(?:"?\$\(.*\)"?|`.*`|\S*)"""
# After `&&`, these make a condition of what is before them: `grep -q TODO a && exit 1`.
_DECISION = rf"""(?xs) (?: [({{] (?:.*[;\n])? \s* )?  # also as the last step of a group
    (?: (?:exit|return|break|continue) (?:[ ]\S+?)? | {_ASSIGNMENT} ) [\s;)}}]*"""
_CLEANS_UP = r"(?:rm|p?kill|killall)\s|wait\s.*2>"
# Before a `;`, these may fail: a count that is zero, and output that is saved to be read.
_MAY_FAIL = r"(?:[ef]?grep|rg) +-[a-zA-Z]*c|.*\s> *(?!/dev/|&)\S"
_BLOCKS = ("{", "if", "case", "for", "while", "until")


def script(text: str) -> str:
    """One command for `sh`. Planners write for bash, so it starts bash where that is needed."""
    text = text.replace("\r\n", "\n").strip()
    unquoted = re.sub(_QUOTED, "_", text)
    if re.search(_BASH_SYNTAX, unquoted) or re.search(_BASH_EXPANSION, text):
        return f"bash -c {shlex.quote(_guarded(text))}"
    return _guarded(text)


def _guarded(text: str) -> str:
    """Puts `|| failed` after each step, since a shell gives only the status of the last one.

    Stopping at the first failure would not do: a later step may put the user's files back.
    """
    if re.search(_IGNORES_FAILURE, text):
        return text
    try:
        steps = list(_steps_to_guard(text))
    except ValueError:  # the shell may understand more of it
        return f"set -e\n{text}"
    pieces, done = [], 0
    for step in reversed(steps):
        # After a failed `cd`, the next steps would work on the wrong folder.
        is_cd = step.operator != "&&" and text.startswith("cd ", step.start)
        pieces += [text[done : step.end], " || exit" if is_cd else " || failed"]
        done = step.end
    head = _FAILED if " || failed" in pieces else ""
    return "".join([head, *pieces, text[done:]])


def _steps_to_guard(text: str) -> Iterator[Pipeline]:
    """From the last to the first, so that a block comes before the steps in it."""
    excused: list[Span] = []  # blocks whose failure the script itself deals with
    following = None
    for step in reversed(pipelines(text)):
        while excused and step.end <= excused[-1][0]:
            excused.pop()
        if not excused or step.start >= excused[-1][1]:
            if _is_dealt_with(text, step, following):
                excused.append((step.start, step.end))
            else:
                # So are those that are negated, or that feed a pipe.
                last_stage = step.end if step.operator == "!" else step.stages[-1][0][0]
                excused.append((step.start, last_stage))
                if following and _must_pass(text, step):
                    yield step
        following = step


def _is_dealt_with(text: str, step: Pipeline, following: Pipeline | None) -> bool:
    """Whether the script goes on to use the step's status. Printing it decides nothing."""
    if step.ending == "||":
        return True
    if not following:
        return False
    after = text[step.end : following.end]
    if re.fullmatch(r" *; *(?:true|:)", after):
        return True
    only_prints = re.fullmatch(r"(?:echo|printf)\s[^|>]*", text[following.start : following.end])
    return bool(re.search(r"\$\{?\?|PIPESTATUS", after)) and not only_prints


def _must_pass(text: str, step: Pipeline) -> bool:
    if not step.is_step or step.ending not in (";", ";;", "\n"):
        return False
    last_stage = text[step.stages[-1][0][0] : step.end]
    if step.operator == "&&":
        return not re.fullmatch(_DECISION, last_stage)
    is_block = len(step.stages) == 1 and last_stage.split(maxsplit=1)[0] in _BLOCKS
    if is_block and step.operator != "!":
        return False  # its own steps are guarded
    if re.match(_CLEANS_UP, last_stage) or (step.ending == ";" and re.match(_MAY_FAIL, last_stage)):
        return False
    return not re.fullmatch(_ASSIGNMENT, last_stage, re.DOTALL)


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
