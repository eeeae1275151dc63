from typing import Annotated

from plangate.cli import plan_choice
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Land a held or failed task's change as done, or accept a task's edits outside its scope."""
    plan_choice.require_posix()
    from plangate.runner.undo_accept import accept

    project, chosen = plan_choice.to_inspect(plan, id)
    return accept(project, chosen, plan_choice.task(chosen, id))
