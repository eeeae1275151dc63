import json
from typing import Annotated, Literal

from plangate import journal
from plangate.cli import review
from plangate.cli.options import PlanOption
from plangate.journal.history import History
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.ignore import Ignores


def command(
    *,
    plan: PlanOption = None,
    format: Annotated[Literal["text", "json"], "How to print it."] = "text",
) -> int:
    """Show how each task stands, what it changed, and what to do next."""
    from plangate.runner import states

    project, chosen = review.to_review(plan)
    records = journal.Journal(project.root, chosen)
    is_running = states.is_running(records)
    view = states.States(project.root, Ignores(project.root).top, chosen, History(records))
    tasks = view.all(is_running)
    is_left = any(each.state != "done" for each in tasks) or bool(chosen.unread)
    following = view.command("run") if is_left and not is_running else None
    verdict = None if is_running else states.last_verdict(records)
    if format == "json":
        report = {
            "version": 1,
            "plan": chosen.path,
            "running": is_running,
            "last_verdict": verdict,
            "unread": sorted(chosen.unread),
            "next": following,
            "tasks": [each._asdict() for each in tasks],
        }
        emit(json.dumps(report, indent=2) + "\n")
        return 0
    paint = paint_for()
    head = f"{paint(chosen.label, 'bold')}: {states.tally(tasks) or 'no task can be read'}"
    closing = [f"{name} cannot be read; see `plangate check`." for name in sorted(chosen.unread)]
    closing += ["A run is under way."] if is_running else []
    closing += [f"The last run's verdict was {verdict}."] if verdict else []
    closing += [f"`{following}` runs what is left."] if following else []
    listed = states.listing(project.root, tasks, paint, whole=True)
    emit(lines([head, *listed, "", *map(paint, closing)]))
    return 0
