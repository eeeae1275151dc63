"""Chooses which way to order colliding tasks, so that the plan gains as few waves as it can.

This is job-shop scheduling with tasks of one step. A list schedule is improved by packing it
backwards and forwards. Later starts shuffle the priorities more and more, with a fixed seed:
without them, about one small plan in thirty gets a wave that it does not need. Last, each
pair that ended against its author's order is turned back, if that costs no wave.

Two tasks are rivals if they conflict, so that one must be put before the other.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from heapq import heappop, heappush
from itertools import groupby
from operator import itemgetter, or_
from random import Random
from typing import NamedTuple

from plangate.core.graph import Edges, Graph, bits, layers, reachable, reverse

_EFFORT = 4000  # how many tasks may be scheduled in all the starts, and again in `_turned_back`
_MAX_STARTS = 40

Steps = Sequence[tuple[int, int]]  # the first of each pair comes before the second
Ranks = Sequence[int | None]  # for each task; of two rivals that have one, the lower goes first
Waves = list[list[int]]


class Demands(NamedTuple):
    rivals: Sequence[int]  # for each vertex, the bit set of its rivals
    steps: Steps


class Ordering:
    def __init__(
        self, graph: Graph, demands: Demands, implied: Steps, rankings: Sequence[Ranks]
    ) -> None:
        """Meets the demands. `added` then has the new dependencies, and `position` the order.

        The `implied` steps are respected, but no dependency is added for them. Each of the
        `rankings`, the strongest first, orders the rivals that have no order yet.
        """
        self._graph = graph
        # Tasks on or behind a cycle have no order to keep.
        needs = [list(each) if graph.is_placed(v) else [] for v, each in enumerate(graph.edges)]
        _add(implied, needs)
        _add(demands.steps, needs)
        # A barrier is scheduled as a task that has no rivals.
        rivals = [*demands.rivals, *(0 for _ in graph.barriers)]
        padded = [[*ranks, *(None for _ in graph.barriers)] for ranks in rankings]
        for ranks in padded:
            needs, rivals = _ranked(needs, rivals, ranks)
        self._waves = _best_schedule(needs, rivals)
        self.added = self.only(demands)
        # One order of all the tasks, so that advice which follows it makes no cycle either.
        needs = _with_added(needs, self.added)
        priority = [rank or 0 for rank in padded[-1]] if padded else _wave_of(self._waves)
        self.position = {v: n for n, v in enumerate(_sequence(needs, reverse(needs), priority))}

    def only(self, demands: Demands) -> dict[int, list[int]]:
        """For each vertex, the new dependencies that meet these demands. None implies another."""
        wanted = [*demands.rivals, *(0 for _ in self._graph.barriers)]
        for before, after in demands.steps:
            wanted[after] |= 1 << before
        return _lacking(self._graph.edges, self._waves, wanted)


def _lacking(needs: Edges, waves: Waves, wanted: Sequence[int]) -> dict[int, list[int]]:
    """The fewest new needs that put each vertex after those it wants from earlier waves."""
    involved = reduce(or_, wanted, 0)
    upstream = [0] * len(wanted)  # only the involved, since most vertices are not
    added: dict[int, list[int]] = {}
    earlier = [0]  # for each wave, the involved vertices before it
    for wave in waves:
        own = 0
        for vertex in wave:
            above = involved & 1 << vertex
            own |= above
            for need in needs[vertex]:
                above |= upstream[need]
            # Latest first, since a later task may bring the earlier ones with it.
            while wanted[vertex] and (lacking := wanted[vertex] & earlier[-1] & ~above):
                for need in bits(_latest(lacking, earlier)):
                    added.setdefault(vertex, []).append(need)
                    above |= upstream[need]
            upstream[vertex] = above
        earlier.append(earlier[-1] | own)
    return {vertex: sorted(added[vertex]) for vertex in sorted(added)}


def _latest(vertices: int, earlier: Sequence[int]) -> int:
    """Of a set of vertices, the ones in the last wave that has any of them."""
    past_all = bisect_left(earlier, True, key=lambda before: before & vertices == vertices)
    return vertices & ~earlier[past_all - 1]


def _with_added(needs: Edges, added: dict[int, list[int]]) -> list[list[int]]:
    return [[*own, *added.get(vertex, ())] for vertex, own in enumerate(needs)]


def _add(steps: Steps, needs: list[list[int]]) -> None:
    """Adds the steps to `needs`, except those that would close a cycle."""
    for before, group in groupby(sorted(set(steps)), key=itemgetter(0)):
        upstream = reachable(needs, [before])
        for _, after in group:
            if after not in upstream and before not in needs[after]:
                needs[after].append(before)


def _ranked(needs: Edges, rivals: Sequence[int], ranks: Ranks) -> tuple[list[list[int]], list[int]]:
    """The needs that order rivals by rank as far as no cycle results, and the rivals left open."""
    holders: dict[int | None, int] = {}
    for vertex, rank in enumerate(ranks):
        if rivals[vertex]:
            holders[rank] = holders.get(rank, 0) | 1 << vertex
    decided = [
        others & ~holders[rank] & ~holders.get(None, 0) if others and rank is not None else 0
        for others, rank in zip(rivals, ranks, strict=True)
    ]
    waves = _in_turn(needs, decided, [rank or 0 for rank in ranks])
    left = [others & ~gone for others, gone in zip(rivals, decided, strict=True)]
    return _with_added(needs, _lacking(needs, waves, decided)), left


def _best_schedule(needs: Edges, rivals: Sequence[int]) -> Waves:
    dependants = reverse(needs)
    height = _wave_of(layers(dependants, needs))
    fewest = _lower_bound(_wave_of(layers(needs, dependants)), height, rivals)
    # The author's own order comes first, and is kept unless another one saves a wave.
    priority: Sequence[float] = range(len(needs))
    best = _in_turn(needs, rivals, priority)
    if len(best) > fewest:
        best = min(best, _schedule(needs, dependants, rivals, priority), key=len)
    random = Random(0)
    for start in range(max(1, min(_MAX_STARTS, _EFFORT // len(needs)))):
        if len(best) == fewest:
            break
        noise = [random.random() * start / 4 for _ in needs]
        priority = [
            noise[v] - height[v] - rivals[v].bit_count() / len(needs) for v in range(len(needs))
        ]
        waves = _schedule(needs, dependants, rivals, priority)
        backwards = _schedule(dependants, needs, rivals, _last_first(waves))
        forwards = _schedule(needs, dependants, rivals, _last_first(backwards))
        best = min(best, waves, forwards, key=len)
    return _turned_back(best, needs, rivals)


def _lower_bound(depth: Sequence[int], height: Sequence[int], rivals: Sequence[int]) -> int:
    """The fewest waves possible: tasks that all conflict with each other need one wave each."""
    cliques: dict[int, list[int]] = {}
    for vertex, others in enumerate(rivals):
        if others:
            cliques.setdefault(others | 1 << vertex, []).append(vertex)
    spans = [
        min(depth[v] for v in clique) + len(clique) + min(height[v] for v in clique)
        for clique in cliques.values()
    ]
    return max([max(depth) + 1, *spans])


def _turned_back(waves: Waves, needs: Edges, rivals: Sequence[int]) -> Waves:
    """Puts pairs back in their author's order, one at a time, while no wave is gained."""
    trials = _one_pair_turned(waves, needs, rivals)
    for _ in range(_EFFORT // len(needs)):
        trial = next(trials, None)
        if trial is None:
            break
        if len(trial) <= len(waves):
            waves = trial
            trials = _one_pair_turned(waves, needs, rivals)
    return waves


def _one_pair_turned(waves: Waves, needs: Edges, rivals: Sequence[int]) -> Iterator[Waves]:
    added = _lacking(needs, waves, rivals)
    for vertex, others in added.items():
        for other in others:
            if other > vertex:
                # No other path implies an added need, so turning it makes no cycle.
                turned = _with_added(needs, added)
                turned[vertex].remove(other)
                turned[other].append(vertex)
                yield _in_turn(turned, rivals, _wave_of(waves))


def _wave_of(waves: Waves) -> list[int]:
    numbers = {vertex: number for number, wave in enumerate(waves) for vertex in wave}
    return [numbers[vertex] for vertex in range(len(numbers))]


def _last_first(waves: Waves) -> list[int]:
    return [-number for number in _wave_of(waves)]


def _sequence(needs: Edges, dependants: Edges, priority: Sequence[float]) -> Iterator[int]:
    """Each vertex after its needs, and otherwise by priority, the lowest first."""
    waiting = [len(each) for each in needs]
    ready = sorted((priority[v], v) for v, number in enumerate(waiting) if not number)
    while ready:
        vertex = heappop(ready)[1]
        yield vertex
        for later in dependants[vertex]:
            waiting[later] -= 1
            if not waiting[later]:
                heappush(ready, (priority[later], later))


def _in_turn(needs: Edges, rivals: Sequence[int], priority: Sequence[float]) -> Waves:
    """Puts each vertex, by priority, after its needs and after every rival that is placed."""
    waves: Waves = []
    contested: list[int] = []  # for each wave, its vertices that have rivals
    earliest = [0] * len(needs)
    dependants = reverse(needs)
    for vertex in _sequence(needs, dependants, priority):
        number = len(waves) if rivals[vertex] else earliest[vertex]
        while number > earliest[vertex] and not contested[number - 1] & rivals[vertex]:
            number -= 1
        if number == len(waves):
            waves.append([])
            contested.append(0)
        waves[number].append(vertex)
        if rivals[vertex]:
            contested[number] |= 1 << vertex
        for later in dependants[vertex]:
            if earliest[later] <= number:
                earliest[later] = number + 1
    return list(map(sorted, waves))


def _schedule(
    needs: Edges, dependants: Edges, rivals: Sequence[int], priority: Sequence[float]
) -> Waves:
    """Puts each vertex, by priority, in the first wave after its needs that has no rival of it."""
    earliest = [0] * len(needs)
    waves: list[int] = []
    filled: Counter[int] = Counter()
    for vertex in _sequence(needs, dependants, priority):
        # Tasks that are all each other's rivals skip the first waves, which they have filled.
        clique = rivals[vertex] | 1 << vertex if rivals[vertex] else 0
        number = max(earliest[vertex], filled[clique])
        while number < len(waves) and waves[number] & rivals[vertex]:
            number += 1
        if number == len(waves):
            waves.append(0)
        waves[number] |= 1 << vertex
        if clique and earliest[vertex] <= filled[clique]:
            filled[clique] = number + 1
        for later in dependants[vertex]:
            earliest[later] = max(earliest[later], number + 1)
    return [list(bits(wave)) for wave in waves]
