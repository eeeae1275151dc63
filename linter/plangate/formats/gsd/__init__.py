"""GSD: a plan is one phase's folder, and each PLAN.md in it is a task."""

from plangate.core.model import Plan
from plangate.diagnostic import Unreadable
from plangate.formats import GSD
from plangate.formats.gsd import folders, overlooked, summaries
from plangate.formats.gsd.phase import Phase
from plangate.project.files import Files


def find(files: Files) -> list[str]:
    phases = [path for path in folders.phases(files) if _has_plan(files, path)]
    return [*phases, *folders.loose_plans(files)]


def load(files: Files, path: str) -> list[Plan]:
    if path.endswith(".md"):
        folder, _, name = path.rpartition("/")
        fault = overlooked.misnamed(folder, [name], "not checked as a plan:")
        return [Plan(GSD, path, (), {"invalid-file": [fault]})]
    phase = Phase(files, path)
    plan = Plan(GSD, path, phase.nodes, phase.faults, phase.unread)
    return [plan] if phase.nodes or phase.unread else []


def _has_plan(files: Files, path: str) -> bool:
    """Whether a phase has anything to check. Blank plans that all have a summary do not count."""
    names = files.names(path)
    try:
        if any(files.text(f"{path}/{name}").strip() for _, name in folders.ids(names, "PLAN")):
            return True
    except Unreadable:
        return True
    blank = dict(folders.ids(names, "PLAN"))
    is_finished = len(summaries.matched(path, names, blank)) == len(blank)
    return not is_finished if blank else bool(overlooked.plan_files(files, path))
