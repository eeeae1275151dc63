"""The ways to say nothing, and how much must remain beside each for it to be harmless."""

from typing import NamedTuple

from plangate.prose.criteria import judgement as faults
from plangate.prose.criteria import plain, soft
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

_CLEAN = soft.words("clean cleanly")  # of anything specific, it means that a tool finds no fault
_SUBJECTIVE_ADVERBS = frozenset(w for w in soft.SUBJECTIVE if w.endswith("ly") and "-" not in w)
_FITTING = soft.FITTINGLY | {"proper", "gracefully"}

# The first row that shares a word with the claim decides.
_AS_PREDICATE = (
    (soft.SUBJECTIVE, Kind(AREA, FIGURE, faults.OPINION)),
    (soft.TOLERABLE | soft.UNMEASURED, Kind(AREA, RESULT, faults.NO_MEASURE)),
    (soft.PRAISE - soft.FITTINGLY, Kind(AREA, CONDITION, faults.OPINION)),
    (soft.WORKS, Kind(TOPIC, DETAIL, faults.NO_OUTCOME)),
    (soft.IMPROVED, Kind(NOTHING, CASE, faults.NO_MEASURE)),
    (soft.FITTINGLY - {"properly"}, Kind(NOTHING, RESULT, faults.NO_EXPECTATION)),
    (_FITTING | soft.RIGHT, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (soft.RIGHTLY, Kind(NOTHING, AREA, faults.NO_EXPECTATION)),
    (soft.QUALITY - _CLEAN, Kind(NOTHING, CASE, faults.OPINION)),
    (_CLEAN, Kind(NOTHING, ACTION, faults.OPINION)),
    (soft.READY, Kind(NOTHING, CASE, faults.NO_FINISH_LINE)),
    (soft.FINISHED, Kind(NOTHING, DETAIL, faults.NO_FINISH_LINE)),
    (soft.PERFORMED, Kind(NOTHING, NOTHING, faults.NO_FINISH_LINE)),
    (soft.IMPRESSIONS, Kind(NEVER, CONDITION, faults.OPINION)),
    (soft.PROPERTY - {"accessible"}, Kind(NEVER, ACTION, faults.OPINION)),
    (soft.PROPERTY, Kind(NEVER, NOTHING, faults.OPINION)),
)
# Before a noun that names no particular thing: "clean code", unlike "clean checkout".
_BEFORE_ABSTRACTION = (
    (soft.UNMEASURED | soft.IMPROVED, Kind(NOTHING, CASE, faults.NO_MEASURE)),
    (soft.PRAISE, Kind(NOTHING, CASE, faults.OPINION)),
    (soft.QUALITY | {"consistent", "accurate"}, Kind(NOTHING, DETAIL, faults.OPINION)),
)
_BEFORE_NOUN = (
    (_SUBJECTIVE_ADVERBS, Kind(NOTHING, FIGURE, faults.OPINION)),
    (soft.SUBJECTIVE, Kind(TOPIC, RESULT, faults.OPINION)),
    (soft.TOLERABLE, Kind(NOTHING, RESULT, faults.NO_MEASURE)),
    (soft.UNMEASURED - {"quick"}, Kind(NOTHING, TOPIC, faults.NO_MEASURE)),
    (soft.PRAISE, Kind(NOTHING, DETAIL, faults.OPINION)),
    (soft.IMPROVED, Kind(NOTHING, DETAIL, faults.NO_MEASURE)),
    (_FITTING, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (soft.RIGHT | soft.RIGHTLY | soft.COPES, Kind(NOTHING, NOTHING, faults.NO_EXPECTATION)),
    (soft.QUALITY | soft.PROPERTY, Kind(NEVER, NOTHING, faults.OPINION)),
    (soft.WORKS, Kind(NOTHING, NOTHING, faults.NO_OUTCOME)),
)

_FINITE = plain.BEHAVES | plain.LIGHT_VERBS | plain.AUXILIARIES | soft.WORKS | soft.IMPRESSIONS
_BEHAVIOUR_MANNERS = soft.RIGHTLY | {"ok", "okay"}
MANNERS = _BEHAVIOUR_MANNERS | soft.words("well fine perfectly reliably consistently cleanly")
_ABSTRACT_ENDINGS = ("ing", "ity", "ness", "ance", "ence", "ment")
# After these, "clear", "clean" and "secure" are verbs.
_AFTER_A_VERB = plain.DETERMINERS | soft.words("results errors data memory output messages changes")
_ALWAYS_SOFT = soft.SUBJECTIVE | soft.TOLERABLE


def of_predicate(words: list[str]) -> Kind | None:
    """Classify a run of soft words that ends its clause."""
    run = set(words)
    if run & soft.WORKS and run & MANNERS:
        return _WORKS_RIGHTLY
    participle = words[-1].endswith("ed") and words[-1] not in soft.SOFT
    if run & plain.BEHAVES and run & _BEHAVIOUR_MANNERS and not participle:
        return _BEHAVES_RIGHTLY
    kind = _first_match(_AS_PREDICATE, run)
    if kind and (participle or run.isdisjoint(_FINITE)):
        # Another verb may be a check: "exports orders quickly", "totals are neatly styled".
        return kind._replace(blocks_up_to=min(kind.blocks_up_to, NOTHING))
    return kind


def before_noun(run: set[str], noun: list[str]) -> Kind | None:
    """Classify a run of soft words that the phrase `noun` follows."""
    if run <= soft.QUALITY and noun[0] in _AFTER_A_VERB:
        return None
    if (run & plain.LIGHT_VERBS or run & soft.COPES) and (run - {"correctly"}) & soft.RIGHTLY:
        return _COPES_FITTINGLY
    abstract = noun[-1] in plain.BROAD or noun[-1].endswith(_ABSTRACT_ENDINGS)
    stricter = _BEFORE_ABSTRACTION if abstract and not run & _ALWAYS_SOFT else ()
    return _first_match(stricter + _BEFORE_NOUN, run)


def _first_match(table: tuple[tuple[frozenset[str], Kind], ...], run: set[str]) -> Kind | None:
    return next((kind for members, kind in table if not members.isdisjoint(run)), None)
