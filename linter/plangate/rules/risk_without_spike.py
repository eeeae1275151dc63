"""A HIGH risk task has no spike or prototype before it.

A task is HIGH risk if it has `"risk": "high"`, or a mark such as `[HIGH RISK]`, `HIGH RISK:` or
`Risk: HIGH` in its title or description. Risk is never inferred from the subject. A spike has
`"kind": "spike"` or `"prototype"`, or says so in its id or title, and needs no spike itself.

Add a small task that tries out the risky part, and make this one depend on it, directly or through
other tasks. `plangate fix` adds the dependency if the plan has exactly one spike.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.graph import Graph
from plangate.core.model import Node
from plangate.core.risk import high_risk_field, is_spike
from plangate.diagnostic import Fault
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    risky = [(node, field) for node in context.nodes if (field := high_risk_field(node))]
    if not risky:
        return
    graph = context.graph
    spikes = [vertex for vertex, node in enumerate(graph.nodes) if is_spike(node)]
    guarded = set(graph.ids(graph.downstream(spikes))) | _already_guarded(context)
    for node, field in risky:
        if node.id not in guarded:
            yield _fault(graph, node, field, spikes)


def _already_guarded(context: Context) -> set[str]:
    """Tasks behind a spike that is done, or behind a file that might hold one."""
    whole = Graph(context.plan.nodes)
    starts = [
        vertex
        for vertex, node in enumerate(whole.nodes)
        if (context.is_done(node) and is_spike(node))
        or any(name in context.plan.unread for name in node.depends_on)
    ]
    return set(whole.ids(whole.downstream(starts)))


def _fault(graph: Graph, node: Node, field: str, spikes: list[int]) -> Fault:
    message = f"{node.id} is HIGH risk with no preceding spike"
    help = 'add a task with "kind": "spike" that tries the risky part, and depend on it'
    fault = Fault(message, help, node.at(field), [node.id])
    free = [spike for spike in spikes if not graph.upstream[spike] >> graph.index[node.id] & 1]
    # With several spikes, only the author knows which one is about this risk.
    if len(spikes) == 1 and free:
        spike = graph.nodes[spikes[0]]
        return fault._replace(help=node.source.how_to_order(spike, node), order=(spike.id, node.id))
    if free:
        names = join(graph.ids(free[:5]), 5, "or")
        return fault._replace(help=f"make it depend on a spike ({names}), or on a new one")
    return fault
