"""The order among a plan's nodes. A vertex is an index; a set of vertices is an integer's bits."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from plangate.core.model import Node
from plangate.syntax.text import fold

Edges = Sequence[Sequence[int]]  # for each vertex, those that it leads to

WIDE = 16  # with more nodes than this on each side, a barrier stands in for their edges


class Graph:
    """The nodes' dependencies, less those on the node itself or on an id that is not here.

    Where many nodes share one long `after` list, an edge for each pair would cost their product.
    They wait for a barrier instead, which waits for the list. Barriers are the vertices past the
    last node. Only `edges`, `back_edges` and `groups` have them.
    """

    def __init__(self, nodes: Sequence[Node], unread: Collection[str] = ()) -> None:
        self.index: dict[str, int] = {}
        self.nodes: list[Node] = []
        for node in nodes:
            if node.id not in self.index:
                self.index[node.id] = len(self.nodes)
                self.nodes.append(node)
        self.edges = self._edges()  # for each vertex, those that it waits for
        self.barriers = range(len(self.nodes), len(self.edges))
        self._unread = unread

    def vertex(self, name: str) -> int | None:
        """The vertex of an id in any letter case, so that a typo does not also cause a conflict."""
        return self.index[name] if name in self.index else self._folded.get(fold(name.strip()))

    def ids(self, vertices: Iterable[int]) -> list[str]:
        return [self.nodes[vertex].id for vertex in vertices]

    def mask(self, ids: Iterable[str]) -> int:
        mask = 0
        for name in ids:
            mask |= 1 << self.index[name]
        return mask

    def concurrent(self, vertex: int, others: int) -> int:
        """The vertices in `others` that no dependency path puts before or after this one."""
        return others & ~self._ordered[vertex]

    def is_chain(self, ids: Iterable[str]) -> bool:
        """Whether no two of the nodes are concurrent. Quicker than asking `concurrent`."""
        vertices = sorted({self.index[name] for name in ids}, key=self.rank.__getitem__)
        return all(a in self.edges[b] or self.upstream[b] >> a & 1 for a, b in pairwise(vertices))

    def is_placed(self, vertex: int) -> bool:
        """Whether a vertex is in a wave, and so neither on a cycle nor behind one."""
        return vertex not in self._unplaced

    def arrows(self) -> list[tuple[list[int], list[int]]]:
        """For a drawing: nodes, and the nodes that wait for them all. A barrier gives one pair.

        An edge that others imply is left out, unless the plan has a cycle.
        """
        above = reach(self.edges, self.groups, len(self.edges))
        direct = [sorted(own if self.components else unimplied(own, above)) for own in self.edges]
        waiting = reverse(direct)
        single = [
            ([need], [vertex])
            for vertex in range(len(self.nodes))
            for need in direct[vertex]
            if need not in self.barriers
        ]
        return single + [(direct[barrier], waiting[barrier]) for barrier in self.barriers]

    def neighbours(self, edges: Edges, vertex: int) -> list[int]:
        """The nodes that a vertex's edges lead to, through any barrier, lowest first."""
        found: list[int] = []
        for other in edges[vertex]:
            found += edges[other] if other in self.barriers else [other]
        return sorted(found)

    def downstream(self, starts: Iterable[int]) -> set[int]:
        """The starts and all that wait for them."""
        return reachable(self.back_edges, starts).difference(self.barriers)

    def cycles(self, component: Sequence[int]) -> Iterator[list[int]]:
        """Some short cycles of one of the `components`, each from its lowest vertex."""
        from plangate.core.cycles import cycles

        barriers = {need for v in component for need in self.edges[v] if need in self.barriers}
        for cycle in cycles(self.edges, [*component, *barriers]):
            yield [vertex for vertex in cycle if vertex not in barriers]

    @cached_property
    def back_edges(self) -> Edges:
        return reverse(self.edges)

    @cached_property
    def needs(self) -> Edges:
        """`edges` without barriers, from node to node. In a wide plan there are very many."""
        return [self.neighbours(self.edges, vertex) for vertex in range(len(self.nodes))]

    @cached_property
    def waves(self) -> list[list[int]]:
        """Vertices by depth. Those on or behind a cycle are in no wave."""
        return layers(self.edges, self.back_edges, self.barriers) if self.barriers else self._layers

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
        found = [[v for v in group if v not in self.barriers] for group in self._components]
        return [group for group in found if group]

    @cached_property
    def groups(self) -> list[list[int]]:
        """Every vertex, after all that it needs. Only those of one cycle share a group."""
        return [[vertex] for layer in self._layers for vertex in layer] + self._components

    @cached_property
    def upstream(self) -> list[int]:
        """For each vertex, itself and all that it waits for."""
        return reach(self.edges, self.groups, len(self.nodes))

    @cached_property
    def _layers(self) -> list[list[int]]:
        return layers(self.edges, self.back_edges)

    @cached_property
    def _unplaced(self) -> set[int]:
        if sum(map(len, self._layers)) == len(self.edges):
            return set()
        return set(range(len(self.edges))).difference(*self._layers)

    @cached_property
    def _components(self) -> list[list[int]]:
        if not self._unplaced:
            return []
        from plangate.core.cycles import components

        return components(self.edges, self._unplaced)

    @cached_property
    def _ordered(self) -> list[int]:
        """For each vertex, those that run before or after it."""
        ordered = reach(self.back_edges, self.groups[::-1], len(self.nodes))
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

    def _edges(self) -> list[list[int]]:
        needs = [self._vertices(node.depends_on) for node in self.nodes]
        sharing: dict[int, list[int]] = {}  # by the list's identity: comparing would read it all
        for vertex, node in enumerate(self.nodes):
            if node.after:
                sharing.setdefault(id(node.after), []).append(vertex)
        for waiting in sharing.values():
            earlier = self._vertices(self.nodes[waiting[0]].after)
            if min(len(earlier), len(waiting)) > WIDE and earlier.isdisjoint(waiting):
                for vertex in waiting:
                    needs[vertex] = (needs[vertex] - earlier) | {len(needs)}
                needs.append(earlier)
            else:
                for vertex in waiting:
                    needs[vertex] |= earlier
        for vertex, own in enumerate(needs):
            own.discard(vertex)
        return [list(own) for own in needs]

    def _vertices(self, names: Sequence[str]) -> set[int]:
        try:
            return set(map(self.index.__getitem__, names))
        except KeyError:
            return {vertex for vertex in map(self.vertex, names) if vertex is not None}


def bits(mask: int) -> Iterator[int]:
    """The vertices of a set, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def unimplied(needs: Sequence[int], upstream: Sequence[int]) -> list[int]:
    """The needs that none of the other needs already waits for."""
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


def layers(needs: Edges, dependants: Edges, barriers: Container[int] = ()) -> list[list[int]]:
    """Vertices by depth. A barrier is in no layer, and ends with the last of its needs."""
    waiting = [len(each) for each in needs]
    found: list[list[int]] = []
    ready = [vertex for vertex, number in enumerate(waiting) if not number]
    while ready:
        found.append(sorted(ready))
        ended, ready = ready, []
        while ended:
            for later in dependants[ended.pop()]:
                waiting[later] -= 1
                if not waiting[later]:
                    if later in barriers:
                        ended.append(later)
                    else:
                        ready.append(later)
    return found


def reach(edges: Edges, groups: Iterable[Sequence[int]], size: int) -> list[int]:
    """What each vertex reaches, itself included. Edges lead only to earlier groups.

    Vertices from `size` on are passed through and left out.
    """
    reached = [0] * len(edges)
    for group in groups:
        mask = 0
        for vertex in group:
            if vertex < size:
                mask |= 1 << vertex
            for target in edges[vertex]:
                mask |= reached[target]
        for vertex in group:
            reached[vertex] = mask
    return reached[:size]


def reachable(edges: Edges | Mapping[int, Sequence[int]], starts: Iterable[int]) -> set[int]:
    """The starts and all that they lead to."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        fresh = [target for target in edges[waiting.pop()] if target not in found]
        found.update(fresh)
        waiting += fresh
    return found
