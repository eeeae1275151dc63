import os
from typing import TYPE_CHECKING, Annotated, Literal

from plangate import engine
from plangate.cli.options import StrictOption
from plangate.core.model import Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.project.project import Project
from plangate.syntax.spelling import nearest
from plangate.syntax.text import join

if TYPE_CHECKING:
    from plangate.runner.settings import Options
    from plangate.validation.run import Request

_WORDS = ("tasks", "platforms")  # in the order in which they run


def command(
    what: Annotated[
        str | None, "tasks or platforms. Default: whichever exist, tasks first."
    ] = None,
    where: Annotated[
        list[str] | None,
        "Platforms to run, with what they depend on; or a project's path. Default: all, here.",
    ] = None,
    *,
    mode: Annotated[Literal["sequential", "parallel"] | None, "Answer Gate 3 in advance."] = None,
    schedule: Annotated[
        Literal["eager", "waves"] | None,
        "eager: start as soon as the dependencies pass. waves: finish each wave first.",
    ] = None,
    jobs: Annotated[
        int | None, "How many at once, in parallel mode. Default: 4 tasks, or a whole wave."
    ] = None,
    timeout: Annotated[str | None, "The limit for each command, or 0. Default: 1h."] = None,
    retries: Annotated[int | None, "Further attempts at a task that fails. Default: 0."] = None,
    worker: Annotated[str | None, "The shell command that works on each task."] = None,
    validator: Annotated[str | None, "The shell command that judges each task."] = None,
    dry_run: Annotated[bool, "Show the commands and briefs, and start nothing."] = False,
    strict: StrictOption = False,
    alone: Annotated[bool, "Run only the named platforms, on existing upstream evidence."] = False,
    if_changed: Annotated[bool, "Skip the platforms if they passed on these same files."] = False,
    build: Annotated[str | None, "A version for --if-changed, in place of the files."] = None,
) -> int:
    """Check the plan, then execute it. Running again resumes."""
    if os.name != "posix":
        raise UserError("`plangate run` needs POSIX process groups", "on Windows, use WSL")
    from plangate.runner.settings import Options
    from plangate.validation.run import Request

    options = Options(mode, schedule, jobs, timeout, retries, worker, validator, dry_run, strict)
    path, names = _path_and_names(what, where or [])
    request = Request(names, alone, if_changed, build)
    _refuse_misplaced(what, options, request)
    project, plans = _chosen(what, path)
    # Hours of work on tasks should not end at a manifest that was wrong all along.
    if len(plans) > 1 and engine.check_plans(project, plans[1:], strict=strict).exit_status:
        plans = plans[1:]
    for plan in plans:
        if status := _run(project, plan, options, request):
            return status
    return 0


def _run(project: Project, plan: Plan, options: "Options", request: "Request") -> int:
    from plangate.cli import audit
    from plangate.runner.tasks import TaskRun
    from plangate.validation.run import PlatformRun

    if plan.noun == "task":
        return TaskRun(project, plan, options).run()
    return PlatformRun(project, plan, options, request, audit.show).run()


def _path_and_names(what: str | None, words: list[str]) -> tuple[str | None, list[str]]:
    """After `platforms`, `api` is a name even beside a folder api/, unless that is a project."""
    paths = [
        word
        for word in words
        if what != "platforms"
        or "/" in word
        or word in (".", "..")
        or os.path.isdir(f"{word}/.plangate/platforms")
    ]
    if len(paths) > 1:
        raise UserError(f"{join(paths)} are several paths", "name one project")
    names = [name for word in words if word not in paths for name in word.split(",")]
    return next(iter(paths), None), names


def _refuse_misplaced(what: str | None, options: "Options", request: "Request") -> None:
    """An option that would be passed over is a mistake."""
    if what == "platforms":
        for name in ("retries", "worker", "validator"):
            if getattr(options, name) is not None:
                help = "a platform runs once, with the command in its manifest"
                raise UserError(f"--{name} is for tasks", help)
    elif request.alone or request.if_changed or request.build is not None:
        message = "each of --alone, --if-changed and --build is for `plangate run platforms`"
        raise UserError(message, "write platforms after run")
    if request.alone and not request.names:
        raise UserError("--alone needs a platform's name", "write `run platforms api --alone`")
    if request.build is not None and not request.build.strip():
        raise UserError("--build is empty", "give the version, or leave the option out")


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
    if not any(plan.format.can_run for plan in wanted):
        message = f"{wanted[0].label} is not an Oh-My-Link plan: running it stays with its own tool"
        raise UserError(message, "`plangate check` and `plangate waves` do read it")
    return project, [plan for plan in wanted if plan.format.can_run]
