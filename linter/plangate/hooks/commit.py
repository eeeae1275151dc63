"""The commit hook. A BLOCKED plan stops only a commit that touches the plan or its files."""

import os
import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, takewhile

from plangate import engine, formats
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.report import PlanReport, Report
from plangate.hooks import check_command
from plangate.output import text
from plangate.output.terminal import emit, paint_for
from plangate.project import config, repository
from plangate.project.files import Files
from plangate.syntax.text import count, fold, join, printable


class _Changes:
    """The paths that a commit changes. Git is asked once, and only when there is a need."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._top = repository.top(root)

    def inside(self, root: str) -> list[str] | None:
        """The changed paths of one project, from its root. None if nothing is being committed."""
        return _below(self._changed, repository.prefix(root)) if self._changed else None

    def inner_projects(self) -> list[str]:
        """The projects below this one that the commit changes. With no commit, all of them."""
        paths = _below(self._changed or self._tracked_plans(), repository.prefix(self._root))
        folders = {folder for path in paths for folder in _folders(path)}
        roots = (os.path.join(self._root, folder) for folder in sorted(folders))
        return [root for root in roots if discover.holds_plans(Files(root, {}))]

    @cached_property
    def _changed(self) -> list[str]:
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        span = ["--end-of-options", f"{start}...{end}"] if start and end else ["--cached"]
        return self._listed("diff", "--name-only", "--no-renames", *span, "--")

    def _tracked_plans(self) -> list[str]:
        return self._listed("ls-files", "--", *(f"*/{marker}*" for marker in formats.markers()))

    def _listed(self, command: str, *arguments: str) -> list[str]:
        if not os.path.lexists(os.path.join(self._top, ".git")) and "GIT_DIR" not in os.environ:
            return []
        from plangate.project import git

        # In a linked work tree a hook has GIT_DIR set, and git takes any folder for the top.
        return (git.ask(self._top, command, "-z", *arguments) or "").split("\0")[:-1]


def check(path: str | None, strict: bool) -> int:
    """The hook's exit status. With no path, the projects below the nearest one count too."""
    changes = _Changes(discover.root(path))
    inner = [] if path else [os.path.relpath(root) for root in changes.inner_projects()]
    return max([_check_project(each, strict, changes) for each in (path, *inner)])


def _check_project(path: str | None, strict: bool, changes: _Changes) -> int:
    try:
        report = engine.check(path, stage="running", strict=strict)
    except discover.NoPlan as absent:
        if path:  # a misspelt path would turn the hook off unseen
            emit(f"nothing to check: {printable(str(absent))}\n")
        return 0
    except UserError as error:
        raise UserError(f"in {path}: {error}" if path else str(error), error.help) from None
    if report.verdict == "READY":
        return 0
    changed = changes.inside(report.project.root)
    concerned = report if changed is None else _concerned(report, changed)
    paint = paint_for()
    if concerned.verdict == "BLOCKED":
        if prefix := repository.prefix(report.project.root):
            emit(paint(f"In {prefix}", "bold") + "\n")
        emit(text.render(concerned, paint, gate=False))
    else:
        emit(f"{paint('warning:', 'yellow')} {paint(_note(report, check_command(path, strict)))}\n")
    return concerned.exit_status


def _concerned(report: Report, changed: Sequence[str]) -> Report:
    """The part of the report that this commit has a share in."""
    if config.PATH in changed:
        return report
    plans = [plan for plan in report.plans if any(_touches(path, plan) for path in changed)]
    general = [finding for finding in report.findings if not finding.context]
    return Report(report.project, plans, general if plans else [])


def _touches(path: str, report: PlanReport) -> bool:
    scopes = report.context.scopes
    # A submodule is staged as one path, with the claimed files below it.
    return report.plan.holds(path) or bool(scopes.covering(path)) or fold(path) in scopes.parents


def _note(report: Report, recheck: str) -> str:
    names = [each.plan.label for each in report.plans if each.verdict == "BLOCKED"] or [config.PATH]
    issues = count(len(report.issues), "issue")
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    return (
        f"{join(names, 3)} {verb} BLOCKED ({issues}), but this commit does not touch {them}; "
        f"see `{recheck}`"
    )


def _below(paths: list[str], prefix: str) -> list[str]:
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]


def _folders(path: str) -> Iterator[str]:
    """The folders above a file, down to the first hidden one, which belongs to some tool."""
    names = takewhile(lambda name: not name.startswith("."), path.split("/")[:-1])
    return accumulate(names, posixpath.join)
