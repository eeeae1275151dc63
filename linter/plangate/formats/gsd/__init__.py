"""GSD: a plan is one phase's folder, and each PLAN.md in it is a task."""

from plangate.core.model import Plan
from plangate.diagnostic import Unreadable
from plangate.formats import GSD
from plangate.formats.gsd import folders
from plangate.project.files import Files


def find(files: Files) -> list[str]:
    return [path for path in folders.phases(files) if _has_plan(files, path)]


def load(files: Files, path: str) -> list[Plan]:
    from plangate.formats.gsd.phase import Phase

    phase = Phase(files, path)
    plan = Plan(GSD, path, phase.nodes, phase.faults, phase.unread)
    return [plan] if phase.nodes or phase.unread else []


def _has_plan(files: Files, path: str) -> bool:
    """A blank file is no plan."""
    names = folders.ids(files.names(path), "PLAN")
    try:
        return any(files.text(f"{path}/{name}").strip() for _, name in names)
    except Unreadable:
        return True
