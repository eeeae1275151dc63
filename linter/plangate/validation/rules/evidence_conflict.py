"""Two platforms share an evidence folder, or one's folder lies inside another's.

Each validator owns its folder. In a shared one, a report overwrites another, and one platform's
files pass for another's evidence. Order does not help, since a run empties the folder first.

Give each platform its own `evidence_dir`, or leave it out for `e2e-evidence/<platform>`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, join

_HELP = "give each platform an evidence_dir of its own, side by side below e2e-evidence/"


def check(context: Context) -> Iterator[Fault]:
    owners: dict[str, list[Node]] = {}
    # Two manifests with one name are one fault: the duplicate.
    for node in {fold(node.id): node for node in context.nodes}.values():
        if _folder(node):
            owners.setdefault(fold(_folder(node)), []).append(node)
    for folder, nodes in owners.items():
        if len(nodes) > 1:
            names = join([node.id for node in nodes])
            yield _fault(f"evidence folder {_folder(nodes[0])}/ claimed by {names}", nodes)
        while folder := folder.rpartition("/")[0]:
            if folder in owners:
                yield _nested(owners[folder][0], nodes[0])
                break


def _folder(node: Node) -> str:
    return str(node.details["evidence_dir"])


def _nested(outer: Node, inner: Node) -> Fault:
    message = f"evidence folder {_folder(inner)}/ of {inner.id} lies inside that of {outer.id}"
    return _fault(message, [outer, inner])


def _fault(message: str, nodes: list[Node]) -> Fault:
    *others, last = sorted(nodes, key=lambda node: node.source.word("evidence") != "platform")
    related = [node.at("evidence")._replace(note=f"claimed by {node.id}") for node in others]
    return Fault(message, _HELP, last.at("evidence"), [node.id for node in nodes], related)
