"""Oh-My-Link: one JSON file for each task, and decisions in Markdown beside them."""

import re
from collections.abc import Iterator

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.formats.ohmylink import decisions
from plangate.formats.ohmylink.tasks import Reader
from plangate.project.files import Files
from plangate.syntax.text import in_natural_order

TASKS = formats.OH_MY_LINK.markers[0]
_OTHER_SYNTAX = (".jsonc", ".json5", ".json.txt", ".yaml", ".yml")
_SCOPE_KEY = r'"(?:file_scope|files_in_scope)"'
_SHELVED = r"(?i)^\.|\.tmp|(?<![a-z])(?:archived?|done|completed|old|bak|backup|orig)\b|~$"


def find(files: Files) -> list[str]:
    """The folder of tasks, unless it is empty, as Oh-My-Link keeps it between plans."""
    return [TASKS] if any(map(_is_task, files.names(TASKS))) else []


def load(files: Files, path: str) -> list[Plan]:
    names = in_natural_order(filter(_is_task, files.names(path)))
    formats.limit(path, len(names))
    reader = Reader(files, path)
    reader.read(names)
    record = decisions.read(files)
    faults = reader.faults()
    faults["invalid-file"] += record.unreadable
    if len(names) < len(files.names(path)):
        faults["host-incompatible"] += _skipped_tasks(files, path)
    plan = Plan(
        format=formats.OH_MY_LINK,
        path=path,
        nodes=reader.nodes,
        faults=faults,
        unread=reader.unread,
        questions=record.questions,
        decisions=record.ids,
        side_files=record.paths,
    )
    return [plan]


def _skipped_tasks(files: Files, path: str) -> Iterator[Fault]:
    """Faults for tasks with another file ending, or in a subfolder. A subfolder gets one."""
    for name in files.names(path):
        if _is_task(name) or name.endswith(".result.json") or re.search(_SHELVED, name):
            continue
        inner = [f"{name}/{each}" for each in files.names(f"{path}/{name}") if _is_task(each)]
        lost = next((each for each in inner or [name] if _holds_a_task(files, path, each)), None)
        if lost:
            help = f"move it up into {path}" if inner else "save it as plain .json"
            yield Fault(f"{lost} was not checked, and will not run", help, Place(f"{path}/{lost}"))


def _holds_a_task(files: Files, path: str, name: str) -> bool:
    if name.lower().endswith(_OTHER_SYNTAX):
        return True
    if name.rpartition("/")[2].partition(".")[0] + ".json" in files.names(path):  # a copy
        return False
    try:
        text = files.text(f"{path}/{name}")
    except Unreadable:
        return False
    return text.lstrip().startswith(("{", "```")) and bool(re.search(_SCOPE_KEY, text))


def _is_task(name: str) -> bool:
    """Not a worker's result, a temporary file, a lock, or an editor's hidden file."""
    name = name.lower()
    return name.endswith(".json") and not name.endswith(".result.json") and name[0] != "."
