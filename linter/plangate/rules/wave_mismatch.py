"""A task's declared wave is not later than that of a task it depends on.

Tools that obey `wave` would start both together, whatever `depends_on` says.

Raise the wave. `plangate fix` does it, for the tasks behind this one too.
"""

from collections.abc import Iterator

from plangate.diagnostic import Edit, Fault, Fix
from plangate.plan.context import Context


def check(context: Context) -> Iterator[Fault]:
    graph = context.graph
    mended: dict[str, int] = {}
    for node in (graph.nodes[vertex] for wave in graph.waves for vertex in wave):
        needed = [graph.nodes[v] for v in map(graph.vertex, node.depends_on) if v is not None]
        needed = [other for other in needed if other.id in mended]
        if node.wave is None:
            continue
        wave = mended[node.id] = max([node.wave, *(mended[other.id] + 1 for other in needed)])
        for other in [other for other in needed if (other.wave or 0) >= node.wave][:1]:
            message = f"{node.id} is in wave {node.wave} but needs {other.id}, in wave {other.wave}"
            place = node.at("wave")
            fix = Fix(f"Set wave to {wave}", [Edit("set", place, wave)])
            related = [other.at("wave")._replace(note=f"the wave of {other.id}")]
            yield Fault(message, f"set wave to {wave}", place, [node.id, other.id], related, fix)
