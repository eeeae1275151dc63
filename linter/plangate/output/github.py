"""For GitHub Actions: annotations beside the readable text, a job summary, and step outputs."""

import os
import sys
from collections.abc import Mapping, Sequence

from plangate.engine.report import Finding
from plangate.output.terminal import emit, inert, lines
from plangate.project import repository
from plangate.project.project import Project
from plangate.syntax.text import count, printable

MAX_ANNOTATIONS = 10  # of each level: GitHub drops a step's later ones unseen
MAX_SUMMARY = 2**20  # bytes: GitHub drops a larger summary whole
_RELATED = 4
_CUT = "\n**This summary is cut at GitHub's limit. The log has the rest.**\n"


def publish(
    findings: Sequence[Finding],
    project: Project,
    readable: str,
    summary: str,
    outputs: Mapping[str, str],
) -> None:
    """Prints `readable` with annotations, and adds the Markdown summary and one-line outputs."""
    emit(inert(readable), commands=_annotations(findings, project))
    _append("GITHUB_OUTPUT", lines([f"{name}={value}" for name, value in outputs.items()]))
    _append("GITHUB_STEP_SUMMARY", summary + "\n", MAX_SUMMARY)


def _annotations(findings: Sequence[Finding], project: Project) -> str:
    prefix = repository.prefix(project.root)
    errors = [finding for finding in findings if finding.blocks]
    warnings = sorted((f for f in findings if not f.blocks), key=lambda f: f.fault.routine)
    shown = errors[:MAX_ANNOTATIONS] + warnings[:MAX_ANNOTATIONS]
    commands = [_annotation(finding, prefix) for finding in shown]
    rest = len(findings) - len(shown)
    if rest:
        note = f"{count(rest, 'more finding')} in the log and the job summary"
        commands.append(f"::notice title=plangate::{note}")
    return lines(commands)


def _annotation(finding: Finding, prefix: str) -> str:
    at = finding.location
    fields = {"file": prefix + at.path, "line": at.line, "endLine": at.end_line}
    if at.line == at.end_line:  # columns are refused across lines, and the last one is included
        fields |= {"col": at.column, "endColumn": max(at.column, at.end_column - 1)}
    fields["title"] = f"plangate ({finding.rule})"
    properties = ",".join(f"{name}={_property(value)}" for name, value in fields.items())
    related = [f"see {prefix}{at}: {note}" for at, note in finding.related(_RELATED)]
    message = "\n".join(map(printable, [finding.message, *related, f"help: {finding.help}"]))
    return f"::{'error' if finding.blocks else 'warning'} {properties}::{_data(inert(message))}"


def _data(message: str) -> str:
    return message.replace("%", "%25").replace("\n", "%0A")


def _property(value: object) -> str:
    return _data(printable(str(value))).replace(":", "%3A").replace(",", "%2C")


def _append(variable: str, content: str, limit: int = sys.maxsize) -> None:
    """Appends to the file that a variable names. Failure, as in a container, only warns."""
    if path := os.environ.get(variable):
        try:
            with open(path, "ab") as file:
                file.write(_fitted(content.encode(), limit - file.tell()))
        except OSError as error:
            emit(f"warning: {variable} cannot be written: {error.strerror}\n", sys.stderr)


def _fitted(summary: bytes, room: int) -> bytes:
    if len(summary) <= room:
        return summary
    kept = summary[: max(room - len(_CUT) - 1, 0)].rpartition(b"\n")[0]
    if kept.count(b"\n```") % 2:  # half a diagram would swallow the note
        kept = kept.rpartition(b"\n```")[0]
    return kept + b"\n" + _CUT.encode() if kept else b""
