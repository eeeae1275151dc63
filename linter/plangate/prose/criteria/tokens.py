"""Split English text into lower-case words, and give each its class."""

import re
from itertools import pairwise
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.prose.criteria import context_words, markup, vague_words

# These stand for a word, and are its class too.
NAME = "<name>"  # an identifier or a path
COMMAND = "<command>"  # a flag, or several words of code
VALUE = "<value>"  # a number, a quotation or a comparison
BREAK = "<break>"  # punctuation that ends a statement

OTHER = "other"  # the class of a word in no list

_TOKEN = re.compile(
    r"""\w [\w.]*+ \( [^\s()]* \)                         # load_user(), parse(text)
      | [^\s,;()*`"“'] [^\s,;()*]* (?<![:.!?])            # drag-and-drop, src/a.py, 200ms
      | `[^`]*` | "[^"]*" | “[^“”]*” | '[^']*' (?!\w)     # `make lint`, "Saved"
      | [^\s*]                                            # punctuation
    """,
    re.VERBOSE,
)
_BREAKS = vague_words.words("; : . ! ? ( ) — \u2013 - --")

CLASS_OF = {mark: mark for mark in (NAME, COMMAND, VALUE, BREAK)} | {
    word: name
    for name, words in (context_words.CLASSES | vague_words.CLASSES).items()
    for word in words
}
_LONGEST_PHRASE = 4
_FIRST_PAIRS = {
    tuple(word.split("-")[:2]) for word in (*CLASS_OF, *vague_words.PLACEHOLDERS) if "-" in word
}


class Sentence(NamedTuple):
    words: list[str]
    classes: list[str]
    spans: list[Span]


def split(text: str) -> Sentence:
    """Return the words of `text`, with each known phrase as one word."""
    found = list(_TOKEN.finditer(text, *markup.bounds(text)))
    tokens = [token[0] for token in found]
    spans = [token.span() for token in found]
    words = [token if token.isalpha() and token.islower() else _word(token) for token in tokens]
    _correct_by_context(words, tokens)
    if not _FIRST_PAIRS.isdisjoint(pairwise(words)):
        _join_phrases(words, spans)
    classes = [CLASS_OF.get(word, OTHER) for word in words]
    if NAME in classes and "works" in classes:
        _read_subject_as_words(classes)
    return Sentence(words, classes, spans)


def _word(token: str) -> str:
    if token.isalpha():
        # "camelCase" is code; "API" and "WebSocket" are words.
        return NAME if token[0].islower() and token.isascii() else token.lower()
    if token in _BREAKS:
        return BREAK
    if token.startswith(("--", "`--")) or (token[0] == "`" and " " in token):
        return COMMAND
    word = token.lower().replace("\u2019", "'")
    if word in CLASS_OF:
        return word
    if _is_compound(word):
        return "well-made" if word.startswith("well-") and word.endswith("ed") else word
    return NAME if token[0].isalpha() or token[0] in "`/.-_@" else VALUE


def _is_compound(word: str) -> bool:
    """Accept "drag-and-drop", "it's" and "import/export", but no flag or longer path."""
    parts = word.replace("'", "-").replace("/", "-", 1).split("-")
    return all(map(str.isalpha, parts))


def _correct_by_context(words: list[str], tokens: list[str]) -> None:
    """Read the 2 of "Phase 2" as no value, and the "Done" of "moves to Done" as a name."""
    for at, before in enumerate(tokens[:-1], 1):
        if words[at] == VALUE and words[at - 1] in context_words.NUMBERED:
            words[at] = words[at - 1]
        elif words[at] in vague_words.SOFT and tokens[at].istitle() and before.islower():
            words[at] = NAME


def _read_subject_as_words(classes: list[str]) -> None:
    """Make "parseConfig works correctly" say no more than "Login works correctly"."""
    for at, (verb, manner) in enumerate(pairwise(classes)):
        if verb == "works" and manner in vague_words.CLASSES:
            classes[:at] = [OTHER if each == NAME else each for each in classes[:at]]


def _join_phrases(words: list[str], spans: list[Span]) -> None:
    for at in range(len(words) - 1):
        for end in range(min(at + _LONGEST_PHRASE, len(words)), at + 1, -1):
            phrase = "-".join(words[at:end])
            if phrase in CLASS_OF or phrase in vague_words.PLACEHOLDERS:
                words[at:end] = [phrase]
                spans[at:end] = [(spans[at][0], spans[end - 1][1])]
                break
