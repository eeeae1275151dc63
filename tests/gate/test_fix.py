import json
import subprocess
from functools import cache
from itertools import combinations
from random import Random

import networkx as nx
import pytest

from plangate import UserError
from plangate.engine import fix
from tests.gate.test_properties import ENTRIES, random_graph
from tests.support import TASKS, task


def mend(project):
    mended = fix.mend(project.check())
    fix.write(mended)
    return mended


def written_graph(project) -> nx.DiGraph:
    tasks = [json.loads(file.read_text()) for file in (project.root / TASKS).iterdir()]
    return nx.DiGraph({each["link_id"]: each["depends_on"] for each in tasks})


@pytest.mark.parametrize("seed", range(60))
def test_fixing_leaves_no_conflict_no_spare_edge_and_nothing_for_next_time(project, seed):
    random = Random(seed)
    graph = random_graph(random, random.randint(2, 12), random.random() * 0.3)
    for name in graph:
        project.task(name, file_scope=random.sample(ENTRIES, 2), depends_on=list(graph[name]))
    mend(project)
    after = written_graph(project)
    assert project.check().verdict == "READY"
    assert set(graph.edges) <= set(after.edges)
    assert set(after.edges) - set(graph.edges) <= set(nx.transitive_reduction(after).edges)
    assert mend(project).texts == {}


def fewest_waves(graph: nx.DiGraph, scopes: dict[str, set[str]]) -> int:
    """Tries every set of tasks that could form the next wave."""

    @cache
    def needed(done: frozenset) -> int:
        ready = [name for name in graph if name not in done and done.issuperset(graph[name])]
        waves = (wave for size in range(len(ready)) for wave in combinations(ready, size + 1))
        apart = (w for w in waves if not any(scopes[a] & scopes[b] for a, b in combinations(w, 2)))
        return min((1 + needed(done.union(wave)) for wave in apart), default=0)

    return needed(frozenset())


def test_the_wave_count_is_that_of_an_exhaustive_search(project):
    optimal = 0
    for seed in range(200):
        random = Random(seed)
        graph = random_graph(random, random.randint(6, 10), random.random() * 0.3)
        scopes = {name: set(random.sample("abcdefgh", random.randint(1, 3))) for name in graph}
        project.clear()
        for name in graph:
            project.task(name, file_scope=sorted(scopes[name]), depends_on=list(graph[name]))
        waves = fix.mend(project.check()).after.plans[0].waves
        optimal += len(waves) == fewest_waves(graph, scopes)
    print(f"{optimal} of 200 are optimal")
    assert optimal >= 198


def test_1000_tasks_on_one_file_become_one_chain(project):
    for number in range(1000):
        project.task(f"t{number}", file_scope=["a.py (new)"])
    mend(project)
    assert sorted(written_graph(project).edges) == sorted(
        (f"t{n + 1}", f"t{n}") for n in range(999)
    )


def test_a_spike_goes_before_the_risky_task(project):
    project.task("a", risk="high", file_scope=["x (new)"])
    project.task("b", kind="spike", file_scope=["x"])
    assert mend(project).after.plans[0].waves == [["b"], ["a"]]


def test_a_spike_goes_first_even_among_several(project):
    project.task("a", risk="high", file_scope=["x (new)"])
    project.task("b", kind="spike", file_scope=["x"])
    project.task("c", kind="spike")
    assert mend(project).after.plans[0].waves == [["b", "c"], ["a"]]


def test_a_cycle_is_left_to_its_author_and_other_conflicts_are_ordered(project):
    project.task("a", depends_on=["b"])
    project.task("b", depends_on=["a"])
    project.task("c", file_scope=["x (new)"])
    project.task("d", file_scope=["x"])
    before = set(written_graph(project).edges)
    mend(project)
    assert project.rules() == ["dependency-cycle"]
    assert before < set(written_graph(project).edges)


def test_a_guessed_id_is_not_written(project):
    project.task("task-01")
    project.task("task-02", depends_on=["01"])
    assert mend(project).texts == {}


def test_a_waived_conflict_gets_no_edge(project):
    project.config('[[waive]]\nrule = "file-conflict"\nreason = "Append only"\n')
    for name in "ab":
        project.task(name, file_scope=["x (new)"])
    assert mend(project).texts == {}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[]", '["1"]'),
        ("null", '["1"]'),
        ("1", '["1"]'),
        ("[1]", '["1"]'),
        ('[ "z" ]', '[ "z", "1" ]'),
        ('["z"]', '["z", "1"]'),
        ('["Z","z","b","b"]', '["z", "1"]'),
        ('[\r\n\t\t"z"\r\n\t]', '[\r\n\t\t"z",\r\n\t\t"1"\r\n\t]'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_every_other_byte_stays(project, before, after, encoding):
    project.task("1", file_scope=["x (new)"])
    project.task("z")
    project.task("zz", depends_on=["1"])
    text = json.dumps(task("b", title="Tạo 1.50", file_scope=["x"], depends_on="@"), indent="\t")
    text = "\ufeff" + text.replace("\n", "\r\n").replace("/", "\\/")
    file = project.write(f"{TASKS}/b.json", text.replace('"@"', before).encode(encoding))
    mend(project)
    assert file.read_bytes() == text.replace('"@"', after).encode(encoding)


@pytest.mark.posix
def test_permissions_stay(project):
    project.task("a", file_scope=["x (new)"])
    file = project.task("b", file_scope=["x"])
    file.chmod(0o640)
    assert list(mend(project).texts) == [f"{TASKS}/b.json"]
    assert file.stat().st_mode & 0o777 == 0o640


def test_field_names_and_path_spellings(project):
    scope = [".\\src\\a.py (new)", "`b//c/`", "app/\\[id\\]/x", "https://example.com//a"]
    project.task(
        "a", link_id=..., status=..., depends_on=..., file_scope=..., id="a", files_in_scope=scope
    )
    mend(project)
    clean = ["src/a.py (new)", "b/c/", *scope[2:]]
    assert json.loads(project.read(f"{TASKS}/a.json")) == task("a", file_scope=clean)


def test_a_misspelt_depends_on_keeps_its_edges(project):
    project.task("a")
    project.task("b", depends_on=..., dependsOn=["a"])
    mend(project)
    assert json.loads(project.read(f"{TASKS}/b.json")) == task("b", depends_on=["a"])


def test_the_preview_writes_nothing_and_is_a_patch(project):
    for name in "ab":
        project.write(f"{TASKS}/{name}.json", json.dumps(task(name, file_scope=["x (new)"])))
    project.commit()
    preview = project.run("fix")
    assert (preview.returncode, project.git("status", "--short")) == (1, "")
    assert "Waves: 1 -> 2." in preview.stderr
    subprocess.run(["git", "apply"], input=preview.stdout.encode(), cwd=project.root, check=True)
    assert project.check().verdict == "READY"


def test_a_file_that_changed_meanwhile_stops_every_write(project):
    for name in "abc":
        project.task(name, file_scope=["x (new)"])
    mended = fix.mend(project.check())
    project.task("c", title="Edited by hand")
    with pytest.raises(UserError, match="changed while"):
        fix.write(mended)
    assert not written_graph(project).edges


@pytest.mark.parametrize(
    ("first", "second"), [({"depends_on": ["link-2"]}, {}), ({}, {"status": "in_progress"})]
)
def test_no_edge_goes_against_a_misspelt_dependency_or_begun_work(project, first, second):
    project.task("link-001", file_scope=["x (new)"], **first)
    project.task("link-002", file_scope=["x"], **second)
    assert fix.mend(project.check(stage="running")).titles == ["Run link-001 after link-002"]


def test_no_edge_closes_a_cycle_through_a_done_task(project):
    project.task("a", file_scope=["x (new)"], depends_on=["b"])
    project.task("b", status="done", depends_on=["c"])
    project.task("c", file_scope=["x"])
    fix.write(fix.mend(project.check(stage="running")))
    assert project.rules(stage="running") == project.rules(stage="replay") == []


def test_the_fewest_waves_are_found_where_the_first_priorities_miss_them(project):
    """Without the shuffled starts of `conflict_order`, this plan gets four waves."""
    scopes = {"t0": "cd", "t1": "bgh", "t2": "ad", "t3": "a", "t4": "a", "t5": "cg"}
    needs = {"t0": ["t4"], "t2": ["t3", "t1"]}
    for name, files in scopes.items():
        project.task(name, file_scope=list(files), depends_on=needs.get(name, []))
    assert len(mend(project).after.plans[0].waves) == 3


def test_the_preview_of_a_long_checklist_is_a_patch(project):
    lines = [f"- [ ] T{n:04} [P] Edit src/a{n // 2}.py\n" for n in range(1200)]
    project.write("specs/001-app/tasks.md", "".join(lines))
    project.commit()
    preview = project.run("fix")
    subprocess.run(["git", "apply"], input=preview.stdout.encode(), cwd=project.root, check=True)
    assert project.check().verdict == "READY"
