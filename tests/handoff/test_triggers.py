import pytest

from plangate.handoff.triggers import matches


@pytest.mark.parametrize(
    ("on", "listens", "words"),
    [
        ("push", True, "are enabled"),
        ("[pull_request, push]", True, "are enabled"),
        ("{push: }", True, "are enabled"),
        ("{push: {branches: ['feature/**'], paths: ['src/**']}}", True, "are enabled"),
        ("{push: {branches: [main]}}", False, "(branches: main)"),
        ("{push: {branches: ['**', '!feature/*']}}", False, "leaves this branch out"),
        ("{push: {branches-ignore: 'feature/*'}}", False, "(branches-ignore: feature/*)"),
        ("{push: {tags: ['v*']}}", False, "tags only"),
        ("{push: {paths: ['docs/**']}}", True, "every file that this commit changes"),
        ("{push: {paths-ignore: ['**.py']}}", True, "every file that this commit changes"),
        ("pull_request", False, "needs an open one"),
        ("[schedule, workflow_dispatch]", False, "only on schedule and workflow_dispatch"),
        ("[push", True, "is not valid YAML"),
    ],
)
def test_why_no_run_appeared(project, push, handoff, monkeypatch, on, listens, words):
    project.write(".github/workflows/ci.yml", f"\ufeffname: CI\r\non: {on}\r\n")
    project.commit()
    project.git("checkout", "-q", "-b", "feature/cart")
    project.write("src/cart.py")
    push()
    project.write(".github/workflows/ci.yml", "on: not-committed")
    monkeypatch.chdir("src")
    status, out, _ = handoff()
    assert status == 1
    assert words in out
    assert ("No workflow listens for a push to branch feature/cart" in out) != listens


def test_reasons_in_the_commit(push, handoff):
    first = push("Tidy up [skip ci]")
    push()
    out = handoff("--sha", first).out
    assert all(words in out for words in ("[skip ci]", "later commits", "no workflow file"))


@pytest.mark.parametrize(
    ("pattern", "yes", "no"),
    [
        ("team/*", "team/a", "team/a/b"),
        ("team/**", "team/a/b", "team"),
        ("**/go.mod", "go.mod", "cargo.mod"),
        ("a/**/*.md", "a/b.md", "b/a/b.md"),
        ("**.py", "a/b.py", "a/bxpy"),
        ("*.tsx?", "a.ts", "a.tsxx"),
        ("r[0-9]+.[1x]", "r25.x", "r.1"),
        (r"c\+\+", "c++", "cc"),
        ("*a" * 40 + "b", "a" * 200 + "b", "a" * 200),
    ],
)
def test_filter_patterns(pattern, yes, no):
    assert matches(pattern, yes)
    assert not matches(pattern, no)
