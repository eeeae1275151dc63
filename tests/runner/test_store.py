"""The store writes some of git's objects itself, and packs those of a large project."""

import random

from plangate.runner.trees.git_tree import GitTree
from plangate.runner.trees.store import Store
from tests.runner.support import LINES, configure, diff, files, run, verdict


def test_trees_are_those_that_git_would_write(project):
    project.touch("any")
    store, chance = Store(str(project.root)), random.Random(1)
    store.create(str(project.root))
    tree, blob = GitTree(store.put), store.put(b"x")
    paths = ["a.b", "a/b", "a/c/d", "a-b", "a0", "é/\udcff", "a/c.d", "z/y/x/w", "a b/\n"]
    for _ in range(15):
        entries = ["", f"100644 {blob}", f"100755 {blob}", f"120000 {blob}"]
        change = [(path, chance.choice(entries)) for path in chance.sample(paths, 4)]
        rows = "".join(f"{entry or '0 ' + blob}\t{path}\0" for path, entry in change)
        given = rows.encode(errors="surrogateescape")
        store.git("update-index", "-z", "--index-info", given=given)
        assert tree.update(change) == store.git("write-tree").decode().strip()


def test_packed_files_are_shown_and_restored(project):
    for number in range(150):
        project.write(f"lib/{number}.txt", f"{LINES}{number}\n")
    (project.root / "lib/1.txt").chmod(0o600)
    project.task("a", file_scope=["lib/"])
    configure(project, "rm lib/0.txt lib/1.txt; echo more >>lib/2.txt")
    project.commit()
    before = files(project)
    assert verdict(run(project)) == "PASS"
    assert "+more" in diff(project)
    project.run("undo", "a")
    assert files(project) == before
    readable = [(project.root / f"lib/{n}.txt").stat().st_mode & 0o044 for n in (0, 1)]
    assert readable == [0o044, 0]
