"""A task needs what a concurrent task will make, and does not wait for it.

It is told to read or import a file that does not exist yet and that only concurrent tasks claim. Or
it cites such a task's summary or output, as in "the result of task-02" or `a.py (from plan 03-01)`.
Started too early, its worker fails or makes up what is missing. It is also reported where a task
marks the file as new and waits for the one that needs it, unless that one writes tests.

The title and the description are read, and GSD's `<context>` and `<read_first>`. A sentence that
allows for the absence, such as "if it exists", does not count. Only common English wordings are
known, so a case can be missed.

Make the task depend on the other. `plangate fix` adds the dependency, unless that goes against
declared waves or Spec Kit's written order.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from plangate.core.context import Context
from plangate.core.graph import bits
from plangate.core.model import Node
from plangate.core.scopes import Area
from plangate.diagnostic import Fault
from plangate.prose import needs, paths
from plangate.rules.mentions import MAX_MENTIONS, MAX_TEXT, KnownPaths, Mention, in_prose
from plangate.syntax.text import fold, join


class _Need(NamedTuple):
    mention: Mention
    maker: Node
    what: str  # completes "the task needs …"


def check(context: Context) -> Iterator[Fault]:
    is_serial = len(context.graph.waves) == len(context.graph.nodes)
    if is_serial and "tree" not in context.plan.states:
        return
    pairs: dict[tuple[Node, Node], dict[str, _Need]] = {}
    for need in _Needs(context).all():
        pairs.setdefault((need.mention.node, need.maker), {}).setdefault(need.what, need)
    for (reader, maker), found in pairs.items():
        graph = context.graph
        is_reversed = not graph.concurrent(graph.index[reader.id], graph.mask([maker.id]))
        yield _fault(reader, maker, list(found.values()), is_reversed)


def _fault(reader: Node, maker: Node, found: list[_Need], is_reversed: bool) -> Fault:
    what = join([need.what for need in found], 4)
    message = f"{reader.id} needs {what} from {maker.id}, but does not wait for it"
    help = f"move {reader.id} after {maker.id}, or reword it"
    fault = Fault(message, help, found[0].mention.place, [reader.id, maker.id])
    if is_reversed:
        message = f"{reader.id} needs {what} from {maker.id}, which waits for {reader.id}"
        help = f"run {maker.id} first, or let {reader.id} create what it needs"
        return fault._replace(message=message, help=help)
    if not reader.source.can_order(maker, reader):
        return fault
    help = reader.source.how_to_order(maker, reader)
    return fault._replace(help=help, order=(maker.id, reader.id))


class _Needs:
    """Finds the needs. Judging a sentence is slow, so it comes after the cheaper tests."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._graph = context.graph
        self._known = context.once(KnownPaths)
        self._claimants = cache(self._find_claimants)

    def all(self) -> Iterator[_Need]:
        for path, mentions in self._context.once(in_prose).items():
            for mention in mentions:
                yield from self._file(mention, path)
        for path, mention in islice(self._listed(), MAX_MENTIONS):
            yield from self._file(mention, path)
        for node in self._graph.nodes:
            for field, text in (("title", node.title), ("description", node.description)):
                for span in needs.cited_outputs(text[:MAX_TEXT]):
                    yield from self._output(Mention(node, field, text, *span))

    def _listed(self) -> Iterator[tuple[str, Mention]]:
        """The files in the tasks' reading lists that some other task may make."""
        graph = self._graph
        everyone = (1 << len(graph.nodes)) - 1
        for vertex, node in enumerate(graph.nodes):
            passages = node.source.to_read(node)
            if not passages or not graph.concurrent(vertex, everyone):
                continue
            for text, offset in passages:
                for start, end in paths.tokens(text[:MAX_TEXT]):
                    name = paths.slashed(text[start:end].removeprefix("@"))
                    is_made = fold(name.rpartition("/")[2]) in self._names
                    if is_made and (path := self._known.outside(node, name)):
                        yield path, Mention(node, offset, text, start, end)

    def _file(self, mention: Mention, path: str) -> Iterator[_Need]:
        need = self._summary(mention, path) or self._claimed(mention, path)
        is_list = isinstance(mention.source, int)
        text, start, end = mention.text, mention.start, mention.end
        if need and needs.needs_file(text, start, end, is_reading_list=is_list):
            yield need

    def _summary(self, mention: Mention, path: str) -> _Need | None:
        """The need for a task's summary. Archiving moves it, so only one folder is compared."""
        *folders, name = fold(path).split("/")
        maker = self._summaries.get(name)
        if not maker or not self._is_concurrent(mention.node, maker):
            return None
        if folders and not fold(maker.source.summary(maker)).endswith(f"/{folders[-1]}/{name}"):
            return None
        return _Need(mention, maker, "the summary")

    def _claimed(self, mention: Mention, path: str) -> _Need | None:
        """The need for a task's file. If it may exist anyway, the text must name that task."""
        graph = self._graph
        area = self._context.scopes.areas.get(fold(path))
        if not area:
            return None
        reader = graph.index[mention.node.id]
        holders, writers = self._claimants(area)
        makers = graph.concurrent(reader, writers) or self._later(reader, writers, area)
        if not makers:
            return None
        # If a finished task's file is absent, it has since been moved or deleted.
        if area.exists or holders & (graph.upstream[reader] | self._finished):
            names = needs.credited(mention.text, mention.end)
            makers &= graph.mask(self._ids[name] for name in names if name in self._ids)
        if not makers:
            return None
        return _Need(mention, graph.nodes[next(bits(makers))], area.path)

    def _later(self, reader: int, writers: int, area: Area) -> int:
        """The first writer of a file that is marked as new, if it waits for the reader."""
        if not writers or not area.new:
            return 0
        # Tests are often written first, against a file that is still to come.
        if any(re.search("(?i)test|spec", path) for path in self._graph.nodes[reader].scope):
            return 0
        first = next(bits(writers))
        return 1 << first if self._graph.upstream[first] >> reader & 1 else 0

    def _find_claimants(self, area: Area) -> tuple[int, int]:
        """The tasks whose scopes cover a file, and those that plainly name it."""
        named = (node.id for node, _, index in area.claims if index not in node.guessed)
        return self._graph.mask(self._known.owners(area.path)), self._graph.mask(named)

    def _output(self, mention: Mention) -> Iterator[_Need]:
        vertex = self._graph.vertex(mention.words)
        if vertex is not None and self._is_concurrent(mention.node, self._graph.nodes[vertex]):
            yield _Need(mention, self._graph.nodes[vertex], "the output")

    def _is_concurrent(self, one: Node, other: Node) -> bool:
        graph = self._graph
        return bool(graph.concurrent(graph.index[one.id], graph.mask([other.id])))

    @cached_property
    def _finished(self) -> int:
        return self._graph.mask(node.id for node in self._graph.nodes if node.status == "done")

    @cached_property
    def _ids(self) -> dict[str, str]:
        """Each id under itself, and under its last part: `03-01` under `-01`."""
        ids = self._graph.index
        return {"-" + name.rpartition("-")[2]: name for name in ids} | {name: name for name in ids}

    @cached_property
    def _summaries(self) -> dict[str, Node]:
        """By the folded name of the file."""
        found = ((node.source.summary(node), node) for node in self._graph.nodes)
        return {fold(path.rpartition("/")[2]): node for path, node in found if path}

    @cached_property
    def _names(self) -> set[str]:
        return {*self._summaries, *(key.rpartition("/")[2] for key in self._context.scopes.areas)}
