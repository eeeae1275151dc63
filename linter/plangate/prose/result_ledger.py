"""Collects the results that a report's reader finds, and says which of them count."""

import re
from collections.abc import Collection, Hashable
from typing import NamedTuple

from plangate.prose import journey_names
from plangate.prose.result_lines import Role
from plangate.prose.verdicts import MARK, Stated
from plangate.syntax.markdown import Line

_AGAINST = ("FAIL", "CONDITIONAL", "SKIPPED", "BLOCKED", "INCOMPLETE")


class Result(NamedTuple):
    value: Stated
    line: Line


class Results(NamedTuple):
    journeys: dict[str, list[Result]]  # a journey with no result has an empty list
    overall: list[Result]


class Entry(NamedTuple):
    result: Result
    role: Role
    section: Hashable
    attempt: re.Match[str] | None = None  # of `result_lines.ATTEMPT`


class Ledger:
    """With no journeys of a manifest, they are those that the report lists."""

    def __init__(self, journeys: Collection[str]) -> None:
        self._has_manifest = bool(journeys)
        self._entries: dict[str, list[Entry]] = {name: [] for name in journeys}
        self._overall: list[Entry] = []
        self._aliases: dict[str, str] = {}
        self._groups: set[Hashable] = set()  # of headings or items, among which is a journey
        self._siblings: list[tuple[Hashable, str]] = []

    def listed(self, name: str, group: Hashable = None) -> str:
        """A journey that the report lists. With no manifest, it then owes a result."""
        name = re.sub(rf"^(?:{MARK}|[\ufe0f\s])+", "", name).rstrip(" :")
        if self._has_manifest:
            return name
        aliases = journey_names.aliases(name)
        name = next((self._aliases[each] for each in aliases if each in self._aliases), name)
        self._aliases |= dict.fromkeys(aliases, name)
        self._entries.setdefault(name, [])
        self._groups.add(group)
        return name

    def has_listed(self, name: str) -> bool:
        return any(each in self._aliases for each in journey_names.aliases(name))

    def sibling(self, name: str, group: Hashable) -> None:
        """It has no result, and is a journey all the same if another of its group is one."""
        self._siblings.append((group, name))

    def add(self, journey: str | None, entry: Entry) -> None:
        """With no journey, it is the platform's. Of one that nobody asks for, only FAIL matters."""
        if journey is None:
            self._overall.append(entry)
        elif journey in self._entries or entry.result.value == "FAIL":
            self._entries.setdefault(journey, []).append(entry)

    def last(self, journey: str | None) -> Entry | None:
        entries = self._entries.get(journey or "")
        return entries[-1] if entries else None

    def results(self) -> Results:
        for group, name in self._siblings:
            if group in self._groups:
                self.listed(name)
        journeys = {name: _standing(entries) for name, entries in self._entries.items()}
        return Results(journeys, _standing(self._overall))


def _standing(entries: list[Entry]) -> list[Result]:
    attempts = [each.attempt for each in entries if each.attempt]
    if attempts and any(each.result.value == "PASS" for each in entries):
        entries = [each for each in entries if not _is_overtaken(each, attempts[-1])]
    own = [each for each in entries if each.role == "own"]
    decided = {each.section for each in own}
    own += [each for each in entries if each.role == "status" and each.section not in decided]
    own = own or [each for each in entries if each.role == "guess"]
    against = _AGAINST if own else ("FAIL",)
    parts = [each for each in entries if each.role == "part" and each.result.value in against]
    return [each.result for each in own + parts]


def _is_overtaken(entry: Entry, last: re.Match[str]) -> bool:
    """A first attempt that did not pass has had a second, numbered or not."""
    if not entry.attempt:
        return False
    return entry.attempt[0] != last[0] or bool(last["first"] and entry.result.value != "PASS")
