"""The coordinated report: for the terminal, as Markdown and as JSON."""

import os
from urllib.parse import quote

from plangate.core.graph import Graph
from plangate.output import markdown, mermaid, text
from plangate.output.json import dumps
from plangate.output.markdown import escape, table
from plangate.output.printer import Printer
from plangate.output.terminal import Colour, Paint, lines
from plangate.project import files
from plangate.syntax.duration import spoken
from plangate.syntax.text import count, join
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence import content, report
from plangate.validation.evidence.facts import Comparison
from plangate.validation.evidence.file_names import BUNDLE, COORDINATED, EVIDENCE
from plangate.validation.evidence.verdicts import FAILURES, PlatformVerdict, proceeds


class AuditPrinter(Printer):
    def __init__(self, audit: Audit) -> None:
        super().__init__(audit.report)
        self.verdict = audit.verdict
        self._audit = audit

    def as_text(self, paint: Paint) -> str:
        return _text(self._audit, paint)

    def as_log(self) -> str:
        return _text(self._audit, Paint())

    def as_json(self) -> str:
        return _json(self._audit)

    def as_markdown(self) -> str:
        return _markdown(self._audit)

    def as_outputs(self) -> dict[str, str]:
        return {"verdict": self.verdict}


def write(audit: Audit) -> None:
    project = audit.context.project.files
    os.makedirs(project.absolute(EVIDENCE), exist_ok=True)
    path = project.absolute(COORDINATED)
    contents = {f"{path}.md": _markdown(audit), f"{path}.json": _json(audit)}
    files.write_all({to: each.encode(errors="backslashreplace") for to, each in contents.items()})


# The sentences that every form shares

_PHRASES = {
    "INCOMPLETE": "came to no verdict",
    "FAIL": "failed",
    "BLOCKED": "could not be validated",
    "CONDITIONAL": "passed with conditions",
}


def _reason(audit: Audit) -> str:
    """Why the overall verdict is what it is."""
    parts = []
    for verdict, phrase in _PHRASES.items():
        names = [name for name, result in audit.results.items() if result.verdict == verdict]
        if names:
            parts.append(f"{join(names)} {phrase}")
    if audit.general:
        parts.append(f"{count(len(audit.general), 'finding')} against the project as a whole")
    if not audit.results:
        parts.append("there is no platform, so only requirements were checked")
    return "; ".join(parts or [f"{join(list(audit.results))} passed"]) + "."


def _not_checked(audit: Audit) -> list[str]:
    judged = [r for r in audit.results.values() if r.verdict != "BLOCKED" and r.folder.names]
    stamps = {r.name: r.folder.stamp for r in judged if r.folder.stamp}
    unstamped = [r.name for r in judged if r.name not in stamps]
    comparison = audit.context.once(content.Comparison)
    uncompared = [name for name, stamp in stamps.items() if not comparison.is_possible(stamp)]
    commit_only = [name for name, stamp in stamps.items() if stamp.commit and not stamp.content]
    with_bundle = [r for r in judged if r.folder.called(BUNDLE)]
    unread_bundle = [r.name for r in with_bundle if not r.folder.platform.bundle]
    passed_by_report = [r for r in judged if r.is_by_report and proceeds(r.verdict)]
    no_journeys = [r.name for r in passed_by_report if not r.journeys]
    notes = {
        "{}: not part of this run": audit.left_out,
        "the journeys of {}: no manifest or report lists any": no_journeys,
        "the age of the evidence of {}: it has no stamp": unstamped,
        "the age of the evidence of {}: there is no code to compare it with": uncompared,
        "uncommitted changes when {} was validated: its stamp has only a commit": commit_only,
        "the bundle of {}: no manifest has bundle: true for it": unread_bundle,
    }
    return [note.format(join(names)) for note, names in notes.items() if names]


def _counts(result: Result) -> list[str]:
    """Two texts: how many journeys passed, and the test counts. Either may be empty."""
    passed = list(result.journeys.values()).count("PASS")
    journeys = f"{passed} of {len(result.journeys)} passed" if result.journeys else ""
    return [journeys, "" if result.tests is None else str(result.tests)]


def summary(result: Result) -> str:
    """A paragraph of the validator's report, or else its journeys' verdicts."""
    reports = result.folder.reports.values() if result.is_by_report else ()
    said = next(filter(None, map(report.summary, reports)), "")
    if not said and reports:
        return join([f"{name}: {verdict}" for name, verdict in result.journeys.items()])
    return said


def _values(comparison: Comparison) -> str:
    return ", ".join(f"{fact.platform}: {fact.shown}" for fact in comparison.facts)


# For a terminal

_COLOURS: dict[PlatformVerdict, Colour] = {
    "PASS": "green",
    "CONDITIONAL": "yellow",
    "BLOCKED": "yellow",
}


def _text(audit: Audit, paint: Paint) -> str:
    notes = [f"Not checked: {note}" for note in _not_checked(audit)]
    if audit.report.waived:
        notes.append(f"Waived: {count(len(audit.report.waived), 'finding')}")
    ending = [
        f"{paint('Overall verdict:', 'bold')} {_verdict(audit.verdict, paint)}",
        paint(_reason(audit)),
    ]
    if audit.results:
        ending.append(paint(f"Report: {COORDINATED}.md", "dim"))
    blocks = [
        _text_waves(audit, paint),
        _text_consistency(audit, paint),
        text.listing("Issues found:", audit.report.issues, paint),
        text.listing("Warnings:", audit.report.warnings, paint),
        [paint(note, "dim") for note in notes],
        ending,
    ]
    return "\n".join(lines(block) for block in blocks if block)


def _verdict(verdict: PlatformVerdict, paint: Paint) -> str:
    return paint(verdict, _COLOURS.get(verdict, "red"))


def _text_waves(audit: Audit, paint: Paint) -> list[str]:
    width = max(map(len, audit.results), default=0)
    rows = []
    for number, (verdict, results) in enumerate(audit.waves):
        rows.append(f"{paint(f'Wave {number}:', 'bold')} {_verdict(verdict, paint)}")
        rows += [_text_platform(result, width, paint) for result in results]
    return rows


def _text_platform(result: Result, width: int, paint: Paint) -> str:
    reason = "" if result.verdict == "PASS" else f" ({paint(result.reason)})"
    if result.blocked_by:
        reason = paint(f" by {join(result.blocked_by)}")
    row = f"  {paint(result.name.ljust(width))}  {_verdict(result.verdict, paint)}{reason}"
    journeys, tests = _counts(result)
    is_mixed = len(set(result.journeys.values())) > 1
    counts = [f"journeys: {journeys}" if is_mixed else "", f"tests: {tests}" if tests else ""]
    shown = "; ".join(filter(None, counts))
    return f"{row}  {paint(shown, 'dim')}" if shown else row


def _text_consistency(audit: Audit, paint: Paint) -> list[str]:
    compared = [each for each in audit.comparisons if len(each.facts) > 1]
    rows = [paint(f"  {each.name}  {each.result} ({_values(each)})") for each in compared]
    return [paint("Consistency:", "bold"), *rows] if rows else []


# e2e-evidence/coordinated-report.md

_MOST_LINKS = 30
_MEANINGS = {
    "PASS": "No wave is worse than PASS.",
    "CONDITIONAL": "A wave is CONDITIONAL, and none failed or was blocked.",
    "FAIL": "A failed or blocked wave, or a finding against the project, fails the whole.",
    "INCOMPLETE": "A validator that gave no verdict outranks every other result.",
}


def _markdown(audit: Audit) -> str:
    failed = {name for name, r in audit.results.items() if r.verdict in FAILURES}
    blocks = [
        ["# Coordinated validation report"],
        *([line] for line in _facts(audit)),
        ["## Dependency graph"],
        mermaid.fenced(audit.context.graph, failed),
        *_wave_tables(audit),
        ["## Cross-platform consistency"],
        _consistency_table(audit),
        ["## Platform summaries"],
        *(block for result in audit.results.values() for block in _platform_section(result)),
        *_attention(audit),
        ["## Reason for the verdict"],
        [f"{audit.verdict}: {escape(_reason(audit))} {_MEANINGS[audit.verdict]}"],
    ]
    return "\n".join(lines(block) for block in blocks if block)


def _facts(audit: Audit) -> list[str]:
    facts = {
        "Date": f"{audit.date:%Y-%m-%d %H:%M} UTC",
        "Commit": audit.commit,
        "Platforms": ", ".join(audit.results),
        "Not in this run": ", ".join(audit.left_out),
        "Overall verdict": audit.verdict,
    }
    return [f"**{label}:** {escape(value)}" for label, value in facts.items() if value]


def _wave_tables(audit: Audit) -> list[list[str]]:
    head = ["Platform", "Verdict", "Blocked by", "Reason", "Journeys", "Tests", "Time", "Evidence"]
    blocks = []
    for number, (verdict, results) in enumerate(audit.waves):
        blocks += [[f"## Wave {number}: {verdict}"], table(head, map(_row, results))]
    return blocks


def _row(result: Result) -> list[str]:
    stamp = result.folder.stamp
    time = spoken(stamp.seconds) if stamp and stamp.seconds is not None else ""
    blockers = ", ".join(result.blocked_by)
    folder = result.folder.path + "/"
    return [result.name, result.verdict, blockers, result.reason, *_counts(result), time, folder]


def _consistency_table(audit: Audit) -> list[str]:
    if not audit.comparisons:
        return ["Not checked: no platform stated a fact in `facts.json`."]
    rows = ([each.name, _values(each), each.result] for each in audit.comparisons)
    return table(["Fact", "Values", "Result"], rows)


def _platform_section(result: Result) -> list[list[str]]:
    folder, said = result.folder, summary(result)
    names = [] if result.verdict == "BLOCKED" else folder.names
    prefix = f"{folder.path}/".removeprefix(EVIDENCE + "/")
    links = [f"- [{escape(n)}]({quote(prefix + n, errors='replace')})" for n in names[:_MOST_LINKS]]
    if len(names) > _MOST_LINKS:
        links.append(f"- and {len(names) - _MOST_LINKS} more")
    return [
        [f"### {escape(result.name)}: {result.verdict}"],
        [f"> {escape(said)}"] if said else [escape(result.reason)],
        table(["Journey", "Verdict"], result.journeys.items()) if result.journeys else [],
        links,
    ]


def _attention(audit: Audit) -> list[list[str]]:
    results = [r for r in audit.results.values() if r.verdict != "PASS"]
    items = [f"- **{escape(r.name)}** is {r.verdict}: {escape(r.reason)}" for r in results]
    items += [f"- Not checked: {escape(note)}" for note in _not_checked(audit)]
    return [
        ["## What needs attention"],
        items or ["The findings below." if audit.report.findings else "Nothing."],
        *markdown.listing("Issues found", audit.report.issues),
        *markdown.listing("Warnings", audit.report.warnings),
        *markdown.listing("Waived", audit.report.waived),
    ]


# e2e-evidence/coordinated-report.json, which `plangate schema coordinated-report` describes


def _json(audit: Audit) -> str:
    return dumps(
        {
            "version": 1,
            "verdict": audit.verdict,
            "reason": _reason(audit),
            "date": audit.date.isoformat(timespec="seconds"),
            "commit": audit.commit,
            "waves": [
                {"wave": number, "verdict": verdict, "platforms": [each.name for each in results]}
                for number, (verdict, results) in enumerate(audit.waves)
            ],
            "platforms": [
                _json_platform(each, audit.context.graph) for each in audit.results.values()
            ],
            "left_out": audit.left_out,
            "consistency": list(map(_json_comparison, audit.comparisons)),
            "not_checked": _not_checked(audit),
            "findings": [finding.to_dict() for finding in audit.report.findings],
            "waived": [finding.to_dict() for finding in audit.report.waived],
        }
    )


def _json_platform(result: Result, graph: Graph) -> dict[str, object]:
    folder = result.folder
    return {
        "name": result.name,
        "wave": result.wave,
        "verdict": result.verdict,
        "reason": result.reason,
        "depends_on": graph.ids(sorted(graph.needs[graph.index[result.name]])),
        "blocked_by": list(result.blocked_by),
        "summary": summary(result),
        "journeys": [{"name": name, "verdict": each} for name, each in result.journeys.items()],
        "tests": None if result.tests is None else result.tests._asdict(),
        "evidence_dir": folder.path,
        "files": folder.names,
        "run": folder.stamp and folder.stamp.run,
        "seconds": folder.stamp and folder.stamp.seconds,
    }


def _json_comparison(comparison: Comparison) -> dict[str, object]:
    values = {fact.platform: fact.shown for fact in comparison.facts}
    return {"fact": comparison.name, "result": comparison.result, "values": values}
