"""The verdict of a platform's report, where there is no manifest."""

from tests.validation.support import verdict_of


def judge(text: str) -> str:
    return verdict_of(text, [])
