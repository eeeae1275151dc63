"""The faults of a whole plan, told once to the agent that has been writing it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from plangate import engine
from plangate.core.model import Plan, digest
from plangate.engine import discover
from plangate.engine.report import Report
from plangate.hooks.advice import Advice, is_under_way, worded
from plangate.hooks.transcript import Transcript
from plangate.project.project import Project

_OPENING = (
    "plangate: the plan is BLOCKED (report {}). Mend these issues before you finish. "
    "Where one needs a decision from the user, ask for it; do not make one up or waive the rule."
)


def advice(event: Mapping[str, Any], path: str | None) -> Advice | None:
    is_subagent = event["hook_event_name"] == "SubagentStop"
    transcript = Transcript(
        event.get("agent_transcript_path" if is_subagent else "transcript_path")
    )
    for start in _starts(event.get("cwd"), path):
        report = _check_drafts(start, transcript)
        if not report or report.verdict == "READY":
            continue
        issues = [finding for finding in report.findings if finding.blocks]
        stamp = digest([(finding.rule, finding.message) for finding in issues])
        # What it was told and left, it has left for the user.
        if not transcript.mentions(stamp):
            return worded(_OPENING.format(stamp), issues, report.project, event.get("cwd"))
    return None


def _starts(cwd: str | None, path: str | None) -> list[str]:
    """An agent's working folder moves with each `cd`, even out of its project."""
    home = os.environ.get("CLAUDE_PROJECT_DIR")
    if path:
        return [os.path.join(home or cwd or "", path)]
    return list(dict.fromkeys(map(discover.root, (cwd, home or cwd))))


def _check_drafts(start: str, transcript: Transcript) -> Report | None:
    try:
        project, plans, _ = discover.plans(start, {})
    except discover.NoPlan:
        return None
    drafts = [plan for plan in plans if not is_under_way(plan)]
    if drafts and (began := transcript.began()):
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
