"""Splits a shell script into its pipelines, with their positions, so that it can be spliced."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FUNCTION_HEAD = r"(?:function\s+)?[\w.:-]+[\s\\]*\([\s\\]*\)"  # my-check()
_OPERATOR = re.compile(r"&>>?|\d*(?:<<<|<<-?|[<>]&|>\||[<>]+)|&&|\|\||;;|\|&|[|&;()\n]")
_BLANK = re.compile(r"(?:[ \t]|\\\n)*(?:#.*)?")
_ESCAPED = re.compile(r"(?s)\$'(?>(?:[^'\\]|\\.)*)'")  # $'it\'s'
_OPENERS = {"(": ")", "{": "}", "[[": "]]", "if": "fi", "case": "esac"}
_OPENERS |= {"for": "done", "while": "done", "until": "done"}
_CONDITIONS = ("[[", "if", "elif", "for", "while", "until")
_BEFORE_A_COMMAND = ("!", "then", "else", "elif", "do")
_SEPARATORS = ("&&", "||", ";", ";;", "&", "\n")
_CLOSERS = {"'": "'", '"': '"', "`": "`", "${": "}"}

Span = tuple[int, int]


class Pipeline(NamedTuple):
    stages: list[list[Span]]  # the tokens of each
    operator: str  # the operator or keyword before it
    ending: str  # and the one after it
    is_step: bool  # it is not in a condition, a loop's head, or brackets such as `names=(a b)`
    list_start: int  # where the first of the pipelines starts that `&&` and `||` join it to

    @property
    def start(self) -> int:
        return self.stages[0][0][0]

    @property
    def end(self) -> int:
        return self.stages[-1][-1][1]


class _Level:
    """The pipeline that is being read, inside the compound command that `opener` starts."""

    def __init__(self, opener: str, may_hold_steps: bool) -> None:
        self.closer = _OPENERS.get(opener, "")
        self.may_hold_steps = may_hold_steps
        self.stages: list[list[Span]] = [[]]
        self.operator = opener
        self.list_start = 0
        self.in_condition = opener in _CONDITIONS
        self.in_pattern = opener == "case"  # where `|` and `)` mean something else

    @property
    def is_at_step(self) -> bool:
        return self.may_hold_steps and not self.in_condition

    def finish(self, ending: str) -> Iterator[Pipeline]:
        if all(self.stages):
            if self.operator not in ("&&", "||"):
                self.list_start = self.stages[0][0][0]
            yield Pipeline(self.stages, self.operator, ending, self.is_at_step, self.list_start)
        self.stages, self.operator = [[]], ending


def pipelines(text: str) -> list[Pipeline]:
    """In the order in which they end. Raises ValueError if something is left open."""
    try:
        return list(_pipelines(text))
    except RecursionError:
        raise ValueError("quotations are nested too deeply") from None


def _pipelines(text: str) -> Iterator[Pipeline]:
    levels = [_Level("", may_hold_steps=True)]
    for start, end in _tokens(text):
        token, level = text[start:end], levels[-1]
        stage = level.stages[-1]
        is_first = not stage
        takes_keyword = is_first or _is_compound(text, stage)
        if token == level.closer and (takes_keyword or token in (")", "]]")):
            yield from levels.pop().finish(token)
            outer = levels[-1].stages[-1]
            outer.append((start, end))
            if re.fullmatch(_FUNCTION_HEAD, text[outer[0][0] : end]):  # its body follows
                outer.clear()
        elif level.closer == "]]":
            continue  # `|` and brackets belong to a pattern here
        elif level.in_pattern:
            level.in_pattern = token != ")"
        elif token in ("|", "|&"):
            level.stages.append([])
        elif token == "\n" and is_first:
            continue
        elif token in _SEPARATORS:
            yield from level.finish(token)
            level.in_pattern = token == ";;"
        elif token in _BEFORE_A_COMMAND and takes_keyword:
            yield from level.finish(token)
            if token != "!":
                level.in_condition = token in _CONDITIONS
        else:
            if token in _OPENERS and _is_prefix(text, stage, token):
                stage.clear()
                is_first = True
            stage.append((start, end))
            if token == "(" or (is_first and token in _OPENERS):
                levels.append(_Level(token, may_hold_steps=is_first and level.is_at_step))
    if len(levels) > 1:
        raise ValueError("a compound command is not closed")
    yield from levels[0].finish("")


def _is_prefix(text: str, stage: list[Span], opener: str) -> bool:
    """Whether the words so far are bash's `time` or `function name`, before a compound command."""
    words = [text[slice(*span)] for span in stage[:3]]
    return words == ["time"] or (opener == "{" and len(words) == 2 and words[0] == "function")


def _is_compound(text: str, stage: list[Span]) -> bool:
    """Whether the stage is a compound command. A keyword may follow it: `if (true) then`."""
    return len(stage) == 2 and text[slice(*stage[0])] in _OPENERS


def _tokens(text: str, position: int = 0) -> Iterator[Span]:
    """Words and operators. Comments and the bodies of here-documents are left out."""
    previous = ""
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
        elif opener == "$(" and closer != "`":
            position = _substitution_end(text, position + 2)
        elif opener == "$'" and not closer and (escaped := _ESCAPED.match(text, position)):
            position = escaped.end()
        elif opener in _CLOSERS and closer != "`" and (opener, closer) != ("'", '"'):
            position = _word_end(text, position + len(opener), _CLOSERS[opener])
        else:
            position += 1
    if closer:
        raise ValueError("a quotation is not closed")
    return len(text)


def _substitution_end(text: str, position: int) -> int:
    """Where an open `$(` ends. It holds a script, which may have comments and here-documents."""
    depth = 1
    for start, end in _tokens(text, position):
        depth += {"(": 1, ")": -1}.get(text[start:end], 0)
        if not depth:
            return end
    raise ValueError("a substitution is not closed")
