"""Whether a task's text `asks` for src/old/a.py to go, only `may` mean that, or `keeps` it."""

from plangate.prose import removals

PATTERNS = removals


def judge(text: str) -> str:
    if not removals.unasked(text, ["src/old/a.py"]):
        return "asks"
    return "may" if removals.may_remove(text, "a.py") else "keeps"
