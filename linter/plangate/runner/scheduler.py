"""Runs a job for each vertex of an acyclic graph, in order, on a limited number of threads."""

from bisect import insort
from collections.abc import Callable, Sequence
from threading import Condition, Thread
from typing import Literal, NamedTuple

from plangate.core.graph import Graph, bits
from plangate.core.timing import remaining
from plangate.runner.halt import Halt

Schedule = Literal["eager", "waves"]
BLOCKED = "BLOCKED"


class Outcome(NamedTuple):
    state: str  # the word that people see
    passed: bool | None  # None if cut short: its dependants neither start nor count as blocked
    reason: str = ""
    log: str = ""  # relative to the project root
    blocked_by: Sequence[str] = ()


NOT_STARTED = Outcome("not started", None)


class Scheduler:
    """`eager` starts a vertex once all that it needs has passed, and a failure blocks only its
    dependants. `waves` finishes each wave first, and a failure blocks all later waves.

    Of the ready vertices, the lowest turn goes first, and then the longest path ahead.
    Vertices that exclude each other run in their author's order, even if an earlier one fails.
    """

    def __init__(
        self,
        graph: Graph,
        exclusions: Sequence[int],
        costs: Sequence[float],
        schedule: Schedule,
        halt: Halt,
        turns: Sequence[float] = (),
    ) -> None:
        self._graph = graph
        self._exclusions = exclusions
        self._earlier = _earlier_exclusions(graph, exclusions)
        # A bit for each vertex that may still run. With `waves`, only those of this wave.
        self._to_come = (1 << len(graph.nodes)) - 1
        self._by_waves = schedule == "waves"
        self._halt = halt
        self._priority = [
            (turns[vertex] if turns else 0, -ahead, vertex)
            for vertex, ahead in enumerate(remaining(graph, costs))
        ]
        self._waves = iter(graph.waves)
        self._unmet = [len(needs) for needs in graph.edges]
        self._ready: list[int] = []
        self._running = 0
        self._failed = 0
        self._outcomes: dict[int, Outcome] = {}
        self._errors: list[BaseException] = []
        self._changed = Condition()

    def run(self, job: Callable[[int], Outcome], jobs: int) -> list[Outcome]:
        """An outcome for every vertex. If a job raises, the others are ended first."""
        self._open_wave()
        size = min(jobs, len(self._graph.nodes))
        threads = [Thread(target=self._work, args=[job]) for _ in range(size)]
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.1)  # a signal that lands on another thread does not wake this one
        if self._errors:
            raise self._errors[0]
        return self._all_outcomes()

    def _work(self, job: Callable[[int], Outcome]) -> None:
        while (vertex := self._take()) is not None:
            try:
                outcome = job(vertex)
            except BaseException as error:
                self._errors.append(error)
                self._halt.request("an error", now=True)
                outcome = NOT_STARTED
            with self._changed:
                self._finish(vertex, outcome)
                self._changed.notify(len(self._ready))  # waking all would be quadratic

    def _take(self) -> int | None:
        """Waits for a ready vertex that no running or earlier one excludes. None at the end."""
        with self._changed:
            while not self._halt.reason and (self._ready or self._running):
                for position, vertex in enumerate(self._ready):
                    is_next = not self._earlier[vertex] & self._to_come
                    if is_next and not self._exclusions[vertex] & self._running:
                        self._running |= 1 << vertex
                        return self._ready.pop(position)
                self._changed.wait()
            self._changed.notify()  # the run is over, and each thread tells the next
        return None

    def _finish(self, vertex: int, outcome: Outcome) -> None:
        self._outcomes[vertex] = outcome
        self._running ^= 1 << vertex
        ended = [vertex] if outcome.passed else self._graph.downstream([vertex])
        for each in ended:
            self._to_come &= ~(1 << each)
        if outcome.passed is False:
            self._failed |= 1 << vertex
        if self._by_waves:
            is_wave_over = not (self._ready or self._running)
            if is_wave_over and all(each.passed for each in self._outcomes.values()):
                self._open_wave()
        elif outcome.passed:
            self._release(vertex)

    def _open_wave(self) -> None:
        self._ready = sorted(next(self._waves, ()), key=self._priority.__getitem__)
        if self._by_waves:
            self._to_come = sum(1 << vertex for vertex in self._ready)

    def _release(self, passed: int) -> None:
        for vertex in self._graph.back_edges[passed]:
            self._unmet[vertex] -= 1
            if self._unmet[vertex]:
                continue
            if vertex in self._graph.barriers:
                self._release(vertex)
            else:
                insort(self._ready, vertex, key=self._priority.__getitem__)

    def _all_outcomes(self) -> list[Outcome]:
        graph, outcomes = self._graph, self._outcomes
        for vertex in self._blocked() - outcomes.keys():
            failed_needs = graph.upstream[vertex] & self._failed  # with `waves`, perhaps none
            causes = graph.ids(bits(failed_needs or self._failed))
            outcomes[vertex] = Outcome(BLOCKED, False, blocked_by=causes)
        return [outcomes.get(vertex, NOT_STARTED) for vertex in range(len(graph.nodes))]

    def _blocked(self) -> set[int]:
        if self._by_waves and self._failed:
            return {vertex for wave in self._waves for vertex in wave}
        return self._graph.downstream(bits(self._failed))


def _earlier_exclusions(graph: Graph, exclusions: Sequence[int]) -> list[int]:
    """For each vertex, a bit mask of those that exclude it and come first in the author's order."""
    earlier, seen = [0] * len(graph.nodes), 0
    for vertex in _authors_order(graph) if any(exclusions) else ():
        earlier[vertex] = exclusions[vertex] & seen
        seen |= 1 << vertex
    return earlier


def _authors_order(graph: Graph) -> list[int]:
    """The vertices by declared wave and then plan order, but each after those that it needs."""

    def place(vertex: int) -> tuple[int, int]:
        wave = None if vertex in graph.barriers else graph.nodes[vertex].wave
        return wave or 0, vertex

    order: dict[int, None] = {}
    entered: set[int] = set()
    stack = sorted(range(len(graph.nodes)), key=place, reverse=True)
    while stack:
        if stack[-1] in entered:
            order.setdefault(stack.pop())
        else:
            entered.add(stack[-1])
            stack += sorted(set(graph.edges[stack[-1]]) - entered, key=place, reverse=True)
    return [vertex for vertex in order if vertex not in graph.barriers]
