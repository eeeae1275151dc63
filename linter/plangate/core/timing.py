"""How a READY plan would run: its tracks, its critical path, and the time that it needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plangate.core.graph import Graph, reachable


class Timing(NamedTuple):
    """Times are seconds where `timed`, and otherwise count each node as one."""

    tracks: list[list[str]]
    critical_path: list[str]
    timed: bool
    assumed: list[str]  # nodes with no estimate, counted as the mean of the others
    sequential: float
    by_waves: float
    eager: float

    @property
    def speed_up(self) -> float:
        return self.sequential / self.eager if self.eager else 1.0


def timing(graph: Graph, measured: Mapping[str, float]) -> Timing:
    """A plan's timing. `measured` has past durations, for nodes that give no estimate."""
    known = [measured.get(n.id) if n.estimate is None else n.estimate for n in graph.nodes]
    costs = costs_of(known)
    ahead = remaining(graph, costs)
    timed = any(cost is not None for cost in known)
    return Timing(
        tracks=[graph.ids(track) for track in _tracks(graph)],
        critical_path=graph.ids(_longest_path(graph, ahead)),
        timed=timed,
        assumed=graph.ids(v for v, cost in enumerate(known) if timed and cost is None),
        sequential=sum(costs),
        by_waves=sum(max(costs[vertex] for vertex in wave) for wave in graph.waves),
        eager=max(ahead, default=0),
    )


def costs_of(estimates: Sequence[float | None]) -> list[float]:
    known = [estimate for estimate in estimates if estimate is not None]
    usual = sum(known) / len(known) if known else 1.0
    return [usual if estimate is None else estimate for estimate in estimates]


def remaining(graph: Graph, costs: Sequence[float]) -> list[float]:
    """For each vertex, the longest path that starts with it."""
    ahead = [*costs, *(0.0 for _ in graph.barriers)]
    for group in reversed(graph.groups):
        for vertex in group:
            ahead[vertex] += max((ahead[later] for later in graph.back_edges[vertex]), default=0)
    return ahead[: len(costs)]


def _longest_path(graph: Graph, ahead: Sequence[float]) -> list[int]:
    path: list[int] = []
    choices: Sequence[int] = graph.waves[0] if graph.waves else []
    while choices:
        path.append(max(choices, key=ahead.__getitem__))
        choices = graph.neighbours(graph.back_edges, path[-1])
    return path


def _tracks(graph: Graph) -> list[list[int]]:
    """Groups with no dependency between them, each in running order."""
    links = [[*back, *on] for back, on in zip(graph.edges, graph.back_edges, strict=True)]
    track_of: dict[int, int] = {}
    tracks: dict[int, list[int]] = {}
    for vertex in graph.order:
        if vertex not in track_of:
            track_of.update(dict.fromkeys(reachable(links, [vertex]), vertex))
        tracks.setdefault(track_of[vertex], []).append(vertex)
    return list(tracks.values())
