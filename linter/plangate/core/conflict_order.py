"""Chooses which way to order colliding tasks, so that the plan gains as few waves as it can.

This is job-shop scheduling with tasks of one step. A list schedule is improved by packing it
backwards and forwards. Later starts shuffle the priorities more and more, with a fixed seed:
without them, about one small plan in thirty gets a wave that it does not need.
"""

from collections import Counter
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import groupby
from operator import itemgetter
from random import Random
from typing import NamedTuple

from plangate.core.graph import Edges, Graph, bits, layers, reachable, reverse

_EFFORT = 4000  # tasks to schedule in all, over the starts
_MAX_STARTS = 40

Steps = Sequence[tuple[int, int]]  # the first of each pair comes before the second


class Demands(NamedTuple):
    rivals: Sequence[int]  # for each vertex, those that must come before or after it
    steps: Steps


class Ordering:
    def __init__(self, graph: Graph, demands: Demands, implied: Steps = ()) -> None:
        """No new dependency goes against an `implied` step, and none is added for its sake."""
        self._graph = graph
        # Tasks on or behind a cycle have no order to keep.
        needs = [list(each) if graph.is_placed(v) else [] for v, each in enumerate(graph.edges)]
        _add(implied, needs)
        _add(demands.steps, needs)
        # A barrier is scheduled as a task that has no rivals.
        self._waves = _best_schedule(needs, [*demands.rivals, *(0 for _ in graph.barriers)])
        self.added = self.only(demands)

    def only(self, demands: Demands) -> dict[int, list[int]]:
        """For each vertex, the new dependencies that meet these demands. None implies another."""
        graph = self._graph
        wanted = [*demands.rivals, *(0 for _ in graph.barriers)]
        for before, after in demands.steps:
            wanted[after] |= 1 << before
        upstream = [0] * len(wanted)
        added: dict[int, list[int]] = {}
        masks: list[int] = []
        earlier = 0
        for wave in self._waves:
            for vertex in wave:
                upstream[vertex] = 1 << vertex
                for need in graph.edges[vertex]:
                    upstream[vertex] |= upstream[need]
                # Latest first, since a later task may bring the earlier ones with it.
                number = len(masks)
                while lacking := wanted[vertex] & earlier & ~upstream[vertex]:
                    number -= 1
                    for need in bits(lacking & masks[number]):
                        added.setdefault(vertex, []).append(need)
                        upstream[vertex] |= upstream[need]
            masks.append(sum(1 << vertex for vertex in wave))
            earlier |= masks[-1]
        return {vertex: sorted(added[vertex]) for vertex in sorted(added)}


def _add(steps: Steps, needs: list[list[int]]) -> None:
    """Adds the steps to `needs`, except those that would close a cycle."""
    for before, group in groupby(sorted(set(steps)), key=itemgetter(0)):
        upstream = reachable(needs, [before])
        for _, after in group:
            if after not in upstream and before not in needs[after]:
                needs[after].append(before)


def _best_schedule(needs: Edges, rivals: Sequence[int]) -> list[list[int]]:
    dependants = reverse(needs)
    shortest = layers(needs, dependants)
    height = {v: number for number, wave in enumerate(layers(dependants, needs)) for v in wave}
    random = Random(0)
    # The author's own order comes first, and is kept unless another one saves a wave.
    priority: list[float] = list(range(len(needs)))
    best = _schedule(needs, dependants, rivals, priority)
    for start in range(max(1, min(_MAX_STARTS, _EFFORT // len(needs)))):
        if len(best) == len(shortest):
            break
        noise = [random.random() * start / 4 for _ in needs]
        priority = [
            noise[v] - height[v] - rivals[v].bit_count() / len(needs) for v in range(len(needs))
        ]
        waves = _schedule(needs, dependants, rivals, priority)
        backwards = _schedule(dependants, needs, rivals, _last_first(waves))
        forwards = _schedule(needs, dependants, rivals, _last_first(backwards))
        best = min(best, waves, forwards, key=len)
    return best


def _last_first(waves: Sequence[Sequence[int]]) -> list[float]:
    wave_of = {vertex: number for number, wave in enumerate(waves) for vertex in wave}
    return [-wave_of[vertex] for vertex in range(len(wave_of))]


def _schedule(
    needs: Edges, dependants: Edges, rivals: Sequence[int], priority: Sequence[float]
) -> list[list[int]]:
    """Puts each vertex, by priority, in the first wave after its needs that has no rival of it."""
    waiting = [len(each) for each in needs]
    ready = sorted((priority[v], v) for v, number in enumerate(waiting) if not number)
    earliest = [0] * len(needs)
    waves: list[int] = []
    filled: Counter[int] = Counter()
    while ready:
        vertex = heappop(ready)[1]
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
            waiting[later] -= 1
            if not waiting[later]:
                heappush(ready, (priority[later], later))
    return [list(bits(wave)) for wave in waves]
