"""The faults of the file that an agent has just written, while the rest may not exist yet."""

import os
from collections.abc import Iterator

from plangate import engine
from plangate.engine import discover
from plangate.engine.report import Finding, PlanReport
from plangate.hooks.advice import Advice, is_under_way, worded
from plangate.project.files import relative
from plangate.syntax.text import fold


def advice(written: str, cwd: str | None) -> Advice | None:
    try:
        project, plans, _ = discover.plans(written, {})
    except discover.NoPlan:
        return None
    path = _inside(written, project.root)
    if not (plans := [plan for plan in plans if plan.holds(path)]):
        return None
    report = engine.check_plans(project, plans, stage="running")
    findings = [finding for plan in report.plans for finding in _of_file(plan, path)]
    if not findings:
        return None
    if any(finding.blocks for finding in findings):
        opening = f"plangate: {path} was saved, but has faults that block the plan. Mend them now."
    else:
        opening = f"plangate: {path} was saved, with warnings that do not block the plan."
    return worded(opening, findings, project, cwd)


def _of_file(report: PlanReport, path: str) -> Iterator[Finding]:
    here = [finding for finding in report.findings if fold(finding.fault.place.path) == fold(path)]
    if not is_under_way(report.plan):
        is_whole_plan = report.plan.path == path
        yield from (finding for finding in here if is_whole_plan or finding.definition.one_file)
        return
    # Whoever records progress is told of a broken file, and not asked to plan the work again.
    begun = {node.id for node in report.plan.nodes if node.status != "pending"}
    for finding in here:
        is_open = finding.definition.fixed or begun.isdisjoint(finding.tasks)
        if finding.blocks and finding.definition.one_file and is_open:
            yield finding


def _inside(path: str, root: str) -> str:
    """The root has its links resolved, and the agent's path may have links above and below it."""
    folder = os.path.dirname(path)
    while os.path.realpath(folder) != root and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return relative(path, folder)
