"""Find the runs of soft words in a criterion."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from plangate.prose.criteria import context_words, kinds, vague_words
from plangate.prose.criteria.tokens import BREAK


class Claim(NamedTuple):
    """The run `words[start:end]` of soft words, with the verbs and joiners that bind them."""

    start: int
    end: int
    kind: kinds.Kind
    before_noun: bool


_VERBS = context_words.BEHAVES | context_words.LIGHT_VERBS
_BINDERS = context_words.AUXILIARIES | context_words.DEGREES | context_words.JOINERS
_IN_RUN = vague_words.SOFT | _VERBS | _BINDERS
_RUN_ENDS = vague_words.SOFT | (_VERBS - context_words.BROAD)
_AFTER_PREDICATE = (_BINDERS - context_words.DETERMINERS).union(
    context_words.PREPOSITIONS,
    context_words.CONDITIONS,
    vague_words.words(f"{BREAK} like right according together everywhere despite"),
)
_AFTER_NOUN = _AFTER_PREDICATE | context_words.DETERMINERS | context_words.RESULTS
_STATES_AND_AIMS = vague_words.FINISHED | vague_words.READY | vague_words.IMPROVED
_NO_IMPRESSION = context_words.PREPOSITIONS | vague_words.words("up like the identical unchanged")
_BEFORE_VERB = _BINDERS | {"it", "they", "to", "still"}


def find(words: list[str]) -> Iterator[Claim]:
    """Yield each run of soft words that makes a claim."""
    end = 0
    for at, word in enumerate(words):
        if word in vague_words.SOFT and at >= end and not _is_aside(words, at):
            start, end = _run(words, at)
            run, noun = words[start:end], _noun_phrase(words[end:])
            if kind := kinds.before_noun(set(run), noun) if noun else kinds.of_predicate(run):
                yield Claim(start, end, kind, bool(noun))


def _is_aside(words: list[str], at: int) -> bool:
    """Spot a noun ("remaining work"), a value ("set to done") or a reason ("for easy access")."""
    before = words[at - 1] if at else ""
    if words[at] == "work" and at:
        has_subject = before.endswith("s") or before in _BEFORE_VERB or "and" in words[:at]
        return not has_subject and kinds.MANNERS.isdisjoint(words[at + 1 : at + 2])
    if words[at] in vague_words.IMPRESSIONS:  # "looks up", "looks identical"
        return not _NO_IMPRESSION.isdisjoint(words[at + 1 : at + 2])
    if before in ("as", "if", "for", "where", "when"):
        return True
    return before in context_words.PREPOSITIONS and words[at] in _STATES_AND_AIMS


def _noun_phrase(rest: list[str]) -> list[str]:
    if not rest or rest[0] in _AFTER_PREDICATE:
        return []
    return [rest[0], *takewhile(lambda word: word not in _AFTER_NOUN, rest[1:])]


def _run(words: list[str], at: int) -> tuple[int, int]:
    """Widen `words[at]` to its whole predicate, such as "is fully set up and working"."""
    start, end = at, at + 1
    while start and words[start - 1] in _IN_RUN and words[start - 1] not in vague_words.SOFT:
        start -= 1
    while start < at and words[start] in context_words.JOINERS:
        start += 1
    while end < len(words) and words[end] in _IN_RUN:
        end += 1
    while words[end - 1] not in _RUN_ENDS:
        end -= 1
    if words[end - 1] in vague_words.IMPRESSIONS:
        end += len(_noun_phrase(words[end : end + 1]))
    return start, end
