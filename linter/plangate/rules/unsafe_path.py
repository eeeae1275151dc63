"""A path leaves the project, or lies inside `.git`.

A worker would be told that it may change files which no review or revert covers. Absolute paths,
`..`, `~` and symbolic links that lead outside all count.

A folder that is committed as a link to outside is its owner's choice, and only warns. So does a GSD
path under a home folder that this machine lacks, since that is probably the author's own checkout.

Write paths relative to the project root.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.scopes import owners, place
from plangate.diagnostic import Fault
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    yield from context.scopes.refusals("unsafe")
    for link, claims in context.scopes.linked_out.items():
        tasks = owners(claims)
        message = f"{join(tasks, 3)}: {link}/ is a committed link that leads out of the project"
        help = "review changes there by hand, since no diff or undo covers them"
        yield Fault(message, help, place(claims[0]), tasks, sure=False, subject=f"{link}/")
