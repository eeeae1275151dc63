"""Clear most criteria with one pass over their bytes, before any parsing or further import."""

from plangate.prose.criteria import vague_words

# Past these lengths a criterion has too much else in it for the next class of words to matter.
LONGEST = 400  # characters
_SHORT_FOREIGN = 90  # characters
_LONG = 18  # words
_SHORT = 12  # words
_VERY_SHORT = 6  # words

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


_ALWAYS = (
    vague_words.SUBJECTIVE
    | vague_words.PRAISE
    | vague_words.TOLERABLE
    | vague_words.UNMEASURED
    | vague_words.WORKS
)
_IN_LONG = _keys(vague_words.SUBJECTIVE)
_IN_MIDDLING = _IN_LONG | _keys(_ALWAYS - vague_words.SUBJECTIVE)
_IN_SHORT = _IN_MIDDLING | _keys(
    vague_words.SOFT - _ALWAYS - vague_words.COPES - vague_words.PERFORMED
)
_IN_VERY_SHORT = _IN_SHORT | _keys(vague_words.COPES | vague_words.PERFORMED)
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


def rough_words(text: str) -> list[bytes]:
    """Return the runs of ASCII letters, in lower case."""
    return text.encode("ascii", "replace").translate(_LETTERS).split()


def may_be_soft(words: list[bytes]) -> bool:
    """Tell whether the English judge has anything to look at."""
    if len(words) > _SHORT:
        return not (_IN_LONG if len(words) > _LONG else _IN_MIDDLING).isdisjoint(words)
    if not _REMINDERS.isdisjoint(words[:2]):
        return True
    if len(words) > _VERY_SHORT:
        return not _IN_SHORT.isdisjoint(words)
    return not _IN_VERY_SHORT.isdisjoint(words) or b"-".join(words) in _PLACEHOLDERS


def may_be_foreign(text: str, words: list[bytes]) -> bool:
    """Tell whether the judge of other languages has anything to look at."""
    return len(text) <= _SHORT_FOREIGN and not (text.isascii() and FOREIGN.isdisjoint(words))
