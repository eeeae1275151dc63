import json
from typing import Annotated, Literal

from plangate import journal
from plangate.cli import plan_choice
from plangate.cli.options import PlanOption
from plangate.journal import paths
from plangate.journal.history import History
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.ignore import Ignores


def command(
    path: Annotated[str | None, "The plan, as with --plan."] = None,
    *,
    plan: PlanOption = None,
    format: Annotated[Literal["text", "json"], "How to print it."] = "text",
) -> int:
    """Show each task's state, what it changed, and what to do next.

    It works during a run, and on a plan that another tool ran. Of several plans it takes the one
    that ran last, as `diff`, `undo` and `accept` do. `plangate schema status` describes the JSON.
    """
    from plangate.runner import task_listing, task_states
    from plangate.runner.hints import Hints

    project, chosen = plan_choice.to_inspect(plan or path)
    records = journal.Journal(project.root, chosen)
    is_running = task_states.is_running(records)
    top = Ignores(project.root).top
    tasks = task_states.TaskStates(project.root, top, chosen, History(records)).all(is_running)
    is_left = any(each.state != "done" for each in tasks) or bool(chosen.unread)
    hints = Hints(project.root, chosen)
    next_command = hints.command("run") if is_left and not is_running else None
    verdict = None if is_running else task_states.last_verdict(records)
    if format == "json":
        report = {
            "version": 1,
            "plan": chosen.path,
            "running": is_running,
            "last_verdict": verdict,
            "unread": sorted(chosen.unread),
            "next": next_command,
            "tasks": [each.as_json() for each in tasks],
        }
        emit(json.dumps(report, indent=2) + "\n")
        return 0
    paint = paint_for()
    head = f"{paint(chosen.label, 'bold')}: {task_listing.tally(tasks) or 'no task can be read'}"
    closing = [f"{name} cannot be read; see `plangate check`." for name in sorted(chosen.unread)]
    if renamed := paths.renaming_note(project.files, chosen):
        closing.append(renamed)
    if is_running:
        closing.append("A run is under way.")
    if verdict:
        closing.append(f"The last run's verdict was {verdict}.")
    if next_command:
        closing.append(f"`{next_command}` runs what is left.")
    listed = task_listing.listing(project.root, tasks, paint, whole=True)
    emit(lines([head, *listed, "", *map(paint, closing)]))
    return 0
