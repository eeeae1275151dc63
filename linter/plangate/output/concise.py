"""One line for each finding, in the form that editors read from compilers."""

from plangate.engine.report import Finding, Report
from plangate.output.terminal import lines
from plangate.syntax.text import printable


def render(report: Report) -> str:
    return lines([printable(_line(finding)) for finding in report.findings])


def _line(finding: Finding) -> str:
    severity = "error" if finding.blocks else "warning"
    return f"{finding.location}: {severity}: {finding.message} ({finding.rule})"
