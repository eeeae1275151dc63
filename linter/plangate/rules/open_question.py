"""A question from planning has no answer yet.

Each worker would answer it in its own way. In `.oh-my-link/plans/decisions.md`, an unticked box, an
entry under an open-questions heading, and an empty or TBD answer all count. In the current
`CONTEXT.md`, an empty or TBD Decision cell does. A question mark alone does not. Where several
features in `history/` are live and `plan.md` names none, the `CONTEXT.md` of each is read.

So does an entry of `decisions.md` that is tagged `OPEN:` or `Status: open`. English and Vietnamese
are read. Code fences and comments are not.

To close a question, add `Answer:` or `Decision:`, tick it, strike it out or mark it `(resolved)`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import quote


def check(context: Context) -> Iterator[Fault]:
    for text, place in context.plan.questions:
        help = 'write the answer in its cell or after "Answer:", or tick its box'
        yield Fault(f"open question: {quote(text, 120)}", help, place)
