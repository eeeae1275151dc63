"""The verdict of a platform's report, where the manifest has the journey "List users"."""

from plangate.validation.evidence import report


def judge(text: str) -> str:
    return report.read(report.lines_of(text), ["List users"]).verdict
