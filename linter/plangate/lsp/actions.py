"""The engine's fixes as code actions. The editor applies them; the server writes no file."""

from collections.abc import Iterator, Mapping
from itertools import islice

from lsprotocol import types

from plangate import engine
from plangate.engine import fix
from plangate.engine.report import Finding
from plangate.lsp.diagnostics import diagnostic
from plangate.lsp.project_check import STAGE, ProjectCheck
from plangate.syntax.text import printable

FIX_ALL = "source.fixAll.plangate"
_MAX_OFFERS = 20


def quick_fixes(
    check: ProjectCheck, path: str, selection: types.Range, versioned: bool
) -> Iterator[types.CodeAction]:
    """The fixes of the findings that point at the selected lines, even from another file."""
    if not check.report:
        return
    near = (f for f in check.findings if f.fixable and _is_selected(check, f, path, selection))
    for finding, offer, trial in fix.offers(check.report, islice(near, _MAX_OFFERS)):
        notes = [f"line {at.line}: {note}" for at, note in trial.notes()]
        yield types.CodeAction(
            printable("; ".join([offer.title, *notes[:1]])),
            types.CodeActionKind.QuickFix,
            diagnostics=[diagnostic(check, finding)],
            is_preferred=finding.fault.fix is not None,
            edit=_edit(check, trial.texts, versioned),
        )


def fix_all(check: ProjectCheck, path: str) -> Iterator[types.CodeAction]:
    """The fix-all action, without its edit, which takes several checks to work out."""
    if any(f.fixable and f.context and f.context.plan.holds(path) for f in check.findings):
        title = "Fix all that `plangate fix` can in this plan"
        yield types.CodeAction(title, FIX_ALL, data=check.uri(path))


def fix_all_edit(check: ProjectCheck, path: str, versioned: bool) -> types.WorkspaceEdit:
    if not check.report:
        return types.WorkspaceEdit()
    report = engine.check_plans(check.report.project, check.plans_of(path), stage=STAGE)
    return _edit(check, fix.mend(report).texts, versioned)


def _is_selected(check: ProjectCheck, finding: Finding, path: str, selection: types.Range) -> bool:
    places = [finding.fault.place, *finding.fault.related]
    spots = (check.files.locate(place) for place in places if place.path == path)
    first, last = selection.start.line + 1, selection.end.line + 1
    return any(at.line <= last and first <= at.end_line for at in spots)


def _edit(check: ProjectCheck, texts: Mapping[str, str], versioned: bool) -> types.WorkspaceEdit:
    """An edit that produces these texts. If `versioned`, the editor refuses an outdated one."""
    edits = {path: check.text(path).edits(text) for path, text in texts.items()}
    if not versioned:
        return types.WorkspaceEdit({check.uri(path): each for path, each in edits.items()})
    changes = []
    for path, each in edits.items():
        uri = check.uri(path)
        version = check.buffers[path].version if path in check.buffers else None
        document = types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)
        changes.append(types.TextDocumentEdit(document, each))
    return types.WorkspaceEdit(document_changes=changes)
