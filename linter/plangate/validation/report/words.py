"""The sentences that every form of the coordinated report shares."""

from plangate.syntax.text import count, join
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence import report
from plangate.validation.evidence.facts import Comparison
from plangate.validation.evidence.file_names import BUNDLE

_PHRASES = {
    "INCOMPLETE": "came to no verdict",
    "FAIL": "failed",
    "BLOCKED": "could not be validated",
    "CONDITIONAL": "passed with conditions",
}


def reason(audit: Audit) -> str:
    """Why the overall verdict is what it is."""
    parts = [
        f"{join(names)} {phrase}"
        for verdict, phrase in _PHRASES.items()
        if (names := [name for name, result in audit.results.items() if result.verdict == verdict])
    ]
    if audit.general:
        parts.append(f"{count(len(audit.general), 'finding')} against the project as a whole")
    if not audit.results:
        parts.append("there is no platform, so only requirements were checked")
    return "; ".join(parts or [f"{join(list(audit.results))} passed"]) + "."


def not_checked(audit: Audit) -> list[str]:
    judged = [r for r in audit.results.values() if r.verdict != "BLOCKED" and r.folder.names]
    stamps = {result.name: result.folder.stamp for result in judged}
    unstamped = [name for name, stamp in stamps.items() if not stamp]
    loose = [name for name, each in stamps.items() if each and not (each.commit and audit.commit)]
    unasked = [r.name for r in judged if r.folder.called(BUNDLE) and not r.folder.platform.bundle]
    notes = {
        "{}: not part of this run": audit.left_out,
        "the age of the evidence of {}: it has no stamp": unstamped,
        "the commit of the evidence of {}: there is none to compare": loose,
        "the bundle of {}: no manifest has bundle: true for it": unasked,
    }
    return [note.format(join(names)) for note, names in notes.items() if names]


def summary(result: Result) -> str:
    """In the validator's own words, where its report counts."""
    counts = result.verdict != "BLOCKED" and not result.folder.by_exit_code
    reports = result.folder.reports.values() if counts else ()
    return next(filter(None, map(report.summary, reports)), "")


def values(comparison: Comparison) -> str:
    return ", ".join(f"{fact.platform}: {fact.shown}" for fact in comparison.facts)
