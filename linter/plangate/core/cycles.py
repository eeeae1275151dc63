"""Explains cycles. Only a plan that has one pays for importing networkx."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice

import networkx as nx

MAX_CYCLES = 20  # shown for one component


def components(needs: Sequence[Sequence[int]], vertices: Collection[int]) -> list[list[int]]:
    """The strongly connected groups, each after those that it needs."""
    condensed = nx.condensation(_among(needs, vertices))
    order = reversed(list(nx.topological_sort(condensed)))
    return [sorted(condensed.nodes[group]["members"]) for group in order]


def cycles(needs: Sequence[Sequence[int]], component: Sequence[int]) -> Iterator[list[int]]:
    """Short cycles that between them cover the component's edges, each from its lowest vertex."""
    graph = _among(needs, set(component))
    covered: set[tuple[int, int]] = set()
    uncovered = (edge for edge in sorted(graph.edges) if edge not in covered)
    for vertex, needed in islice(uncovered, MAX_CYCLES):
        cycle: list[int] = nx.bidirectional_shortest_path(graph, needed, vertex)
        covered.update(nx.utils.pairwise(cycle, cyclic=True))
        start = cycle.index(min(cycle))
        yield cycle[start:] + cycle[:start]


def _among(needs: Sequence[Sequence[int]], vertices: Collection[int]) -> "nx.DiGraph[int]":
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(sorted(vertices))
    graph.add_edges_from((v, n) for v in sorted(vertices) for n in needs[v] if n in vertices)
    return graph
