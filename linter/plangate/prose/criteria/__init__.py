"""Judge whether an acceptance criterion names something that can be observed."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module

from plangate.prose.criteria import prefilter
from plangate.prose.criteria.judgement import PLACEHOLDER, Judgement

__all__ = ["Judgement", "judge", "judge_all"]


def judge_all(texts: Iterable[str]) -> dict[str, Judgement]:
    """Return the faulty criteria among these. Most are cleared by one look at their words."""
    judged = {text: judge(text) for text in prefilter.suspects(texts)}
    return {text: judgement for text, judgement in judged.items() if judgement}


def judge(text: str) -> Judgement | None:
    """Return the fault of one criterion, or None when a reviewer could decide it."""
    if len(text) > prefilter.MOST_CHARACTERS:
        return None
    words = prefilter.rough_words(text)
    if not words and (mark := text.strip()) and not any(map(str.isalnum, mark)):
        return Judgement(True, text.index(mark), len(text.rstrip()), *PLACEHOLDER)
    if prefilter.may_be_foreign(text, words) and (found := _load("foreign")(text)):
        return found
    return _load("english")(text) if prefilter.may_be_soft(text, words) else None


@cache
def _load(name: str) -> Callable[[str], Judgement | None]:
    """Import a judge at its first use: a plan with sound criteria never pays for it."""
    judge: Callable[[str], Judgement | None] = import_module(f"{__name__}.{name}").judge
    return judge
