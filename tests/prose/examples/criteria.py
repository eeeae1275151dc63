"""What a criterion gets: `pass`, or `block` or `warn` with the words that the finding points at."""

import json

from plangate.prose import criteria


def judge(text: str) -> str:
    found = criteria.judge(text)
    if found is None:
        return "pass"
    tier = "block" if found.blocks else "warn"
    return f"{tier}: {text[found.start : found.end]}"


def real(shared):
    for path in sorted(shared.glob("criteria/*.jsonl")):
        for line in path.read_bytes().splitlines():
            yield json.loads(line)["text"]
