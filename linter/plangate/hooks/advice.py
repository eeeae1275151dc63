"""What the planning agent is told, short enough that its host passes all of it on."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from plangate.core.model import Plan
from plangate.engine.report import Finding
from plangate.hooks import recheck
from plangate.output import text
from plangate.output.terminal import Paint, lines
from plangate.project.project import Project
from plangate.syntax.text import printable

# Claude Code cuts at 10,000 UTF-16 units. No text has more of those than it has UTF-8 bytes.
_ROOM = 7_000
_LINE = 500
_FINDINGS = 30


class Advice(NamedTuple):
    text: str
    blocks: bool


def is_under_way(plan: Plan) -> bool:
    return any(node.status != "pending" for node in plan.nodes)


def worded(opening: str, findings: Sequence[Finding], project: Project, cwd: str | None) -> Advice:
    issues = [finding for finding in findings if finding.blocks]
    warnings = [finding for finding in findings if not finding.blocks]
    listed = text.listing("Issues found:", issues[:_FINDINGS], Paint())
    listed += text.listing("Warnings:", warnings[:_FINDINGS], Paint())
    shown = _fitted(listed)
    elsewhere = None if os.path.realpath(cwd or ".") == project.root else project.root
    notes = [f"Paths start at {elsewhere}."] if elsewhere else []
    if len(shown) < len(listed) or max(len(issues), len(warnings)) > _FINDINGS:
        notes.append("There are more findings than fit here.")
    notes.append(f"`{recheck.command(elsewhere)}` checks the whole plan again.")
    message = [_clipped(printable(opening)), "", *shown, "", printable(" ".join(notes))]
    return Advice(lines(message), bool(issues))


def _fitted(listed: Sequence[str]) -> list[str]:
    shown, room = [], _ROOM
    for line in map(_clipped, listed):
        if (room := room - len(line.encode()) - 1) < 0:
            break
        shown.append(line)
    return shown


def _clipped(line: str) -> str:
    return line if len(line) <= _LINE else line[: _LINE - 1] + "…"
