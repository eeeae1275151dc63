"""Plans marked `gap_closure` are written after the rest of the phase has run, and follow it."""

from plangate.core.graph import Graph, reachable
from plangate.core.model import Node

GAP = "gap-closure"


def ordered(nodes: list[Node]) -> list[Node]:
    """Only the first of the later plans and the last of the earlier ones get an edge."""
    if not any(node.kind == GAP for node in nodes):
        return nodes
    graph = Graph(nodes)
    gaps = [vertex for vertex, node in enumerate(graph.nodes) if node.kind == GAP]
    late = set(graph.ids(reachable(graph.dependants, gaps)))
    # A finished plan passes no order on.
    pending = {node.id for node in nodes if node.status != "done"}
    early = [node for node in nodes if node.id not in late]
    covered = {name for node in early if node.id in pending for name in node.depends_on}
    last = [node.id for node in early if node.id not in covered]
    leading = late & pending
    return [
        node.replace(after=last)
        if node.kind == GAP and leading.isdisjoint(node.depends_on)
        else node
        for node in nodes
    ]
