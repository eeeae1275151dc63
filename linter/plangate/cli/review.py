"""What `run`, `status`, `diff`, `undo` and `accept` have in common."""

import os
from collections.abc import Sequence

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.project.project import Project


def require_posix() -> None:
    if os.name != "posix":
        raise UserError("running a plan needs POSIX process groups", "on Windows, use WSL")


def runnable(plans: Sequence[Plan]) -> Plan:
    for plan in plans:
        if plan.format.can_run:
            return plan
    message = f"{plans[0].label} is not an Oh-My-Link plan: running it stays with its own tool"
    raise UserError(message, "`plangate check` and `plangate waves` do read it")


def task_plan(path: str | None) -> tuple[Project, Plan]:
    project, plans, _ = discover.plans(path, {})
    tasks = [plan for plan in plans if plan.noun == "task"]
    if not tasks:
        help = "`plangate audit` judges platforms"
        raise discover.NoPlan(f"there are no tasks in {path or 'this project'}", help)
    return project, runnable(tasks)


def task(plan: Plan, name: str) -> Node:
    from plangate.runner.run import vertex_named

    graph = Graph(plan.nodes)
    return graph.nodes[vertex_named(graph, name, "task")]
