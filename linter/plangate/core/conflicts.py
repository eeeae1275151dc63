"""Which of the tasks that want the same thing could run at the same time."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from plangate.core.graph import Graph, bits
from plangate.core.model import Node
from plangate.core.scopes import Claim


class Collision(NamedTuple):
    """The claims of each side that are concurrent with the other, and one such pair of tasks."""

    left: list[Claim]
    right: list[Claim]
    before: Node
    after: Node


def collide(graph: Graph, left: Sequence[Claim], right: Sequence[Claim]) -> Collision | None:
    """The collision of two sides, in linear time. None if all their tasks are ordered."""
    if graph.is_chain([claim[0].id for claim in (*left, *right)]):
        return None
    ours = _concurrent_with(graph, left, right)
    if not ours:
        return None
    theirs = ours if left == right else _concurrent_with(graph, right, ours)
    vertex = graph.index[ours[0][0].id]
    other = next(bits(graph.concurrent(vertex, mask(graph, theirs))))
    # All advice follows one order of the whole plan, so that taking it all makes no cycle.
    first, second = sorted((vertex, other), key=graph.rank.__getitem__)
    return Collision(ours, theirs, graph.nodes[first], graph.nodes[second])


def mask(graph: Graph, claims: Sequence[Claim]) -> int:
    return graph.mask(claim[0].id for claim in claims)


def _concurrent_with(graph: Graph, claims: Sequence[Claim], rivals: Sequence[Claim]) -> list[Claim]:
    others = mask(graph, rivals)
    return [claim for claim in claims if graph.concurrent(graph.index[claim[0].id], others)]


def rivals(graph: Graph, sides: Iterable[tuple[Sequence[str], Sequence[str]]]) -> list[int]:
    """For each vertex, the bit set of those on the other side of any collision that it is in."""
    found = [0] * len(graph.nodes)
    for left, right in sides:
        for ids, opposite in ((left, graph.mask(right)), (right, graph.mask(left))):
            for name in ids:
                found[graph.index[name]] |= opposite
    return [others & ~(1 << vertex) for vertex, others in enumerate(found)]


def distinct(graph: Graph, claims: Sequence[Claim]) -> list[Claim]:
    """The first claim of each task, in the plan's order."""
    firsts = {graph.index[claim[0].id]: claim for claim in reversed(claims)}
    return [firsts[vertex] for vertex in sorted(firsts)]
