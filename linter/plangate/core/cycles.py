"""Explains cycles. Only a plan with several separate ones pays for importing networkx."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice, pairwise

from plangate.core.graph import Edges, reachable

MAX_CYCLES = 20  # shown for one component

_Part = Mapping[int, Sequence[int]]  # the edges among some of the vertices


def components(needs: Edges, vertices: Collection[int]) -> list[list[int]]:
    """The strongly connected groups, each after those that it needs.

    The vertices are those on a cycle or behind one.
    """
    part = _among(needs, vertices)
    behind = _only_behind(part)
    cyclic = _among(needs, part.keys() - behind)
    start = [min(cyclic)]
    if len(reachable(cyclic, start)) == len(reachable(_reversed(cyclic), start)) == len(cyclic):
        return [list(cyclic), *([vertex] for vertex in reversed(behind))]
    import networkx as nx

    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(part)
    graph.add_edges_from((vertex, need) for vertex in part for need in part[vertex])
    condensed = nx.condensation(graph)
    order = reversed(list(nx.topological_sort(condensed)))
    return [sorted(condensed.nodes[group]["members"]) for group in order]


def cycles(needs: Edges, component: Sequence[int]) -> Iterator[list[int]]:
    """Short cycles that between them cover the component's edges, each from its lowest vertex."""
    part = _among(needs, set(component))
    back = _reversed(part)
    covered: set[tuple[int, int]] = set()
    edges = ((vertex, needed) for vertex in part for needed in sorted(part[vertex]))
    for vertex, needed in islice((edge for edge in edges if edge not in covered), MAX_CYCLES):
        cycle = _shortest_path(part, back, needed, vertex)
        covered.update(pairwise([*cycle, cycle[0]]))
        start = cycle.index(min(cycle))
        yield cycle[start:] + cycle[:start]


def _among(needs: Edges, vertices: Collection[int]) -> dict[int, list[int]]:
    return {v: [need for need in needs[v] if need in vertices] for v in sorted(vertices)}


def _reversed(part: _Part) -> _Part:
    back: dict[int, list[int]] = {vertex: [] for vertex in part}
    for vertex, needs in part.items():
        for need in needs:
            back[need].append(vertex)
    return back


def _only_behind(part: _Part) -> list[int]:
    """The vertices that no cycle waits for, each before those that it needs."""
    dependants = Counter(need for needs in part.values() for need in needs)
    found = [vertex for vertex in part if not dependants[vertex]]
    for vertex in found:  # it grows meanwhile
        for need in part[vertex]:
            dependants[need] -= 1
            if not dependants[need]:
                found.append(need)
    return found


def _shortest_path(part: _Part, back: _Part, start: int, end: int) -> list[int]:
    """Searches from both ends, always from the narrower front, until the two meet."""
    came_from = {start: start}, {end: end}
    fronts = [[start], [end]]
    while True:
        side = 0 if len(fronts[0]) <= len(fronts[1]) else 1
        edges = (part, back)[side]
        front, fronts[side] = fronts[side], []
        for vertex in front:
            for other in edges[vertex]:
                if other not in came_from[side]:
                    came_from[side][other] = vertex
                    fronts[side].append(other)
                if other in came_from[1 - side]:
                    return _trail(came_from[0], other)[::-1] + _trail(came_from[1], other)[1:]


def _trail(came_from: Mapping[int, int], vertex: int) -> list[int]:
    """From a vertex back to where its search began."""
    trail = [vertex]
    while came_from[trail[-1]] != trail[-1]:
        trail.append(came_from[trail[-1]])
    return trail
