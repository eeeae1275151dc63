"""Rewrites a shell command, so that `tests | tee log` ends with the status of the tests.

`pipefail` would not do: dash lacks it, and it changes the meaning of `command | grep -q text`.
Only the pipelines that end in viewers are touched, and the result is plain POSIX shell.
"""

import re
import shlex
from collections.abc import Iterator

from plangate.runner.process import Command

CUT_OFF = "plangate: head cut off the command before it"
# Viewers: programs that show or save their input, and whose exit status says nothing about it.
_VIEWER = r"""(?x) (?:\S*/)? (?:
    tee | tail | head | cat | less | more | sed | cut | tr | sort | uniq | nl | ts | column | fold
  | xcpretty | xcbeautify | grep \s+ -[EFi]*v[EFi]*
) (?!\S)"""
# A search that feeds a viewer is only a filter, so finding nothing is not a failure.
_FILTER = r"(?:[ef]?grep|rg|awk)\s"
_SHELL = r"(?:\S*/)?(?:ba|da|z)?sh(?: -[a-z]+)* -[a-z]*c"  # /bin/bash -e -c
_FUNCTION_HEAD = r"(?:function\s+)?[\w.:-]+[\s\\]*\([\s\\]*\)"  # my-check()
_OPERATOR = re.compile(r"\d*(?:<<<|<<-?|[<>]&|>\||[<>]+)|&&|\|\||;;|\|&|[|&;()\n]")
_BLANK = re.compile(r"(?:[ \t]|\\\n)*(?:#.*)?")
_OPENERS = {"(": ")", "{": "}", "if": "fi", "case": "esac"} | dict.fromkeys(
    ("for", "while", "until"), "done"
)
_BEFORE_A_COMMAND = ("!", "then", "else", "elif", "do")
_SEPARATORS = ("&&", "||", ";", ";;", "&", "\n")
_CLOSERS = {"'": "'", '"': '"', "`": "`", "$(": ")", "${": "}", "(": ")"}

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
Span = tuple[int, int]


class _Level:
    """The pipeline that is being read, inside a compound command that `closer` ends."""

    def __init__(self, closer: str = "", is_pattern: bool = False) -> None:
        self.closer = closer
        self.stages: list[list[Span]] = [[]]
        self.is_pattern = is_pattern  # in a `case` pattern, where `|` and `)` mean something else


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
        edits = [edit for stages in _pipelines(text) for edit in _edits(text, stages)]
    except (ValueError, RecursionError):  # the shell will say what is wrong with it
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


def _pipelines(text: str) -> Iterator[list[list[Span]]]:
    """The tokens of each stage of every pipeline, the inner pipelines first."""
    levels = [_Level()]
    for start, end in _tokens(text):
        token, level = text[start:end], levels[-1]
        stage = level.stages[-1]
        is_first = not stage
        takes_keyword = is_first or _is_compound(text, stage)
        if token == level.closer and (takes_keyword or token == ")"):
            yield from _finish(levels.pop())
            outer = levels[-1].stages[-1]
            outer.append((start, end))
            if re.fullmatch(_FUNCTION_HEAD, text[outer[0][0] : end]):  # its body follows
                outer.clear()
        elif level.is_pattern:
            level.is_pattern = token != ")"
        elif token in ("|", "|&"):
            level.stages.append([])
        elif token == "\n" and is_first:
            continue
        elif token in _SEPARATORS or (token in _BEFORE_A_COMMAND and takes_keyword):
            yield from _finish(level)
            level.is_pattern = token == ";;"
        else:
            if token == "{" and len(stage) == 2 and text[slice(*stage[0])] == "function":
                stage.clear()  # bash's `function name {`
                is_first = True
            stage.append((start, end))
            if token == "(" or (is_first and token in _OPENERS):
                levels.append(_Level(_OPENERS[token], is_pattern=token == "case"))
    if len(levels) > 1:
        raise ValueError("a compound command is not closed")
    yield from _finish(levels[0])


def _is_compound(text: str, stage: list[Span]) -> bool:
    """Whether the stage is a compound command. A keyword may follow it: `if (true) then`."""
    return len(stage) == 2 and text[slice(*stage[0])] in _OPENERS


def _finish(level: _Level) -> Iterator[list[list[Span]]]:
    stages, level.stages = level.stages, [[]]
    if all(stages):
        yield stages


def _tokens(text: str) -> Iterator[Span]:
    """Words and operators. Comments and the bodies of here-documents are left out."""
    position, previous = 0, ""
    documents: list[str] = []  # the words that end the here-documents of this line
    while True:
        blank = _BLANK.match(text, position)
        start = blank.end() if blank else position
        if start == len(text):
            return
        operator = _OPERATOR.match(text, start)
        position = operator.end() if operator else _word_end(text, start)
        yield start, position
        token = text[start:position]
        if re.fullmatch(r"\d*<<-?", previous):
            documents.append(re.sub(r"""['"\\]""", "", token))
        while token == "\n" and documents:
            closing = re.compile(rf"(?m)^\t*{re.escape(documents.pop(0))}$").search(text, position)
            position = closing.end() if closing else len(text)
        previous = token


def _word_end(text: str, position: int, closer: str = "") -> int:
    """Where a word ends or, with `closer`, where the open quotation or expansion does."""
    while position < len(text):
        character = text[position]
        if character == closer:
            return position + 1
        if not closer and character in " \t\n|&;()<>":
            return position
        opener = text[position : position + 2] if character == "$" else character
        if closer == "'":
            position += 1
        elif character == "\\":
            position += 2
        elif opener in _CLOSERS and _opens(opener, closer):
            position = _word_end(text, position + len(opener), _CLOSERS[opener])
        else:
            position += 1
    if closer:
        raise ValueError("a quotation is not closed")
    return len(text)


def _opens(opener: str, closer: str) -> bool:
    """Whether `opener` starts a nested quotation or expansion inside the one `closer` ends."""
    if opener == "(":
        return closer == ")"
    return closer != "`" and (opener, closer) != ("'", '"')
