from typing import Annotated

from plangate.cli import review
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Land a held or failed task's change as done, or accept a task's edits outside its scope."""
    review.require_posix()
    from plangate.runner.review import accept

    project, chosen = review.to_review(plan, id)
    return accept(project, chosen, review.task(chosen, id))
