"""Dependencies whose meaning is plain to a reader, but which Task Master finds no task for."""

import re
from collections.abc import Iterator, Mapping

from plangate.core.model import Node
from plangate.diagnostic import Fault
from plangate.syntax.text import join, quote

Slip = tuple[Node, int]  # a position in a node's dependencies


def take(families: list[list[Node]]) -> list[Fault]:
    """Blanks those entries, so that the general rule does not report them again."""
    known = {node.id: node for family in families for node in family}
    faults: list[Fault] = []
    for family in families:
        unknown = [
            (node, index)
            for node in family
            for index, name in enumerate(node.depends_on)
            if name and name not in known
        ]
        if unknown:
            joined = [slip for slip in unknown if "," in _written(slip)]
            lifted = [slip for slip in unknown if _task_meant(slip, family[0], known)]
            faults += [*_joined(joined), *_lifted(lifted, family[0], known)]
            taken = {(id(node), index) for node, index in joined + lifted}
            family[:] = [_without(node, taken) for node in family]
    return faults


def _written(slip: Slip) -> str:
    return slip[0].depends_on[slip[1]]


def _without(node: Node, taken: set[tuple[int, int]]) -> Node:
    names = ["" if (id(node), i) in taken else name for i, name in enumerate(node.depends_on)]
    return node.replace(depends_on=names)


def _task_meant(slip: Slip, parent: Node, known: Mapping[str, Node]) -> str:
    """The task that a subtask's bare id names, when no sibling has that id."""
    prefix, _, bare = _written(slip).rpartition(".")
    return bare if slip[0] is not parent and prefix == parent.id and bare in known else ""


def _joined(slips: list[Slip]) -> Iterator[Fault]:
    """One command wrote them all, so a task's are one finding. Finished ones stay apart."""
    for status in ("pending", "done"):
        if group := [slip for slip in slips if slip[0].status == status]:
            tasks = list(dict.fromkeys(node.id for node, _ in group))
            place, *related = [
                node.at("depends_on", index)._replace(note=f"likewise in {node.id}")
                for node, index in group
            ]
            written = _written(group[0])
            message = f"{join(tasks)}: dependencies has several ids in one string, {quote(written)}"
            parts = map(quote, re.findall(r"[^,\s]+", written)[:8])
            help = f"write each id as an item of its own: {', '.join(parts)}"
            yield Fault(message, help, place, tasks, related)


def _lifted(slips: list[Slip], parent: Node, known: Mapping[str, Node]) -> Iterator[Fault]:
    for node, index in slips:
        meant = _task_meant((node, index), parent, known)
        message = f"{node.id} waits for subtask {parent.id}.{meant}, which does not exist"
        needless = meant == parent.id or meant in parent.depends_on
        advice = "remove it" if needless else f"move it to dependencies of task {parent.id}"
        help = f"a bare id in a subtask means a sibling, not task {meant}; {advice}"
        # Naming a pending task would keep a finished subtask's finding alive.
        named = [meant] if node.status != "done" or known[meant].status == "done" else []
        yield Fault(message, help, node.at("depends_on", index), [node.id, *named])
