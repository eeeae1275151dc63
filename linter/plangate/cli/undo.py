from typing import Annotated

from plangate.cli import plan_choice
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Take a task's change and its dependants' out of the checkout, and set them pending."""
    plan_choice.require_posix()
    from plangate.runner.undo_accept import undo

    project, chosen = plan_choice.to_inspect(plan, id)
    return undo(project, chosen, plan_choice.task(chosen, id))
