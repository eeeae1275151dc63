"""A path leaves the project, or lies inside `.git`.

A worker would be told that it may change files which no review or revert covers. Absolute paths,
`..`, `~` and symbolic links that lead outside all count.

Write paths relative to the project root.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault


def check(context: Context) -> Iterator[Fault]:
    return context.scopes.refusals("unsafe")
