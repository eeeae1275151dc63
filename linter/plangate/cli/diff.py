import math
import sys
from typing import Annotated

from plangate import journal
from plangate.cli import plan_choice
from plangate.cli.options import PlanOption
from plangate.journal.history import Change, History, Past
from plangate.output import diff
from plangate.output.terminal import emit, lines, on_github_actions, paint_for
from plangate.syntax.text import join, printable


def command(
    id: Annotated[str | None, "A task. Default: every change that is in your files."] = None,
    *,
    plan: PlanOption = None,
    all: Annotated[bool, "Show the change of every attempt at the task."] = False,
) -> int:
    """Show what a task changed, whether or not that is in your files."""
    from plangate.runner.trees.store import Store

    project, chosen = plan_choice.to_inspect(plan, id)
    history = History(journal.Journal(project.root, chosen))
    nodes = [plan_choice.task(chosen, id)] if id else list(chosen.nodes)
    store, paint = Store(project.root), paint_for()
    sections = [
        (at, f"# {node.id}: {node.title} ({where})", change)
        for node in nodes
        for at, where, change in _changes(history.of(node), bool(id), all)
    ]
    sections.sort(key=lambda section: section[0])
    is_for_reading = sys.stdout.isatty() or on_github_actions()
    changes = [change for _, _, change in sections]
    options = [] if is_for_reading else ["--binary"]
    patches = store.diffs(changes, *options) if changes else []
    for (_, heading, _), patch in zip(sections, patches, strict=True):
        emit(paint(heading, "bold") + "\n")
        if is_for_reading:
            emit(diff.painted(patch, paint))
        else:  # the exact bytes, for `git apply`
            emit(patch, errors="surrogateescape")
    notes = []
    unfinished = [node.id for node in nodes if history.of(node).is_open]
    if unfinished:
        names = join(unfinished)
        notes.append(f"{names}: under way or cut off. After a kill, `plangate run` recovers it.")
    elif not sections:
        notes.append(f"No change of {id} is on record." if id else "Nothing has landed.")
    kept = [node.id for node in nodes if history.of(node).kept]
    if kept and not (id or all):
        notes.append(f"Not in the checkout: the change of {join(kept)}. See `plangate diff ID`.")
    emit(lines(list(map(printable, notes))), sys.stderr)
    return 0


def _changes(past: Past, with_kept: bool, every: bool) -> list[tuple[float, str, Change]]:
    """A task's changes, each with its place in the order of landing and a word for its heading."""
    if every and past.attempts:
        return [(0, f"attempt {number}", each) for number, each in enumerate(past.attempts, 1)]
    kept = [(math.inf, "not in the checkout", past.kept)] if with_kept and past.kept else []
    return [*((at, "landed", change) for at, change in past.landed.items()), *kept]
