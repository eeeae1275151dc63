"""One platform's evidence. Each part is read once, when first asked for."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Set
from functools import cached_property
from typing import NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Unreadable
from plangate.project.files import Files
from plangate.prose.citations import is_step
from plangate.prose.journey_names import Journeys
from plangate.prose.notes import Topic
from plangate.runner.test_results import Counts
from plangate.syntax.markdown import Line
from plangate.syntax.redact import redact_values
from plangate.syntax.text import fold
from plangate.validation.evidence import journeys, listing, report, stamp
from plangate.validation.evidence.file_names import (
    BUNDLE,
    COORDINATED,
    EVIDENCE,
    FACTS,
    INVENTORY,
    REPORTS,
    STAMP,
)
from plangate.validation.evidence.journeys import Reading, Said
from plangate.validation.evidence.result_files import ResultFiles
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.evidence.verdicts import PlatformVerdict
from plangate.validation.platform import Platform, as_platform

BOOKKEEPING = (*REPORTS, INVENTORY, FACTS, STAMP)
# A subfolder that keeps an earlier try, whose verdict no longer counts.
_EARLIER = re.compile(
    r"""(?: ^ | / ) (?: (?:attempt|run|try) [-_\ ]? (?P<number>\d{1,9})     # attempt-1/
                      | (?:previous|prior|before|old) (?:[-_\ ](?:runs?|attempts?|fix))?
                      | archived? | history ) /""",
    re.IGNORECASE | re.VERBOSE,
)


class Conclusion(NamedTuple):
    """The verdict that the validator claims, before the rules check its evidence."""

    verdict: PlatformVerdict
    why: str
    place: Place


def folders(context: Context) -> dict[str, "Folder"]:
    """Each platform's folder by its name, in running order. For `Context.once`."""
    platforms = [as_platform(context.graph.nodes[vertex]) for vertex in context.graph.order]
    ids = {fold(platform.id) for platform in platforms}
    return {platform.id: Folder(platform, context.project.files, ids) for platform in platforms}


def is_issue(name: str) -> bool:
    name = fold(name)
    return name.startswith("issues/") and name.endswith(".md")


class Folder:
    def __init__(
        self, platform: Platform, files: Files, all_platforms: Set[str] = frozenset()
    ) -> None:
        self.platform = platform
        self.path = platform.evidence_dir
        self.absolute = files.absolute(self.path)
        self._files = files
        self._all_platforms = all_platforms

    @cached_property
    def names(self) -> list[str]:
        names = listing.names(self.absolute)
        return [name for name in names if not f"{self.path}/{name}".startswith(COORDINATED + ".")]

    @cached_property
    def _own_names(self) -> list[str]:
        """The files, without those in platforms' folders if this is the top evidence folder."""
        apart = tuple(f"{each}/" for each in self.platform.above)
        return [name for name in self.names if not f"{self.path}/{name}".startswith(apart)]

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
        """A file's text, or empty if it cannot be read."""
        try:
            return self._text(name)
        except Unreadable:
            return ""

    def _text(self, name: str) -> str:
        text = self._files.text(f"{self.path}/{name}")
        if fold(name).rpartition("/")[2] in REPORTS:
            report.check_size(text)
        return text

    def at(self, name: str, line: Line | None = None) -> Place:
        return Place(f"{self.path}/{name}", span=line.span if line else (0, 0))

    def fault(self, message: str, help: str, place: Place) -> Fault:
        """The message may quote a file that nobody has redacted, such as a person's."""
        name = self.platform.id
        return Fault(f"{name}: {redact_values(message)}", help, place, [name])

    @cached_property
    def reports(self) -> dict[str, list[Line]]:
        return {name: report.lines_of(self.text(name)) for name in self.called(*REPORTS)}

    @property
    def stamp(self) -> Stamp | None:
        return self._stamp if isinstance(self._stamp, Stamp) else None

    @property
    def by_exit_code(self) -> bool:
        """Whether the command's exit status is the verdict, so that no report is read."""
        return self.platform.verdict_from == "exit-code" and self.stamp is not None

    @cached_property
    def claim(self) -> Conclusion:
        """The validator's verdict. Files of test results can lower it, but never raise it."""
        claim, objection = self._ending(), self._results.objection
        if not objection or (self.stamp and self.stamp.state in ("running", "stopped")):
            return claim
        if objection.verdict == "FAIL" or claim.verdict in ("PASS", "CONDITIONAL"):
            return Conclusion(objection.verdict, objection.why, self.at(objection.name))
        return claim

    def _ending(self) -> Conclusion:
        """The verdict by how the validator ended, and by its report."""
        stamp, manifest = self._stamp, self.platform.at("id")
        if isinstance(stamp, Unreadable):
            return Conclusion("INCOMPLETE", f"{STAMP} {stamp}", self.at(STAMP))
        if stamp and stamp.state in ("running", "stopped"):
            cause = stamp.cause or "was started, and its run has not finished"
            return Conclusion("INCOMPLETE", f"the validator {cause}", manifest)
        if stamp and stamp.failure:
            return Conclusion("FAIL", f"the command {stamp.failure}", manifest)
        exited = f"the command exited with status {stamp.status}" if stamp else ""
        if stamp and self.by_exit_code and stamp.status is not None:
            return Conclusion("FAIL" if stamp.status else "PASS", exited, manifest)
        claim = self.reported
        if stamp and stamp.status and claim.verdict in ("PASS", "INCOMPLETE"):
            if claim.verdict == "PASS":
                return Conclusion("FAIL", f"the report says PASS, but {exited}", claim.place)
            return claim._replace(why=f"{exited}, and {claim.why}")
        return claim

    @cached_property
    def _results(self) -> ResultFiles:
        """The test results of the latest attempt that has any."""
        tries: dict[float, list[str]] = {}
        for name in self._own_names:
            earlier = _EARLIER.search(name)
            # An unnumbered earlier try is the oldest, and a file outside any is the newest.
            number = int(earlier["number"] or -1) if earlier else math.inf
            tries.setdefault(number, []).append(name)
        found = (ResultFiles(self.absolute, tries[each]) for each in sorted(tries, reverse=True))
        return next(filter(None, found), ResultFiles(self.absolute, []))

    @property
    def tests(self) -> Counts | None:
        """The test counts from the result files, or else from what the command printed."""
        if self._results.counts is None and self.stamp and self.stamp.tests:
            return Counts(*(self.stamp.tests.get(state, 0) for state in Counts._fields))
        return self._results.counts

    @cached_property
    def _stamp(self) -> Stamp | Unreadable | None:
        path = f"{self.path}/{STAMP}"
        try:
            return stamp.parse(self._files.text(path)) if self._files.exists(path) else None
        except Unreadable as unreadable:
            return unreadable

    @cached_property
    def reported(self) -> Conclusion:
        """The verdict that the reports give."""
        reading = self.reading
        if not self.reports and reading.verdict == "INCOMPLETE":
            lack = "no report.md" if self.names or self.stamp else "no evidence"
            why = f"there is {lack} in {self.path}/"
            return Conclusion("INCOMPLETE", why, self.platform.at("id"))
        unreadable = next(self._unreadable(), None)
        if unreadable and reading.verdict != "FAIL":
            return unreadable
        said = reading.said
        return Conclusion(reading.verdict, reading.why, self.at(said.source, said.line))

    @property
    def is_draft(self) -> bool:
        """Whether whoever writes the report has more to fill in."""
        return not self.reports or self.reading.said.value == "UNFILLED"

    @cached_property
    def reading(self) -> Reading:
        # A line about another platform is ignored, except in the top report, which covers them all.
        others = () if self.path == EVIDENCE else self._all_platforms - {fold(self.platform.id)}
        said = report.Statements(self.platform.journeys, others)
        said.read(self.reports)
        names = said.names if said.names.topics else Journeys(dict.fromkeys(said.journeys, Topic()))
        for journey, result in (*self._results.results(names), *self._of_subfolders(names)):
            said.add(journey, result)
        if self.path == EVIDENCE and said.journeys and not self.platform.journeys:
            for journey in self._unreported_folders(names):
                said.add(journey)
        return journeys.judge(said.journeys, said.overall, next(iter(self.reports), REPORTS[0]))

    def _unreadable(self) -> Iterator[Conclusion]:
        for name in self.reports:
            try:
                if not self._text(name).strip() and len(self.reports) == 1:
                    yield Conclusion("INCOMPLETE", f"{name} is empty", self.at(name))
            except Unreadable as unreadable:
                yield Conclusion("INCOMPLETE", f"{name} {unreadable}", self.at(name))

    def _of_subfolders(self, names: Journeys) -> Iterator[tuple[str, Said]]:
        """The results of reports in subfolders. Unless named for a journey, only a FAIL counts."""
        for name in self._own_names:
            folder, _, file = name.rpartition("/")
            if folder and fold(file) in REPORTS and not _EARLIER.search(name):
                own = report.Statements([])
                own.read({name: report.lines_of(self.text(name))})
                said = journeys.judge(own.journeys, own.overall, name).said
                journey = names.named(folder.rpartition("/")[2])
                if said.line and (journey or said.value == "FAIL"):
                    yield journey or folder, said

    def _unreported_folders(self, names: Journeys) -> list[str]:
        """The folders of step files that the top report neither names nor cites."""
        text = fold("\n".join(map(self.text, self.reports))).replace("\\", "/")
        steps = [name for name in self._own_names if "/" in name and is_step(name)]
        folders = dict.fromkeys(n.partition("/")[0] for n in steps if not _EARLIER.search(n))
        # A file that is cited by its name alone stands for its folder, if no other has that name.
        files = Counter(fold(name.rpartition("/")[2]) for name in steps)
        bare = {file for file, number in files.items() if number == 1 and file in text}
        cited = {name.partition("/")[0] for name in steps if fold(name.rpartition("/")[2]) in bare}
        return [
            folder
            for folder in folders
            if not (names.named(folder) or f"{fold(folder)}/" in text or folder in cited)
        ]
