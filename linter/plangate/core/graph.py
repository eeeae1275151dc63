"""The order among a plan's nodes. A vertex is an index; a set of vertices is an integer's bits."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from plangate.core.model import Node
from plangate.syntax.text import fold

Edges = Sequence[Sequence[int]]  # for each vertex, those that it leads to


class Graph:
    """Edges to itself, to unknown ids and to nodes that are left out order nothing."""

    def __init__(self, nodes: Sequence[Node], unread: Collection[str] = ()) -> None:
        self.index: dict[str, int] = {}
        self.nodes: list[Node] = []
        for node in nodes:
            if node.id not in self.index:
                self.index[node.id] = len(self.nodes)
                self.nodes.append(node)
        self.needs = [self._needs(vertex, node) for vertex, node in enumerate(self.nodes)]
        self._unread = unread

    def vertex(self, name: str) -> int | None:
        """A slip of case still orders, so that it is one finding and not a conflict as well."""
        return self.index[name] if name in self.index else self._folded.get(fold(name.strip()))

    def ids(self, vertices: Iterable[int]) -> list[str]:
        return [self.nodes[vertex].id for vertex in vertices]

    def mask(self, ids: Iterable[str]) -> int:
        mask = 0
        for name in ids:
            mask |= 1 << self.index[name]
        return mask

    def concurrent(self, vertex: int, others: int) -> int:
        """Those of the others that no dependency path puts before or after the vertex."""
        return others & ~self._ordered[vertex]

    def is_chain(self, ids: Iterable[str]) -> bool:
        """Whether all are ordered. Most groups are, and this spares them the larger bit sets."""
        vertices = sorted({self.index[name] for name in ids}, key=self.rank.__getitem__)
        return all(a in self.needs[b] or self.upstream[b] >> a & 1 for a, b in pairwise(vertices))

    def is_placed(self, vertex: int) -> bool:
        """Whether it is in a wave, and so neither on a cycle nor behind one."""
        return self.rank[vertex] < self._placed

    def direct(self, vertex: int) -> list[int]:
        """What a vertex needs, less what it gets through those. A cycle keeps all its edges."""
        needs = self.needs[vertex]
        return sorted(needs if self.components else unimplied(needs, self.upstream))

    @cached_property
    def dependants(self) -> Edges:
        return reverse(self.needs)

    @cached_property
    def waves(self) -> list[list[int]]:
        """Vertices by depth. Those on or behind a cycle are in no wave."""
        return layers(self.needs, self.dependants)

    @cached_property
    def order(self) -> list[int]:
        """Every vertex, after all that it needs as far as cycles allow."""
        order = [vertex for wave in self.waves for vertex in wave]
        return order + [vertex for component in self.components for vertex in component]

    @cached_property
    def rank(self) -> dict[int, int]:
        return {vertex: position for position, vertex in enumerate(self.order)}

    @cached_property
    def components(self) -> list[list[int]]:
        """The strongly connected groups among the vertices that are in no wave, upstream first."""
        if self._placed == len(self.nodes):
            return []
        from plangate.core.cycles import components

        return components(self.needs, set(range(len(self.nodes))).difference(*self.waves))

    @cached_property
    def upstream(self) -> list[int]:
        """For each vertex, itself and all that it waits for."""
        return reach(self.needs, self._groups)

    @cached_property
    def _placed(self) -> int:
        return sum(map(len, self.waves))

    @cached_property
    def _groups(self) -> list[list[int]]:
        return [[vertex] for wave in self.waves for vertex in wave] + self.components

    @cached_property
    def _ordered(self) -> list[int]:
        ordered = reach(self.dependants, self._groups[::-1])
        # A file that did not parse might put anything before the tasks behind it.
        behind = 0
        for vertex, node in enumerate(self.nodes if self._unread else ()):
            if any(name in self._unread for name in node.depends_on):
                behind |= ordered[vertex]
        for vertex, above in enumerate(self.upstream):
            ordered[vertex] |= above | (~behind if behind >> vertex & 1 else behind)
        return ordered

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(name): vertex for name, vertex in self.index.items()}

    def _needs(self, vertex: int, node: Node) -> list[int]:
        names = [*node.depends_on, *node.after] if node.after else node.depends_on
        try:
            found = set(map(self.index.__getitem__, names))
        except KeyError:
            found = {other for other in map(self.vertex, names) if other is not None}
        found.discard(vertex)
        return list(found)


def bits(mask: int) -> Iterator[int]:
    """The vertices of a set, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def unimplied(needs: Sequence[int], upstream: Sequence[int]) -> list[int]:
    implied = 0
    for need in needs:
        implied |= upstream[need] ^ (1 << need)
    return [need for need in needs if not implied >> need & 1]


def reverse(edges: Edges) -> list[list[int]]:
    turned: list[list[int]] = [[] for _ in edges]
    for vertex, targets in enumerate(edges):
        for target in targets:
            turned[target].append(vertex)
    return turned


def layers(needs: Edges, dependants: Edges) -> list[list[int]]:
    waiting = [len(each) for each in needs]
    found: list[list[int]] = []
    ready = [vertex for vertex, number in enumerate(waiting) if not number]
    while ready:
        found.append(ready)
        ready = []
        for vertex in found[-1]:
            for later in dependants[vertex]:
                waiting[later] -= 1
                if not waiting[later]:
                    ready.append(later)
        ready.sort()
    return found


def reach(edges: Edges, groups: Iterable[Sequence[int]]) -> list[int]:
    """What each vertex reaches, itself included. Edges lead only to earlier groups."""
    reached = [0] * len(edges)
    for group in groups:
        mask = 0
        for vertex in group:
            mask |= 1 << vertex
            for target in edges[vertex]:
                mask |= reached[target]
        for vertex in group:
            reached[vertex] = mask
    return reached


def reachable(edges: Edges, starts: Iterable[int]) -> set[int]:
    """The starts and all that they lead to."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = [target for target in edges[waiting.pop()] if target not in found]
        found.update(fresh)
        waiting += fresh
    return found
