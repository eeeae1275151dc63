"""Findings as the editor shows them."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from lsprotocol import types

from plangate.diagnostic import Location, UserError
from plangate.engine.report import Finding
from plangate.lsp.snapshot import Snapshot
from plangate.project import config
from plangate.syntax.text import printable

_RELATED = 20
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Sheet(NamedTuple):
    """One file's diagnostics. Locating them is the costly part, so it waits until they differ."""

    basis: object  # all that they are made from
    build: Callable[[], list[types.Diagnostic]]


def sheets(snapshot: Snapshot) -> dict[str, Sheet]:
    """By URI, for the files that have something to show."""
    if snapshot.error:
        trouble = _trouble(snapshot, snapshot.error)
        return {snapshot.uri(path): Sheet(each, [each].copy) for path, each in trouble}
    by_path: dict[str, list[Finding]] = {}
    for finding in snapshot.findings:
        by_path.setdefault(finding.fault.place.path, []).append(finding)
    return {
        snapshot.uri(path): Sheet(_basis(snapshot, path, each), partial(_all, snapshot, each))
        for path, each in by_path.items()
    }


def diagnostic(snapshot: Snapshot, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(snapshot.location(at), printable(note))
        for at, note in finding.related(_RELATED)
    ]
    return types.Diagnostic(
        snapshot.range(finding.location),
        _message(finding.message, finding.fault.help),
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="plangate",
        related_information=related or None,
    )


def _all(snapshot: Snapshot, findings: Sequence[Finding]) -> list[types.Diagnostic]:
    return [diagnostic(snapshot, finding) for finding in findings]


def _basis(snapshot: Snapshot, path: str, findings: Sequence[Finding]) -> object:
    paths = {path, *(at.path for each in findings for at in each.fault.related[:_RELATED])}
    texts = {each: snapshot.source(each) for each in paths}
    return texts, [(each.rule, each.severity, each.fault) for each in findings]


def _trouble(snapshot: Snapshot, error: UserError) -> Iterator[tuple[str, types.Diagnostic]]:
    """A plan that could not be checked must not look clean."""
    paths = snapshot.members.intersection(snapshot.buffers)
    if spot := re.match(rf"{re.escape(config.PATH)}:(\d+):(\d+): ", str(error)):
        paths.discard(config.PATH)
        line, column = int(spot[1]), int(spot[2])
        at = snapshot.range(Location(config.PATH, line, column, line, column + 1))
        yield config.PATH, _error(at, _message(str(error)[spot.end() :], error.help))
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    for path in paths:
        yield path, _error(top, _message(f"not checked: {error}", error.help))


def _error(at: types.Range, message: str) -> types.Diagnostic:
    return types.Diagnostic(at, message, _SEVERITIES["error"], source="plangate")


def _message(message: str, help: str) -> str:
    return printable(message) + (f"\nhelp: {printable(help)}" if help else "")
