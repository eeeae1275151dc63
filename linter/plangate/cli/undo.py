from typing import Annotated

from plangate.cli import review
from plangate.cli.options import PlanOption


def command(id: Annotated[str, "The task."], *, plan: PlanOption = None) -> int:
    """Take a task's change and its dependants' out of the checkout, and set them pending."""
    review.require_posix()
    from plangate.runner.review import undo

    project, chosen = review.to_review(plan, id)
    return undo(project, chosen, review.task(chosen, id))
