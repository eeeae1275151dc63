"""What an entry of `depends_on` means: a plan of this phase, another phase, or nothing."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from plangate.formats.gsd import folders
from plangate.project.files import Files
from plangate.syntax.text import natural

_NOTHING = ("", "none", "n/a", "-", "[]")
_DRESSING = r"(?:[-_]?(?:plan|summary))?(?:\.md)?$|^(?:plan|p)[-_ ]?(?=\d)"


class Meaning(NamedTuple):
    """`short` is a plan in a form that GSD drops, and `doubtful` is nothing that we can find."""

    kind: Literal["plan", "short", "outside", "doubtful", "missing"]
    id: str = ""


class References:
    def __init__(self, files: Files, path: str, waves: Mapping[str, int | None]) -> None:
        """`waves` has the declared wave of each of the phase's plans."""
        self._files = files
        self._path = path
        self._waves = waves

    def meaning(self, written: str, own: str) -> Meaning:
        text = written.strip().lower()
        if text in self._accepted:
            return Meaning("plan", self._accepted[text])
        if text in _NOTHING:
            return Meaning("outside")
        text = re.sub(_DRESSING, "", re.split(r"\s[(—–-]|:\s", text[:200])[0].strip("`@ "))
        if text in self._names and not text.isdecimal():
            return Meaning("short", self._names[text])
        numbers = folders.numbers(text.replace(",", " "))
        if len(numbers) == 1:
            return self._alone(numbers[0], text, own)
        if not numbers:
            return Meaning("outside" if "phase" in text else "doubtful")
        if "," in text:
            return Meaning("missing" if self._phase in numbers[::2] else "outside")
        return self._pair(numbers[0], numbers[-1] if "/" in text else numbers[1])

    def _alone(self, number: str, text: str, own: str) -> Meaning:
        """One number: a plan of this phase, or a whole phase."""
        phase, dot, plan = number.partition(".")
        if dot and phase == self._phase and plan in self._by_number and number not in self._others:
            return Meaning("short", self._by_number[plan])
        if text.startswith("phase") or any(path.endswith(f"/{text}") for path in self._folders):
            return Meaning("outside")
        sibling = self._by_number.get(number)
        is_earlier_phase = natural(number) < natural(self._phase)
        if sibling and not (is_earlier_phase and not self._precedes(sibling, own)):
            return Meaning("short" if re.match(r"[\d.]++[a-z]?$", text) else "doubtful", sibling)
        if is_earlier_phase:
            return Meaning("outside")
        return Meaning("missing" if text.isdecimal() else "doubtful")

    def _pair(self, phase: str, plan: str) -> Meaning:
        if phase == self._phase or phase in self._prefixes:
            sibling = self._by_pair.get((phase, plan))
            return Meaning("short", sibling) if sibling else Meaning("missing")
        if phase not in self._others:
            # An earlier phase may have been cleared away.
            return Meaning("outside" if natural(phase) < natural(self._phase) else "doubtful")
        return Meaning("outside" if plan in self._plans_of(phase) else "doubtful")

    def _precedes(self, sibling: str, own: str) -> bool:
        theirs, ours = self._waves[sibling], self._waves[own]
        if theirs is None or ours is None or theirs == ours:
            return natural(sibling) < natural(own)
        return theirs < ours

    def _plans_of(self, phase: str) -> set[str]:
        if phase not in self._seen:
            names = [name for path in self._others[phase] for name in self._files.names(path)]
            ids = [*folders.ids(names, "PLAN"), *folders.ids(names, "SUMMARY")]
            self._seen[phase] = {number for name in ids for number in _plan_number(name)}
        return self._seen[phase]

    @cached_property
    def _seen(self) -> dict[str, set[str]]:
        return {}

    @cached_property
    def _phase(self) -> str:
        return folders.phase_number(self._path)

    @cached_property
    def _accepted(self) -> dict[str, str]:
        """The spellings that GSD resolves."""
        prefixes = {folders.canonical(name).lower(): name for name in self._waves}
        return prefixes | {name.lower(): name for name in self._waves}

    @cached_property
    def _names(self) -> dict[str, str]:
        """Those, and each plan's words without its numbers."""
        return {name.lower().lstrip("0123456789.-"): name for name in self._waves} | self._accepted

    @cached_property
    def _by_pair(self) -> dict[tuple[str, ...], str]:
        pairs: dict[tuple[str, ...], str] = {}
        for name in self._waves:
            numbers = folders.numbers(name)
            pairs.setdefault(numbers[:2] if len(numbers) > 1 else (self._phase, *numbers), name)
        return pairs

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return {pair[1]: name for pair, name in self._by_pair.items() if len(pair) > 1}

    @cached_property
    def _prefixes(self) -> set[str]:
        """A phase that was renumbered keeps its plans' old names."""
        return {pair[0] for pair in self._by_pair}

    @cached_property
    def _folders(self) -> list[str]:
        return [path for path in folders.phases(self._files) if path != self._path]

    @cached_property
    def _others(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._folders:
            found.setdefault(folders.phase_number(path), []).append(path)
        return found


def _plan_number(name: str) -> tuple[str, ...]:
    return folders.numbers(name)[:2][-1:]
