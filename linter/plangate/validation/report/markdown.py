"""`e2e-evidence/coordinated-report.md`."""

from urllib.parse import quote

from plangate.output import mermaid
from plangate.output.markdown import escape, listing, table
from plangate.output.terminal import lines
from plangate.syntax.duration import spoken
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence.file_names import EVIDENCE
from plangate.validation.report import words

_LINKS = 30
_MEANINGS = {
    "PASS": "No wave is worse than PASS.",
    "CONDITIONAL": "A wave is CONDITIONAL, and none failed or was blocked.",
    "FAIL": "A failed or blocked wave, or a finding against the project, fails the whole.",
    "INCOMPLETE": "A validator that gave no verdict outranks every other result.",
}


def render(audit: Audit) -> str:
    failed = {name for name, r in audit.results.items() if r.verdict in ("FAIL", "INCOMPLETE")}
    blocks = [
        ["# Coordinated validation report"],
        *([line] for line in _facts(audit)),
        ["## Dependency graph"],
        mermaid.fenced(audit.context.graph, failed),
        *_waves(audit),
        ["## Cross-platform consistency"],
        _consistency(audit),
        ["## Platform summaries"],
        *(block for result in audit.results.values() for block in _platform(result)),
        *_attention(audit),
        ["## Reason for the verdict"],
        [f"{audit.verdict}: {escape(words.reason(audit))} {_MEANINGS[audit.verdict]}"],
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


def _waves(audit: Audit) -> list[list[str]]:
    head = ["Platform", "Verdict", "Blocked by", "Reason", "Time", "Evidence"]
    return [
        block
        for number, (verdict, results) in enumerate(audit.waves)
        for block in ([f"## Wave {number}: {verdict}"], table(head, map(_row, results)))
    ]


def _row(result: Result) -> list[str]:
    stamp = result.folder.stamp
    time = spoken(stamp.seconds) if stamp and stamp.seconds is not None else ""
    blockers = ", ".join(result.blocked_by)
    return [result.name, result.verdict, blockers, result.reason, time, result.folder.path + "/"]


def _consistency(audit: Audit) -> list[str]:
    if not audit.comparisons:
        return ["Not checked: no platform stated a fact in `facts.json`."]
    rows = ([each.name, words.values(each), each.result] for each in audit.comparisons)
    return table(["Fact", "Values", "Result"], rows)


def _platform(result: Result) -> list[list[str]]:
    folder, summary = result.folder, words.summary(result)
    names = [] if result.verdict == "BLOCKED" else folder.names
    way = folder.path.removeprefix(EVIDENCE + "/")
    links = [f"- [{escape(n)}]({quote(f'{way}/{n}', errors='replace')})" for n in names[:_LINKS]]
    return [
        [f"### {escape(result.name)}: {result.verdict}"],
        [f"> {escape(summary)}"] if summary else [escape(result.reason)],
        links + [f"- and {len(names) - _LINKS} more"] * (len(names) > _LINKS),
    ]


def _attention(audit: Audit) -> list[list[str]]:
    results = [r for r in audit.results.values() if r.verdict != "PASS"]
    items = [f"- **{escape(r.name)}** is {r.verdict}: {escape(r.reason)}" for r in results]
    items += [f"- Not checked: {escape(note)}" for note in words.not_checked(audit)]
    findings = audit.report.findings
    return [
        ["## What needs attention"],
        items or ["The findings below." if findings else "Nothing."],
        *listing("Issues found", [each for each in findings if each.blocks]),
        *listing("Warnings", [each for each in findings if not each.blocks]),
        *listing("Waived", audit.report.waived),
    ]
