"""The files that a report cites, `-` if none, or `all` if the text is one word and a name."""

from plangate.prose import citations
from plangate.syntax.markdown import prose

WORD_LISTS = citations


def judge(text: str) -> str:
    """A text that starts with `issue: ` is the evidence field of an issue."""
    if text.startswith("issue: "):
        found = citations.in_issue(text.removeprefix("issue: "))
        names = [name for name, is_sure in found if is_sure]
    else:
        names = [each.name for each in citations.in_report(text, prose(text), [])]
    return "all" if text.partition(" ")[2] in names else ", ".join(names) or "-"
