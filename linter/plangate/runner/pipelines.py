"""Rewrites a shell command, so that `tests | tee log` ends with the status of the tests.

`pipefail` would not do: dash lacks it, and it changes the meaning of `command | grep -q text`.
Only the pipelines that end in viewers are touched, and the result is plain POSIX shell.
"""

import re
import shlex
from collections.abc import Iterator

from plangate.runner.process import Command
from plangate.syntax.shell import Span, pipelines

CUT_OFF = "plangate: head cut off the command before it"
# Viewers: programs that show or save their input, and whose exit status says nothing about it.
_VIEWER = r"""(?x) (?:\S*/)? (?:
    tee | tail | head | cat | less | more | sed | cut | tr | sort | uniq | nl | ts | column | fold
  | xcpretty | xcbeautify | grep \s+ -[EFi]*v[EFi]*
) (?!\S)"""
# A search that feeds a viewer is only a filter, so finding nothing is not a failure.
_FILTER = r"(?:[ef]?grep|rg|awk)\s"
_SHELL = r"(?:\S*/)?(?:ba|da|z)?sh(?: -[a-z]+)* -[a-z]*c"  # /bin/bash -e -c

# A stage's status, and the end of `head`, reach the last group through descriptor 8.
# Descriptor 9 is the real output, and 7 is the log. 141 is death by SIGPIPE.
_OPEN = (
    "( _pg=$?; ( trap 'echo last $? >&8' EXIT; { ( trap 'echo $? >&8' EXIT; (exit $_pg) && :; ( "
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
    if not isinstance(command, str):
        if re.fullmatch(_SHELL, " ".join(command[:-1])):
            return [*command[:-1], _strict(command[-1])]
        return command
    return _strict(command)


def _strict(text: str) -> str:
    # A command that uses these descriptors itself must keep them.
    if "|" not in text or re.search(r"(?<!\S)[789][<>]|[<>]&[789]", text):
        return text
    try:
        edits = [edit for each in pipelines(text) for edit in _edits(text, each.stages)]
    except ValueError:  # the shell will say what is wrong with it
        return text
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        pieces += [text[done:start], new]
        done = end
    return "".join(["exec 7>&2; ", *pieces, text[done:]]) if edits else text


def _edits(text: str, stages: list[list[Span]]) -> Iterator[Edit]:
    spans = [(stage[0][0], stage[-1][1]) for stage in stages]
    for stage in stages:
        yield from _inner_script(text, stage)
    first = len(spans)  # the index of the first of the viewers that end the pipeline
    while first > 1:
        stage_text = text[slice(*spans[first - 1])]
        is_filter = first < len(spans) and re.match(_FILTER, stage_text)
        if not is_filter and not re.match(_VIEWER, stage_text):
            break
        first -= 1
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


def _inner_script(text: str, stage: list[Span]) -> Iterator[Edit]:
    """Rewrites the script of `sh -c '…'`, if the outer shell expands nothing in it."""
    start, end = stage[-1]
    word = text[start:end]
    is_literal = re.fullmatch(r"""'[^']*'|"[^"$`\\]*\"""", word)
    if is_literal and re.fullmatch(_SHELL, text[stage[0][0] : start].strip()):
        script = _strict(word[1:-1])
        if script != word[1:-1]:
            yield start, end, shlex.quote(script)
