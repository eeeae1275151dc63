"""Dependencies whose meaning is plain to a reader, but which Task Master can never meet."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Fault, Place
from plangate.syntax.text import join, quote


class UnknownId(NamedTuple):
    node: Node
    text: str
    place: Place


def take(families: list[list[Node]]) -> list[Fault]:
    """Reports such dependencies, and blanks them so that the general rule does not as well.

    A family is a task followed by its subtasks.
    """
    known = {node.id: node for family in families for node in family}
    faults: list[Fault] = []
    for family in families:
        if not all(name in known for node in family for name in node.depends_on):
            faults += _take_from(family, known)
    return faults


def behind_cancelled(nodes: list[Node], cancelled: Collection[str]) -> Iterator[Fault]:
    """A warning for each cancelled task that is still waited for."""
    waiting: dict[str, dict[str, Place]] = {}
    for node in nodes:
        for index, name in enumerate(node.depends_on):
            if name in cancelled and node.status != "done":
                waiting.setdefault(name, {})[node.id] = node.at("depends_on", index)
    for name, places in waiting.items():
        tasks = list(places)
        message = f"{name} is cancelled, so Task Master will never offer {join(tasks)}"
        help = f"remove {name} from their dependencies, or cancel them too"
        if len(tasks) == 1:
            help = f"remove {name} from dependencies of {tasks[0]}, or cancel that too"
        place, *related = [at._replace(note=f"likewise in {task}") for task, at in places.items()]
        yield Fault(message, help, place, tasks, related, sure=False)


def _take_from(family: list[Node], known: Mapping[str, Node]) -> list[Fault]:
    parent = family[0]
    joined: list[UnknownId] = []
    misplaced: list[Fault] = []
    for node in family:
        kept = list(node.depends_on)
        for index, name in enumerate(node.depends_on):
            if name in known:
                continue
            prefix, _, bare = name.rpartition(".")
            entry = UnknownId(node, name, node.at("depends_on", index))
            if "," in name:
                joined.append(entry)
                kept[index] = ""
            elif node is not parent and prefix == parent.id and bare in known:
                misplaced.append(_task_for_sibling(entry, parent, known[bare]))
                kept[index] = ""
        node.depends_on = kept
    return [*_several_in_one(joined), *misplaced]


def _several_in_one(entries: list[UnknownId]) -> Iterator[Fault]:
    """Entries such as "1,2". A task and its subtasks get one finding, and done ones another."""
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


def _task_for_sibling(entry: UnknownId, parent: Node, task: Node) -> Fault:
    """A subtask's bare id that no sibling has, but a task does."""
    node, meant = entry.node, task.id
    message = f"{node.id} waits for subtask {parent.id}.{meant}, which does not exist"
    needless = meant == parent.id or meant in parent.depends_on
    advice = "remove it" if needless else f"move it to dependencies of task {parent.id}"
    help = f"a bare id in a subtask means a sibling, not task {meant}; {advice}"
    # For a done subtask, name no pending task, so that the finding is dropped as history.
    named = [meant] if node.status != "done" or task.status == "done" else []
    return Fault(message, help, entry.place, [node.id, *named])
