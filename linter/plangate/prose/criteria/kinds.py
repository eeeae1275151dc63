"""The ways to say nothing, and how much must remain beside each for it to be harmless."""

from typing import NamedTuple

from plangate.prose.criteria import context_words, vague_words
from plangate.prose.criteria import judgement as faults
from plangate.prose.criteria.context import (
    ACTION,
    AREA,
    CASE,
    CONDITION,
    DETAIL,
    FIGURE,
    NOTHING,
    RESULT,
    TOPIC,
)

NEVER = -1


class Kind(NamedTuple):
    """It blocks, or warns, when no more than the given grade remains."""

    blocks_up_to: int
    warns_up_to: int
    fault: faults.Fault


_WORKS_RIGHTLY = Kind(AREA, CASE, faults.NO_OUTCOME)  # "works correctly"
_BEHAVES_RIGHTLY = Kind(TOPIC, CASE, faults.NO_EXPECTATION)  # "renders correctly"
_COPES_FITTINGLY = Kind(NOTHING, CASE, faults.NO_EXPECTATION)  # "properly handles retries"

_CLEAN = vague_words.words(
    "clean cleanly"
)  # of anything specific, it means that a tool finds no fault
_SUBJECTIVE_ADVERBS = frozenset(
    w for w in vague_words.SUBJECTIVE if w.endswith("ly") and "-" not in w
)
_FITTING = vague_words.FITTINGLY | {"proper", "gracefully"}

# The first row that shares a word with the claim decides.
_AS_PREDICATE = (
    (vague_words.SUBJECTIVE, Kind(AREA, FIGURE, faults.OPINION)),
    (vague_words.TOLERABLE | vague_words.UNMEASURED, Kind(AREA, RESULT, faults.NO_MEASURE)),
    (vague_words.PRAISE - vague_words.FITTINGLY, Kind(AREA, CONDITION, faults.OPINION)),
    (vague_words.WORKS, Kind(TOPIC, DETAIL, faults.NO_OUTCOME)),
    (vague_words.IMPROVED, Kind(NOTHING, CASE, faults.NO_MEASURE)),
    (vague_words.FITTINGLY - {"properly"}, Kind(NOTHING, RESULT, faults.NO_EXPECTATION)),
    (_FITTING | vague_words.RIGHT, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (vague_words.RIGHTLY, Kind(NOTHING, AREA, faults.NO_EXPECTATION)),
    (vague_words.QUALITY - _CLEAN, Kind(NOTHING, CASE, faults.OPINION)),
    (_CLEAN, Kind(NOTHING, ACTION, faults.OPINION)),
    (vague_words.READY, Kind(NOTHING, CASE, faults.NO_FINISH_LINE)),
    (vague_words.FINISHED, Kind(NOTHING, DETAIL, faults.NO_FINISH_LINE)),
    (vague_words.PERFORMED, Kind(NOTHING, NOTHING, faults.NO_FINISH_LINE)),
    (vague_words.IMPRESSIONS, Kind(NEVER, CONDITION, faults.OPINION)),
    (vague_words.PROPERTY - {"accessible"}, Kind(NEVER, ACTION, faults.OPINION)),
    (vague_words.PROPERTY, Kind(NEVER, NOTHING, faults.OPINION)),
)
# Before a noun that names no particular thing: "clean code", unlike "clean checkout".
_BEFORE_ABSTRACTION = (
    (vague_words.UNMEASURED | vague_words.IMPROVED, Kind(NOTHING, CASE, faults.NO_MEASURE)),
    (vague_words.PRAISE, Kind(NOTHING, CASE, faults.OPINION)),
    (vague_words.QUALITY | {"consistent", "accurate"}, Kind(NOTHING, DETAIL, faults.OPINION)),
)
_BEFORE_NOUN = (
    (_SUBJECTIVE_ADVERBS, Kind(NOTHING, FIGURE, faults.OPINION)),
    (vague_words.SUBJECTIVE, Kind(TOPIC, RESULT, faults.OPINION)),
    (vague_words.TOLERABLE, Kind(NOTHING, RESULT, faults.NO_MEASURE)),
    (vague_words.UNMEASURED - {"quick"}, Kind(NOTHING, TOPIC, faults.NO_MEASURE)),
    (vague_words.PRAISE, Kind(NOTHING, DETAIL, faults.OPINION)),
    (vague_words.IMPROVED, Kind(NOTHING, DETAIL, faults.NO_MEASURE)),
    (_FITTING, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (
        vague_words.RIGHT | vague_words.RIGHTLY | vague_words.COPES,
        Kind(NOTHING, NOTHING, faults.NO_EXPECTATION),
    ),
    (vague_words.QUALITY | vague_words.PROPERTY, Kind(NEVER, NOTHING, faults.OPINION)),
    (vague_words.WORKS, Kind(NOTHING, NOTHING, faults.NO_OUTCOME)),
)

_FINITE = (
    context_words.BEHAVES
    | context_words.LIGHT_VERBS
    | context_words.AUXILIARIES
    | vague_words.WORKS
    | vague_words.IMPRESSIONS
)
_BEHAVIOUR_MANNERS = vague_words.RIGHTLY | {"ok", "okay"}
MANNERS = _BEHAVIOUR_MANNERS | vague_words.words(
    "well fine perfectly reliably consistently cleanly"
)
_ABSTRACT_ENDINGS = ("ing", "ity", "ness", "ance", "ence", "ment")
# After these, "clear", "clean" and "secure" are verbs.
_AFTER_A_VERB = context_words.DETERMINERS | vague_words.words(
    "results errors data memory output messages changes"
)
_ALWAYS_SOFT = vague_words.SUBJECTIVE | vague_words.TOLERABLE


def of_predicate(words: list[str]) -> Kind | None:
    """Classify a run of soft words that ends its clause."""
    run = set(words)
    if run & vague_words.WORKS and run & MANNERS:
        return _WORKS_RIGHTLY
    participle = words[-1].endswith("ed") and words[-1] not in vague_words.SOFT
    if run & context_words.BEHAVES and run & _BEHAVIOUR_MANNERS and not participle:
        return _BEHAVES_RIGHTLY
    kind = _first_match(_AS_PREDICATE, run)
    if kind and (participle or run.isdisjoint(_FINITE)):
        # Another verb may be a check: "exports orders quickly", "totals are neatly styled".
        return kind._replace(blocks_up_to=min(kind.blocks_up_to, NOTHING))
    return kind


def before_noun(run: set[str], noun: list[str]) -> Kind | None:
    """Classify a run of soft words that the phrase `noun` follows."""
    if run <= vague_words.QUALITY and noun[0] in _AFTER_A_VERB:
        return None
    if (run & context_words.LIGHT_VERBS or run & vague_words.COPES) and (
        run - {"correctly"}
    ) & vague_words.RIGHTLY:
        return _COPES_FITTINGLY
    abstract = noun[-1] in context_words.BROAD or noun[-1].endswith(_ABSTRACT_ENDINGS)
    stricter = _BEFORE_ABSTRACTION if abstract and not run & _ALWAYS_SOFT else ()
    return _first_match(stricter + _BEFORE_NOUN, run)


def _first_match(table: tuple[tuple[frozenset[str], Kind], ...], run: set[str]) -> Kind | None:
    return next((kind for members, kind in table if not members.isdisjoint(run)), None)
