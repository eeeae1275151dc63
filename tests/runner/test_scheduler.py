import random
import time
from threading import Event, Lock

import pytest

from plangate.core.graph import Graph, bits
from plangate.core.model import Node, SourceMap
from plangate.runner.halt import Halt
from plangate.runner.scheduler import Outcome, Scheduler
from tests.runner.support import MEET, WORK, after, configure, each, run, trace, verdict

DONE = Outcome("done", True)


def graph_of(needs):
    nodes = enumerate(needs)
    return Graph([Node(str(v), "", SourceMap({}), depends_on=list(map(str, n))) for v, n in nodes])


def scheduler(needs, schedule="eager", costs=None, halt=None):
    size = len(needs)
    return Scheduler(graph_of(needs), [0] * size, costs or [1] * size, schedule, halt or Halt())


@pytest.mark.parametrize("schedule", ["eager", "waves"])
@pytest.mark.parametrize("seed", range(25))
def test_random_graphs_keep_order_exclusions_and_the_job_limit(seed, schedule):
    chance, size = random.Random(seed), 20
    graph = graph_of([[u for u in range(v) if chance.random() < 0.12] for v in range(size)])
    failing = {v for v in range(size) if chance.random() < 0.1}
    exclusions, jobs = [0] * size, chance.randint(1, 5)
    for a, b in (chance.sample(range(size), 2) for _ in range(25)):
        exclusions[a] |= 1 << b
        exclusions[b] |= 1 << a
    depth = {v: number for number, wave in enumerate(graph.waves) for v in wave}
    before = [
        set(bits(graph.upstream[v])) - {v}
        if schedule == "eager"
        else {u for u in depth if depth[u] < depth[v]}
        for v in range(size)
    ]
    running, ended, lock = set(), [], Lock()

    def job(vertex):
        with lock:
            assert before[vertex] <= set(ended) - failing
            assert len(running) < jobs and not running & set(bits(exclusions[vertex]))
            running.add(vertex)
        time.sleep(vertex % 3 / 1000)  # varies the order in which jobs end
        with lock:
            running.remove(vertex)
            ended.append(vertex)
        return Outcome("ran", vertex not in failing)

    outcomes = Scheduler(graph, exclusions, [1] * size, schedule, Halt()).run(job, jobs)
    assert sorted(ended) == [v for v in range(size) if not before[v] & failing]
    for vertex in set(range(size)) - set(ended):
        assert outcomes[vertex].state == "BLOCKED"
        assert set() < set(map(int, outcomes[vertex].blocked_by)) <= failing & before[vertex]


def test_the_longest_remaining_path_goes_first():
    order = []
    scheduler([[], [], [1], []], costs=[5, 1, 9, 7]).run(lambda v: order.append(v) or DONE, 1)
    assert order == [1, 2, 3, 0]


def order_of_rivals(graph, rivals, schedule="eager", failing=()):
    """Left to the costs, later vertices would go first."""
    size, order = len(graph.nodes), []
    mask = sum(1 << v for v in rivals)
    exclusions = [mask ^ 1 << v if v in rivals else 0 for v in range(size)]

    def job(vertex):
        order.append(vertex)
        return Outcome("ran", vertex not in failing)

    Scheduler(graph, exclusions, [10**v for v in range(size)], schedule, Halt()).run(job, 3)
    return [vertex for vertex in order if vertex in rivals]


@pytest.mark.parametrize("schedule", ["eager", "waves"])
@pytest.mark.parametrize(("waves", "order"), [([None] * 3, [0, 1, 2]), ([2, 1, 2], [1, 0, 2])])
def test_rivals_go_by_declared_wave_and_then_as_in_the_plan(waves, order, schedule):
    graph = Graph([Node(str(v), "", SourceMap({}), wave=wave) for v, wave in enumerate(waves)])
    assert order_of_rivals(graph, {0, 1, 2}, schedule) == order


@pytest.mark.parametrize(("failing", "order"), [((), [0, 1]), ([0], [0, 1]), ([2], [1])])
def test_a_rival_waits_for_an_earlier_one_while_that_may_still_run(failing, order):
    assert order_of_rivals(graph_of([[2], [], []]), {0, 1}, failing=failing) == order


def test_eager_does_not_wait_for_the_rest_of_a_wave():
    reached = Event()

    def job(vertex):
        if vertex == 2:
            reached.set()
        return Outcome("ran", vertex != 0 or reached.wait(60))

    assert all(outcome.passed for outcome in scheduler([[], [], [1]]).run(job, 2))


def test_a_job_that_raises_halts_the_run():
    halt = Halt()
    with pytest.raises(ZeroDivisionError):
        scheduler([[], [0]], halt=halt).run(lambda vertex: 1 / 0, 2)
    assert halt.now


def test_parallel_workers_really_run_together(project):
    project.task("a")
    project.task("b")
    configure(project, f"{MEET}; {WORK}")
    assert run(project, mode="parallel").returncode == 0


def test_a_waived_conflict_still_never_runs_together(project):
    for name in "abc":
        project.task(name, file_scope=["shared.txt (new)"])
    configure(project, "echo $PLANGATE_SLOT >>shared.txt")
    project.config(project.read(".plangate/config.toml") + '[rules]\nfile-conflict = "off"\n')
    assert verdict(run(project, mode="parallel")) == "PASS"
    # Two that ran together would both have added a first line, and one would have run again.
    assert sorted(trace(project)) == ["a", "b", "c"]


def test_waves_block_all_that_comes_later(project):
    project.task("a")
    project.task("b")
    project.task("c", depends_on=["b"])
    configure(project, f"[ $PLANGATE_ID != a ] || exit 1; {WORK}")
    assert "BLOCKED by a: c" in run(project, "--schedule", "waves").stdout
    assert sorted(trace(project)) == ["a", "b"]


def test_a_task_does_not_wait_for_an_unrelated_one(project):
    project.task("slow")
    project.task("b")
    project.task("c", depends_on=["b"])
    configure(project, each(slow=f"{after('c')}; {WORK}"))
    assert verdict(run(project, mode="parallel")) == "PASS"


def test_named_tasks_run_with_what_they_need_and_no_more(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    project.task("c", depends_on=["b"])
    project.task("d")
    configure(project)
    result = project.run("run", "b", "--mode", "parallel")
    assert (result.returncode, trace(project)) == (0, ["a", "b"])
    assert "2 pending" in result.stdout
