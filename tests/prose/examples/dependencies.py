"""The ids that a Spec Kit task waits for: `?` follows a loose phrase's, and `-` means none."""

from plangate.formats.speckit.dialects import REFERENCES, STANDARD
from plangate.prose import dependencies
from tests.prose import corpus

real = corpus.passages


def judge(text: str) -> str:
    found = []
    for first, last, _, plain in dependencies.stated(text, REFERENCES[STANDARD]):
        name = f"{first}..{last}" if last else first
        found.append(name if plain else f"{name}?")
    return ", ".join(found) or "-"
