"""Chooses the plan and the task for `run`, `status`, `diff`, `undo` and `accept`."""

import os
import shlex
from collections.abc import Collection, Sequence

from plangate import journal
from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.formats.status_store import store_of
from plangate.journal import paths
from plangate.journal.history import History
from plangate.output.terminal import emit, lines
from plangate.project.project import Project
from plangate.syntax.text import count, fold, join, printable


def require_posix() -> None:
    if os.name != "posix":
        raise UserError("running a plan needs POSIX process groups", "on Windows, use WSL")


def found(path: str | None) -> tuple[Project, list[Plan]]:
    """The plans that a path means. `tasks.json#name` picks one of the plans of a file."""
    name = None
    if path and "#" in path and not os.path.lexists(path):
        path, _, name = path.rpartition("#")
    selection = _select(path)
    project, plans, _ = selection.load()
    plans = _without_old(project, plans, selection.resting())
    named = [plan for plan in plans if name in (None, plan.name)]
    if not named:
        names = join([plan.name for plan in plans if plan.name])
        raise discover.NoPlan(
            f"{path} has no plan called {name}", f"it has {names}" if names else ""
        )
    return project, named


def to_run(
    project: Project, plans: Sequence[Plan], names: Sequence[str], is_optional: bool = False
) -> Plan | None:
    """The format's default plan, or the only unfinished one, or else the one a person picks."""
    from plangate.runner import confirm

    plans = _candidates(plans, names)
    if len(plans) == 1 and (plans[0].format.home or not is_optional):
        return plans[0]
    left = {plan.label: _tasks_left(project, plan) for plan in plans}
    unfinished = [plan for plan in plans if left[plan.label]]
    if len(unfinished) == 1:
        return unfinished[0]
    if not unfinished:
        return None if is_optional else _last_run(project, plans) or plans[-1]
    listed = [f"{_argument(project, p)} ({count(left[p.label], 'task')} left)" for p in unfinished]
    if confirm.has_terminal():
        return unfinished[confirm.pick("Which plan?", listed)]
    emit(lines(["Unfinished plans:", *(f"  {printable(line)}" for line in listed)]))
    message = f"there are {len(unfinished)} unfinished plans"
    raise UserError(message, f"name one, as in `--plan {_argument(project, unfinished[0])}`")


def to_inspect(path: str | None, name: str | None = None) -> tuple[Project, Plan]:
    """The plan that `status`, `diff`, `undo` or `accept` means: of several, the one run last."""
    project, plans = found(path)
    tasks = [plan for plan in plans if plan.noun == "task"]
    if not tasks:
        help = "`plangate audit` judges platforms"
        raise discover.NoPlan(f"there are no tasks in {path or 'this project'}", help)
    names = [name] if name else []
    last_run = _last_run(project, _with_tasks(tasks, names))
    plan = last_run or to_run(project, tasks, names) or tasks[0]
    return project, store_of(project.root, plan).ready(project.files, plan)


def _select(path: str | None) -> discover.Selection:
    """Finds the plans at a path. A whole project includes those run by name, such as a PLAN.md."""
    if path and not os.path.isdir(path):
        return discover.select(path)
    project = Project(discover.root(path))
    was_run = list(filter(project.files.exists, paths.remembered(project.files).values()))
    if not was_run or (path and os.path.realpath(path) != project.root):
        return discover.select(path)
    chosen = discover.find(project.files, was_run)
    if not chosen:
        return discover.select(path)
    may_rest = [at for at, format in chosen if not format.keeps_progress]
    return discover.Selection(project, chosen, True, may_rest)


def _without_old(project: Project, plans: list[Plan], old: Collection[str]) -> list[Plan]:
    """Leaves out old plans that we have never run. They record no progress, so may be finished."""
    current = [plan for plan in plans if plan.path not in old or _last_run(project, [plan])]
    if not current:
        names = join([plan.label for plan in plans])
        message = f"found only old plans, which record no progress and may be finished: {names}"
        raise UserError(message, f"name one, as in `--plan {_argument(project, plans[-1])}`")
    return current


def _candidates(plans: Sequence[Plan], names: Sequence[str]) -> list[Plan]:
    holding = _with_tasks(plans, names)
    return [plan for plan in holding if plan.format.home] or holding or list(plans[:1])


def _with_tasks(plans: Sequence[Plan], names: Sequence[str]) -> list[Plan]:
    wanted = set(map(fold, names))
    return [plan for plan in plans if wanted <= {fold(node.id) for node in plan.nodes}]


def _tasks_left(project: Project, plan: Plan) -> int:
    history = History(journal.Journal(project.root, plan))
    if history.pasts:
        plan = history.applied(store_of(project.root, plan).ready(project.files, plan))
    return sum(node.status != "done" for node in plan.nodes) + len(plan.unread)


def _last_run(project: Project, plans: Sequence[Plan]) -> Plan | None:
    times = [journal.Journal(project.root, plan).last_written() for plan in plans]
    return plans[times.index(max(times))] if any(times) else None


def _argument(project: Project, plan: Plan) -> str:
    return shlex.quote(plan.argument(project.root))


def task(plan: Plan, name: str) -> Node:
    from plangate.runner.run import vertex_named

    graph = Graph(plan.nodes)
    if graph.vertex(name) is None and os.path.isfile(name):
        help = f"name a plan with `--plan {shlex.quote(name)}`"
        raise UserError(f"{name} is a file, not a task's id", help)
    return graph.nodes[vertex_named(graph, name, "task")]
