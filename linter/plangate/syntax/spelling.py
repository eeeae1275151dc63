"""The name that was probably meant."""

import re
from collections.abc import Iterable, Iterator

from plangate.syntax.text import fold

_LONGEST = 80


def nearest(word: str, choices: Iterable[str]) -> str:
    """The closest of a few fixed choices, however far it is."""
    from difflib import SequenceMatcher

    word = fold(word[:_LONGEST])
    return max(choices, key=lambda choice: SequenceMatcher(None, word, fold(choice)).ratio())


class Speller:
    """Finds a name that is one typo away, at a cost that does not grow with the list."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names: dict[str, set[str]] = {}
        for name in names:
            for key in _typo_keys(name):
                self._names.setdefault(key, set()).add(name)

    def meant(self, word: str) -> str | None:
        """The one name that fits best. None if there is a tie."""
        for key in _typo_keys(word):
            if names := self._names.get(key):
                return next(iter(names)) if len(names) == 1 else None
        return None


def _typo_keys(name: str) -> Iterator[str]:
    """The name without case, punctuation or leading zeros, then with each letter left out.

    Digits are never left out: `step2` is a sibling of `step3`, not a typo for it.
    """
    plain = fold(name[:_LONGEST])
    plain = re.sub(r"(?<![0-9])0+(?=[0-9])", "", plain)
    plain = re.sub(r"(?<![0-9])[\W_]+|[\W_]+(?![0-9])", "", plain)
    yield plain
    if len(plain) > 4:
        yield from (plain[:i] + plain[i + 1 :] for i, c in enumerate(plain) if c.isalpha())
