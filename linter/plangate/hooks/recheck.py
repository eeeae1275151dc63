"""Hooks print only part of a report, and name the commands that print it all."""

import os
from collections.abc import Iterable

from plangate.engine.report import Finding
from plangate.syntax.text import join


def check_commands(
    findings: Iterable[Finding], project: str | None, folder: str, strict: bool = False
) -> str:
    """The `check` commands that show these findings, in backticks, to be run from `folder`.

    `project` is the project's path from there, or None if it needs no path.
    """
    import shlex  # most runs of a hook have nothing to report

    options = ["--stage", "running", "--strict"] if strict else ["--stage", "running"]
    commands = []
    for path in dict.fromkeys(_plan_to_name(finding, folder) or project for finding in findings):
        paths = [path] if path else []
        commands.append(f"`{shlex.join(['plangate', 'check', *paths, *options])}`")
    return join(commands, 3)


def _plan_to_name(finding: Finding, folder: str) -> str | None:
    """The path of a plan that records no progress, which `check` may skip unless it is named."""
    if not finding.context or finding.context.plan.format.keeps_progress:
        return None
    path = finding.files.absolute(finding.context.plan.path)
    if os.path.realpath(folder) != finding.context.project.root:
        return path
    path = finding.context.plan.path
    return f"./{path}" if path.startswith("-") else path
