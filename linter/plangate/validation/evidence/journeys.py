"""A platform's verdict, computed from what is said of each of its journeys."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from plangate.prose import result_totals
from plangate.prose.verdict_words import Stated, clean, worst
from plangate.syntax.markdown import Line
from plangate.syntax.redact import MASK, redact_values
from plangate.syntax.text import join, quote
from plangate.validation.evidence.verdicts import PlatformVerdict

TABLE_HEAD = "| Journey | Verdict | Evidence |\n| --- | --- | --- |"
# What each result makes of a journey, and how to say so.
_MEANINGS: dict[Stated, tuple[PlatformVerdict, str]] = {
    "PASS": ("PASS", "passed"),
    "RESERVED": ("CONDITIONAL", "passed with a note that may be a reservation"),
    "SKIPPED": ("CONDITIONAL", "was not checked in full"),
    "CONDITIONAL": ("CONDITIONAL", "passed with conditions"),
    "UNFILLED": ("INCOMPLETE", "has no readable verdict"),
    "INCOMPLETE": ("INCOMPLETE", "was not completed"),
    "BLOCKED": ("INCOMPLETE", "was blocked"),  # only an upstream failure makes a platform BLOCKED
    "FAIL": ("FAIL", "failed"),
}


class Said(NamedTuple):
    value: Stated
    source: str  # a report or a file of test results, in the evidence folder
    line: Line | None = None

    @property
    def quoted(self) -> str:
        if not self.line:
            return f"in {self.source}"
        text = clean(redact_values(self.line.title).replace(MASK, "…"))
        return f"in {self.source}: {quote(text.strip('| '))}"


class Reading(NamedTuple):
    verdict: PlatformVerdict
    why: str
    said: Said  # what decided it
    journeys: Mapping[str, PlatformVerdict]
    lacking: Sequence[str]  # the journeys with no result that can be read


def row(journey: str) -> str:
    """A journey's unfilled row of the table in the brief."""
    name = " ".join(journey.split()).replace("|", "\\|")
    return f"| {name} | <verdict> | <evidence files> |"


def judge(journeys: Mapping[str, Sequence[Said]], overall: Sequence[Said], source: str) -> Reading:
    """The worst of the results. Each journey needs its own PASS, whatever the overall line says."""
    absent = Said("UNFILLED", source)
    each = {name: _worst(said or [absent]) for name, said in journeys.items()}
    verdicts = {name: _MEANINGS[said.value][0] for name, said in each.items()}
    lacking = [name for name, said in each.items() if said.value == "UNFILLED"]
    # "Skipped" as the overall verdict means that nothing was validated.
    overall = [s._replace(value="INCOMPLETE") if s.value == "SKIPPED" else s for s in overall]
    lowest = _worst([*each.values(), *overall] or [absent])
    name = next((name for name, said in each.items() if said is lowest), None)
    if name is None:
        why = _of_overall(lowest)
    elif lowest is absent:
        names = [quote(name) for name, said in each.items() if said is absent]
        noun = "journey" if len(names) == 1 else "journeys"
        why = f"{source} has no result for the {noun} {join(names, 5)}"
    elif lowest.value == "PASS":
        why = "every journey passed"
    else:
        why = f"the journey {quote(name)} {_MEANINGS[lowest.value][1]}, {lowest.quoted}"
    return Reading(_MEANINGS[lowest.value][0], why, lowest, verdicts, lacking)


def _worst(said: Iterable[Said]) -> Said:
    """The first of the worst results."""
    listed = list(said)
    value = worst(each.value for each in listed)
    return next(each for each in listed if each.value == value)


def _of_overall(said: Said) -> str:
    if not said.line:
        return f"{said.source} states no verdict"
    if said.value != "PASS" and result_totals.is_totals(clean(said.line.title)):
        return f"the totals do not count every journey as passed, {said.quoted}"
    if said.value in ("PASS", "CONDITIONAL", "FAIL"):
        if said.value in said.line.text.upper():
            return f"{said.source} says {said.value}"
        return f"not everything passed, {said.quoted}"
    if said.value == "UNFILLED":
        return f"there is no readable verdict {said.quoted}"
    return f"the platform {_MEANINGS[said.value][1]}, {said.quoted}"
