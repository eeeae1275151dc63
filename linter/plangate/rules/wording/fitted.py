"""Weigh a short English criterion that the rules let pass. This only ever warns."""

from functools import lru_cache

from plangate.rules.wording import claims, context, english, plain, sieve, soft, weights
from plangate.rules.wording.judgement import NO_OUTCOME, Judgement
from plangate.rules.wording.tokens import BREAK, COMMAND, NAME, VALUE, split

_WARNS_ABOVE = -0.4  # log-odds: a chance of two in five

_CLASSES = {
    "auxiliary": plain.AUXILIARIES,
    "behaves": plain.BEHAVES,
    "break": {BREAK},
    "broad": plain.BROAD,
    "checkable": plain.CHECKABLE,
    "concrete": {COMMAND, NAME, VALUE},
    "condition": plain.CONDITIONS,
    "copes": soft.COPES,
    "degree": plain.DEGREES,
    "determiner": plain.DETERMINERS,
    "finished": soft.FINISHED | soft.READY,
    "improved": soft.IMPROVED,
    "joiner": plain.JOINERS,
    "light": plain.LIGHT_VERBS,
    "order": plain.ORDERS,
    "performed": soft.PERFORMED,
    "praise": soft.SUBJECTIVE | soft.PRAISE | soft.TOLERABLE | soft.UNMEASURED,
    "preposition": plain.PREPOSITIONS,
    "quality": soft.QUALITY | soft.PROPERTY,
    "request": plain.REQUESTS,
    "result": plain.RESULTS,
    "right": soft.RIGHT,
    "rightly": soft.RIGHTLY,
    "unchanged": plain.UNCHANGED,
    "works": soft.WORKS,
}


def judge(text: str) -> Judgement | None:
    """Return a warning if the words and the shape of `text` are those of vague criteria."""
    sentence = split(text)
    words = sentence.words
    if not _is_plain_english(words):
        return None
    table = weights.table("features")
    shape = sum(table.get(name.encode(), 0) * value for name, value in features(words).items())
    if shape + weights.word_score(sieve.rough_words(text)) <= _WARNS_ABOVE:
        return None
    if claim := _nearest_claim(words):
        return english.point_at(claim, sentence, blocks=False)
    return Judgement(False, sentence.start, sentence.end, *NO_OUTCOME)


def _is_plain_english(words: list[str]) -> bool:
    """Leave figures, quotations and terms of the trade to the rules, which can read them."""
    if len(words) < 2 or VALUE in words or not plain.TERMS.isdisjoint(words):
        return False
    return all(map(str.isascii, words)) and not english.is_foreign(words)


def features(words: list[str]) -> dict[str, float]:
    """Describe a criterion by its size, its classes of word and what the rules made of it."""
    found = {
        "always": 1,
        "length": len(words) ** 0.5 / 2,
        "content": sum(word not in context.EMPTY for word in words) ** 0.5,
        "broadness": 3 * sum(word in plain.BROAD for word in words) / len(words),
    }
    for place, part in ("has", words), ("first", words[:1]), ("last", words[-1:]):
        found |= {f"{place}-{name}": 1 for word in part for name in _classes(word)}
    if claim := _nearest_claim(words):
        found |= _claim_features(claim, words)
    return found


@lru_cache(maxsize=4096)
def _classes(word: str) -> list[str]:
    return [name for name, members in _CLASSES.items() if word in members]


def _claim_features(claim: claims.Claim, words: list[str]) -> dict[str, float]:
    margin = _margin(claim, words)
    return {
        "claim": 1,
        "claim-warns": margin <= 0,
        "claim-margin": max(-3, min(margin, 4)) / 3,
        "claim-remains": english.remains(claim, words) / 4,
        "claim-before-noun": claim.before_noun,
        "claim-ends": claim.end == len(words),
    }


def _nearest_claim(words: list[str]) -> claims.Claim | None:
    if soft.SOFT.isdisjoint(words):
        return None
    return min(claims.find(words), key=lambda claim: _margin(claim, words), default=None)


def _margin(claim: claims.Claim, words: list[str]) -> int:
    """Count the grades by which a claim escapes the rules' warning."""
    return english.remains(claim, words) - claim.kind.warns_up_to
