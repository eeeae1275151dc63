"""Tasks wait for each other in a circle, so none of them can start.

Each separate cycle is one finding, written as a path in which `a -> b` means that a depends on b.
Tasks that only wait behind a cycle are not named. A tangle shows up to 20 of its cycles.

Remove one dependency on the path. If both directions are real, move the shared part into a task of
its own. Only the author knows which edge is wrong, so `plangate fix` does not choose.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.graph import Graph
from plangate.diagnostic import Fault, Place

_SHOWN = 40


def check(context: Context) -> Iterator[Fault]:
    graph = context.graph
    can_say_none = context.plan.format.can_say_no_dependency
    for component in sorted(component for component in graph.components if len(component) > 1):
        yield from (_fault(graph, cycle, can_say_none) for cycle in graph.cycles(component))


def _fault(graph: Graph, cycle: list[int], can_say_none: bool) -> Fault:
    ids = graph.ids(cycle)
    path = ids
    if len(ids) > _SHOWN:
        path = [*ids[: _SHOWN - 1], f"({len(ids) - _SHOWN} more)", ids[-1]]
    edges = list(zip(cycle, [*cycle[1:], cycle[0]], strict=True))[:_SHOWN]
    written = [place for edge in edges if (place := _written(graph, *edge))]
    place, *related = written or [graph.nodes[cycle[0]].at("id")]
    word = graph.nodes[cycle[0]].source.word("depends_on")
    help = f"remove one of these from {word}; an arrow reads as 'depends on'"
    implied = [graph.ids(edge) for edge in edges if not _written(graph, *edge)]
    if implied and written:
        later, earlier = implied[0]
        help += f". {later} waits for {earlier} only because of where it stands in the plan"
        if can_say_none:
            help += f'; "{word}: none" under {later} ends that'
    return Fault(f"dependency cycle: {' -> '.join([*path, ids[0]])}", help, place, ids, related)


def _written(graph: Graph, vertex: int, needed: int) -> Place | None:
    """Where a dependency is written. None if the format only implies it."""
    node = graph.nodes[vertex]
    for index, name in enumerate(node.depends_on):
        if graph.vertex(name) == needed:
            return node.at("depends_on", index)._replace(note=f"{node.label} depends on {name}")
    return None
