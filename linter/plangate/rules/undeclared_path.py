"""A task's text tells it to change a file outside its scope, which a concurrent task also wants.

The scopes look separate, but the worker follows the text. A file that is only cited, as an example
to follow or as something to import or read, does not count.

Add the file to the task's scope, so that the conflict can be ordered, or reword the task.
"""

from collections.abc import Iterator
from functools import cache, cached_property

from plangate.diagnostic import Fault
from plangate.plan.context import Context
from plangate.plan.mentions import written_files
from plangate.plan.model import Node
from plangate.plan.scopes import owners
from plangate.syntax.text import fold, join


def check(context: Context) -> Iterator[Fault]:
    graph, names = context.graph, _Names(context)
    strays: dict[str, dict[str, tuple[Node, str, str]]] = {}
    for node in context.nodes:
        for field in ("description", "title"):
            for words in written_files(getattr(node, field)):
                if path := names.outside(node, words):
                    strays.setdefault(path, {}).setdefault(node.id, (node, field, words))
    for path, mentions in strays.items():
        holders = owners([claim for area in context.scopes.covering(path) for claim in area.claims])
        wanting = graph.mask([*holders, *mentions])
        exposed = [name for name in mentions if graph.concurrent(graph.index[name], wanting)]
        if not exposed:
            continue
        rivals = graph.mask(exposed)
        holders = [name for name in holders if graph.concurrent(graph.index[name], rivals)]
        yield _fault(path, [mentions[name] for name in exposed], holders)


def _fault(path: str, mentions: list[tuple[Node, str, str]], holders: list[str]) -> Fault:
    writers = [node.id for node, _, _ in mentions]
    place, *related = [
        node.at(field)._replace(words=words, note=f"named by {node.id}")
        for node, field, words in mentions
    ]
    are, scope = ("is", "its scope") if len(writers) == 1 else ("are", "their scopes")
    message = f"{join(writers)} {are} told to change {path}, outside {scope}"
    if holders:
        message += f", while {join(holders, 4)} may be changing it"
    node = mentions[0][0]
    help = f"add {path} to {node.layout.word('scope')} of {node.id}, or reword the task"
    tasks = writers + holders
    return Fault(message, help, place, tasks, related, subject=path, sides=(writers, tasks))


class _Names:
    """Prose gives paths in part, so a name means the one known path that ends with it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._spelled: dict[str, str] = {}
        self._owners = cache(self._find_owners)

    def outside(self, node: Node, words: str) -> str | None:
        """The file that the words mean, unless the node claims it."""
        key = fold(words).replace("\\", "/").removeprefix("./")
        if any(fold(entry).endswith(key) for entry in node.scope):
            return None
        scopes, tree = self._context.scopes, self._context.project.tree
        meant = self._endings.get(key, [])
        real, kind = tree.find(words.replace("\\", "/").removeprefix("./"))
        if key in scopes.areas or kind == "file" or ("/" in key and not meant):
            meant = [real]
        if len(meant) != 1 or node.id in self._owners(meant[0]):
            return None
        return self._spelled.setdefault(fold(meant[0]), meant[0])

    def _find_owners(self, path: str) -> set[str]:
        areas = self._context.scopes.covering(path)
        return {claim[0].id for area in areas for claim in area.claims}

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for ending, area in self._context.scopes.areas.items():
            while area.kind == "file" and (ending := ending.partition("/")[2]):
                found.setdefault(ending, []).append(area.path)
        return found
