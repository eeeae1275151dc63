"""The verdict of a report that has passed Login, where the manifest also has Export."""

from tests.validation.support import LOGIN_AND_EXPORT, verdict_of


def judge(text: str) -> str:
    return verdict_of(f"# Web\n\nLogin: PASS\n\n{text}", LOGIN_AND_EXPORT)
