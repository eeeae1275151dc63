from typing import Annotated

from plangate.cli import plan_choice
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Take a task's change out of your files, and set the task pending.

    The tasks that depend on it are undone too. If a later edit is in the way, nothing is changed.
    """
    plan_choice.require_posix()
    from plangate.runner.undo_accept import undo

    project, chosen = plan_choice.to_inspect(plan, id)
    return undo(project, chosen, plan_choice.task(chosen, id))
