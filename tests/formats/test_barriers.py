"""A graph with barriers answers as the same graph does with an edge for each pair."""

import random

import pytest

from plangate.core.graph import WIDE, Graph
from plangate.core.model import Node, SourceMap
from plangate.core.timing import timing
from plangate.runner.halt import Halt
from plangate.runner.scheduler import Outcome, Scheduler

SEEDS = range(12)


def twins(seed, backwards=0):
    """Four steps with a few written dependencies, of which `backwards` close a cycle."""
    rng = random.Random(seed)
    sizes = [WIDE + 2, WIDE + 1, rng.choice([1, WIDE + 1]), WIDE + 3]
    steps = [[f"{step}.{n}" for n in range(size)] for step, size in enumerate(sizes)]
    nodes = []
    for after, step in zip([[], *steps], steps, strict=False):
        for name in step:
            needs = [node.id for node in nodes if rng.random() < 0.01]
            estimate = rng.randint(1, 3)
            nodes.append(
                Node(name, "", SourceMap(), depends_on=needs, after=after, estimate=estimate)
            )
    for node in rng.sample(nodes[:WIDE], backwards):
        node.depends_on.append(rng.choice(steps[1]))
    rng.shuffle(nodes)
    graph = Graph(nodes)
    spelled_out = Graph([node.replace(after=list(node.after)) for node in nodes])
    assert graph.barriers
    assert not spelled_out.barriers
    return graph, spelled_out


@pytest.mark.parametrize("backwards", [0, 2])
@pytest.mark.parametrize(
    "question",
    [
        lambda graph: graph.waves,
        lambda graph: graph.needs,
        lambda graph: graph.upstream,
        lambda graph: sorted(graph.components),
        lambda graph: [graph.is_placed(vertex) for vertex in graph.index.values()],
        lambda graph: [graph.concurrent(vertex, -1) for vertex in graph.index.values()],
        lambda graph: graph.downstream([0, 1]),
    ],
)
def test_no_answer_shows_a_barrier(question, backwards):
    for seed in SEEDS:
        graph, spelled_out = twins(seed, backwards)
        assert question(graph) == question(spelled_out)


def test_the_arrows_give_the_same_order():
    for graph, spelled_out in map(twins, SEEDS):
        drawn = [Node(node.id, "", SourceMap(), depends_on=[]) for node in graph.nodes]
        for needs, waiting in graph.arrows():
            for vertex in waiting:
                drawn[vertex].depends_on += graph.ids(needs)
        assert Graph(drawn).upstream == spelled_out.upstream


def test_a_barrier_takes_no_time():
    for graph, spelled_out in map(twins, SEEDS):
        assert timing(graph, {}) == timing(spelled_out, {})


def test_a_cycle_through_a_barrier_has_only_tasks():
    for seed in SEEDS:
        graph, spelled_out = twins(seed, backwards=1)
        (cycle, *_) = graph.cycles(max(graph.components, key=len))
        edges = zip(cycle, [*cycle[1:], cycle[0]], strict=True)
        assert all(need in spelled_out.needs[vertex] for vertex, need in edges)


@pytest.mark.parametrize("schedule", ["eager", "waves"])
@pytest.mark.parametrize("failing", [None, 0])
def test_the_scheduler_passes_a_barrier_once_all_before_it_have_passed(schedule, failing):
    def run(graph):
        started, size = [], len(graph.nodes)

        def job(vertex):
            started.append(vertex)
            return Outcome("ran", vertex != failing)

        return started, Scheduler(graph, [0] * size, [1] * size, schedule, Halt()).run(job, 1)

    for graph, spelled_out in map(twins, SEEDS):
        assert run(graph) == run(spelled_out)
