"""The files that tasks name in their words, outside their own scopes."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.core.scopes import owners
from plangate.diagnostic import Place
from plangate.prose import paths
from plangate.syntax.text import fold

MAX_TEXT = 100_000  # characters that are read of one text
MAX_MENTIONS = 20_000  # that are judged in one plan
_FIRST = 100  # entries of a task that are looked at to dismiss its own files quickly
_DATA = (".json", ".jsonl", ".yaml", ".yml", ".toml", ".txt", ".csv", ".tsv", ".xml")


class Mention(NamedTuple):
    node: Node
    source: str | int  # a field, or the offset in the task's file of a list of what to read
    text: str
    start: int
    end: int

    @property
    def words(self) -> str:
        return self.text[self.start : self.end]

    @property
    def place(self) -> Place:
        if isinstance(self.source, str):
            return self.node.at(self.source)._replace(words=self.words)
        return Place(self.node.path, span=(self.source + self.start, self.source + self.end))


def in_prose(context: Context) -> dict[str, list[Mention]]:
    """The mentions in titles and descriptions, by the path that they mean."""
    found: dict[str, list[Mention]] = {}
    for path, mention in islice(_in_prose(context), MAX_MENTIONS):
        found.setdefault(path, []).append(mention)
    return found


def _in_prose(context: Context) -> Iterator[tuple[str, Mention]]:
    known = context.once(KnownPaths)
    for node in context.nodes:
        own = node.scope[:_FIRST]
        for field, text in (("description", node.description), ("title", node.title)):
            for start, end in paths.names(text[:MAX_TEXT], own):
                if path := known.outside(node, text[start:end]):
                    yield path, Mention(node, field, text, start, end)


class KnownPaths:
    """Resolves a name in prose to the one known path that ends with it."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._spelled: dict[str, str] = {}
        self._meant = cache(self._find_meant)
        self._listed = cache(self._list)
        self.owners = cache(self._find_owners)

    def outside(self, node: Node, name: str) -> str | None:
        """The file that the name means, unless the node claims it."""
        name = paths.slashed(name)
        if "/" + fold(name) in self._listed(node):
            return None
        path = self._meant(name)
        return None if not path or node.id in self.owners(path) else path

    def _list(self, node: Node) -> str:
        """The task's first entries as one text, to tell quickly that a name is one of its own."""
        return fold("\n/".join(["", *node.scope[:_FIRST], *node.new_files[:_FIRST]]))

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
