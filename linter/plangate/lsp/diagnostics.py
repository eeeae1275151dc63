"""Findings as the editor shows them."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lsprotocol import types

from plangate.diagnostic import UserError
from plangate.engine.report import Finding
from plangate.lsp.project_check import ProjectCheck
from plangate.project import config
from plangate.syntax.text import printable

_RELATED = 20
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class FileDiagnostics(NamedTuple):
    """One file's diagnostics. `build` is slow, so it is called only when `basis` has changed."""

    basis: object  # everything that the diagnostics are made from
    build: Callable[[], list[types.Diagnostic]]


def by_file(check: ProjectCheck) -> dict[str, FileDiagnostics]:
    """The diagnostics of each file that has any, by URI."""
    if check.error:
        errors = _not_checked(check, check.error)
        return {check.uri(path): FileDiagnostics(each, [each].copy) for path, each in errors}
    by_path: dict[str, list[Finding]] = {}
    for finding in check.findings:
        by_path.setdefault(finding.fault.place.path, []).append(finding)
    return {check.uri(path): _of_file(check, path, each) for path, each in by_path.items()}


def diagnostic(check: ProjectCheck, finding: Finding) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(check.location(at), printable(note))
        for at, note in finding.related(_RELATED)
    ]
    return types.Diagnostic(
        check.range(finding.location),
        _message(finding.message, finding.fault.help),
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="plangate",
        related_information=related or None,
    )


def _of_file(check: ProjectCheck, path: str, findings: Sequence[Finding]) -> FileDiagnostics:
    paths = {path, *(at.path for each in findings for at in each.fault.related[:_RELATED])}
    texts = {each: check.source(each) for each in paths}
    basis = texts, [(each.rule, each.severity, each.fault) for each in findings]
    return FileDiagnostics(basis, lambda: [diagnostic(check, each) for each in findings])


def _not_checked(check: ProjectCheck, error: UserError) -> Iterator[tuple[str, types.Diagnostic]]:
    """An error for each open file that could not be checked, so that it does not look clean."""
    paths = check.members.intersection(check.buffers)
    if isinstance(error, config.ConfigError):
        paths.discard(config.PATH)
        start = error.location
        at = check.range(start._replace(end_line=start.line, end_column=start.column + 1))
        yield config.PATH, _error(at, _message(error.problem, error.help))
    top = types.Range(types.Position(0, 0), types.Position(0, 0))
    for path in paths:
        yield path, _error(top, _message(f"not checked: {error}", error.help))


def _error(at: types.Range, message: str) -> types.Diagnostic:
    return types.Diagnostic(at, message, _SEVERITIES["error"], source="plangate")


def _message(message: str, help: str) -> str:
    return printable(message) + (f"\nhelp: {printable(help)}" if help else "")
