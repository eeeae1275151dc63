"""Help and `fix` name the same order, in every format that `fix` can order."""

import json
import re
from random import Random

import networkx as nx
import pytest

from plangate.engine import fix
from tests.formats import gsd_plans
from tests.gate.test_fix import mend, written_graph
from tests.gate.test_properties import random_graph

FILES = ["src/a.py", "src/b.py", "src/c.py", "src/d.py", "web/package.json", "package.json"]


def oh_my_link(project, random):
    graph = random_graph(random, random.randint(3, 9), random.random() * 0.3)
    project.touch("package-lock.json", "web/package.json")
    project.write("package.json", '{"workspaces": ["web"]}')
    extras = [{}, {}, {"risk": "high"}]
    for number, name in enumerate(graph):
        extra = random.choice(extras) if number else {"kind": "spike"}
        # A spelling to tidy, so that `fix` orders in a later round than the one that help saw.
        scope = [random.choice(["", "./"]) + file for file in random.sample(FILES, 2)]
        project.task(name, file_scope=scope, depends_on=list(graph[name]), **extra)


def gsd(project, random):
    names = [f"03-0{number}" for number in range(1, random.randint(4, 9))]
    for at, name in enumerate(names):
        needs = json.dumps([other for other in names[:at] if random.random() < 0.2])
        files = [f"src/{name}.py", *random.sample(FILES, 2)]
        body = f"<read_first>src/{random.choice(names)}.py</read_first>\n"
        gsd_plans.plan(project, name, random.choice([1, 1, 2, 3]), needs, files, body=body)


def advice(report) -> list[tuple[str, str, bool]]:
    """The task to go first, the one to wait, and whether `fix` is offered."""
    found = (
        (re.match(r'add "(.+?)" to depends_on of ([\w-]+)', f.help), f) for f in report.findings
    )
    return [(match[1], match[2], finding.fixable) for match, finding in found if match]


@pytest.mark.parametrize("write", [oh_my_link, gsd])
def test_fix_makes_the_order_that_help_names_and_all_the_help_makes_no_cycle(project, write):
    offered = 0
    for seed in range(40):
        project.clear()
        write(project, Random(seed))
        before = project.check()
        mended = fix.mend(before)
        graph = nx.DiGraph({node.id: node.depends_on for node in mended.after.plans[0].plan.nodes})
        for first, second, is_offered in advice(before):
            offered += is_offered
            assert nx.has_path(graph, second, first) or not is_offered, seed
        assert mended.refused == [], seed
        graph = nx.DiGraph({node.id: node.depends_on for node in before.plans[0].plan.nodes})
        graph.add_edges_from((second, first) for first, second, _ in advice(before))
        assert nx.is_directed_acyclic_graph(graph), seed
    assert offered > 80


def test_in_spec_kit_fix_drops_the_marks_that_help_names(project):
    for seed in range(40):
        random = Random(seed)
        lines = [f"- [ ] T00{n} [P] Update {random.choice(FILES[:3])}\n" for n in range(1, 8)]
        project.write("specs/001-app/tasks.md", "## Phase 1\n\n" + "".join(lines))
        before = project.check()
        (text,) = fix.mend(before).texts.values()
        named = [re.match(r"remove \[P\] from (T\d+)", each.help)[1] for each in before.issues]
        assert [name for name in named if f"{name} [P]" in text] == [], seed


def test_of_two_tasks_that_need_each_other_only_one_is_offered_a_fix(project):
    for name, other in (("03-01", "03-02"), ("03-02", "03-01")):
        gsd_plans.plan(project, name, body=f"<read_first>src/{other}.py</read_first>\n")
    assert advice(project.check()) == [("03-01", "03-02", True)]


def test_help_names_the_edge_that_saves_a_wave(project):
    for name in "ab":
        project.task(name, file_scope=["x (new)"])
    project.task("c", depends_on=["b"])
    assert advice(project.check()) == [("b", "a", True)]
    assert mend(project).titles == ["Run a after b"]


def test_a_pair_goes_against_its_author_only_to_save_a_wave(project):
    turned = 0
    for seed in range(60):
        random = Random(seed)
        graph = random_graph(random, random.randint(4, 9), random.random() * 0.3)
        scopes = {name: set(random.sample("abcdefgh", 2)) for name in graph}
        project.clear()
        for name in graph:
            project.task(name, file_scope=sorted(scopes[name]), depends_on=list(graph[name]))
        mend(project)
        after = written_graph(project)
        whole = nx.transitive_closure(after).edges
        after.add_edges_from((a, b) for a, b in whole if scopes[a] & scopes[b])
        for waiter, need in set(nx.transitive_reduction(after).edges) - set(graph.edges):
            if waiter < need:
                turned += 1
                other = after.copy()
                other.remove_edge(waiter, need)
                other.add_edge(need, waiter)
                assert nx.dag_longest_path_length(other) > nx.dag_longest_path_length(after), seed
    assert turned > 10


def test_declared_waves_decide_even_where_they_cost_a_wave(project):
    gsd_plans.plan(project, "03-01", 2, files=["app.py"])
    gsd_plans.plan(project, "03-02", 1, files=["app.py"])
    gsd_plans.plan(project, "03-03", 3, '["03-01"]')
    assert mend(project).titles == ["Run 03-01 after 03-02"]


def test_the_count_is_that_of_the_diff(project):
    project.task("a", file_scope=["x (new)"])
    project.task("b", file_scope=["y (new)"])
    project.task("c", file_scope=["x", "y"], depends_on=["c"])
    assert "Would make 1 change in 1 file" in project.run("fix").stderr
