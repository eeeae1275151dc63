"""The tasks of a Markdown checklist. A format's `Dialect` says how it spells ids and marks."""

import re
from typing import NamedTuple

from plangate.diagnostic import Fault, Place, Unreadable
from plangate.formats.checklist.heads import Dialect, heads_in
from plangate.formats.checklist.repeats import renumbered, without_repeats
from plangate.formats.checklist.tasks import Task, tasks_in
from plangate.formats.checklist.unclosed import uncovered
from plangate.syntax.markdown import Line, split

__all__ = ["Checklist", "Dialect", "Task", "limit", "merge_markers", "read"]

MAX_CHARACTERS = 1_000_000
MAX_LINES = 50_000
MAX_TASKS = 20_000  # their order takes memory by the square of this
MAX_FILE_NAMES = 20_000  # the words around each are judged, which is the slow part


class Checklist(NamedTuple):
    tasks: list[Task]  # each with an id of its own
    notes: list[Line]  # the lines of prose that start no task
    faults: dict[str, list[Fault]]  # by rule


def read(path: str, text: str, dialect: Dialect) -> Checklist:
    """Reads a checklist. Raises `Unreadable` past a limit."""
    limit(text)
    lines, unclosed = uncovered(path, text, split(text), dialect)
    heads = heads_in(text, lines, dialect)
    if len(heads) > MAX_TASKS:
        raise Unreadable(f"has more than {MAX_TASKS:,} tasks", "split the plan")
    tasks, duplicates = renumbered(path, without_repeats(tasks_in(lines, heads, dialect)))
    notes = [line for at, line in enumerate(lines) if line.text and at not in heads]
    invalid = unclosed + merge_markers(path, notes, tasks)
    return Checklist(tasks, notes, {"invalid-file": invalid, "duplicate-id": duplicates})


def merge_markers(path: str, lines: list[Line], tasks: list[Task]) -> list[Fault]:
    """A fault for a merge conflict, whose sides would both be read. It warns if all is done."""
    marker = next((line for line in lines if line.text.startswith("<<<<<<< ")), None)
    if not marker:
        return []
    is_whole = any(line.text.startswith(">>>>>>> ") for line in lines)
    sure = is_whole and not all(task.done for task in tasks)
    place = Place(path, span=marker.span)
    help = "keep one side, and delete the markers"
    return [Fault("a merge conflict is left in this file", help, place, sure=sure)]


def limit(text: str) -> None:
    """Raises `Unreadable` for a text that would take too long to read."""
    help = "split the plan"
    if len(text) <= 2 * MAX_FILE_NAMES:  # too short to pass any of the limits
        return
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"has more than {MAX_CHARACTERS:,} characters", help)
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_LINES:
        raise Unreadable(f"has more than {MAX_LINES:,} lines", help)
    if len(re.findall(r"\.[A-Za-z]", text)) + text.count("file") > MAX_FILE_NAMES:
        raise Unreadable(f"has more than {MAX_FILE_NAMES:,} file names", help)
