"""What an entry of `depends_on` means: a plan of this phase, another phase, or nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Literal, NamedTuple, TypeVar

from plangate.core.model import Node
from plangate.diagnostic import Edit, Fault, Fix
from plangate.formats.gsd import folders
from plangate.project.files import Files
from plangate.syntax.text import join, natural, quote

Key = TypeVar("Key")

_NOTE = r"\s[(—–-]|:\s"  # where a remark starts, as in `03-01 (the schema)`
_NOTHING = ("", "none", "n/a", "-", "[]")
# `{plan: 03-01, why: …}` or `phase: 2`
_FIELD = r"""^\{?\s*+(?:plan|id|(phase)):\s*+["']?([^"'\s,}]*+).*+"""
# What surrounds the id in `plan-02` and `03-01-PLAN.md`.
_AFFIXES = r"(?:[-_]?(?:plan|summary))?(?:\.md)?$|^(?:plan|p)[-_ ]?(?=\d)"
# Several ids, as in `01 and 02`. If it were read as one id, a fix would delete the others.
_SEVERAL_IDS = r"\d(?:\.\.| *+[&+–] *+| (?:and|through|to) )(?:plan )?\d"


class Meaning(NamedTuple):
    kind: Literal[
        "plan",
        "short",  # a plan, in a form that GSD may drop
        "outside",  # in another phase, which has run by now
        "shadowed",  # another phase, in a form that GSD takes for the plan `id`
        "doubtful",  # nothing that we can find
        "missing",  # a plan of this phase that is not there
    ]
    id: str = ""


_OUTSIDE = Meaning("outside")


class References:
    def __init__(self, files: Files, path: str, waves: Mapping[str, int | None]) -> None:
        """`waves` has the declared wave of each of the phase's plans."""
        self._files = files
        self._path = path
        self._waves = waves

    def meaning(self, written: str, own: str) -> Meaning:
        if written in self._waves:
            return Meaning("plan", written)
        text = written.strip().lower()
        if text in self._accepted:
            return Meaning("plan", self._accepted[text])
        says_plan = bool(re.match(r"p(?:lan)?\W{0,2}\d", text))
        text = _bare(text)
        if re.search(_SEVERAL_IDS, text) and "phase" not in text:
            return Meaning("doubtful")
        if says_plan and (sibling := self._by_number.get("-".join(folders.numbers(text)))):
            return Meaning("short", sibling)
        if text in _NOTHING:
            return _OUTSIDE
        if text in self._names and not text.isdecimal():
            return Meaning("short", self._names[text])
        if re.search("[a-z]{2}|-[a-z]", text) and self._index.has_name(text):
            return _OUTSIDE
        return self._comma_separated(text, own) if "," in text else self._numbered(text, own)

    def _comma_separated(self, text: str, own: str) -> Meaning:
        """An entry with several ids. GSD drops it, which matters if any is of this phase."""
        kinds = {self.meaning(part, own).kind for part in text.split(",")}
        if kinds & {"plan", "short", "missing"}:
            return Meaning("missing")
        return Meaning("doubtful") if "doubtful" in kinds else _OUTSIDE

    def _numbered(self, text: str, own: str) -> Meaning:
        numbers = _numbers(text)
        if not numbers:
            return _OUTSIDE if "phase" in text else Meaning("doubtful")
        found = (
            self._one_number(numbers[0], text, own)
            if len(numbers) == 1
            else self._phase_and_plan(numbers)
        )
        # Numbers in a sentence prove nothing.
        return Meaning("doubtful") if found.kind == "missing" and " " in text else found

    def _one_number(self, number: str, text: str, own: str) -> Meaning:
        """One number: a plan of this phase, or a whole phase."""
        phase, dot, plan = number.partition(".")
        if dot and phase == self._phase and number not in self._index.phases:
            return self._phase_and_plan((phase, plan))
        sibling = self._by_number.get(number, "")
        is_bare = bool(re.fullmatch(r"[\d.]++[a-z]?", text))
        gsd_takes_it = bool(sibling) and folders.canonical(sibling).rpartition("-")[2] == text
        if "phase" in text or self._is_a_phase(number, sibling, own, gsd_takes_it):
            return Meaning("shadowed", sibling) if gsd_takes_it else _OUTSIDE
        if is_bare and sibling:
            return Meaning("short", sibling)
        if is_bare:
            return _OUTSIDE if number in self._index.phases else Meaning("missing")
        return _OUTSIDE if self._is_earlier(number) else Meaning("doubtful", sibling)

    def _phase_and_plan(self, numbers: tuple[str, ...]) -> Meaning:
        """Two numbers or more: a phase, and a plan in it."""
        if numbers in self._by_numbers:
            return Meaning("short", self._by_numbers[numbers])
        if numbers[:-1] in self._stems:
            return Meaning("missing")
        plans = self._index.plans(numbers[0])
        # An earlier phase may have been cleared away.
        found = numbers[-1] in plans if plans else self._is_earlier(numbers[0])
        return _OUTSIDE if found else Meaning("doubtful")

    def _is_earlier(self, phase: str) -> bool:
        return natural(phase) < natural(self._phase)

    def _is_a_phase(self, number: str, sibling: str, own: str, gsd_takes_it: bool) -> bool:
        """Whether a number means a phase. In phase 03, `2` may also be the plan 03-02."""
        if not sibling or not self._is_earlier(number):
            return self._is_earlier(number)
        theirs, ours = self._waves[sibling], self._waves[own]
        is_later = natural(sibling) >= natural(own)
        if theirs is None or ours is None:
            return is_later
        if theirs < ours:
            return False
        return is_later or (not gsd_takes_it and number in self._index.phases)

    @cached_property
    def _phase(self) -> str:
        return folders.phase_number(self._path)

    @property
    def _index(self) -> folders.PhaseIndex:
        return folders.index(self._files)

    @cached_property
    def _accepted(self) -> dict[str, str]:
        """The spellings that GSD resolves. A prefix that several plans share names none."""
        prefixes = _unique([(folders.canonical(name).lower(), name) for name in self._waves])
        return prefixes | {name.lower(): name for name in self._waves}

    @cached_property
    def _names(self) -> dict[str, str]:
        """The accepted spellings, and each plan's words without its numbers."""
        words = [(name.lower().lstrip("0123456789.-"), name) for name in self._waves]
        return _unique([pair for pair in words if len(pair[0]) > 2]) | self._accepted

    @cached_property
    def _keys(self) -> list[tuple[tuple[str, ...], str]]:
        numbered = [(folders.numbers(name), name) for name in self._waves]
        return [((self._phase, *n) if len(n) == 1 else n, name) for n, name in numbered if n]

    @cached_property
    def _by_numbers(self) -> dict[tuple[str, ...], str]:
        return _unique(self._keys)

    @cached_property
    def _by_number(self) -> dict[str, str]:
        return _unique([(key[-1], name) for key, name in self._keys])

    @cached_property
    def _stems(self) -> set[tuple[str, ...]]:
        """The numbers that mean this phase. After renumbering, its plans keep the old one."""
        return {(self._phase,), *(key[:-1] for key, _ in self._keys)}


class Entry(NamedTuple):
    node: Node
    position: int  # in its `depends_on`
    written: str


def faults(entry: Entry, meaning: Meaning) -> Iterator[tuple[str, Fault]]:
    """The rule and the fault, if the entry may not mean what its author thinks."""
    if meaning.kind == "shadowed":
        help = f'if the phase is meant, write "phase-{entry.written}"; if not, the plan\'s whole id'
        what = f"which current GSD takes for the plan {meaning.id}, not a phase"
        yield "dependency-spelling", fault(entry, what, help)._replace(sure=True)
    elif meaning.kind == "doubtful":
        help = f'did you mean "{meaning.id}"?' if meaning.id else "write a plan's id, or remove it"
        yield "unknown-dependency", fault(entry, "which is no plan of this project", help)


def fault(entry: Entry, what: str, help: str) -> Fault:
    node, position, written = entry
    message = f"{node.id}: depends_on names {quote(written)}, {what}"
    return Fault(message, help, node.at("depends_on", position), [node.id], sure=False)


def short_spellings(entries: list[Entry]) -> Fault:
    """One fault for all the shortened ids, since a planner that shortens one shortens all."""
    edits: list[Edit] = []
    for node, position, written in entries:
        # The fix would delete a note that stands in the entry.
        if not re.search(_NOTE, written):
            edits += node.source.change(node, "depends_on", position, node.depends_on[position])
    first = entries[0]
    full = first.node.depends_on[first.position]
    what, help = f"a spelling of {full} that GSD may drop", f'write "{full}"'
    title = f'Write "{full}"'
    tasks = list(dict.fromkeys(entry.node.id for entry in entries))
    if len(entries) > 1:
        rest = list(dict.fromkeys(entry.node.id for entry in entries[1:]))
        what += f" ({len(entries) - 1} more in {join(rest, 4)})"
        help, title = f'write each id in full, as "{full}"', "Write each id in full"
    fix = Fix(title, edits) if edits else None
    return fault(first, what, help)._replace(tasks=tasks, fix=fix, sure=True)


def _bare(text: str) -> str:
    """The entry without a note, a field's name, `plan` or `.md`."""
    text = re.sub(_FIELD, r"\1 \2", text[:200]).replace(", plan ", " plan ")
    return re.sub(_AFFIXES, "", re.split(_NOTE, text)[0].strip("`@ "))


def _numbers(text: str) -> tuple[str, ...]:
    """The numbers in an entry. If it is a path, the phase's may be in its folder."""
    *above, name = text.split("/")
    numbers = folders.numbers(name)
    return folders.numbers(above[-1])[:1] + numbers if above and len(numbers) == 1 else numbers


def _unique(pairs: list[tuple[Key, str]]) -> dict[Key, str]:
    """The pairs as a mapping, without the keys that occur twice."""
    uses = Counter(key for key, _ in pairs)
    return {key: name for key, name in pairs if uses[key] == 1}
