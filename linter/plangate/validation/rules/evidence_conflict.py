"""Two platforms share an evidence folder, or one's folder lies inside another's.

Each validator owns its folder. In a shared one, a report overwrites another, and one platform's
files pass for another's evidence. Order does not help, since a run empties the folder first.

Give each platform its own `evidence_dir`, or leave it out for `e2e-evidence/<platform>`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, join
from plangate.validation.platform import Platform, as_platform

_HELP = "give each platform an evidence_dir of its own, side by side below e2e-evidence/"


def check(context: Context) -> Iterator[Fault]:
    owners: dict[str, list[Platform]] = {}
    # Two manifests with one name are one fault: the duplicate.
    for node in {fold(node.id): as_platform(node) for node in context.nodes}.values():
        if node.evidence_dir:
            owners.setdefault(fold(node.evidence_dir), []).append(node)
    for folder, nodes in owners.items():
        if len(nodes) > 1:
            names = join([node.id for node in nodes])
            yield _fault(f"evidence folder {nodes[0].evidence_dir}/ claimed by {names}", nodes)
        while folder := folder.rpartition("/")[0]:
            if folder in owners:
                yield _nested(owners[folder][0], nodes[0])
                break


def _nested(outer: Platform, inner: Platform) -> Fault:
    message = f"evidence folder {inner.evidence_dir}/ of {inner.id} lies inside that of {outer.id}"
    return _fault(message, [outer, inner])


def _fault(message: str, nodes: list[Platform]) -> Fault:
    # Point at a manifest that sets evidence_dir, if one does.
    *others, last = sorted(nodes, key=lambda node: node.source.word("evidence") != "platform")
    related = [node.at("evidence")._replace(note=f"claimed by {node.id}") for node in others]
    return Fault(message, _HELP, last.at("evidence"), [node.id for node in nodes], related)
