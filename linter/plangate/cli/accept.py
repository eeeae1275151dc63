from typing import Annotated

from plangate.cli import plan_choice
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Mark a task as done on your word, and put its change into your files.

    Use it for a task that failed, is held for review or was undone, and for a step that a person
    has done. The change is not checked. For a task that is done already, it accepts the edits that
    the task made outside its scope.
    """
    plan_choice.require_posix()
    from plangate.runner.undo_accept import accept

    project, chosen = plan_choice.to_inspect(plan, id)
    return accept(project, chosen, plan_choice.task(chosen, id))
