import os
from typing import Annotated, Literal

from plangate import engine
from plangate.cli import plan_choice
from plangate.cli.options import PlanOption, StrictOption
from plangate.core.model import Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.project.files import slashed
from plangate.project.project import Project
from plangate.runner.settings import Options, Request
from plangate.syntax.spelling import nearest
from plangate.syntax.text import fold, join

_WORDS = ("tasks", "platforms")  # in the order in which they run


def command(
    what: Annotated[
        str | None, "The word `tasks` or `platforms`. Default: both, tasks first."
    ] = None,
    where: Annotated[
        list[str] | None,
        "The ids to run, with all that they depend on; or a project's path. Default: all.",
    ] = None,
    *,
    plan: PlanOption = None,
    mode: Annotated[
        Literal["sequential", "parallel"] | None,
        "Run one at a time, or several at once. Default: ask.",
    ] = None,
    schedule: Annotated[
        Literal["eager", "waves"] | None,
        "eager: start each as soon as its dependencies pass, so a failure blocks only its "
        "dependants. waves: finish each wave first, so a failure blocks all later waves. "
        "Default: eager for tasks, waves for platforms.",
    ] = None,
    jobs: Annotated[
        int | None, "How many at once, in parallel mode. Default: 4 tasks, or a whole wave."
    ] = None,
    timeout: Annotated[
        str | None, "The time limit for each command, or 0 for none. Default: 1h."
    ] = None,
    retries: Annotated[int | None, "Further attempts at a task that fails. Default: 0."] = None,
    agent: Annotated[
        Literal["claude", "codex", "gemini"] | None, "The coding agent that works on each task."
    ] = None,
    worker: Annotated[str | None, "A shell command, in place of an agent."] = None,
    validator: Annotated[
        str | None, 'The agent or shell command that judges each task. "" turns it off.'
    ] = None,
    commit: Annotated[bool, "Make a git commit of each task that is done."] = False,
    dry_run: Annotated[bool, "Show the commands and briefs, and start nothing."] = False,
    strict: StrictOption = False,
    alone: Annotated[
        bool,
        "Run only the named platforms, and reuse the existing evidence of their dependencies. "
        "The exit status is that of the named ones.",
    ] = False,
    if_changed: Annotated[bool, "Skip the platforms if they passed on these same files."] = False,
    build: Annotated[
        str | None,
        "For a deployed system: the version that --if-changed compares, in place of files.",
    ] = None,
    wait: Annotated[bool, "With no terminal, still wait for manual platforms' reports."] = False,
) -> int:
    """Check the plan, then execute it. Running again resumes.

    Without --plan, it takes the Oh-My-Link plan, or else the only unfinished plan. If there are
    several it asks, or with no terminal exits with 2. A committed plan that records no progress is
    taken only if you name it or have run it.

    These options are also keys under [run] in .plangate/config.toml: agent, worker, validator,
    jobs, schedule, timeout, retries and commit.
    """
    if not dry_run:
        plan_choice.require_posix()
    from plangate.runner.tasks import TaskRun

    words = where or []
    if what and what not in _WORDS:
        words, what = [what, *words], None
    path, names = _path_and_names(words, plan)
    options = Options(
        mode, schedule, jobs, timeout, retries, worker, validator, dry_run, strict, commit, agent
    )
    request = Request(names, alone, if_changed, build, wait)
    _refuse_misplaced(what, options, request)
    project, plans = _chosen(what, path, names)
    # Hours of work on tasks should not end at a manifest that was wrong all along.
    if len(plans) > 1 and engine.check_plans(project, plans[1:], strict=strict).exit_status:
        plans = plans[1:]
    for each in plans:
        if each.noun == "task":
            status = TaskRun(project, each, options, names).run()
        else:
            status = _run_platforms(project, each, options, request)
        if status:
            return status
    return 0


def _run_platforms(project: Project, plan: Plan, options: Options, request: Request) -> int:
    from plangate.cli import audit
    from plangate.validation.run import PlatformRun

    return PlatformRun(project, plan, options, request, audit.show).run()


def _path_and_names(words: list[str], plan: str | None) -> tuple[str | None, list[str]]:
    """Splits the words into a path and ids. `api` is an id, unless the folder api/ is a project."""
    paths = [
        word
        for word in words
        if "/" in slashed(word)
        or (word.lower().endswith(".md") and os.path.isfile(word))
        or (word.startswith(".") and os.path.lexists(word))
        or (os.path.isdir(word) and discover.root(word) == os.path.realpath(word))
    ]
    names = [name for word in words if word not in paths for name in word.split(",")]
    paths += [plan] if plan else []
    if len(paths) > 1:
        raise UserError(f"{join(paths)} are several paths", "name one project")
    return next(iter(paths), None), names


def _refuse_misplaced(what: str | None, options: Options, request: Request) -> None:
    """Fails on an option that this kind of run would ignore."""
    if options.agent and options.worker:
        raise UserError("--agent and --worker both name the worker", "give one of them")
    if what == "platforms":
        for name in ("retries", "agent", "worker", "validator"):
            if getattr(options, name) is not None:
                help = "a platform runs once, with the command in its manifest"
                raise UserError(f"--{name} is for tasks", help)
        if options.commit:
            raise UserError("--commit is for tasks", "commit the evidence yourself")
    elif request.alone or request.if_changed or request.build is not None:
        message = "each of --alone, --if-changed and --build is for `plangate run platforms`"
        raise UserError(message, "write platforms after run")
    if request.alone and not request.names:
        raise UserError("--alone needs a platform's name", "write `run platforms api --alone`")
    if request.build is not None and not request.build.strip():
        raise UserError("--build is empty", "give the version, or leave the option out")


def _chosen(what: str | None, path: str | None, names: list[str]) -> tuple[Project, list[Plan]]:
    """The plans to run, in order. Ids with no `tasks` or `platforms` before them prefer tasks."""
    project, plans = plan_choice.found(path)
    if names and not what:
        if not any(fold(node.id) == fold(names[0]) for plan in plans for node in plan.nodes):
            choices = [*_WORDS, *(node.id for plan in plans for node in plan.nodes)]
            help = f"did you mean `plangate run {nearest(names[0], choices)}`?"
            raise UserError(f"{names[0]} is neither tasks, platforms, an id nor a path", help)
        what = "tasks" if any(plan.noun == "task" for plan in plans) else "platforms"
    tasks = [plan for plan in plans if plan.noun == "task" and what != "platforms"]
    platforms = [plan for plan in plans if plan.noun == "platform" and what != "tasks"]
    if not tasks and not platforms:
        raise discover.NoPlan(f"there are no {what} to run in {path or 'this project'}")
    if not tasks:
        return project, platforms
    chosen = plan_choice.to_run(project, tasks, names, is_optional=bool(platforms))
    return project, [chosen, *platforms] if chosen else platforms
