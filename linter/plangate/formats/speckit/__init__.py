"""Spec Kit: one Markdown checklist for each feature, with its files and its order in the prose."""

import os

from plangate import formats
from plangate.core.model import Plan
from plangate.diagnostic import Unreadable
from plangate.formats.speckit import checklist
from plangate.project.files import Files


def find(files: Files) -> list[str]:
    homes = formats.SPEC_KIT.markers
    folders = [f"{home}/{name}" for home in homes for name in files.names(home)]
    return [path for folder in folders if (path := _plan_in(files, folder))]


def load(files: Files, path: str) -> list[Plan]:
    from plangate.formats.speckit.tasks import build

    try:
        text = files.text(path)
    except Unreadable as error:
        return [Plan(formats.SPEC_KIT, path, [], {"invalid-file": [error.fault(path)]})]
    items = checklist.read(text)
    formats.limit(path, len(items))
    nodes, faults = build(files, path, items)
    return [Plan(formats.SPEC_KIT, path, nodes, faults)] if nodes else []


def _plan_in(files: Files, folder: str) -> str | None:
    """Other tools keep a tasks.md too, but do not number their tasks T001."""
    names = {name.lower(): name for name in files.names(folder)}
    if "tasks.md" not in names:
        return None
    path = f"{folder}/{names['tasks.md']}"
    try:
        return path if checklist.has_tasks(files.text(path)) else None
    except Unreadable:
        is_feature = "spec.md" in names or os.path.basename(folder)[:3].isdigit()
        return path if is_feature or files.exists(".specify") else None
