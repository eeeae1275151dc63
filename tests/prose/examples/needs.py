"""Whether a text needs the last file that it names, or whose output it cites."""

from collections.abc import Iterator
from pathlib import Path

from plangate.prose import needs, paths
from tests.prose import corpus

PATTERNS = needs


def judge(text: str) -> str:
    """A text that starts with `read:` is a list of what to read."""
    is_list = text.startswith("read:")
    text = text.removeprefix("read:")
    spans = paths.tokens(text)
    if spans:
        return "needed" if needs.needs_file(text, *spans[-1], is_reading_list=is_list) else "-"
    return " ".join(text[start:end] for start, end in needs.cited_outputs(text)) or "-"


def real(shared: Path) -> Iterator[str]:
    return corpus.passages(shared)
