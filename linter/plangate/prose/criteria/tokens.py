"""Split English text into lower-case words, with code, numbers and quotations marked."""

import re
from itertools import pairwise
from typing import NamedTuple

from plangate.prose.criteria import context_words, markup, vague_words

NAME = "<name>"  # an identifier, a path or code
COMMAND = "<command>"  # several words of code
VALUE = "<value>"  # a number, a quotation or a comparison
BREAK = "<break>"  # punctuation that ends a statement

_TOKEN = re.compile(
    r"""[^\s,;()*`"“'][^\s,;()*]*(?<![:.!?])|`[^`]*`|"[^"]*"|“[^“”]*”|'[^']*'(?!\w)|[^\s*]"""
)
_BREAKS = vague_words.words("; : . ! ? ( ) — \u2013 - --")

_PHRASES = frozenset(
    word
    for word in vague_words.SOFT.union(
        vague_words.PLACEHOLDERS, context_words.PHRASES, context_words.TERMS
    )
    if "-" in word
)
_LONGEST_PHRASE = 4
_FIRST_PAIRS = frozenset(tuple(phrase.split("-")[:2]) for phrase in _PHRASES)


class Sentence(NamedTuple):
    """The words of `text[start:end]`. The later parts of a joined phrase are in `joined`."""

    words: list[str]
    text: str
    start: int
    end: int
    joined: set[int]

    def span(self, first: int, last: int) -> tuple[int, int]:
        """Return where `words[first:last]` stand. Few criteria need this, so it scans again."""
        spans: list[tuple[int, int]] = []
        for at, token in enumerate(_TOKEN.finditer(self.text, self.start, self.end)):
            spans.append((spans.pop()[0], token.end()) if at in self.joined else token.span())
        return spans[first][0], spans[last - 1][1]


def split(text: str) -> Sentence:
    """Return the words of `text`, with each known phrase as one word."""
    start, end = markup.bounds(text)
    tokens = _TOKEN.findall(text, start, end)
    words = [token if token.isalpha() and token.islower() else _classify(token) for token in tokens]
    sentence = Sentence(words, text, start, end, set())
    if VALUE in words or not vague_words.SOFT.isdisjoint(set(words).difference(tokens)):
        _read_in_place(words, tokens)
    if not _FIRST_PAIRS.isdisjoint(pairwise(words)):
        _join_phrases(sentence)
    return sentence


def _classify(token: str) -> str:
    if token.isalpha():
        # "camelCase" is code; "API" and "WebSocket" are words.
        return NAME if token[0].islower() and token.isascii() else token.lower()
    if token in _BREAKS:
        return BREAK
    if token[0] == "`" and " " in token:
        return COMMAND
    word = token.lower().replace("\u2019", "'")
    if word in context_words.JOINERS or _is_compound(word):
        praises = (
            word.startswith("well-") and word.endswith("ed") and word not in context_words.TERMS
        )
        return "well-made" if praises else word
    return NAME if token[0].isalpha() or token[0] in "`/.-_@" else VALUE


def _is_compound(word: str) -> bool:
    """Accept "drag-and-drop", "it's" and "import/export", but no flag or longer path."""
    parts = word.replace("'", "-").replace("/", "-", 1).split("-")
    return all(map(str.isalpha, parts))


def _read_in_place(words: list[str], tokens: list[str]) -> None:
    """Read the 2 of "Phase 2" as no value, and the "Done" of "moves to Done" as a name."""
    for at, before in enumerate(tokens[:-1], 1):
        if words[at] == VALUE and (
            words[at - 1] in context_words.NUMBERED or words[:at] == ["all"]
        ):
            words[at] = words[at - 1]
        elif words[at] in vague_words.SOFT and tokens[at].istitle() and before.islower():
            words[at] = NAME


def _join_phrases(sentence: Sentence) -> None:
    words = sentence.words
    for at in range(len(words) - 1):
        for end in range(min(at + _LONGEST_PHRASE, len(words)), at + 1, -1):
            if (phrase := "-".join(words[at:end])) in _PHRASES:
                first = at + len(sentence.joined)
                sentence.joined.update(range(first + 1, first + end - at))
                words[at:end] = [phrase]
                break
