"""Two tasks have the same id, or ids that differ only in letter case.

A dependency on that id could mean either. Ids that differ only in case share one file on macOS and
Windows, so one task overwrites the other.

Give each task an id of its own. In a Markdown checklist this only warns, since an agent still runs
both tasks.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, join


def check(context: Context) -> Iterator[Fault]:
    if len({fold(node.id) for node in context.plan.nodes}) == len(context.plan.nodes):
        return
    groups: dict[str, list[Node]] = {}
    for node in context.plan.nodes:
        groups.setdefault(fold(node.id), []).append(node)
    for nodes in groups.values():
        if len(nodes) > 1 and not all(map(context.is_done, nodes)):
            yield _fault(nodes, context.plan.noun)


def _fault(nodes: list[Node], noun: str) -> Fault:
    ids = list(dict.fromkeys(node.id for node in nodes))
    files = list(dict.fromkeys(node.path.rpartition("/")[2] for node in nodes))
    if len(ids) > 1:
        message = f"the ids {join(ids)} differ only in letter case or accents' encoding"
    else:
        where = f", in {join(files)}" if len(files) > 1 else ""
        message = f"{ids[0]} is the id of {len(nodes)} {noun}s{where}"
    # The copy is the one whose file is not named after the id.
    *others, copy = sorted(nodes, key=lambda node: f"/{node.id}." not in node.path)
    related = [node.at("id")._replace(note="also used here") for node in others]
    return Fault(message, f"give each {noun} an id of its own", copy.at("id"), ids, related)
