"""The stage at which a plan is checked when none is named."""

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
