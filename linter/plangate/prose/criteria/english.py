"""Judge an English criterion by the sum of its features' weights. See docs/criteria.md."""

import os
from itertools import pairwise

from plangate.diagnostic import Span
from plangate.prose.criteria import context_words, features, tokens, vague_words
from plangate.prose.criteria import judgement as faults
from plangate.prose.criteria.judgement import Judgement
from plangate.prose.criteria.tokens import BREAK, COMMAND, NAME, OTHER, VALUE, Sentence

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.tsv")
# The two thresholds are fitted with the weights, and stored among them.
BLOCK_FROM = "threshold to block"
WARN_FROM = "threshold to warn"

_MOST_WORDS_TO_BLOCK = 10
_ENGLISH = {"auxiliary", "determiner", "condition", "works", "rightly", "fittingly"}
_CHECKS = {"result", "condition", "unchanged", COMMAND, VALUE, BREAK}
# Said of a particular thing, a word of these classes may name its state: "the pod is ready".
_MAY_BE_A_STATE = vague_words.words(
    "finished ready performed right quality clean property impression"
)
# At the start, one of these may name a kind of thing: "Lightweight tags", "Easy mode".
_MAY_START_A_NAME = {"praise", "unmeasured", "improved"}
# The classes that a finding points at along with a soft word: "fully set up and working".
_CLAIM = {*vague_words.CLASSES, "behaves", "light", "degree", "joiner"}

# The first row that shares a class with the claim gives its reason and help.
_FAULTS = (
    ({"subjective"}, faults.OPINION),
    ({"works"}, faults.NO_OUTCOME),
    ({"tolerable", "unmeasured", "improved"}, faults.NO_MEASURE),
    ({"rightly", "fittingly", "right", "copes"}, faults.NO_EXPECTATION),
    ({"praise", "quality", "clean", "property", "impression"}, faults.OPINION),
    ({"finished", "ready", "performed"}, faults.NO_FINISH_LINE),
)


def _read_weights() -> dict[str, float]:
    with open(WEIGHTS_FILE, encoding="utf-8") as lines:
        rows = [line.rstrip().split("\t") for line in lines if not line.startswith("#")]
    return {feature: float(weight) for weight, feature in rows}


WEIGHTS = _read_weights()


def judge(text: str) -> Judgement | None:
    """Return the fault of an English criterion, if it has one."""
    sentence = tokens.split(text)
    if _is_placeholder(sentence):
        return Judgement(True, *sentence.spans[0], *faults.PLACEHOLDER)
    if not is_weighed(sentence):
        return None
    score = weigh(features.of_sentence(sentence), WEIGHTS)
    if score < WEIGHTS[WARN_FROM]:
        return None
    blocks = score >= WEIGHTS[BLOCK_FROM] and may_block(sentence)
    span, fault = _worst_claim(sentence)
    return Judgement(blocks, *span, *fault)


def weigh(found: set[str], weights: dict[str, float]) -> float:
    """Sum the features' weights. Rounding keeps a set's order from changing the result."""
    return round(sum([weights.get(feature, 0) for feature in found]), 2)


def is_weighed(sentence: Sentence) -> bool:
    """Tell whether the sentence has a soft word and is English. Others have "robust" too."""
    if vague_words.CLASSES.keys().isdisjoint(sentence.classes):
        return False
    foreign = sum(word in context_words.FOREIGN or not word.isascii() for word in sentence.words)
    return not foreign or foreign <= sum(name in _ENGLISH for name in sentence.classes)


def may_block(sentence: Sentence) -> bool:
    """Tell whether the sentence is surely no check. Any other only warns, whatever its score."""
    words, classes = sentence.words, sentence.classes
    if len(words) > _MOST_WORDS_TO_BLOCK or classes[0] in ("order", "program"):
        return False
    if not _CHECKS.isdisjoint(classes) or ("," in words and OTHER in classes):
        return False
    if ("rightly", "light") in pairwise(classes):  # "accurately reflects" names what to compare
        return False
    at, *more = features.soft_words(sentence)
    may_be_a_name = at == 0 and classes[at] in _MAY_START_A_NAME
    if more or not (may_be_a_name or classes[at] in _MAY_BE_A_STATE):
        return True
    is_particular = features.content(sentence) or not context_words.THINGS.isdisjoint(words[:at])
    return not is_particular and classes[at] != "property"


def _is_placeholder(sentence: Sentence) -> bool:
    """Accept "TBD", "Criterion 1" and "TODO: decide later", but not "Todo list is sorted"."""
    if not sentence.words or sentence.words[0] not in vague_words.PLACEHOLDERS:
        return False
    first, *rest = sentence.words
    if first in vague_words.REMINDERS and rest[:1] == [BREAK]:
        return {"result", COMMAND, NAME, VALUE}.isdisjoint(sentence.classes)
    return set(rest) <= {first, VALUE if "criteri" in first else first}


def _worst_claim(sentence: Sentence) -> tuple[Span, faults.Fault]:
    """Widen the soft word of greatest weight to the claim that it is part of."""
    classes = sentence.classes
    first = last = max(
        features.soft_words(sentence),
        key=lambda at: weigh(features.of_soft_word(sentence, at), WEIGHTS),
    )
    while first > 0 and classes[first - 1] in _CLAIM:
        first -= 1
    while classes[first] == "joiner":
        first += 1
    while last + 1 < len(classes) and classes[last + 1] in _CLAIM:
        last += 1
    while classes[last] in ("joiner", "degree"):
        last -= 1
    if classes[last : last + 2] == ["impression", OTHER]:  # "feels native"
        last += 1
    claim = classes[first : last + 1]
    fault = next(fault for names, fault in _FAULTS if not names.isdisjoint(claim))
    return (sentence.spans[first][0], sentence.spans[last][1]), fault
