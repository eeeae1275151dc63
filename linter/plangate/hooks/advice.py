"""What the planning agent is told, short enough that its host passes all of it on."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from plangate import engine
from plangate.core.model import Plan, digest
from plangate.engine import discover
from plangate.engine.report import Finding, PlanReport, Report
from plangate.hooks import check_command
from plangate.output import text
from plangate.output.terminal import Paint, lines
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.syntax.text import fold, printable, shortened

# Claude Code cuts at 10,000 UTF-16 units. No text has more of those than it has UTF-8 bytes.
_ROOM = 7_000
_LINE = 500
_FINDINGS = 30
_BLOCKED = (
    "plangate: the plan is BLOCKED (report {}). Mend these issues before you finish. "
    "Where one needs a decision from the user, ask for it; do not make one up or waive the rule."
)


class Advice(NamedTuple):
    text: str
    blocks: bool


def after_write(written: str, cwd: str | None) -> Advice | None:
    """The faults of the file that was just written, while the rest may not exist yet."""
    try:
        project, plans, _ = discover.plans(written, {})
    except discover.NoPlan:
        return None
    path = _inside(written, project.root)
    plans = [plan for plan in plans if plan.holds(path)]
    if not plans:
        return None
    report = engine.check_plans(project, plans, stage="running")
    findings = [finding for plan in report.plans for finding in _of_file(plan, path)]
    if not findings:
        return None
    if any(finding.blocks for finding in findings):
        opening = f"plangate: {path} was saved, but has faults that block the plan. Mend them now."
    else:
        opening = f"plangate: {path} was saved, with warnings that do not block the plan."
    return _worded(opening, findings, project, cwd)


def _of_file(report: PlanReport, path: str) -> Iterator[Finding]:
    here = [finding for finding in report.findings if fold(finding.fault.place.path) == fold(path)]
    if not _is_under_way(report.plan):
        is_whole_plan = report.plan.path == path
        yield from (finding for finding in here if is_whole_plan or finding.definition.one_file)
        return
    # Once work has begun, the agent is only recording progress. Tell it of a broken file alone.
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


def on_stop(event: Mapping[str, Any], path: str | None) -> Advice | None:
    """The faults of a whole plan, told once to the agent that has been writing it."""
    is_subagent = event["hook_event_name"] == "SubagentStop"
    key = "agent_transcript_path" if is_subagent else "transcript_path"
    transcript = os.path.expanduser(event.get(key) or "")
    for start in _starts(event.get("cwd"), path):
        report = _check_drafts(start, transcript)
        if not report or report.verdict == "READY":
            continue
        issues = report.issues
        stamp = digest([(finding.rule, finding.message) for finding in issues])
        # A report that the agent has already seen, and not mended, needs the user.
        if not any(stamp.encode() in line for line in _lines(transcript)):
            return _worded(_BLOCKED.format(stamp), issues, report.project, event.get("cwd"))
    return None


def _starts(cwd: str | None, path: str | None) -> list[str]:
    """An agent's working folder moves with each `cd`, even out of its project."""
    home = os.environ.get("CLAUDE_PROJECT_DIR")
    if path:
        return [os.path.join(home or cwd or "", path)]
    return list(dict.fromkeys(map(discover.root, (cwd, home or cwd))))


def _check_drafts(start: str, transcript: str) -> Report | None:
    try:
        project, plans, _ = discover.plans(start, {})
    except discover.NoPlan:
        return None
    drafts = [plan for plan in plans if not _is_under_way(plan)]
    began = _start_time(transcript) if drafts else None
    if began:
        drafts = [plan for plan in drafts if _last_change(plan, project) >= began]
    return engine.check_plans(project, drafts, stage="running")


def _last_change(plan: Plan, project: Project) -> float:
    """A folder's own time changes when a task is deleted from it."""
    inside = (f"{plan.path}/{name}" for name in project.files.names(plan.path))
    latest = 0.0
    for path in (plan.path, *inside, *plan.side_files):
        with suppress(OSError):
            latest = max(latest, os.stat(project.files.absolute(path)).st_mtime)
    return latest


def _start_time(transcript: str) -> float | None:
    """The time of the conversation's first dated entry, in seconds since the epoch."""
    from datetime import datetime  # only a stop needs it

    for line in _lines(transcript):
        if found := re.search(rb'"timestamp": ?"([^"]{20,40})"', line):
            with suppress(ValueError):
                return datetime.fromisoformat(found[1].decode()).timestamp()
    return None


def _lines(transcript: str) -> Iterator[bytes]:
    """The host's log of the conversation stands in for state of our own. It may be missing."""
    if os.path.isfile(transcript):
        with suppress(OSError), open(transcript, "rb") as file:
            yield from file


def _is_under_way(plan: Plan) -> bool:
    return any(node.status != "pending" for node in plan.nodes)


def _worded(opening: str, findings: Sequence[Finding], project: Project, cwd: str | None) -> Advice:
    issues = [finding for finding in findings if finding.blocks]
    warnings = [finding for finding in findings if not finding.blocks]
    listed = text.listing("Issues found:", issues[:_FINDINGS], Paint())
    listed += text.listing("Warnings:", warnings[:_FINDINGS], Paint())
    shown = _fitted(listed)
    elsewhere = None if os.path.realpath(cwd or ".") == project.root else project.root
    notes = [f"Paths start at {elsewhere}."] if elsewhere else []
    if len(shown) < len(listed) or max(len(issues), len(warnings)) > _FINDINGS:
        notes.append("There are more findings than fit here.")
    notes.append(f"`{check_command(elsewhere)}` checks the whole plan again.")
    message = [shortened(printable(opening), _LINE), "", *shown, "", printable(" ".join(notes))]
    return Advice(lines(message), bool(issues))


def _fitted(listed: Sequence[str]) -> list[str]:
    shown, room = [], _ROOM
    for whole in listed:
        line = shortened(whole, _LINE)
        room -= len(line.encode()) + 1
        if room < 0:
            break
        shown.append(line)
    return shown
