"""Split English text into lower-case words, with code, numbers and quotations marked."""

import re
from typing import NamedTuple

from plangate.rules.wording import plain, soft

NAME = "<name>"  # an identifier, a path or code
VALUE = "<value>"  # a number, a quotation or a comparison
BREAK = "<break>"  # punctuation that ends a statement

_TOKEN = re.compile(
    r"""([A-Za-z][a-z]*(?:['-][A-Za-z][a-z]*)*(?![^\s,;:.!?)*]|[.:][^\s.*])|[,&+]|[Nn]/[Aa]\b)"""
    r"""|(`[^`]*`|"[^"]*"|“[^“”]*”|'[^']*'(?!\w)|[^\s,;()*]*[^\s,;:.!?()*]|[;:.!?()])"""
)
# A bullet, a tick box or a label such as "AC-2:".
_LEAD = re.compile(r"(?:[^\w`/.-]|- |\[[xX]\]|\d+[.)] |[A-Z]{1,4}-?\d+[:.)]|#\d+ )*")

_KNOWN = (
    soft.SOFT | soft.PLACEHOLDERS | plain.REQUESTS | plain.DEGREES | plain.LIGHT_VERBS
)
_PHRASES = frozenset(word for word in _KNOWN if "-" in word)
_OPENERS = frozenset(phrase.partition("-")[0] for phrase in _PHRASES)


class Sentence(NamedTuple):
    """The words of a criterion and where each stands in its text."""

    words: list[str]
    spans: list[tuple[int, int]]


def split(text: str) -> Sentence:
    """Return the words of `text`, with each known phrase as one word."""
    lead = _LEAD.match(text)
    found = list(
        _TOKEN.finditer(text.rstrip(" \t\r\n.!?*_"), lead.end() if lead else 0)
    )
    words = [(match[1] or "").lower() or _mark(match[2]) for match in found]
    sentence = Sentence(words, [match.span() for match in found])
    for at in range(len(words) - 2, -1, -1):
        if words[at] in _OPENERS:
            _join_phrase(sentence, at)
        elif words[at] in plain.NUMBERED and words[at + 1] == VALUE:
            words[at + 1] = words[at]
    return sentence


def _mark(token: str) -> str:
    """Classify what is not an ordinary word."""
    if token.isalpha():
        return token.lower() if token.isupper() or not token.isascii() else NAME
    if token in ";:.!?()—–--":
        return BREAK
    return NAME if token[0].isalpha() or token[0] in "`/.-_@" else VALUE


def _join_phrase(sentence: Sentence, at: int) -> None:
    words, spans = sentence
    for end in range(min(at + 3, len(words)), at + 1, -1):
        if (phrase := "-".join(words[at:end])) in _PHRASES:
            words[at:end] = [phrase]
            spans[at:end] = [(spans[at][0], spans[end - 1][1])]
            return
