"""What a text wants done with the last file that it names."""

from collections.abc import Iterator
from pathlib import Path

from plangate.prose import intent_words, paths
from plangate.prose.intent import intent
from tests.prose import corpus

WORD_LISTS = intent_words
PATTERNS = intent_words


def judge(text: str) -> str:
    """`»` stands before the file that is meant, where that is not the last."""
    before, mark, after = text.partition("»")
    spans = paths.names(before + after)
    if mark:
        spans = [span for span in spans if span[0] >= len(before)][:1]
    return intent(before + after, *spans[-1]) if spans else "-"


def real(shared: Path) -> Iterator[str]:
    for passage in corpus.passages(shared):
        for start, end in paths.names(passage):
            yield f"{passage[max(0, start - 400) : start]}»{passage[start : end + 100]}"
