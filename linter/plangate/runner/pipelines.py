"""Rewrites a shell command, so that `tests | tee log` ends with the status of the tests.

`pipefail` would not do: dash lacks it, and it changes the meaning of `command | grep -q text`.
Only the pipelines that end in viewers are touched, and the result is plain POSIX shell.
"""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

from plangate.runner.process import Command
from plangate.syntax.shell import Pipeline, Span, pipelines

CUT_OFF = "plangate: head cut off the command before it"
# Viewers: programs that show or save their input, and whose exit status says nothing about it.
_VIEWER = r"""(?x) (?:\S*/)? (?:
    tee | tail | head | cat | less | more | sed | cut | tr | sort | uniq | nl | ts | column | fold
  | xcpretty | xcbeautify | grep \s+ -[EFi]*v[EFi]*
) (?!\S)"""
# A search that feeds a viewer is only a filter, so finding nothing is not a failure.
_FILTER = r"(?:[ef]?grep|rg|awk)\s"
_SHELL = r"""(?x) (?: (?: \w+=\S* | env | timeout\ \w+ ) \  )*  # timeout 5 /bin/bash -e -c
    (?:\S*/)? (?:ba|da|z)?sh (?:\ -[a-z]+)* \ -[a-z]*c"""
_IS_ALLOWED = r" *\|\| *(?:true|:)(?!\w)"
_LITERAL = r"""(?:'[^']*'|"[^"$`\\]*")+"""  # a word in which the shell expands nothing

# A stage's status, and the end of `head`, reach the last group through descriptor 8.
# Descriptor 9 is the real output, and 7 is the log. 141 is death by SIGPIPE.
_OPEN = (
    " ( _pg=$?; ( trap 'echo last $? >&8' EXIT; { ( trap 'echo $? >&8' EXIT; (exit $_pg) && :; ( "
)
_AFTER_SOURCE = " ) 8>&- 9>&- ) "
_CLOSE = (
    " ; } >&9 ) 8>&1 | { _pg=0 _cut=; while read -r _a _b; do case $_a in"
    " head) _cut=1;; 0) ;; last) [ $_pg != 0 ] || _pg=$_b;;"
    f' *) if [ "$_cut" ] || [ $_a = 141 ]; then echo "{CUT_OFF}" >&7; else _pg=$_a; fi;;'
    " esac; done; exit $_pg; } ) 9>&1"
)

Edit = tuple[int, int, str]


def strict(command: Command) -> Command:
    if isinstance(command, str):
        return _strict(command)
    return [*command[:-1], _strict(command[-1])] if is_script(command) else command


def is_script(command: Command) -> bool:
    """Whether a shell reads it: text, or a list such as `["sh", "-c", "a; b"]`."""
    return isinstance(command, str) or bool(re.fullmatch(_SHELL, " ".join(command[:-1])))


def _strict(text: str) -> str:
    try:
        return rewritten(text, _strict_edits) if "|" in text else text
    except ValueError:  # the shell will say what is wrong with it
        return text


def rewritten(text: str, edits_of: Callable[[str, list[Pipeline]], Iterable[Edit]]) -> str:
    """Edits a script, also inside its `sh -c '…'`. Raises ValueError if it is not whole."""
    found = pipelines(text)
    edits = list(edits_of(text, found))
    counted = [each for each in found if not re.compile(_IS_ALLOWED).match(text, each.end)]
    for stage in (stage for each in counted for stage in each.stages):
        start, end = stage[-1]
        is_shell = re.fullmatch(_SHELL, text[stage[0][0] : start].strip())
        if is_shell and re.fullmatch(_LITERAL, text[start:end]):
            inner = "".join(shlex.split(text[start:end]))
            with suppress(ValueError):
                if (new := rewritten(inner, edits_of)) != inner:
                    edits.append((start, end, shlex.quote(new)))
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[done:start], new, " "]  # the space keeps it apart from a `#` that follows
        done = end
    return "".join([*pieces, text[done:]])


def first_viewer(text: str, stages: list[list[Span]]) -> int:
    """The index of the first of the viewers that end a pipeline, or else its length."""
    first = len(stages)
    while first > 1:
        stage = stages[first - 1]
        words = text[stage[0][0] : stage[-1][1]]
        is_filter = first < len(stages) and re.match(_FILTER, words)
        if not is_filter and not re.match(_VIEWER, words):
            break
        first -= 1
    return first


def _strict_edits(text: str, found: list[Pipeline]) -> list[Edit]:
    # A command that uses these descriptors itself must keep them.
    if re.search(r"(?<!\S)[789][<>]|[<>]&[789]", text):
        return []
    edits = [edit for each in found for edit in _edits(text, each.stages)]
    return [(0, 0, "exec 7>&2; "), *edits] if edits else []


def _edits(text: str, stages: list[list[Span]]) -> Iterator[Edit]:
    spans = [(stage[0][0], stage[-1][1]) for stage in stages]
    first = first_viewer(text, stages)
    if first == len(spans):
        return
    start, source_end, end = spans[0][0], spans[first - 1][1], spans[-1][1]
    yield start, start, _OPEN
    yield source_end, source_end, _AFTER_SOURCE
    for begin, finish in spans[first:]:
        if re.match(r"(?:\S*/)?head\b", text[begin:finish]):
            yield begin, begin, "{ "
            yield finish, finish, " && echo head >&8; }"
    yield end, end, _CLOSE
