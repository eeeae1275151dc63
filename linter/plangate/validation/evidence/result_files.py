"""The JUnit XML and CTRF files among a platform's evidence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Unreadable
from plangate.prose.journey_names import Journeys
from plangate.prose.verdict_words import Stated
from plangate.runner import test_results
from plangate.runner.test_results import Case, Counts
from plangate.syntax.redact import redact_values
from plangate.syntax.text import count, join, quote
from plangate.validation.evidence.journeys import Said
from plangate.validation.evidence.verdicts import PlatformVerdict

_AS_RESULT: dict[str, Stated] = {"passed": "PASS", "failed": "FAIL", "skipped": "SKIPPED"}


class Objection(NamedTuple):
    verdict: PlatformVerdict
    why: str
    name: str  # of the file


class ResultFiles:
    def __init__(self, folder: str, names: Sequence[str]) -> None:
        self._cases: dict[str, list[Case]] = {}
        self._damaged: dict[str, Unreadable] = {}
        for name in names:
            try:
                cases = test_results.read(f"{folder}/{name}")
            except Unreadable as unreadable:
                self._damaged[name] = unreadable
            else:
                if cases is not None:
                    self._cases[name] = cases

    def __bool__(self) -> bool:
        return bool(self._cases or self._damaged)

    @property
    def counts(self) -> Counts | None:
        return test_results.total(self._cases) if self._cases else None

    @property
    def objection(self) -> Objection | None:
        """Why the platform cannot pass, whatever its report says."""
        for name, cases in self._cases.items():
            failed = [quote(redact_values(case.name)) for case in cases if case.state == "failed"]
            if failed:
                why = f"{name} records {count(len(failed), 'failed test')}: {join(failed, 3)}"
                return Objection("FAIL", why, name)
        for name, unreadable in self._damaged.items():
            return Objection("INCOMPLETE", f"{name} {unreadable}", name)
        counts = self.counts
        if counts is not None and not counts.passed:
            name = next(iter(self._cases))
            lack = "only skipped tests" if counts.skipped else "no tests"
            return Objection("INCOMPLETE", f"{name} records {lack}", name)
        return None

    def results(self, journeys: Journeys) -> Iterator[tuple[str, Said]]:
        """A test with a journey's name is a result of that journey."""
        for name, cases in self._cases.items():
            for case in cases:
                if journey := journeys.named(case.name):
                    yield journey, Said(_AS_RESULT[case.state], name)
