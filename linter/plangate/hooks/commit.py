"""What a BLOCKED report means for one commit: it stops only a commit that has a part in it."""

from collections.abc import Sequence

from plangate.engine.report import PlanReport, Report
from plangate.output import text
from plangate.output.terminal import emit, paint_for
from plangate.project import config, repository
from plangate.syntax.text import count, fold, join


def judge(report: Report, changed: Sequence[str] | None, recheck: str) -> int:
    """`changed` is None with no commit to judge. `recheck` is the command that shows it all."""
    paint = paint_for()
    concerned = report if changed is None else _concerned(report, changed)
    if concerned.verdict == "BLOCKED":
        if prefix := repository.prefix(report.project.root):
            emit(paint(f"In {prefix}", "bold") + "\n")
        emit(text.render(concerned, paint, gate=False))
    else:
        emit(f"{paint('warning:', 'yellow')} {paint(_note(report, recheck))}\n")
    return concerned.exit_status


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
