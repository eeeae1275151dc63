"""The new dependencies for one plan. A finding's help and `fix` both take theirs from here."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core import conflicts
from plangate.core.conflict_order import Demands, Ordering, Ranks
from plangate.core.context import Context
from plangate.core.graph import Graph, bits, reachable
from plangate.core.risk import high_risk_field, is_spike
from plangate.diagnostic import Edit, Fault, Fix
from plangate.engine.report import Finding
from plangate.rules import unknown_dependency
from plangate.syntax.text import join


class AdvisedOrder(NamedTuple):
    """The order that the findings' help gave. `fix` keeps to it in all of its rounds."""

    positions: Mapping[str, int]
    steps: Sequence[tuple[str, str]]


_NO_ADVICE = AdvisedOrder({}, ())


class Orders:
    """The dependencies to add to a plan, chosen for all of its findings at once."""

    def __init__(
        self, context: Context, findings: Sequence[Finding], advised: AdvisedOrder = _NO_ADVICE
    ) -> None:
        self._context = context
        self._graph = context.graph
        self._advised = advised
        self._faults = [finding.fault for finding in findings if self._is_for_fix(finding)]

    def all(self) -> list[Fix]:
        added = self._chosen.added if self._faults or self._advised.steps else {}
        return [self._fix({vertex: needs}) for vertex, needs in added.items()]

    def of(self, finding: Finding) -> Fix | None:
        """The fix for one finding, which holds whether or not the others are fixed."""
        added = self._chosen.only(self._demands([finding.fault]))
        return self._fix(added) if added else None

    def advised_order(self) -> AdvisedOrder:
        names = {name for fault in self._faults for name in fault.order or fault.tasks}
        places = {name: self._chosen.position[self._graph.index[name]] for name in names}
        steps = [fault.order for fault in self._faults if fault.order]
        return AdvisedOrder(places, [(a, b) for a, b in steps if places[a] < places[b]])

    def advised(self, finding: Finding) -> Finding:
        """The finding with the chosen dependency in its help, and marked if `fix` adds that."""
        fault, graph = finding.fault, self._graph
        if not self._is_for_fix(finding) and not self._is_for_author(finding):
            return finding
        if fault.order:
            first, second = (graph.index[name] for name in fault.order)
        else:
            first, second = self._pair(fault)
        before, after = graph.nodes[first], graph.nodes[second]
        if not fault.order:
            rest = ", and likewise for the rest" if len(fault.tasks) > 2 else ""
            fault = fault._replace(help=after.source.how_to_order(before, after) + rest)
        elif self._chosen.position[first] > self._chosen.position[second]:
            help = f"rework {after.id} or {before.id}: something else needs the opposite order"
            return finding._replace(fault=fault._replace(help=help))
        has_edits = self._is_for_fix(finding) and after.source.order([before], after)
        return finding._replace(fault=fault, orderable=bool(has_edits))

    def _can_order(self, fault: Fault) -> bool:
        graph = self._graph
        if not (self._context.plan.format.can_order and (fault.order or fault.sides)):
            return False
        ids = fault.order or fault.tasks
        if not all(name in graph.index for name in ids):
            return False
        if fault.order and not self._can_wait(*(graph.index[name] for name in fault.order)):
            return False
        return not graph.components or all(graph.is_placed(graph.index[name]) for name in ids)

    def _can_wait(self, before: int, after: int) -> bool:
        nodes = self._graph.nodes
        return nodes[after].source.can_order(nodes[before], nodes[after])

    def _is_for_fix(self, finding: Finding) -> bool:
        is_wanted = bool(finding.fault.order) or finding.definition.mended_by_order
        return is_wanted and not finding.waiver and self._can_order(finding.fault)

    def _is_for_author(self, finding: Finding) -> bool:
        """Whether the help names a dependency to add by hand. It must not contradict `fix`."""
        return finding.rule == "shared-resource" and self._can_order(finding.fault)

    def _pair(self, fault: Fault) -> tuple[int, int]:
        """Two of the conflicting tasks, earlier one first. A pair that `fix` links is best."""
        graph = self._graph
        left, right = ({graph.index[name] for name in side} for side in fault.sides or ())
        for after in sorted(left | right):
            for before in self._chosen.added.get(after, ()):
                if (before in left and after in right) or (before in right and after in left):
                    return before, after
        one = min(left)
        other = next(bits(graph.concurrent(one, graph.mask(graph.ids(right)))))
        position = self._chosen.position
        return (one, other) if position[one] < position[other] else (other, one)

    @cached_property
    def _chosen(self) -> Ordering:
        demands = self._demands(self._faults)
        index = self._graph.index
        kept = [(index[a], index[b]) for a, b in self._advised.steps if a in index and b in index]
        demands = demands._replace(steps=[*demands.steps, *kept])
        meant = [*_through_done(self._context), *unknown_dependency.meant_orders(self._context)]
        implied = [(index[a], index[b]) for a, b in meant if a in index and b in index]
        implied += self._started_first(demands) + kept
        return Ordering(self._graph, demands, implied, list(self._rankings()))

    def _rankings(self) -> Iterator[Ranks]:
        nodes = self._graph.nodes
        if self._advised.positions:
            yield [self._advised.positions.get(node.id) for node in nodes]
        if "waves" in self._context.plan.states:
            yield _declared_waves(self._graph)
        elif not self._can_wait(len(nodes) - 1, 0):  # a list that runs from the top down
            yield range(len(nodes))

    def _started_first(self, demands: Demands) -> list[tuple[int, int]]:
        """Pairs that put a started task first, since it cannot wait for one that has not begun."""
        nodes = self._graph.nodes if self._context.stage != "replay" else ()
        begun = self._graph.mask(n.id for n in nodes if n.status in ("in_progress", "done"))
        return [(v, other) for v in bits(begun) for other in bits(demands.rivals[v] & ~begun)]

    def _demands(self, faults: Sequence[Fault]) -> Demands:
        index, nodes = self._graph.index, self._graph.nodes
        rivals = conflicts.rivals(self._graph, [fault.sides for fault in faults if fault.sides])
        steps = [(index[fault.order[0]], index[fault.order[1]]) for fault in faults if fault.order]
        for vertex, others in enumerate(rivals):
            if others and high_risk_field(nodes[vertex]) and not is_spike(nodes[vertex]):
                steps += [(other, vertex) for other in bits(others) if is_spike(nodes[other])]
        return Demands(rivals, [step for step in steps if self._can_wait(*step)])

    def _fix(self, added: dict[int, list[int]]) -> Fix:
        nodes = self._graph.nodes
        steps = [(nodes[vertex], [nodes[v] for v in needs]) for vertex, needs in added.items()]
        titles = [f"{node.id} after {join([n.id for n in needs])}" for node, needs in steps]
        edits: list[Edit] = []
        for node, needs in steps:
            own = node.source.order(needs, node)
            edits += own + node.source.notes(needs, node) if own else []
        pairs = [(need.id, node.id) for node, needs in steps for need in needs]
        return Fix(f"Run {join(titles, 3)}", edits, pairs)


def _declared_waves(graph: Graph) -> Ranks:
    """Each task's wave as `fix` will leave it. Each kind of task has its own wave numbers."""
    waves = [node.wave for node in graph.nodes]
    for vertex in graph.order:
        node = graph.nodes[vertex]
        if node.wave is not None:
            needs = [need for need in graph.edges[vertex] if need not in graph.barriers]
            earlier = [waves[need] for need in needs if graph.nodes[need].kind == node.kind]
            waves[vertex] = max([node.wave, *(wave + 1 for wave in earlier if wave is not None)])
    return waves


def _through_done(context: Context) -> Iterator[tuple[str, str]]:
    """Pairs that are ordered through done tasks. Reversing one would write a cycle to the plan."""
    if not context.done:
        return
    whole = Graph(context.plan.nodes)
    done = {whole.index[name] for name in context.done}
    # Barriers are not followed: a loader that makes wide steps orders past done tasks itself.
    onward = [
        dependants if vertex in done else () for vertex, dependants in enumerate(whole.back_edges)
    ]
    for vertex, node in enumerate(whole.nodes):
        if vertex not in done:
            later = reachable(onward, done.intersection(whole.back_edges[vertex])) - done
            yield from ((node.id, name) for name in whole.ids(later.difference(whole.barriers)))
