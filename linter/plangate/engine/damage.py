"""Compares a plan before and after its fixes, and finds any change that no fix meant."""

from collections.abc import Iterator, Mapping, Sequence

from plangate.core.context import Context
from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.diagnostic import Edit, Fix, Place

_VALUES = ("id", "title", "description", "status", "risk", "kind", "verify", "estimate", "wave")
_LISTS = ("criteria", "scope", "new_files", "decisions")


def to_files(
    before: Plan, after: Plan | None, edits: Mapping[str, Sequence[Edit]]
) -> Iterator[tuple[str, str]]:
    """Each edited file that would be damaged, with the words for what the fix would do to it."""
    paths = [path for path in edits if before.holds(path)]
    if after is None:
        yield from ((path, "leave the plan unreadable") for path in paths)
        return
    old, new, graph = _by_file(before), _by_file(after), Graph(after.nodes)
    broken = _unreadable(after) - _unreadable(before)
    for path in paths:
        old_nodes, new_nodes = old.get(path, []), new.get(path, [])
        if path in broken:
            yield path, "leave the file unreadable"
        elif len(old_nodes) != len(new_nodes):
            yield path, f"lose or add a {before.noun}"
        else:
            splices = "".join(f"{edit.value}\0" for edit in edits[path] if edit.place.span)
            for was, now in zip(old_nodes, new_nodes, strict=True):
                fields = list(_unintended_changes(was, now, edits[path]))
                if not _keeps_dependencies(was, now, splices, graph):
                    fields.append("depends_on")
                for field in fields:
                    yield path, f"also change {was.source.word(field)} of {was.id}"


def to_order(after: Context, fixes: Sequence[Fix]) -> Iterator[tuple[str, str]]:
    """For each fix that would fail to make one task wait for another: the file, and the words."""
    graph = after.graph
    for fix in fixes:
        for first, second in fix.orders:
            if first in graph.index and second in graph.index:
                path = graph.nodes[graph.index[second]].path
                is_ordered = graph.is_chain([first, second])
                # Another plan may have the same ids.
                if not is_ordered and any(edit.place.path == path for edit in fix.edits):
                    yield path, f"not make {second} wait for {first}"


def _by_file(plan: Plan) -> dict[str, list[Node]]:
    nodes: dict[str, list[Node]] = {}
    for node in plan.nodes:
        nodes.setdefault(node.path, []).append(node)
    return nodes


def _unreadable(plan: Plan) -> set[str]:
    return {fault.place.path for fault in plan.faults.get("invalid-file", ()) if fault.sure}


def _unintended_changes(was: Node, now: Node, edits: Sequence[Edit]) -> Iterator[str]:
    """The fields that differ though no edit touches them."""
    for field in (*_VALUES, *_LISTS):
        old, new = getattr(was, field), getattr(now, field)
        if old == new:
            continue
        indexes: Sequence[int | None] = [None]
        if field in _LISTS and len(old) == len(new):
            indexes = [index for index in range(len(old)) if old[index] != new[index]]
        places = (was.at(field, index) for index in indexes)
        if not all(any(_touches(edit, place) for edit in edits) for place in places):
            yield field


def _keeps_dependencies(was: Node, now: Node, splices: str, graph: Graph) -> bool:
    """Whether no real dependency is lost, and none appears that the edits did not write."""
    if was.depends_on == now.depends_on:
        return True
    own = graph.vertex(now.id)
    real = set(map(graph.vertex, was.depends_on)) - {None, own}
    lost = real - set(map(graph.vertex, now.depends_on))
    if was.after != now.after and own is not None:
        # The format's own order has moved, and may now say what a dependency did.
        return all(need is not None and graph.upstream[own] >> need & 1 for need in lost)
    if lost:
        return False
    gained = [name for name in set(now.depends_on) - set(was.depends_on) if name]
    return not splices or all(name in splices for name in gained)


def _touches(edit: Edit, place: Place) -> bool:
    if edit.place.span and place.span:
        return edit.place.span[0] < place.span[1] and place.span[0] < edit.place.span[1]
    if edit.place.span or place.span:
        return False
    route = edit.place.route
    if edit.action == "rename":
        route = (*route[:-1], str(edit.value))
    return route[: len(place.route)] == place.route[: len(route)]
