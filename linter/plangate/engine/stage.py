"""The stage at which a plan is checked when none is named, and how to check it again."""

import os

from plangate.core.context import Context
from plangate.core.model import Plan, Stage
from plangate.engine import discover
from plangate.project.project import Project


def default_stage(project: Project, plan: Plan) -> Stage:
    if "status" not in plan.states:  # only a format with statuses can be held to the gate
        return "running"
    if not project.files.exists(".plangate"):
        return "gate"
    from plangate import journal  # imported late: many projects were never run

    return "running" if journal.has_started(project.root, plan) else "gate"


def arguments(context: Context) -> str:
    """The arguments with which a command, in the working folder, sees this plan and stage."""
    from shlex import quote

    path, words = _path(context), []
    if path:
        words.append(quote(f"./{path}" if path.startswith("-") else path))
    if context.stage != default_stage(context.project, context.plan):
        words += ["--stage", context.stage]
    return "".join(f" {word}" for word in words)


def _path(context: Context) -> str:
    """The path to give a command. Empty if the command finds the plan without one."""
    root = context.project.root
    # Unnamed, a plan that records no progress may not be found, or may count as old.
    if context.plan.format.keeps_progress and _is_nearest(root):
        return ""
    return context.plan._replace(name="").argument(root)


def _is_nearest(root: str) -> bool:
    try:
        return os.getcwd() == root or discover.root(None) == root
    except OSError:  # the working folder is gone, or cannot be read
        return False
