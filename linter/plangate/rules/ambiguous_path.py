"""A scope entry could mean several different files.

`auth/index.ts` is not in the project, but `web/auth/index.ts` and `api/auth/index.ts` both are. The
worker would have to guess, and conflicts cannot be ruled out. An entry is not ambiguous if its
folder exists or holds another entry of the plan: then it is simply new.

An entry past a limit, such as braces that expand to hundreds of paths, is reported here too.

Write the path from the project root, or mark it as new.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.scopes import owners, place
from plangate.diagnostic import Fault
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    yield from context.scopes.refusals("ambiguous")
    if "tree" not in context.plan.states:
        return
    for area, meant, ambiguous in context.missing:
        if ambiguous:
            tasks = owners(area.claims)
            message = f"{join(tasks, 3)}: {area} could be {join(meant, 4, 'or')}"
            help = "write the path from the project root; if it is new, list it in new_files"
            yield Fault(message, help, place(area.claims[0]), tasks, subject=area.pattern)
