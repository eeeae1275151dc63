"""Patterns in the syntax of `.gitignore`, for ignore files and for the configuration.

pathspec decides which pattern of a list wins. Each pattern is translated here, since pathspec's
expressions backtrack without end over many stars, and read `[…]` otherwise than git does.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING

from plangate.project.files import folders

if TYPE_CHECKING:
    from pathspec import PathSpec, RegexPattern

Matcher = Callable[[str], bool]

# `*.[ch]\ ` is the four tokens `*`, `.`, `[ch]` and `\ `.
_TOKEN = r"""(?sx)
      \*+
    | \[ (?> [!^]? \]? (?: \[:[^\]]{0,99}:\] | \\. | [^\]] )* ) \]  # a first `]` is a member
    | \\? .
"""
_CLASS_MEMBER = r"(?sx) \[:([^\]]{0,99}):\] | \\?(.) (?: - \\?(.) )?"  # `[:digit:]`, `a` or `a-z`
_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NOTHING = "(?!)"  # git lets a malformed pattern match nothing


def compile_lines(lines: Iterable[str], any_case: bool = False) -> "PathSpec[RegexPattern]":
    """Compiles patterns to test a path, but not its parents. A folder's path ends in a slash."""
    from pathspec import PathSpec, RegexPattern  # takes half as long as a whole check

    flags = re.ASCII | re.IGNORECASE if any_case else re.ASCII
    lines = [line for line in lines if line.strip(" ") and not line.startswith("#")]
    patterns = []
    # Adjacent lines that all have `!`, or all lack it, become one expression, which is quicker.
    for negated, group in groupby(lines, key=lambda line: line.startswith("!")):
        either = "|".join(_expression(line.removeprefix("!")) for line in group)
        patterns.append(RegexPattern(re.compile(rf"\A(?:{either})", flags), include=not negated))
    return PathSpec(patterns, backend="simple")


def matcher(lines: Iterable[str]) -> Matcher:
    """A test of whether the lines select a path or a folder above it. A later `!` undoes that."""
    check = cache(compile_lines(lines).check_file)

    def matches(path: str) -> bool:
        results = [check(each) for each in (path, *folders(path))]
        last = max(results, key=lambda result: -1 if result.index is None else result.index)
        return bool(results[0].include or last.include)

    return matches


def _expression(pattern: str) -> str:
    tokens = []
    for token in re.finditer(_TOKEN, pattern):
        if token[0] in ("[", "\\"):  # never closed, or with nothing to escape
            return _NOTHING
        tokens.append(token[0])
    while tokens[-1:] == [" "]:
        tokens.pop()
    end = r"/?\Z"
    if tokens[-1:] == ["/"]:
        tokens.pop()
        end = r"/\Z"
    if "/" not in "".join(tokens):
        tokens = ["**", "/", *tokens]
    elif tokens[0] == "/":
        tokens.pop(0)

    names: list[list[str]] = [[]]
    for text in tokens:
        if text in ("/", r"\/"):
            names.append([])
        else:
            names[-1].append(text)
    if _is_any_depth(names[-1]):
        names.append(["*"])  # `a/**` is what lies in `a`, and not `a` itself
    runs = [""]
    for name in names[:-1]:
        if _is_any_depth(name):
            runs.append("")
        else:
            runs[-1] += _name(name) + "/"
    runs[-1] += r"(?!\Z)" + _name(names[-1]) + end
    return _with_gaps(runs, "(?:[^/]*+/)")


def _is_any_depth(name: list[str]) -> bool:
    return len(name) == 1 and name[0].startswith("**")


def _name(tokens: list[str]) -> str:
    runs = [""]
    for token in tokens:
        if token.startswith("*"):
            runs.append("")
        elif token.startswith("["):
            runs[-1] += _character_class(token[1:-1])
        else:
            runs[-1] += "[^/]" if token == "?" else re.escape(token[-1])
    return _with_gaps(runs, "[^/]")


def _with_gaps(runs: list[str], gap: str) -> str:
    """Allows any number of `gap` between the runs.

    A run has a fixed length, so its first fit is its best, and no other is tried.
    """
    if len(runs) == 1:
        return runs[0]
    middle = "".join(f"(?>{gap}*?{run})" for run in runs[1:-1])
    return f"{runs[0]}{middle}{gap}*{runs[-1]}"


def _character_class(body: str) -> str:
    negated = body.startswith(("!", "^"))
    members = ""
    for name, low, high in re.findall(_CLASS_MEMBER, body[1:] if negated else body):
        if low:
            members += f"{re.escape(low)}-{re.escape(max(low, high))}"
        elif name in _NAMED_CLASSES:
            members += _NAMED_CLASSES[name]
        else:
            return _NOTHING
    return f"[^/{members}]" if negated else f"(?!/)[{members}]"
