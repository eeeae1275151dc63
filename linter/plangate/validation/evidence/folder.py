"""One platform's evidence. Each part is read once, when first asked for."""

import re
from functools import cached_property
from typing import NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.project.files import Files
from plangate.syntax.markdown import Line
from plangate.syntax.text import fold
from plangate.validation.evidence import listing, report, stamp
from plangate.validation.evidence.file_names import BUNDLE, FACTS, INVENTORY, REPORTS, STAMP
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.evidence.verdicts import PlatformVerdict, worst
from plangate.validation.platform import Platform, as_platform

BOOKKEEPING = (*REPORTS, INVENTORY, FACTS, STAMP)
# A subfolder that keeps an earlier try, whose verdict has been overtaken.
_EARLIER = r"(?i)(?<![a-z])(?:attempts?|runs?|previous|prior|before|old|archived?|history)(?![a-z])"


class Conclusion(NamedTuple):
    """What the validator came to, before its evidence is weighed."""

    verdict: PlatformVerdict
    why: str
    place: Place


def folders(context: Context) -> dict[str, "Folder"]:
    """By platform, in running order. For `Context.once`."""
    platforms = [as_platform(context.graph.nodes[vertex]) for vertex in context.graph.order]
    return {platform.id: Folder(platform, context.project.files) for platform in platforms}


def is_issue(name: str) -> bool:
    return name.startswith("issues/") and name.endswith(".md")


class Folder:
    def __init__(self, platform: Platform, files: Files) -> None:
        self.platform = platform
        self.path = platform.evidence_dir
        self.absolute = files.absolute(self.path)
        self._files = files

    @cached_property
    def names(self) -> list[str]:
        return listing.names(self.absolute)

    @cached_property
    def captures(self) -> list[str]:
        """The evidence itself: every file but the reports, inventories, records and issues."""
        records = (*BOOKKEEPING, BUNDLE)
        return [
            name
            for name in self.names
            if fold(name).rpartition("/")[2] not in records and not is_issue(name)
        ]

    def called(self, *wanted: str) -> list[str]:
        """The files with these names, in any letter case."""
        return [name for name in self.names if fold(name) in wanted]

    def text(self, name: str) -> str:
        """Empty for a file that is not text."""
        return self._files.document(f"{self.path}/{name}").text

    def at(self, name: str, line: Line | None = None) -> Place:
        return Place(f"{self.path}/{name}", span=line.span if line else (0, 0))

    def fault(self, message: str, help: str, place: Place) -> Fault:
        return Fault(f"{self.platform.id}: {message}", help, place, [self.platform.id])

    @cached_property
    def reports(self) -> dict[str, list[Line]]:
        return {name: report.lines_of(self.text(name)) for name in self.called(*REPORTS)}

    @property
    def stamp(self) -> Stamp | None:
        return self._stamp if isinstance(self._stamp, Stamp) else None

    @property
    def by_exit_code(self) -> bool:
        """Then the command's status decides, and no report is held to account."""
        return self.platform.verdict_from == "exit-code" and self.stamp is not None

    @property
    def journeys(self) -> list[str]:
        return [journey.name for journey in self.platform.journeys]

    @cached_property
    def claim(self) -> Conclusion:
        stamp, manifest = self._stamp, self.platform.at("id")
        if isinstance(stamp, Unreadable):
            return Conclusion("INCOMPLETE", f"{STAMP} {stamp}", self.at(STAMP))
        if stamp and stamp.state in ("running", "stopped"):
            cause = stamp.cause or "was started, and its run has not finished"
            return Conclusion("INCOMPLETE", f"the validator {cause}", manifest)
        exited = f"the command exited with status {stamp and stamp.status}"
        if stamp and self.by_exit_code and stamp.status is not None:
            return Conclusion("FAIL" if stamp.status else "PASS", exited, manifest)
        claim = self.reported
        if stamp and stamp.status and claim.verdict in ("PASS", "INCOMPLETE"):
            if claim.verdict == "PASS":
                return Conclusion("FAIL", f"the report says PASS, but {exited}", claim.place)
            return claim._replace(why=f"{exited}, and {claim.why}")
        return claim

    @cached_property
    def _stamp(self) -> Stamp | Unreadable | None:
        path = f"{self.path}/{STAMP}"
        try:
            return stamp.parse(self._files.text(path)) if self._files.exists(path) else None
        except Unreadable as unreadable:
            return unreadable

    @cached_property
    def reported(self) -> Conclusion:
        """The worst verdict of the reports. One that states none is ignored if another does."""
        claims = [self._claim_of(name) for name in self.reports]
        claims = [claim for claim in claims if claim.place.span != (0, 0)] or claims
        if not claims:
            lack = "no report.md" if self.names or self.stamp else "no evidence"
            return Conclusion(
                "INCOMPLETE", f"there is {lack} in {self.path}/", self.platform.at("id")
            )
        verdict = worst(claim.verdict for claim in claims)
        failed = self._failed_journeys() if verdict == "PASS" else []
        return failed[0] if failed else next(each for each in claims if each.verdict == verdict)

    def _failed_journeys(self) -> list[Conclusion]:
        """A journey may have a subfolder with a report of its own."""
        parts = (name.rpartition("/") for name in self.names)
        claims = (
            self._claim_of(f"{folder}/{name}")
            for folder, _, name in parts
            if folder and fold(name) in REPORTS and not re.search(_EARLIER, folder)
        )
        return [claim for claim in claims if claim.verdict == "FAIL"]

    def _claim_of(self, name: str) -> Conclusion:
        try:
            text = self._files.text(f"{self.path}/{name}")
        except Unreadable as unreadable:
            return Conclusion("INCOMPLETE", f"{name} {unreadable}", self.at(name))
        reading = report.read(self.reports.get(name) or report.lines_of(text), self.journeys)
        why = reading.why if text.strip() else "is empty"
        return Conclusion(reading.verdict, f"{name} {why}", self.at(name, reading.line))
