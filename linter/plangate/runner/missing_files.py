"""Finds the files that a done task says it creates, and that are not there."""

from collections.abc import Sequence

from plangate.core.model import Node, Plan
from plangate.core.scopes import Area, Scopes
from plangate.project.project import Project
from plangate.prose import removals
from plangate.runner.partial_paths import may_stand_for
from plangate.syntax.text import fold, join


def notes(project: Project, plan: Plan, done: Sequence[Node]) -> dict[str, str]:
    """A note for each task that has such files, by its id."""
    areas = Scopes(done, project).areas.values()
    missing = [area for area in areas if area.kind == "file" and not area.exists]
    if missing and plan.format.scope_is_prose:
        missing = _without_partial_paths(project, missing)
    marks_new_files = "tree" in plan.states
    paths: dict[str, list[str]] = {}
    for area in missing:
        if area.new or (not marks_new_files and _is_expected(area)):
            paths.setdefault(area.claims[0][0].id, []).append(area.path)
    said = "declared as new" if marks_new_files else "named as its work"
    return {name: f"{said}, but not there: {join(each)}" for name, each in paths.items()}


def _is_expected(area: Area) -> bool:
    """Whether a file should exist: a task lists it explicitly, and no task may remove it."""
    node, _, index = area.claims[0]
    name = area.path.rpartition("/")[2]
    texts = (f"{each.title}\n{each.text}" for each, _, _ in area.claims)
    return index not in node.guessed and not any(removals.may_remove(text, name) for text in texts)


def _without_partial_paths(project: Project, missing: list[Area]) -> list[Area]:
    """Leaves out each path that may be short for a longer path that exists."""
    by_name: dict[str, list[str]] = {}
    for listing in project.tree.walk():
        for name in listing.entries:
            by_name.setdefault(fold(name), []).append(f"{listing.path}/{name}")

    def is_there(area: Area) -> bool:
        same_name = by_name.get(fold(area.path.rpartition("/")[2]), ())
        return any(may_stand_for(area.path, path) for path in same_name)

    return [area for area in missing if not is_there(area)]
