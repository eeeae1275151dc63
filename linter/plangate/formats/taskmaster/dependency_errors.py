"""Dependencies whose meaning is plain to a reader, but which Task Master finds no task for."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Fault, Place
from plangate.syntax.text import join, quote


class UnknownId(NamedTuple):
    node: Node
    text: str
    place: Place


def take(families: list[list[Node]]) -> list[Fault]:
    """Also blanks those entries, so that the general rule does not report them again."""
    known = {node.id: node for family in families for node in family}
    faults: list[Fault] = []
    for family in families:
        parent = family[0]
        joined, misplaced = [], []
        for node in family:
            kept = list(node.depends_on)
            for index, name in enumerate(node.depends_on):
                if name in known:
                    continue
                prefix, _, bare = name.rpartition(".")
                if "," in name:
                    joined.append(UnknownId(node, name, node.at("depends_on", index)))
                    kept[index] = ""
                elif node is not parent and prefix == parent.id and bare in known:
                    misplaced.append(UnknownId(node, bare, node.at("depends_on", index)))
                    kept[index] = ""
            node.depends_on = kept
        faults += _several_in_one(joined)
        faults += [_task_for_sibling(entry, parent, known) for entry in misplaced]
    return faults


def _several_in_one(entries: list[UnknownId]) -> Iterator[Fault]:
    """One command wrote them all, so a task's are one finding. Finished ones stay apart."""
    for status in ("pending", "done"):
        group = [entry for entry in entries if entry.node.status == status]
        if group:
            tasks = list(dict.fromkeys(entry.node.id for entry in group))
            place, *related = [e.place._replace(note=f"likewise in {e.node.id}") for e in group]
            written = group[0].text
            message = f"{join(tasks)}: dependencies has several ids in one string, {quote(written)}"
            parts = map(quote, re.findall(r"[^,\s]+", written)[:8])
            help = f"write each id as an item of its own: {', '.join(parts)}"
            yield Fault(message, help, place, tasks, related)


def _task_for_sibling(entry: UnknownId, parent: Node, known: Mapping[str, Node]) -> Fault:
    """A subtask's bare id that no sibling has, but a task does."""
    node, meant, place = entry
    message = f"{node.id} waits for subtask {parent.id}.{meant}, which does not exist"
    needless = meant == parent.id or meant in parent.depends_on
    advice = "remove it" if needless else f"move it to dependencies of task {parent.id}"
    help = f"a bare id in a subtask means a sibling, not task {meant}; {advice}"
    # Naming a pending task would keep a finished subtask's finding alive.
    named = [meant] if node.status != "done" or known[meant].status == "done" else []
    return Fault(message, help, place, [node.id, *named])
