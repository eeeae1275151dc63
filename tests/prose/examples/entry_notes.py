"""The paths of a scope entry, with `+` before each that is new."""

import json
from collections.abc import Iterator
from pathlib import Path

from plangate.prose import entry_notes

PATTERNS = entry_notes


def judge(text: str) -> str:
    return ", ".join(f"+{path}" if new else path for path, new in entry_notes.parted(text))


def real(shared: Path) -> Iterator[str]:
    for line in (shared / "history/phases.jsonl").read_text(encoding="utf-8").splitlines():
        for plan in json.loads(line)["plans"]:
            yield from plan["declared"]
