"""The judgements of wording, each with its table of examples. See docs/contributing.md.

A table is examples/NAME.tsv. A row is the expected result, a tab and the text, and `#` starts a
comment. `‹a|b›` gives one example for each choice. `⏎ ␍ ⇥ ␣` are a line feed, a carriage return, a
tab and a space.

A table needs NAME.py beside it, with `judge(text)`. That may add `real(shared)` for texts from real
plans, and `WORD_LISTS` or `PATTERNS`: a module whose every word or alternative needs an example.

As a program, it judges the JSON list of texts on standard input. `flips` runs it in an old tree.
"""

import json
import re
import sys
from importlib import import_module
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

FOLDER = Path(__file__).parent / "examples"
NAMES = sorted(table.stem for table in FOLDER.glob("*.tsv"))
_SIGNS = str.maketrans({"⏎": "\n", "␍": "\r", "⇥": "\t", "␣": " "})


class Example(NamedTuple):
    line: int
    expected: str
    text: str


def judgement(name: str) -> ModuleType:
    return import_module(f"tests.prose.examples.{name}")


def examples(name: str) -> list[Example]:
    found = []
    lines = (FOLDER / f"{name}.tsv").read_text(encoding="utf-8").split("\n")
    for number, line in enumerate(lines, 1):
        if line and not line.startswith("#"):
            expected, text = line.split("\t")
            found += [Example(number, expected, each.translate(_SIGNS)) for each in _expanded(text)]
    return found


def _expanded(text: str) -> list[str]:
    """`‹Add|Edit› a.py` is two texts."""
    pieces = re.split(r"‹(.*?)›", text)
    choices = [piece.split("|") if at % 2 else [piece] for at, piece in enumerate(pieces)]
    return ["".join(chosen) for chosen in product(*choices)]


if __name__ == "__main__":
    judge = judgement(sys.argv[1]).judge
    json.dump([judge(text) for text in json.load(sys.stdin)], sys.stdout)
