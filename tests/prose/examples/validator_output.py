"""The verdicts in what a task's validator prints, or `-` if it states none."""

from plangate.prose.verdicts import in_output


def judge(text: str) -> str:
    return " ".join(in_output(text)) or "-"
