"""Whether a step's title needs a `person`, only asks for a `check`, or is `work`."""

import re

from plangate.prose import duties
from tests.prose import corpus

PATTERNS = duties


def real(shared):
    for document in corpus.documents(shared):
        yield from re.findall(r"(?m)^\s*- \[.\] \S+ (.*)", document)


def judge(text: str) -> str:
    title, _, rest = text.partition("\n")
    return duties.duty(title, rest)
