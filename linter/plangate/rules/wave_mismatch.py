"""A task's declared wave disagrees with its dependencies.

Older versions of GSD obey `wave`, and current ones work waves out from `depends_on`. With a wave
that is too early, the older ones start a task beside one that it needs. With a wave that is too
late, the current ones start it sooner than its author meant. That seldom matters, so it is
reported only for a task with no dependencies, or if `[rules]` names this rule.

`plangate fix` raises a wave that is too early, for the tasks behind it too. It never lowers one,
since a late wave may be the only record of an order. Where such a task has no dependencies at all,
it gets the wave before as its dependencies.

In a Kiro plan, a task is in no wave or in two. A task that only checks may be left out.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Edit, Fault, Fix
from plangate.syntax.text import some_of

_MOST_EDGES = 16  # for one task; more than this is for its author to choose among


def check(context: Context) -> Iterator[Fault]:
    if _is_exact(context.nodes):
        return
    raised = _Waves(context)
    early = [(node, need) for node in raised.nodes if (need := raised.need_not_earlier(node))]
    for node, need in early:
        message = f"{node.id} is in wave {node.wave} but needs {need.id}, in wave {need.wave}"
        related = [need.at("wave")._replace(note=f"the wave of {need.id}")]
        help, fix = f"set wave to {raised.of[node.id]}", raised.fix(node)
        yield Fault(message, help, node.at("wave"), [node.id, need.id], related, fix)
    if "wave-mismatch" in context.project.config.rules:
        yield from (_late(node, raised) for node in raised.nodes if raised.is_late(node))
    yield from _unordered(context, raised)


def _is_exact(nodes: Sequence[Node]) -> bool:
    """A quick test for the usual case: each wave is one more than its dependencies' latest."""
    waves = {node.id: node.wave for node in nodes}
    return all(
        node.wave == 1 + max([0, *[waves.get(name) or 0 for name in node.depends_on]])
        for node in nodes
    )


class _Waves:
    """The wave that each task should declare. Each kind of task has its own wave numbers."""

    def __init__(self, context: Context) -> None:
        self._context = context
        graph = context.graph
        self._done = {node.id: node for node in context.plan.nodes if node.id not in graph.index}
        self._pending: dict[str, Node] = {}
        self.of: dict[str, int] = {}
        self._cause: dict[str, str] = {}
        self._moved: dict[str, list[Node]] = {}  # under the task whose fix moves them
        for node in (graph.nodes[vertex] for wave in graph.waves for vertex in wave):
            self._assign_wave(node)
            self._pending[node.id] = node
        self.nodes = [n for n in graph.nodes if n.wave is not None and n.id in self._pending]

    def need_not_earlier(self, node: Node) -> Node | None:
        """A dependency whose declared wave is not before the task's own, if there is one."""
        for need in self._needs(node):
            if need.wave is not None and node.wave is not None and need.wave >= node.wave:
                return need
        return None

    def is_late(self, node: Node) -> bool:
        return node.wave is not None and node.wave > (self.earliest(node) or node.wave)

    def earliest(self, node: Node) -> int | None:
        """The first wave that a task's dependencies allow. None if a later one may be meant."""
        latest = -1
        for name in node.depends_on:
            need = self._pending.get(name) or self._done.get(name)
            if not need or need.wave is None or need.kind != node.kind:
                return None
            latest = max(latest, self.of.get(name, need.wave))
        if latest < 0 or (latest + 1 < (node.wave or 0) and _collides(self._context, node)):
            return None
        return latest + 1

    def fix(self, node: Node) -> Fix | None:
        moved = dict.fromkeys([node.id, *(each.id for each in self._moved.get(node.id, ()))])
        edits: list[Edit] = []
        for each in map(self._pending.__getitem__, moved):
            edits += each.source.change(each, "wave", 0, str(self.of[each.id]))
        if len(edits) < len(moved):
            return None
        rest = ", and move the tasks behind it" if len(moved) > 1 else ""
        return Fix(f"Put {node.id} in wave {self.of[node.id]}{rest}", edits)

    def _needs(self, node: Node) -> list[Node]:
        needs = map(self._pending.get, node.depends_on)
        others = (need for need in needs if need and need is not node)
        return [need for need in others if need.kind == node.kind and need.id in self.of]

    def _assign_wave(self, node: Node) -> None:
        needs = self._needs(node)
        if node.wave is None:
            return
        least = max([self.of[need.id] + 1 for need in needs], default=0)
        self.of[node.id] = max(node.wave, least)
        if self.of[node.id] != node.wave:
            causes = [self._cause[need.id] for need in needs if need.id in self._cause]
            cause = self._cause[node.id] = causes[0] if causes else node.id
            self._moved.setdefault(cause, []).append(node)


def _collides(context: Context, node: Node) -> bool:
    """Whether only its wave keeps a task apart from one that shares a file with it."""
    vertex = context.graph.index[node.id]
    return bool(context.graph.concurrent(vertex, context.overlapping[vertex]))


def _late(node: Node, waves: _Waves) -> Fault:
    wave = waves.earliest(node)
    message = f"{node.id} is in wave {node.wave}, but its dependencies let it start in wave {wave}"
    help = f"add what it waits for to {node.source.word('depends_on')}, or set wave to {wave}"
    return Fault(message, help, node.at("wave"), [node.id])


def _unordered(context: Context, waves: _Waves) -> Iterator[Fault]:
    """Tasks that have no dependencies, and yet are declared to follow others."""
    groups: dict[tuple[str, int], list[Node]] = {}
    for node in waves.nodes:
        groups.setdefault((node.kind, waves.of[node.id]), []).append(node)
    graph, keys = context.graph, sorted(groups)
    for node in (node for node in waves.nodes if not node.depends_on):
        at = bisect_left(keys, (node.kind, waves.of[node.id]))
        if at and keys[at - 1][0] == node.kind and not _collides(context, node):
            before = groups[keys[at - 1]]
            # Through a task with no wave, one of them may already wait for this one.
            others = graph.mask(each.id for each in before[:_MOST_EDGES])
            if graph.concurrent(graph.index[node.id], others) == others:
                yield _follows(node, before)


def _follows(node: Node, before: list[Node]) -> Fault:
    word = node.source.word("depends_on")
    names = some_of([each.id for each in before[:5]], 4)
    message = f"{node.id} is in wave {node.wave}, but nothing in {word} makes it wait for {names}"
    edits = node.source.order(before, node) if len(before) <= _MOST_EDGES else []
    fix = Fix(f"Run {node.id} after {names}", edits) if edits else None
    return Fault(message, f"add what it waits for to {word}", node.at("wave"), [node.id], fix=fix)
