"""What a BLOCKED report means for one commit: it stops only a commit that has a part in it."""

import os
from collections.abc import Sequence

from plangate.engine.report import PlanReport, Report
from plangate.output import repository, text
from plangate.output.terminal import emit, paint_for
from plangate.project import config, git
from plangate.project.project import Project
from plangate.syntax.text import count, fold, join


def judge(report: Report, recheck: str) -> int:
    """`recheck` is the command that shows the whole report."""
    changed, paint = _changed(report.project), paint_for()
    concerned = report if changed is None else _concerned(report, changed)
    if concerned.verdict == "BLOCKED":
        emit(text.render(concerned, paint, gate=False))
    else:
        emit(f"{paint('warning:', 'yellow')} {paint(_note(report, recheck))}\n")
    return concerned.exit_status


def _changed(project: Project) -> list[str] | None:
    """The project's paths in the commit, old names too. None where there is no commit to judge."""
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    span = ["--end-of-options", f"{start}...{end}"] if start and end else ["--cached"]
    # In a linked work tree a hook has GIT_DIR set, and git takes any folder for the top.
    top, prefix = repository.top(project), repository.prefix(project)
    listed = git.ask(top, "diff", "--name-only", "--no-renames", "-z", *span, "--")
    if not listed:
        return None
    return [path[len(prefix) :] for path in listed.split("\0") if path and path.startswith(prefix)]


def _concerned(report: Report, changed: Sequence[str]) -> Report:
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
    issues = count(sum(finding.blocks for finding in report.findings), "issue")
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    return (
        f"{join(names, 3)} {verb} BLOCKED ({issues}), but this commit does not touch {them}; "
        f"see `{recheck}`"
    )
