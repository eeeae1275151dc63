"""Spec Kit: one Markdown checklist for each feature, with its files and its order in the prose."""

import os
import re
from collections.abc import Iterator

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.formats import checklist
from plangate.formats.speckit.dialects import OTHER_IDS, STANDARD
from plangate.project.files import Files, relative, within
from plangate.syntax import json_text

_HOMES = ("specs", ".specify/specs")
_POINTER = ".specify/feature.json"
_DEEPEST = 4  # as in specs/<domain>/<epic>/<feature>, with one to spare
_SHELVED = r"(?i)[\W_]*(?:archive[ds]?|done|completed|old|deprecated|templates?|node_modules)$"
_COPY = r"(?i)^\.|template|archive|backup|(?<![a-z])(?:old|bak|orig|original|v\d)(?![a-z])"
_OPEN_TASK = r"(?m)^[ \t]*+[-*] \[ \] \**+(T\d{3,}+)"
_OTHER_TOOLS = ("requirements.md", "bugfix.md", "design.md", "proposal.md")  # Kiro and OpenSpec


def find(files: Files) -> list[str]:
    named = _named_features(files)
    # Only the current feature is named, and the others lie beside it.
    homes = [*_HOMES, *filter(None, map(os.path.dirname, named))]
    depth = _DEEPEST if files.exists(".specify") else 1
    folders = [*(each for home in homes for each in _features(files, home, depth)), *named]
    plans = (_plan_in(files, folder) for folder in dict.fromkeys(folders))
    others = (
        path for folder in dict.fromkeys(folders) for path in _other_task_files(files, folder)
    )
    return [*filter(None, plans), *others]


def load(files: Files, path: str) -> list[Plan]:
    from plangate.formats.speckit.tasks import TasksFile

    if os.path.basename(path).lower() != "tasks.md":
        message = f"{path} has tasks, but was not checked: Spec Kit reads only tasks.md"
        fault = Fault(message, "move its tasks to tasks.md", Place(path), sure=False)
        return [Plan(formats.SPEC_KIT, path, [], {"invalid-file": [fault]})]
    try:
        text = files.text(path)
        for dialect in (STANDARD, OTHER_IDS):
            found = checklist.read(path, text, dialect)
            if found.tasks:
                file = TasksFile(files, path, found, dialect)
                return [Plan(formats.SPEC_KIT, path, file.nodes, file.faults)]
        fault = _no_tasks(path, text)
    except Unreadable as error:
        fault = error.fault(path)
    return [Plan(formats.SPEC_KIT, path, [], {"invalid-file": [fault]})]


def _no_tasks(path: str, text: str) -> Fault:
    place = Place(path, span=(0, 1))
    if not text.strip():
        return Fault(f"{path} is empty", "write its tasks again, or delete it", place, sure=False)
    message = f"{path} has no task that can be read, so it was not checked"
    return Fault(message, 'start each task with "- [ ] T001", or delete it', place, sure=False)


def _named_features(files: Files) -> list[str]:
    """The feature folders that Spec Kit's environment variable or `feature.json` names."""
    if not files.exists(".specify"):
        return []
    try:
        pointer, _ = json_text.parse(files.text(_POINTER))
    except Unreadable:  # the file is one user's state, and no plan depends on it
        pointer = None
    names = [
        os.environ.get("SPECIFY_FEATURE_DIRECTORY"),
        pointer.get("feature_directory") if isinstance(pointer, dict) else None,
    ]
    folders = [
        relative(os.path.join(files.root, name.replace("\\", "/")), files.root)
        for name in names
        if isinstance(name, str) and name.isprintable()
    ]
    return [folder for folder in folders if folder and not within(folder, "..")]


def _features(files: Files, home: str, depth: int) -> Iterator[str]:
    """The folders that may be features. One that has no tasks.md may be a group of them."""
    for name in files.names(home):
        folder = f"{home}/{name}"
        names = [each.lower() for each in files.names(folder)]
        if "tasks.md" in names or "spec.md" in names:
            yield folder
        if "tasks.md" not in names and depth > 1 and not re.match(_SHELVED, name):
            yield from _features(files, folder, depth - 1)


def _other_task_files(files: Files, folder: str) -> Iterator[str]:
    """Files such as `task.md` or `tasks-phase2.md`, with open tasks that tasks.md lacks."""
    names = [name for name in files.names(folder) if "task" in name.lower()]
    usual = [name for name in names if name.lower() == "tasks.md"]
    for name in names:
        if name in usual or not name.lower().endswith(".md") or re.search(_COPY, name):
            continue
        try:
            ids = set(re.findall(_OPEN_TASK, files.text(f"{folder}/{name}")))
            known = re.findall(r"T\d++", files.text(f"{folder}/{usual[0]}")) if usual else []
        except Unreadable:
            continue
        if ids.difference(known):
            yield f"{folder}/{name}"


def _plan_in(files: Files, folder: str) -> str | None:
    """The folder's tasks.md, unless the files beside it and its ids show another tool's."""
    names = {name.lower(): name for name in files.names(folder)}
    if "tasks.md" not in names:
        return None
    path = f"{folder}/{names['tasks.md']}"
    is_foreign = "spec.md" not in names and any(name in names for name in _OTHER_TOOLS)
    is_numbered = os.path.basename(folder)[:3].isdigit()
    is_ours = files.exists(".specify") or ("spec.md" in names and "plan.md" in names)
    if is_ours and not is_foreign:
        return path
    may_be_ours = not is_foreign and (is_numbered or "spec.md" in names)
    try:
        text = files.text(path)
        # The first search decides nearly every file, and quickly.
        if re.search(r"(?m)^- \[.\] T\d{3} ", text) or checklist.read(path, text, STANDARD).tasks:
            return path
        return path if may_be_ours and ("[P]" in text or not text.strip()) else None
    except Unreadable:
        return path if may_be_ours else None
