"""Measure how much a criterion still says once its soft words are deleted."""

from itertools import pairwise

from plangate.prose.criteria import context_words, vague_words
from plangate.prose.criteria.tokens import BREAK, COMMAND, NAME, VALUE

# What remains, from least to most.
NOTHING = 0  # "The system [works]"
TOPIC = 1  # "Login [works]"
AREA = 2  # "Nested coupon group discounts [work]", "Login [works] on mobile"
ACTION = 3  # "Parser sorts rows [correctly]"
DETAIL = 4  # "Export of archived orders to CSV [works]"
CASE = 5  # "Search [works] with accented names"
CONDITION = 6  # "Search [works] without an index"
RESULT = 7  # "Search [correctly] returns the newest first"
FIGURE = 8  # "Search [is fast]: under 200 ms"

# The most words that a subject of each grade has, not counting empty ones. A compound is two.
_TOPIC_WORDS = 3
_AREA_WORDS = 4
_DETAIL_WORDS = 6

_GRAMMAR = context_words.AUXILIARIES.union(
    context_words.DEGREES,
    context_words.DETERMINERS,
    context_words.PREPOSITIONS,
    context_words.JOINERS,
    [BREAK],
)
_EMPTY = _GRAMMAR.union(context_words.BROAD, context_words.LIGHT_VERBS, vague_words.SOFT)
_NO_ACTION = _GRAMMAR | context_words.BEHAVES
_EMPTY_TAIL = _EMPTY | context_words.SETTINGS
# "For all commands" widens a claim, where "for empty files" narrows it.
_EVERYWHERE = vague_words.words("across all every")
_RESULTS = context_words.RESULTS | {COMMAND}
_DEFINITE = context_words.CONDITIONS | {NAME, VALUE}
_NARROWS_TAIL = context_words.PREPOSITIONS - {"as"}
_NARROWING = (context_words.PREPOSITIONS - {"of"}).union(
    context_words.UNCHANGED, context_words.AUXILIARIES, [BREAK]
)


def around_predicate(subject: list[str], tail: list[str]) -> int:
    """Grade the words on both sides of a claim such as "is robust"."""
    before, after = max(_of_subject(subject), _of_ends(subject)), _of_tail(tail)
    if max(before, after) > DETAIL and _is_empty_clause(subject, tail):
        return ACTION
    return max(before, after)


def around_noun(before: list[str], after: list[str]) -> int:
    """Grade the words on both sides of a claim such as "robust" in "robust parsing"."""
    if VALUE in after or BREAK in after[:-2]:
        return FIGURE  # what follows a colon or a bracket spells the claim out
    if before and before[0] in context_words.ORDERS:
        grade = _of_subject(before[1:] + after)
        return max(grade, CASE if grade else DETAIL)
    grade = _of_subject(before + after)
    if grade == TOPIC and (before or after[-1].endswith(("ed", "wn"))):
        return ACTION  # a statement, where "intuitive search" is only a label
    if grade == DETAIL and before:
        return CASE
    # In "shows an appropriate message" the verb has no object of its own to check.
    hollow = len(before) <= 2 and _EMPTY.issuperset(after) and grade == RESULT
    return DETAIL if hollow and _DEFINITE.isdisjoint(before) else grade


def _of_subject(words: list[str]) -> int:
    if not _RESULTS.isdisjoint(words):
        return RESULT
    content = [word for word in words if word not in _EMPTY]
    if not _DEFINITE.isdisjoint(content):
        return DETAIL if set(content) == {NAME} else CONDITION
    return _of_phrase(words, size=sum(1 + ("-" in word) for word in content))


def _of_phrase(words: list[str], size: int) -> int:
    """Grade a subject that states no result or condition by its size and shape."""
    if size > _DETAIL_WORDS:
        return CASE
    if size > _AREA_WORDS or not _NARROWING.isdisjoint(words):
        return DETAIL
    if _has_verb(words):
        return ACTION if size < _AREA_WORDS else DETAIL
    if size > _TOPIC_WORDS:
        return AREA
    return TOPIC if size else NOTHING


def _of_ends(subject: list[str]) -> int:
    """Return the least grade that the first and last words of a subject give it."""
    if not subject:
        return NOTHING
    if subject[0] in context_words.COMMANDS or subject[-1] in context_words.CHECKABLE:
        return CONDITION
    if subject[0] in context_words.ORDERS:
        return DETAIL
    return TOPIC if subject[-1] in context_words.THINGS else NOTHING


def _of_tail(words: list[str]) -> int:
    if _EMPTY_TAIL.issuperset(words):
        narrows = _NARROWS_TAIL.intersection(words) and _EVERYWHERE.isdisjoint(words[:2])
        return AREA if narrows else NOTHING
    if VALUE in words:
        return FIGURE
    if words[0] == BREAK or not _RESULTS.isdisjoint(words):
        return RESULT
    if not _DEFINITE.isdisjoint(words):
        return CONDITION
    return CASE if _EVERYWHERE.isdisjoint(words[:2]) or "," in words else ACTION


def _has_verb(words: list[str]) -> bool:
    """Spot an unlisted verb by its object ("clicking the row") or its ending ("sorts rows")."""
    return any(
        word not in _NO_ACTION
        and (after in context_words.DETERMINERS or (_is_inflected(word) and after not in _EMPTY))
        for word, after in pairwise(words)
    )


def _is_inflected(word: str) -> bool:
    return word.endswith("s") and not word.endswith(("ss", "us", "is", "'s", "ings", "ics"))


def _is_empty_clause(subject: list[str], tail: list[str]) -> bool:
    """Spot a clause that says nothing beside one that does: "it builds and the code is clean"."""
    start = len(subject) - subject[::-1].index("and") if "and" in subject else 0
    end = tail.index("and") if "and" in tail else len(tail)
    return (
        context_words.CONDITIONS.isdisjoint(subject)
        and not context_words.BROAD.isdisjoint(subject[start:])
        and _of_subject(subject[start:]) == _of_tail(tail[:end]) == NOTHING
    )
