"""Whether a step's title needs a `person`, only asks for a `check`, or is `work`.

After `removes: `, whether the text may take a.py away.
"""

import re

from plangate.prose import duties
from tests.prose import corpus

PATTERNS = duties


def real(shared):
    for document in corpus.documents(shared):
        yield from re.findall(r"(?m)^\s*- \[.\] \S+ (.*)", document)


def judge(text: str) -> str:
    if text.startswith("removes: "):
        return "may" if duties.may_remove(text.removeprefix("removes: "), "a.py") else "keeps"
    return duties.duty(text)
