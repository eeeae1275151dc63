"""The tasks that a file can name, even while it does not parse."""

from typing import NamedTuple

from plangate.core.model import Node, Plan
from plangate.engine import discover
from plangate.lsp import cursor
from plangate.lsp.snapshot import Snapshot
from plangate.project.files import Files
from plangate.project.project import Project


class Roster(NamedTuple):
    plan: Plan
    own: Node | None  # the task that the cursor is in
    slot: cursor.Slot
    files: Files  # what the plan was read from


def at(snapshot: Snapshot, path: str, offset: int) -> Roster | None:
    """None outside a list of dependencies."""
    files, plans = _last_parsed(snapshot, path)
    layouts = [plan.nodes[0].source for plan in plans if plan.nodes]
    words = {layout.word("depends_on").strip('"') for layout in layouts}
    slot = cursor.slot(snapshot.text(path).body, offset, words) if words else None
    if not slot:
        return None
    here = [(plan, node) for plan in plans for node in plan.nodes if node.path == path]
    spot = snapshot.files.document(path).position(offset)
    starts = [(files.locate(node.at("depends_on"))[1:3], i) for i, (_, node) in enumerate(here)]
    nearest = max((each for each in starts if each[0] <= spot), default=(spot, 0))[1]
    plan, own = here[nearest] if here else (plans[0], None)
    return Roster(plan, own, slot, files)


def _last_parsed(snapshot: Snapshot, path: str) -> tuple[Files, list[Plan]]:
    """The plans as they are, else with this file as it last parsed, else as it is on disk."""
    buffer, plans = snapshot.buffers[path], snapshot.plans_of(path)
    if buffer.parsed == buffer.text or not plans:
        return snapshot.files, plans
    texts = {other: text for other, text in snapshot.files.unsaved.items() if other != path}
    project = Project(snapshot.root, texts | ({path: buffer.parsed} if buffer.parsed else {}))
    return project.files, discover.load(project, {plan.path for plan in plans})
