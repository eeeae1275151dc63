"""The features that have weights: the classes of a sentence's words, and where soft words are."""

from itertools import pairwise

from plangate.prose.criteria import vague_words
from plangate.prose.criteria.tokens import COMMAND, NAME, OTHER, VALUE, Sentence

# The classes that still say something once the soft words are deleted.
_CONTENT = {OTHER, NAME, VALUE, COMMAND, "result", "condition", "order", "program", "checkable"}


def soft_words(sentence: Sentence) -> list[int]:
    """Return the positions of the soft words."""
    return [at for at, name in enumerate(sentence.classes) if name in vague_words.CLASSES]


def of_sentence(sentence: Sentence) -> set[str]:
    """Return the sentence's features. Each counts once."""
    classes = sentence.classes
    found = {"base", *classes}
    found.update(f"{left} {right}" for left, right in pairwise(["^", *classes, "$"]))
    found.update(f"words over {count}" for count in range(2, len(classes), 2))
    found.update(f"content over {count}" for count in range(content(sentence)))
    for at in soft_words(sentence):
        found.update(of_soft_word(sentence, at))
    return found


def of_soft_word(sentence: Sentence, at: int) -> set[str]:
    """Return the features that one soft word brings."""
    word, name = sentence.words[at], sentence.classes[at]
    earlier, later = sentence.classes[:at], sentence.classes[at + 1 :]
    left = earlier[-1] if earlier else "^"
    right = later[0] if later else "$"
    found = {
        f"'{word}'",
        f"{left} '{word}'",
        f"'{word}' {right}",
        f"{left} {name} {right}",
        f"{name} with content {_bucket(content(sentence))}",
        f"{name} after {_bucket(len(earlier))} words",
        f"{name} before {_bucket(len(later) + 1)} words",
    }
    for other in set(earlier):
        found.add(f"{other} ... {name}")
        found.add(f"{other} ... soft")
    for other in set(later):
        found.add(f"{name} ... {other}")
        found.add(f"soft ... {other}")
    return found


def content(sentence: Sentence) -> int:
    """Count the words that say something."""
    return len([name for name in sentence.classes if name in _CONTENT])


def _bucket(count: int) -> int:
    """Round down to 0, 2, 4 or 6."""
    return min(count - count % 2, 6)
