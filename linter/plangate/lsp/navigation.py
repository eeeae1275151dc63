"""From a dependency to the task that it names."""

from lsprotocol import types

from plangate.core.graph import Graph
from plangate.core.model import Node, Plan
from plangate.lsp import roster
from plangate.lsp.snapshot import Snapshot
from plangate.syntax.text import printable


def definitions(snapshot: Snapshot, path: str, at: types.Position) -> list[types.Location] | None:
    places = [snapshot.files.locate(node.at("id")) for node in _named(snapshot, path, at)]
    return [snapshot.location(place) for place in places] or None


def hover(snapshot: Snapshot, path: str, at: types.Position) -> types.Hover | None:
    """Plain text, since a title is not Markdown."""
    nodes = _named(snapshot, path, at)
    lines = [printable(f"{node.id} ({node.status}) {node.title}".strip()) for node in nodes]
    content = types.MarkupContent(types.MarkupKind.PlainText, "\n".join(lines))
    return types.Hover(content) if nodes else None


def _named(snapshot: Snapshot, path: str, at: types.Position) -> list[Node]:
    """The loader's reading comes first, since it knows short spellings and ranges."""
    offset = snapshot.text(path).offset(at)
    for plan in snapshot.plans_of(path):
        if names := _names_at(snapshot, plan, path, offset):
            return _nodes(plan, names)
    if found := roster.at(snapshot, path, offset):
        name = snapshot.text(path).body[slice(*found.slot.span)]
        # Where the task was in an older text of this file says nothing of where it is now.
        return [node for node in _nodes(found.plan, [name]) if node.path != path]
    return []


def _names_at(snapshot: Snapshot, plan: Plan, path: str, offset: int) -> list[str]:
    text = snapshot.text(path)
    spans = (
        (name, text.span(snapshot.files.locate(node.at("depends_on", index))))
        for node in plan.nodes
        if node.path == path
        for index, name in enumerate(node.depends_on)
    )
    return [name for name, (start, end) in spans if start <= offset <= end]


def _nodes(plan: Plan, names: list[str]) -> list[Node]:
    graph = Graph(plan.nodes)
    vertices = dict.fromkeys(map(graph.vertex, names))
    return [graph.nodes[vertex] for vertex in vertices if vertex is not None]
