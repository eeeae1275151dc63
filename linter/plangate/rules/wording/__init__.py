"""Judge whether an acceptance criterion names something that can be observed."""

from plangate.rules.wording.judgement import Judgement

__all__ = ["Judgement", "judge"]


def judge(text: str) -> Judgement | None:
    """Return the fault of one criterion, or None when a reviewer could decide it."""
    from plangate.rules.wording import english

    return english.judge(text) if len(text) <= 400 else None
