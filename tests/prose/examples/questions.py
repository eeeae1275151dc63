"""The numbers of the lines on which planning notes leave a question open."""

from plangate.prose import question_words
from plangate.prose.questions import open_in
from plangate.syntax.markdown import prose
from tests.prose import corpus

PATTERNS = question_words
real = corpus.documents


def judge(text: str) -> str:
    found = open_in(prose(text), tables_only=False)
    return ", ".join(str(text.count("\n", 0, line.start) + 1) for line, _ in found) or "-"
