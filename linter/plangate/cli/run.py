import os
from typing import TYPE_CHECKING, Annotated, Literal

from plangate.cli.options import PathArgument, StrictOption
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.plan.model import Plan
from plangate.project.project import Project
from plangate.syntax.spelling import nearest

if TYPE_CHECKING:
    from plangate.runner.settings import Options

_WORDS = ("tasks", "platforms")  # in the order in which they run


def command(
    what: Annotated[
        str | None, "tasks or platforms. Default: whichever exist, tasks first."
    ] = None,
    path: PathArgument = None,
    *,
    mode: Annotated[Literal["sequential", "parallel"] | None, "Answer Gate 3 in advance."] = None,
    schedule: Annotated[
        Literal["eager", "waves"] | None,
        "eager: start as soon as the dependencies pass. waves: finish each wave first.",
    ] = None,
    jobs: Annotated[int | None, "How many at once, in parallel mode. Default: 4."] = None,
    timeout: Annotated[str | None, "The limit for each command, or 0. Default: 1h."] = None,
    retries: Annotated[int | None, "Further attempts at a task that fails. Default: 0."] = None,
    worker: Annotated[str | None, "The shell command that works on each task."] = None,
    validator: Annotated[str | None, "The shell command that judges each task."] = None,
    dry_run: Annotated[bool, "Show the commands and briefs, and start nothing."] = False,
    strict: StrictOption = False,
) -> int:
    """Check the plan, then execute it. Running again resumes."""
    if os.name != "posix":
        raise UserError("`plangate run` needs POSIX process groups", "on Windows, use WSL")
    from plangate.runner.settings import Options

    options = Options(mode, schedule, jobs, timeout, retries, worker, validator, dry_run, strict)
    project, plans = _chosen(what, path)
    for plan in plans:
        if status := _run(project, plan, options):
            return status
    return 0


def _run(project: Project, plan: Plan, options: "Options") -> int:
    from plangate.formats.ohmylink import status
    from plangate.runner.tasks import TaskRun

    if plan.noun != "task":
        raise UserError("platforms cannot be run yet")
    return TaskRun(project, plan, options, status).run()


def _chosen(what: str | None, path: str | None) -> tuple[Project, list[Plan]]:
    """A path may stand in place of the word."""
    if what and what not in _WORDS:
        if path or not (os.path.lexists(what) or "/" in what):
            help = f"did you mean `plangate run {nearest(what, _WORDS)}`?"
            raise UserError(f"{what} is neither tasks, platforms nor a path", help)
        what, path = None, what
    project, plans, _ = discover.plans(path, {})
    wanted = [p for word in _WORDS for p in plans if word == f"{p.noun}s" and what in (None, word)]
    if not wanted:
        raise discover.NoPlan(f"there are no {what} to run in {path or 'this project'}")
    if not any(plan.runnable for plan in wanted):
        message = (
            f"{wanted[0].label} is a {wanted[0].kind} plan: running it stays with its own tool"
        )
        raise UserError(message, "`plangate check` and `plangate waves` do read it")
    return project, [plan for plan in wanted if plan.runnable]
