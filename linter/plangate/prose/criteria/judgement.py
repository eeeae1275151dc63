"""What the judge can say of a criterion."""

from typing import NamedTuple


class Judgement(NamedTuple):
    """A fault in `text[start:end]`. It blocks (vague-criterion) or warns (weak-criterion)."""

    blocks: bool
    start: int
    end: int
    reason: str
    help: str


# Each kind of fault: the clause that follows the quoted words, and how to rewrite.
Fault = tuple[str, str]

PLACEHOLDER: Fault = (
    "stands in for a criterion",
    'write the check itself, such as "`pytest tests/auth` passes"',
)
NO_OUTCOME: Fault = (
    "names nothing to observe",
    'give an action and its result, such as "POST /login with a wrong password returns 401"',
)
NO_FINISH_LINE: Fault = (
    "does not say how to tell",
    'name what exists or passes by then, such as "docs/deploy.md lists every variable"',
)
NO_EXPECTATION: Fault = (
    "does not say what the right result is",
    'state the expected result, such as "an empty file gives exit status 2"',
)
NO_MEASURE: Fault = (
    "sets no limit to measure against",
    'give a number and how to take it, such as "search answers within 200 ms on 10,000 rows"',
)
OPINION: Fault = (
    "is a matter of opinion",
    'say what a reviewer would see, such as "the error names the missing field"',
)
