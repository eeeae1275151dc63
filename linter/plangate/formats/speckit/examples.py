"""The examples of parallel work below the tasks. An agent may follow one, whatever `[P]` says."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.formats.checklist import Task
from plangate.formats.speckit.order import TaskOrder
from plangate.syntax import markdown
from plangate.syntax.markdown import Line

_TOGETHER = r"(?i)parallel|together|at once|concurrent|simultaneous|并行|並列|병렬|paralel"
_APART = r"(?i)sequen|serial|one by one|in order|same file|\bnot\b|\bcannot\b|→|->"
# A line that gives its ids to one worker, or puts them in some order.
_TRACK = r"""(?xi)
    \b(?:then | after | before | depends | blocks | developer | parallel[ ]with)\b
    | \|\| | (?:story[ ]|US)\d++[ ]\(  # User Story 2 (T010-T019)
"""
_QUOTED = r"""\W*+Task\b[^"'\n]{0,20}["']?(.+)"""  # Task: "Test an empty basket"
_MOST_LINES = 300  # a line may be compared with every task
_LONGEST_LINE = 300


class Example(NamedTuple):
    span: Span  # of its first line
    ids: list[str]  # of the tasks that it starts together


def examples(text: str, tasks: Sequence[Task], order: TaskOrder) -> Iterator[Example]:
    """Each line that lists several tasks, and each run of lines with one task on each."""
    wordings: dict[str, set[str]] = {}  # most examples give ids, and need none
    left = _MOST_LINES
    for run in _runs(text, tasks):
        single: dict[str, Line] = {}
        for line in run[:left]:
            left -= 1
            ids = order.mentioned(line.text[:_LONGEST_LINE])
            quote = re.match(_QUOTED, line.text[:_LONGEST_LINE])
            if quote and not ids:
                wordings = wordings or {task.id: _words(task.text) for task in tasks}
                ids = _best_match(_words(quote[1]), wordings)
            if len(ids) == 1:
                single.setdefault(ids[0], line)
            elif ids and not re.search(_APART, line.text) and not re.search(_TRACK, line.text):
                yield Example(line.span, ids)
        if len(single) > 1:
            yield Example(next(iter(single.values())).span, list(single))


def _runs(text: str, tasks: Sequence[Task]) -> Iterator[list[Line]]:
    """The paragraphs that mention parallel work, or are under a heading that does."""
    starts = [*(task.span[0] for task in tasks), len(text) + 1]
    in_section = is_wanted = False
    run: list[Line] = []
    for line in markdown.raw_lines(text, 0, len(text)):
        bare = line.text.strip()
        is_title = bare.startswith("#") or bare.rstrip("*").endswith(":")
        is_task = starts[bisect_left(starts, line.start)] < line.start + len(line.text)
        if not bare or is_title or is_task or bare.startswith(("```", "~~~")):
            yield run
            run = []
        if bare.startswith("##"):
            is_wanted = bool(re.search(_TOGETHER, bare)) or (in_section and bare.startswith("###"))
            in_section = in_section if bare.startswith("###") else is_wanted
        elif is_title:
            is_apart = re.search(_APART, bare)
            is_wanted = not is_apart and (in_section or bool(re.search(_TOGETHER, bare)))
        elif not is_task and is_wanted:
            run.append(line)
        elif not is_task and re.search(_TOGETHER, bare):
            yield [line]
    yield run


def _best_match(words: set[str], wordings: dict[str, set[str]]) -> list[str]:
    """The task that a quotation shortens, if one task fits it better than all others."""
    scores = {name: len(words & own) for name, own in wordings.items()}
    best = max(scores.values())
    closest = [name for name, score in scores.items() if score == best]
    return closest if len(closest) == 1 and best >= 0.7 * len(words) else []


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))
