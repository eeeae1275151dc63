"""The order that nesting implies: a task's dependencies, then its subtasks, then the task."""

from collections.abc import Sequence

from plangate.core.graph import Graph
from plangate.core.model import Node

_FAN = 16  # with more subtasks and more dependencies than this, not every pair gets an edge


def ordered(families: Sequence[Sequence[Node]]) -> list[Node]:
    """Each family is a task and then its subtasks."""
    circling = _on_cycles(families)
    nodes: list[Node] = []
    seen: set[str] = set()
    for parent, *subtasks in families:
        own = [subtask.id for subtask in subtasks]
        if parent.id in seen:  # one fault, and not one more for each subtask
            subtasks = [subtask for subtask in subtasks if subtask.id not in seen]
        seen.update([parent.id], own)
        nodes.append(parent.replace(after=own) if own else parent)
        # A cycle of tasks is one fault, not one more for each way through their subtasks.
        if subtasks and parent.depends_on and parent.id not in circling:
            inside = {parent.id, *own}
            subtasks = _behind([n for n in parent.depends_on if n not in inside], subtasks)
        nodes += subtasks
    return nodes


def _behind(needs: list[str], subtasks: list[Node]) -> list[Node]:
    if min(len(needs), len(subtasks)) <= _FAN:
        return [subtask.replace(after=needs) for subtask in subtasks]
    # The rest wait for one that needs nothing else, so that no cycle is made up or lost.
    first = min(subtasks, key=lambda subtask: (subtask.status == "done", len(subtask.depends_on)))
    return [each.replace(after=needs if each is first else [first.id]) for each in subtasks]


def _on_cycles(families: Sequence[Sequence[Node]]) -> set[str]:
    if all(len(family) == 1 for family in families):
        return set()
    graph = Graph([family[0] for family in families])
    return {
        name
        for component in graph.components
        if len(component) > 1
        for name in graph.ids(component)
    }
