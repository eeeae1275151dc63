"""How to run. An option outranks the `[run]` table, which outranks the defaults."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from plangate.diagnostic import Place, UserError
from plangate.project import config
from plangate.project.project import Project
from plangate.runner.confirm import Mode
from plangate.syntax.duration import seconds
from plangate.syntax.text import quote

_DURATION = 'write "90s", "20m" or "1h30m"'


class Options(NamedTuple):
    """The command line's options. None means that an option was not given."""

    mode: Mode | None = None
    schedule: Literal["eager", "waves"] | None = None
    jobs: int | None = None
    timeout: str | None = None
    retries: int | None = None
    worker: str | None = None
    validator: str | None = None
    dry_run: bool = False
    strict: bool = False
    commit: bool = False
    agent: str | None = None


class Request(NamedTuple):
    """The part of the command line that only platforms have."""

    names: Sequence[str] = ()
    alone: bool = False
    if_changed: bool = False
    build: str | None = None
    wait: bool = False


class Limits(NamedTuple):
    jobs: int  # in parallel mode
    timeout: float  # seconds for each command; 0 is no limit
    retries: int
    grace: float  # seconds between TERM and KILL


def limits(project: Project, options: Options) -> Limits:
    return Limits(
        jobs=_number(project, "jobs", options.jobs, default=4, least=1),
        timeout=_duration(project, "timeout", options.timeout, default="1h"),
        retries=_number(project, "retries", options.retries, default=0, least=0),
        grace=_duration(project, "grace", None, default="5s"),
    )


def commits(project: Project, options: Options) -> bool:
    return options.commit or bool(project.config.run.get("commit"))


def is_isolated(project: Project) -> bool:
    """Whether workers get workspaces."""
    return project.config.run.get("isolation") != "none"


def _number(project: Project, key: str, given: int | None, default: int, least: int) -> int:
    if given is not None and given < least:
        raise UserError(f"--{key} is {given}", f"write {least} or more")
    return int(project.config.run.get(key, default)) if given is None else given


def _duration(project: Project, key: str, given: str | None, default: str) -> float:
    value = project.config.run.get(key, default) if given is None else given
    if (duration := seconds(value)) is not None:
        return duration
    message = f"{key} is {quote(str(value))}, which is not a duration"
    if given is not None:
        raise UserError(f"--{message}", _DURATION)
    raise config.error(project.files, Place(config.PATH, ("run", key)), message, _DURATION)
