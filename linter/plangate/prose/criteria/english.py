"""Delete the soft words of an English criterion, and see whether a check remains."""

from itertools import dropwhile

from plangate.prose.criteria import claims, context, context_words, vague_words
from plangate.prose.criteria import judgement as faults
from plangate.prose.criteria.claims import Claim
from plangate.prose.criteria.judgement import Judgement
from plangate.prose.criteria.tokens import BREAK, COMMAND, NAME, VALUE, Sentence, split

_ENGLISH = (
    context_words.AUXILIARIES
    | context_words.DETERMINERS
    | context_words.CONDITIONS
    | vague_words.WORKS
    | vague_words.RIGHTLY
)
_LINKS = context_words.AUXILIARIES | vague_words.IMPRESSIONS
_CHECKS = context_words.RESULTS | {COMMAND, NAME, VALUE}


def judge(text: str) -> Judgement | None:
    """Return the worst fault of an English criterion, if it has one."""
    sentence = split(text)
    words = sentence.words
    if words and words[0] in vague_words.PLACEHOLDERS and _is_placeholder(words):
        return Judgement(True, *sentence.span(0, 1), *faults.PLACEHOLDER)
    found = [fault for claim in claims.find(words) if (fault := _weigh(claim, sentence))]
    if not found or _is_foreign(words):
        return None
    return max(found, key=lambda fault: fault.blocks)


def _is_placeholder(words: list[str]) -> bool:
    """Accept "TBD", "Criterion 1" and "TODO: decide later", but not "Todo list is sorted"."""
    first, *rest = words
    if first in vague_words.REMINDERS and rest[:1] == [BREAK]:
        return _CHECKS.isdisjoint(rest)
    return set(rest) <= {first, VALUE if "criteri" in first else first}


def _weigh(claim: Claim, sentence: Sentence) -> Judgement | None:
    remains = _remains(claim, sentence.words)
    if remains > claim.kind.warns_up_to:
        return None
    first = claim.start
    while first < claim.end - 1 and sentence.words[first] in _LINKS:
        first += 1
    blocks = remains <= claim.kind.blocks_up_to
    return Judgement(blocks, *sentence.span(first, claim.end), *claim.kind.fault)


def _remains(claim: Claim, words: list[str]) -> int:
    """Grade what the criterion says without the claim."""
    subject = list(dropwhile(context_words.REQUESTS.__contains__, words[: claim.start]))
    tail = words[claim.end :]
    if claim.before_noun:
        return context.around_noun(subject, tail)
    return context.around_predicate(subject, tail)


def _is_foreign(words: list[str]) -> bool:
    """Other languages share words such as "robust" and "responsive" with English."""
    foreign = sum(word in context_words.FOREIGN or not word.isascii() for word in words)
    return foreign > sum(word in _ENGLISH for word in words)
