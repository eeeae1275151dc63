"""Delete the soft words of an English criterion, and see whether a check remains."""

from plangate.rules.wording import judgement as faults
from plangate.rules.wording import plain, soft
from plangate.rules.wording.judgement import Judgement
from plangate.rules.wording.tokens import split

_EMPTY = (
    soft.SOFT
    | plain.AUXILIARIES
    | plain.DEGREES
    | plain.DETERMINERS
    | plain.PREPOSITIONS
    | plain.JOINERS
    | plain.REQUESTS
    | plain.BROAD
    | plain.LIGHT_VERBS
)


def judge(text: str) -> Judgement | None:
    """Return the fault of an English criterion, if it has one."""
    words, spans = split(text)
    if len(words) == 1 and words[0] in soft.PLACEHOLDERS:
        return Judgement(True, *spans[0], *faults.PLACEHOLDER)
    marked = [at for at, word in enumerate(words) if word in soft.SOFT]
    if not marked:
        return None
    short = (
        len(words) <= 5
        and words[-1] in soft.WORKS | soft.RIGHTLY
        and words[marked[0]] in soft.WORKS
    )
    if short or _EMPTY.issuperset(words):
        return Judgement(
            True, spans[marked[0]][0], spans[marked[-1]][1], *faults.NO_OUTCOME
        )
    for at in marked:
        if words[at] in soft.SUBJECTIVE:
            return Judgement(False, *spans[at], *faults.OPINION)
    return None
