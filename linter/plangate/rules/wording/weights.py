"""The weights that tests/wording/fit.py fits. A positive one speaks for vagueness."""

import os
from functools import cache
from itertools import repeat

FOLDER = os.path.dirname(__file__)

# With a lower word score, a criterion is seldom vague, and parsing them all triples the cost.
_WORTH_PARSING = 1.0


@cache
def table(name: str) -> dict[bytes, float]:
    """Read a file in which each line is a weight and then the keys that have it."""
    weights: dict[bytes, float] = {}
    with open(os.path.join(FOLDER, f"{name}.txt"), "rb") as lines:
        for weight, *keys in map(bytes.split, lines):
            weights.update(zip(keys, repeat(float(weight))))
    return weights


def word_score(words: list[bytes]) -> float:
    """Tell how abstract or evaluative the words are. Observable things score below zero."""
    scale: float = len(words) ** -0.5
    return sum(map(table("words").get, words, repeat(0.0))) * scale


def may_be_vague(words: list[bytes]) -> bool:
    """Pass abstract words only, and three in four must be known: other languages are not."""
    if word_score(words) < _WORTH_PARSING:
        return False
    return 4 * sum(map(table("words").__contains__, words)) >= 3 * len(words)
