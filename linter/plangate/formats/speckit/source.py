"""Where a task's parts stand in tasks.md, and how to order two tasks there."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core.model import LazyFields, Node, SourceMap
from plangate.diagnostic import Edit, Place, Span
from plangate.formats.speckit import order
from plangate.formats.speckit.checklist import Item
from plangate.formats.speckit.paths import Written


class Spots(NamedTuple):
    position: int
    item: Item
    needs: Sequence[Span]


class Checklist(SourceMap):
    """One serves a whole file, since which `[P]` to drop depends on the tasks around."""

    def __init__(self, written: Written) -> None:
        super().__init__({"scope": "the files", "depends_on": '"depends on"'})
        self._written = written
        self.nodes: list[Node] = []
        self.spots: dict[str, Spots] = {}

    def lazy_fields(self, name: str) -> LazyFields:
        paths = self._written.by(self.spots[name].position)
        return LazyFields([p.text for p in paths], {i for i, p in enumerate(paths) if not p.sure})

    def place(self, node: Node, field: str, index: int | None) -> Place:
        at, item, needs = self.spots[node.id]
        if index is not None:
            span = self._written.by(at)[index].span if field == "scope" else needs[index]
            return Place(node.path, span=span)
        is_prose = field in ("title", "description")
        return Place(
            node.path, span=(item.start, item.start + len(item.text)) if is_prose else item.span
        )

    def how_to_order(self, before: Node, after: Node) -> str:
        first, second = sorted((before, after), key=self._position)
        return f"remove [P] from {second.id} so that it runs after {first.id}"

    def order(self, before: Sequence[Node], after: Node) -> list[Edit]:
        """The file's own order decides which task goes first."""
        cuts = sorted({self._cut(other, after) for other in before})
        marks = [self.spots[self.nodes[at].id].item.parallel for at in cuts]
        return [Edit("set", Place(after.path, span=mark)) for mark in marks if mark]

    def _position(self, node: Node) -> int:
        return self.spots[node.id].position

    def _cut(self, one: Node, other: Node) -> int:
        """The position of a task that parts the two, if possible one that parts others too."""
        first, last = sorted(map(self._position, (one, other)))
        cuts = self._replay_cuts if "done" in (one.status, other.status) else self._pending_cuts
        at = bisect_left(cuts, last + 1) - 1
        return cuts[at] if at >= 0 and cuts[at] >= first else last

    @cached_property
    def _pending_cuts(self) -> list[int]:
        found = order.cuts([node for node in self.nodes if node.status != "done"])
        return sorted(self.spots[name].position for name in found)

    @cached_property
    def _replay_cuts(self) -> list[int]:
        found = order.cuts(self.nodes, frozenset(self.nodes[at].id for at in self._pending_cuts))
        return sorted(self.spots[name].position for name in found)
