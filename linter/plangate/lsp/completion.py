"""The ids that a task can depend on."""

import json
import re

from lsprotocol import types

from plangate.core.graph import Graph, reachable
from plangate.core.model import Node
from plangate.lsp import roster
from plangate.lsp.roster import Roster
from plangate.lsp.snapshot import Snapshot
from plangate.syntax.text import printable

_PLAIN = r"\w[\w.-]*"


def items(snapshot: Snapshot, path: str, position: types.Position) -> list[types.CompletionItem]:
    text = snapshot.text(path)
    if not (found := roster.at(snapshot, path, text.offset(position))):
        return []
    start, end = found.slot.span
    # The opening quote is replaced too, so an id that its format writes bare can lose it.
    target = text.range((start - len(found.slot.quote), end + found.slot.closed))
    is_json = path.lower().endswith(".json")
    return [
        types.CompletionItem(
            printable(node.id),
            kind=types.CompletionItemKind.Reference,
            detail=printable(node.title + " (would close a cycle)" * cyclic).strip() or None,
            sort_text=f"{cyclic:d}{number:06}",
            filter_text=found.slot.quote + node.id,
            text_edit=types.TextEdit(target, _written(found, node, path, is_json)),
        )
        for number, (node, cyclic) in enumerate(_candidates(found))
    ]


def _candidates(found: Roster) -> list[tuple[Node, bool]]:
    """The other tasks that are not listed yet, and whether each waits for this one."""
    graph = Graph(found.plan.nodes)
    own = [graph.index[found.own.id]] if found.own else []
    later = reachable(graph.dependants, own)
    listed = set(re.findall(r"""[^\s,\[\]"']+""", found.slot.listed))
    # Inside a nested task, the id of an outer one would be read as that of a sibling.
    depth = _depth(found.own) if found.own else 0
    return [
        (node, vertex in later)
        for vertex, node in enumerate(graph.nodes)
        if vertex not in own and node.id not in listed and _depth(node) >= depth
    ]


def _depth(node: Node) -> int:
    return len(node.at("id").route)


def _written(found: Roster, node: Node, path: str, is_json: bool) -> str:
    """In quotes if one was typed or is needed. In JSON, only an id that is a number needs none."""
    quote = found.slot.quote
    if is_json:
        bare = node.path == path and node.id.isdecimal() and _is_bare(found, node)
    else:
        bare = not quote and bool(re.fullmatch(_PLAIN, node.id))
    if bare:
        return node.id
    if quote == "'" and not is_json:
        return "'" + node.id.replace("'", "''") + "'"
    return json.dumps(node.id, ensure_ascii=False)


def _is_bare(found: Roster, node: Node) -> bool:
    at = found.files.locate(node.at("id"))
    return at.end_column - at.column == len(node.id)
