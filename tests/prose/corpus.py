"""The texts of the real plans, for judgements to be compared on."""

import json
from collections.abc import Iterator
from pathlib import Path


def documents(shared: Path) -> Iterator[str]:
    """Each Markdown file."""
    for path in sorted((shared / "corpus").rglob("*.md")):
        yield path.read_text(encoding="utf-8", errors="replace")


def passages(shared: Path) -> Iterator[str]:
    """Each paragraph of Markdown, and each string of JSON."""
    for document in documents(shared):
        yield from document.split("\n\n")
    for path in sorted((shared / "corpus").rglob("*.json")):
        yield from _strings(json.loads(path.read_bytes()))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
