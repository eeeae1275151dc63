"""Spec Kit: one Markdown checklist for each feature, with its files and its order in the prose."""

import os
import re

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Unreadable
from plangate.formats import checklist
from plangate.project.files import Files

# What follows the id in a note on the order, such as "T003 and T004 can run together".
_ORDER_NOTE = r"\W*(?:T\d|and |can |depends |must |→)"
_DIALECT = checklist.Dialect(
    id=r"""T-?\d{1,6}+ (?>(?:\.\d{1,4})*) (?>(?:[A-Za-z]\d?)?)  # T012, T1.2 or T012a
        (?>(?:-[A-Z0-9]{1,12}\b | -[a-z]\b)?) (?!\w)  # T012-API
    """,
    tags=r"(?:\[(?:P|US\d++)\][ ]?+){0,2}",
    parallel=r"(\*\*|`|)\\?\[[Pp]\\?\]\1 | (?<=\[)P,[ ]?(?=US\d)",  # `**[P]**`, or in `[P, US1]`
    is_bare_task=lambda name, words: len(name) > 3 and not re.match(_ORDER_NOTE, words),
)


def find(files: Files) -> list[str]:
    homes = formats.SPEC_KIT.markers
    folders = [f"{home}/{name}" for home in homes for name in files.names(home)]
    return [path for folder in folders if (path := _plan_in(files, folder))]


def load(files: Files, path: str) -> list[Plan]:
    from plangate.formats.speckit.tasks import TasksFile

    try:
        text = files.text(path)
    except Unreadable as error:
        return [Plan(formats.SPEC_KIT, path, [], {"invalid-file": [error.fault(path)]})]
    tasks = checklist.read(text, _DIALECT)
    formats.limit(path, len(tasks))
    file = TasksFile(files, path, tasks)
    return [Plan(formats.SPEC_KIT, path, file.nodes, file.faults)] if tasks else []


def _has_tasks(text: str) -> bool:
    if re.search(r"(?m)^- \[.\] T\d{3} ", text):  # this settles nearly every file, and quickly
        return True
    return "T" in text and bool(checklist.read(text, _DIALECT))


def _plan_in(files: Files, folder: str) -> str | None:
    """Other tools keep a tasks.md too, but do not number their tasks T001."""
    names = {name.lower(): name for name in files.names(folder)}
    if "tasks.md" not in names:
        return None
    path = f"{folder}/{names['tasks.md']}"
    try:
        return path if _has_tasks(files.text(path)) else None
    except Unreadable:
        is_feature = "spec.md" in names or os.path.basename(folder)[:3].isdigit()
        return path if is_feature or files.exists(".specify") else None
