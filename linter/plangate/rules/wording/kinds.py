"""The ways to say nothing, and how much must remain beside each for it to be harmless."""

from typing import NamedTuple

from plangate.rules.wording import judgement as faults
from plangate.rules.wording import plain, soft
from plangate.rules.wording.context import (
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
_BROAD_PRAISE = Kind(NOTHING, DETAIL, faults.OPINION)  # "clean code", unlike "clean checkout"

_CLEAN = soft.words("clean cleanly")  # of anything specific, it means that a tool finds no fault
_SUBJECTIVE_ADVERBS = frozenset(
    word for word in soft.SUBJECTIVE if word.endswith("ly") and "-" not in word
)

# The first row that shares a word with the claim decides.
_AS_PREDICATE = (
    (soft.SUBJECTIVE, Kind(AREA, FIGURE, faults.OPINION)),
    (soft.TOLERABLE, Kind(AREA, RESULT, faults.NO_MEASURE)),
    (soft.UNMEASURED, Kind(AREA, RESULT, faults.NO_MEASURE)),
    (soft.PRAISE, Kind(AREA, CONDITION, faults.OPINION)),
    (soft.WORKS, Kind(TOPIC, ACTION, faults.NO_OUTCOME)),
    (soft.IMPROVED, Kind(NOTHING, CASE, faults.NO_MEASURE)),
    (soft.FITTINGLY - {"properly"}, Kind(NOTHING, RESULT, faults.NO_EXPECTATION)),
    (soft.FITTINGLY, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (soft.RIGHTLY, Kind(NOTHING, AREA, faults.NO_EXPECTATION)),
    (soft.RIGHT, Kind(NOTHING, DETAIL, faults.NO_EXPECTATION)),
    (soft.QUALITY - _CLEAN, Kind(NOTHING, CASE, faults.OPINION)),
    (_CLEAN, Kind(NOTHING, ACTION, faults.OPINION)),
    (soft.READY, Kind(NOTHING, CASE, faults.NO_FINISH_LINE)),
    (soft.FINISHED, Kind(NOTHING, DETAIL, faults.NO_FINISH_LINE)),
    (soft.PERFORMED, Kind(NOTHING, NOTHING, faults.NO_FINISH_LINE)),
    (soft.PROPERTY, Kind(NEVER, AREA, faults.OPINION)),
)
_BEFORE_NOUN = (
    (_SUBJECTIVE_ADVERBS, Kind(NOTHING, FIGURE, faults.OPINION)),
    (soft.SUBJECTIVE, Kind(TOPIC, FIGURE, faults.OPINION)),
    (soft.TOLERABLE, Kind(NOTHING, RESULT, faults.NO_MEASURE)),
    (soft.UNMEASURED, Kind(NOTHING, ACTION, faults.NO_MEASURE)),
    (soft.PRAISE, Kind(NOTHING, DETAIL, faults.OPINION)),
    (soft.IMPROVED, Kind(NOTHING, DETAIL, faults.NO_MEASURE)),
    (soft.RIGHT | soft.RIGHTLY | soft.COPES, Kind(NOTHING, NOTHING, faults.NO_EXPECTATION)),
    (soft.QUALITY | soft.PROPERTY, Kind(NEVER, NOTHING, faults.OPINION)),
    (soft.WORKS, Kind(NOTHING, NOTHING, faults.NO_OUTCOME)),
)

_FINITE = plain.BEHAVES | plain.LIGHT_VERBS | plain.AUXILIARIES | soft.WORKS
_BEHAVIOUR_MANNERS = soft.RIGHTLY | {"ok", "okay"}
MANNERS = _BEHAVIOUR_MANNERS | soft.words("well fine perfectly reliably consistently cleanly")
_SOFT_BEFORE_BROAD = soft.QUALITY | {"proper", "consistent"}
# After these, "clear", "clean" and "secure" are verbs.
_AFTER_A_VERB = plain.DETERMINERS | soft.words("results errors data memory output messages changes")
_ALWAYS_SOFT = soft.SUBJECTIVE | soft.TOLERABLE


def of_predicate(run: set[str]) -> Kind | None:
    """Classify a run of soft words that ends its clause."""
    if run & soft.WORKS and run & MANNERS:
        return _WORKS_RIGHTLY
    if run & plain.BEHAVES and run & _BEHAVIOUR_MANNERS:
        return _BEHAVES_RIGHTLY
    kind = _first_match(_AS_PREDICATE, run)
    if kind and kind.blocks_up_to > NOTHING and run.isdisjoint(_FINITE):
        # The verb is then in the subject, and may be a check: "exports orders quickly".
        return kind._replace(blocks_up_to=NOTHING)
    return kind


def before_noun(run: set[str], noun: str) -> Kind | None:
    """Classify a run of soft words that `noun` follows."""
    if run <= soft.QUALITY and noun in _AFTER_A_VERB:
        return None
    if noun in plain.BROAD and run & _SOFT_BEFORE_BROAD and not run & _ALWAYS_SOFT:
        return _BROAD_PRAISE
    return _first_match(_BEFORE_NOUN, run)


def _first_match(table: tuple[tuple[frozenset[str], Kind], ...], run: set[str]) -> Kind | None:
    return next((kind for members, kind in table if not members.isdisjoint(run)), None)
