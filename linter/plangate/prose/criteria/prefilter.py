"""Clear most criteria with one pass over their bytes, before any parsing or further import."""

from collections.abc import Iterable

from plangate.prose.criteria import vague_words

# A longer criterion says too much else for a soft word to decide it.
MOST_CHARACTERS = 400
_MOST_WORDS = 14
_MOST_FOREIGN_CHARACTERS = 90
_LONGEST_PLACEHOLDER = 4  # words

_LETTERS = bytes(byte if 97 <= byte <= 122 else 32 for byte in bytes(range(256)).lower())
_EVERYDAY = vague_words.words("without should does it is the and up production nothing with")


def _keys(words: frozenset[str]) -> frozenset[bytes]:
    return frozenset(
        " ".join(_key(word) if "-" in word else word for word in words).encode().split()
    )


def _key(phrase: str) -> str:
    """Return the part of a phrase that is least likely to stand in a sound criterion."""
    parts = phrase.split("-")
    return max(parts, key=lambda part: (part in vague_words.SOFT, part not in _EVERYDAY, len(part)))


_SOFT = _keys(vague_words.SOFT)
_PLACEHOLDERS = frozenset(" ".join(vague_words.PLACEHOLDERS).replace("/", "-").encode().split())
_REMINDERS = _keys(vague_words.REMINDERS) | {b"n"}

# One of these is in every phrase that `foreign` knows in Latin script.
FOREIGN = _keys(
    vague_words.words("""
    funciona funcionan funcionam funcionar funcionando funcione funcionen funcionem funcionamiento
    funcionamento hecho listo terminado completado feito concluido tudo bien correcto definir
    pendiente hoat chay viec hanh xong hoan moi
""")
)
_SUSPECT = _SOFT | _REMINDERS | FOREIGN


def rough_words(text: str) -> list[bytes]:
    """Return the runs of ASCII letters, in lower case."""
    return text.encode("ascii", "replace").translate(_LETTERS).split()


def suspects(texts: Iterable[str]) -> set[str]:
    """Return the criteria that are short, are not ASCII or have a listed word."""
    found = set()
    for text in texts:
        words = rough_words(text)
        is_short = len(words) <= _LONGEST_PLACEHOLDER
        if is_short or not text.isascii() or not _SUSPECT.isdisjoint(words):
            found.add(text)
    return found


def may_be_soft(text: str, words: list[bytes]) -> bool:
    """Tell whether the English judge has anything to look at."""
    if not _SOFT.isdisjoint(words) or not _REMINDERS.isdisjoint(words[:2]):
        return len(text.split()) <= _MOST_WORDS
    return len(words) <= _LONGEST_PLACEHOLDER and b"-".join(words) in _PLACEHOLDERS


def may_be_foreign(text: str, words: list[bytes]) -> bool:
    """Tell whether the judge of other languages has anything to look at."""
    if len(text) > _MOST_FOREIGN_CHARACTERS:
        return False
    return not text.isascii() or not FOREIGN.isdisjoint(words)
