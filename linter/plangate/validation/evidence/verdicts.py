"""The protocol's verdicts, and how those of platforms and waves add up."""

from collections.abc import Iterable
from typing import Literal

PlatformVerdict = Literal["PASS", "CONDITIONAL", "BLOCKED", "FAIL", "INCOMPLETE"]
FAILURES = ("FAIL", "INCOMPLETE")  # these block the later waves
_BEST_FIRST: tuple[PlatformVerdict, ...] = ("PASS", "CONDITIONAL", "BLOCKED", "FAIL", "INCOMPLETE")


def worst(verdicts: Iterable[PlatformVerdict]) -> PlatformVerdict:
    """A wave's verdict, from those of its platforms."""
    return max(verdicts, key=_BEST_FIRST.index, default="PASS")


def overall(waves: Iterable[PlatformVerdict]) -> PlatformVerdict:
    verdict = worst(waves)
    return "FAIL" if verdict == "BLOCKED" else verdict


def proceeds(verdict: PlatformVerdict) -> bool:
    return verdict in ("PASS", "CONDITIONAL")
