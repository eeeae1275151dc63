"""A task depends on an id that the plan does not have.

Some hosts wait for it for ever. Others drop it, and run the task too early. It only warns where a
GSD dependency is in another phase or is prose, and where a Spec Kit note names the id.

The help names the id that was probably meant: one with another letter case, a typo in it, or a
prefix left out. `plangate fix` corrects letter case, and guesses at nothing else.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from plangate.core.context import Context
from plangate.core.model import Node, Plan
from plangate.diagnostic import Fault, Fix
from plangate.syntax.spelling import Speller
from plangate.syntax.text import fold, join, quote, some_of


def check(context: Context) -> Iterator[Fault]:
    hints = _Hints(context.plan)
    return (hints.fault(*unknown) for unknown in _unknown(context))


def meant_orders(context: Context) -> Iterator[tuple[str, str]]:
    """Each id that was probably meant, and the task that would then wait for it."""
    hints = _Hints(context.plan)
    for node, _, name in _unknown(context):
        for part in name.split(","):
            yield from ((meant, node.id) for meant in hints.meant(part.strip(), node.id))


def _unknown(context: Context) -> Iterator[tuple[Node, int, str]]:
    known = {"", *[node.id for node in context.plan.nodes], *context.plan.unread}
    for node in context.nodes:
        if not known.issuperset(node.depends_on):
            names = enumerate(node.depends_on)
            yield from ((node, index, name) for index, name in names if name not in known)


class _Hints:
    def __init__(self, plan: Plan) -> None:
        self._ids = [node.id for node in plan.nodes]
        self._noun = plan.noun

    def fault(self, node: Node, index: int, name: str) -> Fault:
        word = node.source.word("depends_on")
        written = quote(name) if name == name.strip() else f"{quote(name)} with a space at an end"
        message = f"{node.label}: {word} names {written}, which is no {self._noun} in this plan"
        help, asks = self._help(node, name)
        same = self._folded.get(fold(name.strip()), [])
        edits = node.source.change(node, "depends_on", index, same[0]) if len(same) == 1 else []
        fix = Fix(f'Write "{same[0]}"', edits) if edits else None
        return Fault(message, help, node.at("depends_on", index), [node.id], fix=fix, asks=asks)

    def _help(self, node: Node, name: str) -> tuple[str, bool]:
        """The help, and whether it is a question."""
        parts = [part for part in re.split(r"[,;\s]+", name) if part]
        if len(parts) > 1 and ("," in name or all(fold(part) in self._folded for part in parts)):
            return f"write each id as an item of its own: {', '.join(map(quote, parts[:8]))}", False
        meant = self.meant(name.strip(), node.id)
        if meant:
            return f"did you mean {join([quote(each) for each in meant[:4]], word='or')}?", True
        return f"remove it, or add the {self._noun}; the plan has {some_of(self._ids, 7)}", False

    def meant(self, name: str, own: str) -> list[str]:
        name = re.sub(r"\.(?:json|ya?ml|md)$", "", name)
        whole = self._folded.get(fold(name)) or [self._speller.meant(name) or own]
        for found in (whole, self._by_part.get(_bare(name), [])[:5]):
            if others := [each for each in found if each != own]:
                return others
        return []

    @cached_property
    def _folded(self) -> dict[str, list[str]]:
        folded: dict[str, list[str]] = {}
        for name in dict.fromkeys(self._ids):
            folded.setdefault(fold(name), []).append(name)
        return folded

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._ids)

    @cached_property
    def _by_part(self) -> dict[str, list[str]]:
        """Ids by their starts and ends: `task-01-login` under `task-1` and `1-login`."""
        found: dict[str, list[str]] = {}
        for name in self._ids:
            words = _bare(name).split()[:8]
            cuts = range(1, len(words))
            for part in [words[cut:] for cut in cuts] + [words[:cut] for cut in cuts]:
                found.setdefault(" ".join(part), []).append(name)
        return found


def _bare(name: str) -> str:
    return " ".join(w.lstrip("0") or "0" for w in re.findall(r"\d+|[^\W\d_]+", fold(name)))
