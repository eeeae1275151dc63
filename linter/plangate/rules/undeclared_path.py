"""A task's text tells it to change a file outside its scope, which a concurrent task also wants.

The scopes look separate, but the worker follows the text. The other task may have the file in its
scope, or name it in its own text. A file that is only cited, as an example to follow or as
something to import, run or read, does not count.

Add the file to the task's scope, so that the conflict can be ordered, or reword the task.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.core.scopes import owners
from plangate.diagnostic import Fault
from plangate.prose import paths
from plangate.syntax.text import fold, join

_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".txt", ".csv", ".tsv", ".xml")


class _Mention(NamedTuple):
    node: Node
    field: str
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.node.title if self.field == "title" else self.node.description


def check(context: Context) -> Iterator[Fault]:
    if context.plan.format.scope_is_prose:
        return
    known = _KnownPaths(context)
    strays: dict[str, list[_Mention]] = {}
    for node in context.nodes:
        for field, text in (("description", node.description), ("title", node.title)):
            for start, end in paths.names(text, node.scope):
                if path := known.outside(node, text[start:end]):
                    strays.setdefault(path, []).append(_Mention(node, field, start, end))
    for path, found in strays.items():
        yield from _collision(context, path, found, known.owners(path))


def _collision(
    context: Context, path: str, found: list[_Mention], holders: dict[str, None]
) -> Iterator[Fault]:
    graph = context.graph

    def meets(name: str, others: int) -> int:
        return graph.concurrent(graph.index[name], others)

    # Reading a sentence costs the most, so it waits until there is a task to collide with.
    everyone = graph.mask([*holders, *(each.node.id for each in found)])
    concurrent = [each for each in found if meets(each.node.id, everyone)]
    if not concurrent:
        return
    writers, namers = _read(concurrent)
    wanting = graph.mask([*holders, *writers, *namers])
    exposed = {name: each for name, each in writers.items() if meets(name, wanting)}
    if exposed:
        mask = graph.mask(exposed)
        rivals = [name for name in holders | namers if name not in exposed and meets(name, mask)]
        yield _fault(path, list(exposed.values()), rivals)


def _read(found: list[_Mention]) -> tuple[dict[str, _Mention], dict[str, None]]:
    """The tasks that are told to change the file, and those that may be."""
    # Most plans never get here, and start sooner without it.
    from plangate.prose.intent import intent

    writers: dict[str, _Mention] = {}
    namers: dict[str, None] = {}
    for mention in found:
        wanted = intent(mention.text, mention.start, mention.end)
        if wanted == "changed":
            writers.setdefault(mention.node.id, mention)
        elif wanted != "cited":
            namers[mention.node.id] = None
    return writers, namers


def _fault(path: str, told: list[_Mention], rivals: list[str]) -> Fault:
    writers = [each.node.id for each in told]
    place, *related = [
        each.node.at(each.field)._replace(
            words=each.text[each.start : each.end], note=f"named by {each.node.id}"
        )
        for each in told
    ]
    are, scope = ("is", "its scope") if len(writers) == 1 else ("are", "their scopes")
    message = f"{join(writers)} {are} told to change {path}, outside {scope}"
    if rivals:
        message += f", while {join(rivals, 4)} may be changing it"
    node = told[0].node
    help = f"add {path} to {node.source.word('scope')} of {node.id}, or reword the task"
    tasks = writers + rivals
    return Fault(message, help, place, tasks, related, subject=path, sides=(writers, tasks))


class _KnownPaths:
    """Prose gives paths in part, so a name means the one known path that ends with it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._spelled: dict[str, str] = {}
        self._meant = cache(self._find_meant)
        self.owners = cache(self._find_owners)

    def outside(self, node: Node, name: str) -> str | None:
        """The file that the name means, unless the node claims it."""
        name = paths.slashed(name)
        ending = "/" + fold(name)
        for entry in (*node.scope, *node.new_files):
            if ending in "/" + fold(entry):
                return None
        path = self._meant(name)
        return None if not path or node.id in self.owners(path) else path

    def _find_meant(self, name: str) -> str | None:
        if name.startswith(("/", "~", "$", "../")) or "*" in name or ":" in name:
            return None
        real, kind = self._context.project.tree.find(name)
        if kind != "file" and fold(name) not in self._context.scopes.areas:
            ends = self._endings.get(fold(name), [real])
            # A bare `config.yaml` that nobody has is more often the product's data.
            is_data = ends == [real] and "/" not in name and name.endswith(_DATA)
            if len(ends) > 1 or is_data or paths.is_common(name):
                return None
            real = ends[0]
        return self._spelled.setdefault(fold(real), real)

    def _find_owners(self, path: str) -> dict[str, None]:
        areas = self._context.scopes.covering(path)
        return dict.fromkeys(owners([claim for area in areas for claim in area.claims]))

    @cached_property
    def _endings(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for ending, area in self._context.scopes.areas.items():
            while area.kind == "file" and "/" in ending:
                ending = ending.partition("/")[2]
                found.setdefault(ending, []).append(area.path)
        return found
