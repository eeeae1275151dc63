"""The verdicts for a terminal."""

from plangate.output.terminal import Colour, Paint, lines
from plangate.output.text import listing
from plangate.syntax.text import count, join
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence.file_names import COORDINATED
from plangate.validation.evidence.verdicts import Verdict
from plangate.validation.report import words

_COLOURS: dict[Verdict, Colour] = {"PASS": "green", "CONDITIONAL": "yellow", "BLOCKED": "yellow"}


def render(audit: Audit, paint: Paint) -> str:
    findings = audit.report.findings
    waived = [paint(f"Waived: {count(len(audit.report.waived), 'finding')}", "dim")]
    blocks = [
        _waves(audit, paint),
        _consistency(audit, paint),
        listing("Issues found:", [each for each in findings if each.blocks], paint),
        listing("Warnings:", [each for each in findings if not each.blocks], paint),
        [paint(f"Not checked: {note}", "dim") for note in words.not_checked(audit)]
        + waived * bool(audit.report.waived),
        [
            f"{paint('Overall verdict:', 'bold')} {_verdict(audit.verdict, paint)}",
            paint(words.reason(audit)),
            *[paint(f"Report: {COORDINATED}.md", "dim")] * bool(audit.results),
        ],
    ]
    return "\n".join(lines(block) for block in blocks if block)


def _verdict(verdict: Verdict, paint: Paint) -> str:
    return paint(verdict, _COLOURS.get(verdict, "red"))


def _waves(audit: Audit, paint: Paint) -> list[str]:
    width = max(map(len, audit.results), default=0)
    return [
        line
        for number, (verdict, results) in enumerate(audit.waves)
        for line in (
            f"{paint(f'Wave {number}:', 'bold')} {_verdict(verdict, paint)}",
            *(_platform(result, width, paint) for result in results),
        )
    ]


def _platform(result: Result, width: int, paint: Paint) -> str:
    reason = "" if result.verdict == "PASS" else f" ({paint(result.reason)})"
    if result.blocked_by:
        reason = paint(f" by {join(result.blocked_by)}")
    return f"  {paint(result.name.ljust(width))}  {_verdict(result.verdict, paint)}{reason}"


def _consistency(audit: Audit, paint: Paint) -> list[str]:
    compared = [each for each in audit.comparisons if len(each.facts) > 1]
    rows = [paint(f"  {each.name}  {each.result} ({words.values(each)})") for each in compared]
    return [paint("Consistency:", "bold"), *rows] if rows else []
