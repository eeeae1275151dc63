"""The stage at which a plan is checked when none is named, and how to check it again."""

from plangate.core.context import Context
from plangate.core.model import Plan, Stage
from plangate.project.project import Project


def default_stage(project: Project, plan: Plan) -> Stage:
    if "status" not in plan.states:  # the gate demands pending tasks, which it does not promise
        return "running"
    if not project.files.exists(".plangate"):
        return "gate"
    from plangate import journal  # a project that was never run does not wait for it

    return "running" if journal.has_started(project.root, plan) else "gate"


def stage_option(context: Context) -> str:
    """The `--stage` option that repeats this check, or nothing if the stage is the default."""
    is_default = context.stage == default_stage(context.project, context.plan)
    return "" if is_default else f" --stage {context.stage}"


def arguments(context: Context) -> str:
    """What follows a command's name to see the plan as this check did."""
    if context.plan.format.keeps_progress:
        return stage_option(context)
    from shlex import quote

    # Unnamed, such a plan may not be found, or may count as old.
    path = context.plan.argument(context.project.root)
    return f" {quote(f'./{path}' if path.startswith('-') else path)}{stage_option(context)}"
