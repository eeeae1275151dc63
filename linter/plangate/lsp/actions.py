"""The engine's fixes as code actions. The editor applies them; the server writes no file."""

from collections.abc import Iterator, Mapping
from itertools import islice

from lsprotocol import types

from plangate import engine
from plangate.diagnostic import Place
from plangate.engine import fix
from plangate.engine.report import Finding
from plangate.lsp.diagnostics import diagnostic
from plangate.lsp.snapshot import STAGE, Snapshot
from plangate.syntax.text import printable

FIX_ALL = "source.fixAll.plangate"
_MAX_OFFERS = 20


def quick_fixes(
    snapshot: Snapshot, path: str, selection: types.Range, versioned: bool
) -> Iterator[types.CodeAction]:
    """For the findings that point at the selected lines, from here or from another file."""
    if not snapshot.report:
        return
    near = (f for f in snapshot.findings if f.fixable and _meets(snapshot, f, path, selection))
    for finding, offer in fix.offers(snapshot.report, islice(near, _MAX_OFFERS)):
        if texts := fix.edited(snapshot.files, [offer]):
            yield types.CodeAction(
                printable(offer.title),
                types.CodeActionKind.QuickFix,
                diagnostics=[diagnostic(snapshot, finding)],
                is_preferred=finding.fault.fix is not None,
                edit=_edit(snapshot, texts, versioned),
            )


def fix_all(snapshot: Snapshot, path: str) -> Iterator[types.CodeAction]:
    """Without its edit, which takes several checks to work out."""
    if any(f.fixable and f.context and f.context.plan.holds(path) for f in snapshot.findings):
        title = "Fix all that `plangate fix` can in this plan"
        yield types.CodeAction(title, FIX_ALL, data=snapshot.uri(path))


def fix_all_edit(snapshot: Snapshot, path: str, versioned: bool) -> types.WorkspaceEdit:
    if not snapshot.report:
        return types.WorkspaceEdit()
    report = engine.check_plans(snapshot.report.project, snapshot.plans_of(path), stage=STAGE)
    return _edit(snapshot, fix.mend(report).texts, versioned)


def _meets(snapshot: Snapshot, finding: Finding, path: str, selection: types.Range) -> bool:
    places: list[Place] = [finding.fault.place, *finding.fault.related]
    spots = (snapshot.files.locate(place) for place in places if place.path == path)
    first, last = selection.start.line + 1, selection.end.line + 1
    return any(at.line <= last and first <= at.end_line for at in spots)


def _edit(snapshot: Snapshot, texts: Mapping[str, str], versioned: bool) -> types.WorkspaceEdit:
    """With versions, the editor refuses an edit to a text that has changed since."""
    edits = {path: snapshot.text(path).edits(text) for path, text in texts.items()}
    if not versioned:
        return types.WorkspaceEdit({snapshot.uri(path): each for path, each in edits.items()})
    changes = [types.TextDocumentEdit(_document(snapshot, p), each) for p, each in edits.items()]
    return types.WorkspaceEdit(document_changes=changes)


def _document(snapshot: Snapshot, path: str) -> types.OptionalVersionedTextDocumentIdentifier:
    version = snapshot.buffers[path].version if path in snapshot.buffers else None
    return types.OptionalVersionedTextDocumentIdentifier(uri=snapshot.uri(path), version=version)
