"""Whether a title marks its task as HIGH risk, or names a spike."""

from plangate.prose import risk
from tests.prose import corpus

PATTERNS = risk
real = corpus.passages


def judge(text: str) -> str:
    if risk.marks_high_risk(text):
        return "high"
    return "spike" if risk.names_spike(text) else "-"
