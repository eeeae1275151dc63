"""Reads each task of a checklist: its words, its tick, its parallel mark and its section."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.formats.checklist.heads import TAGS, Dialect, Head
from plangate.prose import paths
from plangate.syntax import markdown
from plangate.syntax.markdown import Line

_ONLY_TAGS = r"(?>(?:[\s*|✅]|\[[^\[\]]*\]|\([^()]*\))*)"  # ` [US1] (20 min) |`
_DONE = r"(?i)✅|\[x\]|^[\W_]*status[\W_]*(?:done|completed?)\b"
_TICKS = frozenset("xX✅✔☑✓")
_FILE_LABEL = r"(?i)[\W_]*(?:file|path|location)(?:s|\(s\))?\**:"
# `**Tests:**` or `> Checkpoint: it runs`
_DIVIDER = r"(?i)\*\*[^*]+\*\*:?\s*$|\W*checkpoint\b"


class Task(NamedTuple):
    id: str
    span: Span  # of the id
    start: int  # of the text
    text: str  # from after the tags to the task's end. Fences and comments are blanked out
    parallel: Span | None  # the mark, with the space that should go with it
    done: bool
    section: int  # changes wherever a run of parallel tasks must end
    heading: str  # the last heading or bold line above it
    is_heading: bool


class _Entry(NamedTuple):
    head: Head
    lines: list[Line]
    divider: Line | None  # the last one above it
    heading: str


def tasks_in(lines: list[Line], heads: dict[int, Head], dialect: Dialect) -> list[Task]:
    parallel = re.compile(dialect.parallel, re.VERBOSE)
    tags = re.compile(TAGS)
    tasks = []
    section = 0
    entries = _entries(lines, heads, parallel)
    for _, group in groupby(entries, lambda e: (e.divider, e.lines[0].level > 0)):
        run, last_depth = list(group), None
        for entry, depth in zip(run, _depths(run), strict=True):
            if depth != last_depth:  # a task does not run in parallel with its subtasks
                section, last_depth = section + 1, depth
            tasks.append(_task(entry, section, tags, parallel))
    return tasks


def _entries(
    lines: list[Line], heads: dict[int, Head], parallel: re.Pattern[str]
) -> Iterator[_Entry]:
    at, divider, heading = 0, None, ""
    while at < len(lines):
        end = at + 1
        if at in heads:
            while end not in heads and end < len(lines) and _continues(lines, at, end, parallel):
                end += 1
            yield _Entry(heads[at], lines[at:end], divider, heading)
        elif _divides(lines[at], parallel):
            divider = lines[at]
            heading = heading if markdown.item(divider) else divider.text
        at = end


def _depths(run: list[_Entry]) -> list[int]:
    """How deep each task is nested. One that is indented alone is a subtask only by its id."""
    written = [entry.lines[0].level or entry.lines[0].indent // 2 for entry in run]
    depths = [max(depth, written[0]) for depth in written]
    for at in range(1, len(run)):
        is_alone = at + 1 == len(run) or depths[at + 1] < depths[at]
        if is_alone and depths[at] > depths[at - 1]:
            is_subtask = run[at].head.id.startswith(run[at - 1].head.id)
            depths[at] = depths[at] if is_subtask else depths[at - 1]
    return depths


def _continues(lines: list[Line], first: int, at: int, parallel: re.Pattern[str]) -> bool:
    """Whether the line `at` belongs to the task that starts at the line `first`."""
    head, line = lines[first], lines[at]
    if head.level or line.level:
        return bool(head.level) and not 0 < line.level <= head.level
    if not line.text.strip() or line.indent > head.indent:
        return True
    follows_words = bool(lines[at - 1].text.strip())
    if ":" in line.text and re.match(_FILE_LABEL, line.text):
        return follows_words
    item = markdown.item(head)
    if item and not (item.box and item.text.startswith("#")):
        # A wrapped line need not be indented.
        return follows_words and bool(re.match(r"\s*[^\W\d]|\s*[`(]", line.text))
    return not _divides(line, parallel) and not line.text.startswith(("|", "---"))


def _divides(line: Line, parallel: re.Pattern[str]) -> bool:
    """Whether a line ends a section: a heading, a bold line, a checkpoint or a step with no id."""
    if not line.text:
        return False
    if line.level:
        return True
    may_divide = line.text.startswith("**") or "checkpoint" in line.text.lower()
    if may_divide and re.match(_DIVIDER, line.text):
        return True
    item = markdown.item(line) if "[" in line.text and not line.indent else None
    return bool(item and item.box and not parallel.search(item.text))


def _task(entry: _Entry, section: int, tags: re.Pattern[str], parallel: re.Pattern[str]) -> Task:
    head, lines, _, heading = entry
    first = lines[0]
    found = tags.match(first.text, head.end)
    column = head.end + (len(found[0].rstrip("`*_.~\\")) if found else 0)
    span = first.start + head.start, first.start + head.end
    text = markdown.joined(lines, column)
    mark = _parallel_mark(first, column, parallel)
    done = _is_done(head, lines, text)
    return Task(
        head.id, span, first.start + column, text, mark, done, section, heading, first.level > 0
    )


def _is_done(head: Head, lines: list[Line], text: str) -> bool:
    # Struck words mean a dropped task, unless a file after them shows that they were replaced.
    is_struck = text.startswith("~~") and not paths.names(text[2:].partition("~~")[2])
    if is_struck or "~~" in lines[0].text[: head.start]:
        return True
    if head.box:
        return not _TICKS.isdisjoint(head.box)
    states = [line.text for line in lines[1:] if "status" in line.text[:20].lower()]
    return any(re.search(_DONE, each) for each in [lines[0].text, *states])


def _parallel_mark(line: Line, column: int, parallel: re.Pattern[str]) -> Span | None:
    """Where the mark is: among the tags, or at the end of the line. Elsewhere it is a mention."""
    text = line.text
    lead = text[: column + 3]  # a pattern may look a little past its mark
    found = parallel.search(lead) if "P" in lead or "p" in lead else None
    if found and found.start() >= column:
        found = None
    if not found and text.rstrip("*`|✅ \t").endswith(("]", ")")):
        trailing = parallel.finditer(text, max(column, len(text) - 90))
        found = next((each for each in trailing if _is_last(text, *each.span())), None)
    if not found:
        return None
    start, end = found.span()
    if text[start - 1] == " " and text[end : end + 1] in " *:":
        start -= 1
    return line.start + start, line.start + end


def _is_last(text: str, start: int, end: int) -> bool:
    is_denied = re.search(r"(?i)\b(?:not|no|non|never)[\W_]*$", text[max(0, start - 12) : start])
    return not is_denied and bool(re.fullmatch(_ONLY_TAGS, text[end:]))
