"""Task Master: one JSON file, in which each tag is a plan of tasks and subtasks."""

from collections.abc import Iterator
from typing import Any

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Place, Route, Unreadable
from plangate.formats import TASK_MASTER
from plangate.formats.taskmaster.tasks import TagReader, holds_tasks
from plangate.project.files import Files
from plangate.syntax import json_text
from plangate.syntax.text import quote

CURRENT = ".taskmaster/tasks/tasks.json"
LEGACY = "tasks/tasks.json"
MAX_TAGS = 1000


def find(files: Files) -> list[str]:
    """The tasks file. As in Task Master, the legacy path counts only if the new one has none."""
    if files.exists(CURRENT):
        return [CURRENT]
    return [LEGACY] if files.exists(LEGACY) and _is_ours(files) else []


def load(files: Files, path: str) -> list[Plan]:
    try:
        data, repeats = json_text.parse(files.text(path))
        tags = list(_tags(data))
        broken = list(_broken_tags(path, data))
        if data and not tags:
            raise Unreadable("has no list of tasks", 'write {"master": {"tasks": […]}}')
        if len(tags) > MAX_TAGS:
            raise Unreadable(f"has more than {MAX_TAGS:,} tags", "delete those that are finished")
    except Unreadable as unreadable:
        return [Plan(TASK_MASTER, path, (), {"invalid-file": [unreadable.fault(path)]})]
    formats.limit(path, sum(len(tasks) for _, _, tasks in tags))
    plans: list[Plan] = []
    for name, route, tasks in tags:
        if not tasks:
            continue
        reader = TagReader(path, route, tasks)
        if not plans:
            # Task Master takes the last of two equal keys, as we do.
            reader.faults["invalid-file"] += [r.fault(path)._replace(sure=False) for r in repeats]
            reader.faults["invalid-file"] += broken
        plans.append(Plan(TASK_MASTER, path, reader.nodes, reader.faults, name=name))
    if broken and not plans:
        plans.append(Plan(TASK_MASTER, path, (), {"invalid-file": broken}))
    return plans


def _broken_tags(path: str, data: object) -> Iterator[Fault]:
    """Tasks that are in no tag's list called `tasks`, as a misplaced brace leaves them."""
    if not isinstance(data, dict):
        return
    for name, tag in data.items():
        if not isinstance(tag, dict):
            continue
        if isinstance(tag.get("tasks"), list):
            lost = [key for key in tag if key != "tasks" and holds_tasks(tag[key])]
            yield from (_misplaced(path, (name, key)) for key in lost)
            continue
        keys = [key for key in tag if tag[key] and (key == "tasks" or _has_tasks(tag[key]))]
        if keys:
            message = f"the tag {quote(name)} has no list called tasks, so it was not checked"
            place = Place(path, (name, keys[0]), on_key=True)
            yield Fault(message, 'write "tasks": […]', place, sure=keys[0] == "tasks")
        elif holds_tasks(tag):
            yield _misplaced(path, (name,))


def _misplaced(path: str, route: tuple[str, ...]) -> Fault:
    message = f"what is under {quote(route[-1])} is in no tag's tasks, so it was not checked"
    help = "look for a misplaced brace: tags stand at the top, and tasks in a tag's list"
    return Fault(message, help, Place(path, route, on_key=True), sure=False)


def _has_tasks(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(t, dict) and "id" in t for t in value)


def _tags(data: object) -> Iterator[tuple[str, Route, list[Any]]]:
    """The name, route and tasks of each tag. A file from before tags has one, with no name."""
    if not isinstance(data, dict):
        return
    for name, value in data.items():
        if isinstance(value, dict) and isinstance(value.get("tasks"), list):
            yield name, (name, "tasks"), value["tasks"]
        elif isinstance(value, list) and name == "tasks":
            yield "", (name,), value
        elif _has_tasks(value):
            yield name, (name,), value


def _is_ours(files: Files) -> bool:
    """Whether `tasks/tasks.json` is Task Master's. Many other tools use that name."""
    text = ""
    try:
        text = files.text(LEGACY)
        tags = _tags(json_text.parse(text)[0])
    except Unreadable:
        is_set_up = files.exists(".taskmaster") or files.exists(".taskmasterconfig")
        return is_set_up or '"testStrategy"' in text
    return any(_is_task(task) for _, _, tasks in tags for task in tasks)


def _is_task(task: object) -> bool:
    if not isinstance(task, dict) or not task.keys() >= {"id", "title", "dependencies"}:
        return False
    return "testStrategy" in task or ("status" in task and str(task["id"]).isdecimal())
