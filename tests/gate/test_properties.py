"""The graph and the overlap logic against brute force, on seeded random input."""

import fnmatch
import re
from functools import cache
from itertools import combinations, product
from random import Random

import networkx as nx
import pytest

from plangate.core.globs import Patterns, Shortlist, matches, meet

NAMES = ["".join(letters) for size in (1, 2, 3, 4) for letters in product("ab", repeat=size)]
SHORT = [name for name in NAMES if len(name) < 3]
PATHS = ["/".join(names) for depth in (1, 2, 3, 4) for names in product(SHORT, repeat=depth)]
SEGMENTS = ["a", "b", "ab", "*", "?", "a*", "*b", "?a", "**", "**"]


@cache
def regex(pattern: str) -> re.Pattern:
    """The documented meaning of a pattern, written independently of the trie."""
    *folders, last = pattern.split("/")

    def name(segment):
        return segment.replace("*", "[^/]*").replace("?", "[^/]")

    start = "".join("(?:[^/]+/)*" if each == "**" else name(each) + "/" for each in folders)
    return re.compile(start + (".+" if last in ("", "*", "**") else name(last)))


@cache
def covered(pattern: str) -> frozenset[str]:
    return frozenset(filter(regex(pattern).fullmatch, PATHS))


def random_pattern(random: Random) -> str:
    return "/".join(random.choices(SEGMENTS, k=random.randint(1, 3))) + random.choice(["", "", "/"])


def test_two_names_meet_exactly_when_some_name_matches_both():
    segments = ["".join(each) for size in (1, 2, 3) for each in product("ab*?", repeat=size)]
    shortlist = Shortlist(segments)
    fits = {s: {n for n in NAMES if regex(s + "/x").fullmatch(n + "/x")} for s in segments}
    fits["**"] = fits["*"]
    for a in segments:
        assert {name for name in NAMES if matches(a, name)} == fits[a]
        near = set(shortlist.near(a))
        for b in segments:
            assert (meet(a, b) is not None) == bool(fits[a] & fits[b]), (a, b)
            assert b in near or meet(a, b) is None


def test_classes_meet_exactly_when_fnmatch_finds_a_name_for_both():
    atoms = ["a", "*", "[a-b]", "[b-c]", "[!a]"]
    segments = ["".join(each) for size in (1, 2) for each in product(atoms, repeat=size)]
    names = ["".join(each) for size in (1, 2, 3) for each in product("abcd", repeat=size)]
    fits = {segment: set(fnmatch.filter(names, segment)) for segment in segments}
    shortlist = Shortlist(segments)
    for a, b in product(segments, repeat=2):
        name = meet(a, b)
        assert (name is not None) == bool(fits[a] & fits[b]), (a, b)
        if name is not None:
            assert matches(a, name), (a, b)
            assert b in shortlist.near(a), (a, b)


@pytest.mark.parametrize("seed", range(40))
def test_overlaps_are_those_found_by_listing_paths(seed):
    random = Random(seed)
    patterns = sorted({random_pattern(random) for _ in range(30)})
    trie = Patterns((pattern, pattern) for pattern in patterns)
    found = list(trie.overlaps())
    pairs = {frozenset((a, b)) for a, b, _ in found}
    assert len(pairs) == len(found)
    for a, b, example in found:
        assert regex(a).fullmatch(example) and regex(b).fullmatch(example), (a, b, example)
    assert pairs >= {
        frozenset((a, b)) for a, b in combinations(patterns, 2) if covered(a) & covered(b)
    }
    for path in random.sample(PATHS, 100):
        assert sorted(trie.covering(path)) == [each for each in patterns if path in covered(each)]


def random_graph(random: Random, size: int, density: float, cyclic: bool = False) -> nx.DiGraph:
    """An edge leads from a task to one that it depends on."""
    ids = [f"t{number}" for number in range(size)]
    random.shuffle(ids)
    graph = nx.DiGraph()
    graph.add_nodes_from(ids)
    pairs = [(a, b) for a, b in product(ids, ids) if a != b] if cyclic else combinations(ids, 2)
    graph.add_edges_from(pair for pair in pairs if random.random() < density)
    return graph


ENTRIES = [
    "a/aa",
    "a/ab",
    "b/ab",
    "b/b/aa",
    "a/",
    "b/b/",
    "*/ab",
    "**/aa",
    "a/*b",
    "b/*",
    "ba",
    "bb",
]


@pytest.mark.parametrize("seed", range(120))
def test_conflicts_are_exactly_the_concurrent_overlaps(seed, project):
    random = Random(seed)
    graph = random_graph(random, random.randint(2, 9), random.random() * 0.7)
    scopes = {name: random.sample(ENTRIES, random.randint(1, 2)) for name in graph}
    for name in graph:
        project.task(name, file_scope=scopes[name], depends_on=list(graph[name]))
    files = {name: frozenset().union(*map(covered, scope)) for name, scope in scopes.items()}
    expected = [
        {a, b}
        for a, b in combinations(graph, 2)
        if files[a] & files[b] and not nx.has_path(graph, a, b) and not nx.has_path(graph, b, a)
    ]
    report = project.check()
    named = [set(each.tasks) for each in report.findings if each.rule == "file-conflict"]
    assert all(any(pair <= tasks for tasks in named) for pair in expected)
    for tasks in named:
        assert tasks == set().union(*(pair for pair in expected if pair <= tasks))
    assert report.verdict == ("BLOCKED" if expected else "READY")


@pytest.mark.parametrize("seed", range(60))
def test_cycles_are_real_and_none_is_missed(seed, project):
    random = Random(seed)
    graph = random_graph(random, random.randint(2, 8), random.random() * 0.3, cyclic=True)
    for name in graph:
        project.task(name, depends_on=list(graph[name]))
    cycles = [each.tasks for each in project.check().findings]
    on_a_cycle = {(a, b) for a, b in graph.edges if nx.has_path(graph, b, a)}
    assert {edge for c in cycles for edge in nx.utils.pairwise(c, cyclic=True)} == on_a_cycle
    assert all(len(set(cycle)) == len(cycle) and cycle[0] == min(cycle) for cycle in cycles)


@pytest.mark.parametrize("seed", range(40))
def test_a_task_is_in_the_wave_of_its_longest_chain(seed, project):
    random = Random(seed)
    graph = random_graph(random, random.randint(1, 12), random.random() * 0.5)
    for name in graph:
        project.task(name, depends_on=list(graph[name]))

    def depth(name):
        return max((depth(need) + 1 for need in graph[name]), default=0)

    waves = project.check().plans[0].waves
    assert {name: n for n, wave in enumerate(waves) for name in wave} == {
        n: depth(n) for n in graph
    }
