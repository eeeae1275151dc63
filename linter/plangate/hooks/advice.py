"""What the planning agent is told, short enough that its host passes all of it on."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from plangate import engine
from plangate.core.model import Plan, digest
from plangate.engine import discover, resting
from plangate.engine.report import Finding, PlanReport, Report
from plangate.hooks.conversation import Conversation
from plangate.hooks.recheck import check_commands
from plangate.output import text
from plangate.output.terminal import Paint, lines
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.syntax.text import fold, join, printable, shortened

# Claude Code cuts a message at 10,000 UTF-16 units, which take at least as many UTF-8 bytes.
_MAX_BYTES = 7_000
_MAX_LINE = 500
_MAX_FINDINGS = 30
_BLOCKED = (
    "plangate: the plan is BLOCKED. Mend these issues before you finish. "
    "Where one needs a decision from the user, ask for it; do not make one up or waive the rule."
)


class Advice(NamedTuple):
    text: str
    blocks: bool


def after_write(written: Sequence[str], cwd: str | None) -> Advice | None:
    """Advice on the files that were just written. The rest of the plan may not exist yet."""
    found = list(_faults(written))
    if not found:
        return None
    project = found[0][0]  # a message has the paths of one project
    faults = {path: each for owner, path, each in found if owner.root == project.root}
    findings = [finding for each in faults.values() for finding in each]
    saved = f"plangate: {join(list(faults))} {'was' if len(faults) == 1 else 'were'} saved"
    if any(finding.blocks for finding in findings):
        opening = f"{saved}, with faults that block the plan. Mend them now."
    else:
        opening = f"{saved}, with warnings that do not block the plan."
    return _advice(opening, findings, project, cwd)


def _faults(written: Sequence[str]) -> Iterator[tuple[Project, str, list[Finding]]]:
    """Each written file that has findings: its project, its path there, and the findings."""
    report = None
    for file in written:
        # One patch may write every task of a plan, which is then checked once.
        if not (report and _plans_with(report, file)):
            report = _check_plans_with(file)
        if report:
            path = _inside(file, report.project.root)
            findings = [each for plan in _plans_with(report, file) for each in _of_file(plan, path)]
            if findings:
                yield report.project, path, findings


def _check_plans_with(file: str) -> Report | None:
    try:
        project, plans, _ = discover.plans(file, {})
    except discover.NoPlan:
        return None
    plans = [plan for plan in plans if plan.holds(_inside(file, project.root))]
    return engine.check_plans(project, plans, stage="running") if plans else None


def _plans_with(report: Report, file: str) -> list[PlanReport]:
    path = _inside(file, report.project.root)
    return [each for each in report.plans if each.plan.holds(path)]


def _of_file(report: PlanReport, path: str) -> Iterator[Finding]:
    """The findings in one file that the agent should hear of just after writing it."""
    here = [finding for finding in report.findings if fold(finding.fault.place.path) == fold(path)]
    if not _is_under_way(report.plan):
        is_whole_plan = report.plan.path == path
        yield from (finding for finding in here if is_whole_plan or finding.definition.one_file)
        return
    # Once work has begun, the agent is only recording progress. Report only a broken file.
    begun = {node.id for node in report.plan.nodes if node.status != "pending"}
    for finding in here:
        is_open = finding.definition.fixed or begun.isdisjoint(finding.tasks)
        if finding.blocks and finding.definition.one_file and is_open:
            yield finding


def _inside(path: str, root: str) -> str:
    """A path from the project's root, even if the agent reached that root through a link."""
    folder = os.path.dirname(path)
    while os.path.realpath(folder) != root and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return relative(path, folder)


def on_stop(event: Mapping[str, Any], path: str | None) -> Advice | None:
    """Advice on a whole plan, given once to the agent that has been writing it."""
    conversation = Conversation(event)
    for start in _starts(event.get("cwd"), path):
        report = _check_drafts(start, conversation)
        if report.verdict == "READY":
            continue
        issues = report.issues
        # A report that the agent has already seen, and not mended, needs the user.
        stamp = digest([(finding.rule, finding.message) for finding in issues])
        if conversation.should_report(stamp):
            return _advice(_BLOCKED, issues, report.project, event.get("cwd"))
    return None


def _starts(cwd: str | None, path: str | None) -> list[str]:
    """Where to look for plans. An agent's working folder can leave its project with a `cd`."""
    home = os.environ.get("CLAUDE_PROJECT_DIR")
    if path:
        return [os.path.join(home or cwd or "", path)]
    return list(dict.fromkeys(map(discover.root, (cwd, home or cwd))))


def _check_drafts(start: str, conversation: Conversation) -> Report:
    """Checks the plans that this conversation has changed, and in which no task has begun."""
    project, plans = Project(discover.root(start), {}), list[Plan]()
    with suppress(discover.NoPlan):
        selection = discover.select(start)
        project, plans, _ = selection.load(without=selection.resting())
    if os.path.realpath(start) == project.root:
        known = {plan.path for plan in plans}
        named = [path for path in resting.drafts(project) if path not in known]
        if named:
            plans += discover.load(project, named)
    drafts = [plan for plan in plans if not _is_under_way(plan)]
    began = conversation.start_time() if drafts else None
    if began:
        drafts = [plan for plan in drafts if _last_change(plan, project) >= began]
    drafts = [plan for plan in drafts if conversation.is_responsible_for(plan.path)]
    return engine.check_plans(project, drafts, stage="running")


def _last_change(plan: Plan, project: Project) -> float:
    """When any of its files last changed. The folder's own time shows a deleted task."""
    inside = (f"{plan.path}/{name}" for name in project.files.names(plan.path))
    latest = 0.0
    for path in (plan.path, *inside, *plan.side_files):
        with suppress(OSError):
            latest = max(latest, os.stat(project.files.absolute(path)).st_mtime)
    return latest


def _is_under_way(plan: Plan) -> bool:
    return any(node.status != "pending" for node in plan.nodes)


def _advice(opening: str, findings: Sequence[Finding], project: Project, cwd: str | None) -> Advice:
    issues = [finding for finding in findings if finding.blocks]
    warnings = [finding for finding in findings if not finding.blocks]
    listed = text.listing("Issues found:", issues[:_MAX_FINDINGS], Paint())
    listed += text.listing("Warnings:", warnings[:_MAX_FINDINGS], Paint())
    shown = _fitted(listed)
    elsewhere = None if os.path.realpath(cwd or ".") == project.root else project.root
    notes = [f"Paths start at {elsewhere}."] if elsewhere else []
    if len(shown) < len(listed) or max(len(issues), len(warnings)) > _MAX_FINDINGS:
        notes.append("There are more findings than fit here.")
    notes.append(f"{check_commands(findings, elsewhere, cwd or '.')} checks the whole plan again.")
    message = [shortened(printable(opening), _MAX_LINE), "", *shown, "", printable(" ".join(notes))]
    return Advice(lines(message), bool(issues))


def _fitted(listed: Sequence[str]) -> list[str]:
    """The leading lines that fit in a message, each shortened if it is long."""
    shown, room = [], _MAX_BYTES
    for whole in listed:
        line = shortened(whole, _MAX_LINE)
        room -= len(line.encode()) + 1
        if room < 0:
            break
        shown.append(line)
    return shown
