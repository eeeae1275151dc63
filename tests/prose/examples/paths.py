"""The files that a text names: `all` if the text is one name, `-` if it has none."""

from plangate.prose import paths
from tests.prose import corpus

WORD_LISTS = paths
real = corpus.passages


def judge(text: str) -> str:
    names = [text[start:end] for start, end in paths.names(text)]
    if names == [text]:
        return "all, but common" if paths.is_common(text) else "all"
    return ", ".join(names) or "-"
