"""Draws warnings at random from real plans, to be read and labelled.

PLANGATE_SHARED=FOLDER python -m tests.benchmarks.warnings SEED
"""

import os
import sys
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from tests.support import Workspace

FORMATS = ("gsd", "speckit", "taskmaster", "taskmaster-history", "oh-my-link")
SIZE = 60
MOST_FROM_ONE = 4


def warnings(corpus: Path, project: Workspace):
    """The repository, rule and text of each warning."""
    folders = (path for name in FORMATS for path in (corpus / name).iterdir() if path.is_dir())
    for folder in sorted(folders):
        project.clear()
        project.copy(folder)
        name, listing = folder.name, folder.with_name(f"{folder.name}.tree")
        if folder.parent.name == "oh-my-link":  # a GSD phase, rewritten
            source = name.rpartition("__")[0]
            name, listing = f"{source} (Oh-My-Link)", corpus / "gsd" / f"{source}.tree"
        if listing.exists():
            project.rebuild(listing)
        for each in project.check(stage="replay").warnings:
            if (folder / each.location.path).exists():  # and no empty file of the rebuilt tree
                yield name, each.rule, f"{each.location}\n  {each.message}\n  help: {each.help}"


def main(seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        corpus = Path(os.environ["PLANGATE_SHARED"], "corpus")
        found = list(warnings(corpus, Workspace(Path(scratch, "project").resolve())))
    print(f"{len(found)} warnings: {dict(Counter(rule for _, rule, _ in found))}")
    Random(seed).shuffle(found)
    seen = Counter()
    turns = []
    for repository, rule, text in found:
        seen[repository] += 1
        turns.append((max(seen[repository], MOST_FROM_ONE), f"{rule} {repository} {text}"))
    within = sum(turn == MOST_FROM_ONE for turn, _ in turns)
    print(f"{within} are within {MOST_FROM_ONE} a repository; then each gives one more in turn")
    turns.sort(key=lambda each: each[0])
    for number, (_, text) in enumerate(turns[:SIZE], 1):
        print(f"{number}. {text}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
