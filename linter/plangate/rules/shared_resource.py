"""Concurrent tasks have separate files, but will still collide.

- Their manifests share one lock file (npm, pnpm, Yarn, Bun, uv, Poetry, Cargo, Go and others).
- Each adds to one folder of sequentially numbered migrations. Timestamped ones do not collide.
- Both touch a group of paths that `[resources]` in the configuration declares to be one thing.

`plangate run` never starts such tasks together. For any other runner, make one depend on the other.
"""

from collections.abc import Iterator

from plangate.core.conflicts import collide, distinct, mask
from plangate.core.context import Context
from plangate.core.scopes import Claim, owners, place
from plangate.diagnostic import Fault
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    graph = context.graph
    for name, path, claims in context.resources:
        claims = _not_yet_told(context, claims)
        if collision := collide(graph, claims, claims):
            first, *others = distinct(graph, collision.left)
            tasks = owners([first, *others])
            related = [place(c)._replace(note=f"used by {c[0].id}") for c in others]
            help = collision.after.source.how_to_order(collision.before, collision.after)
            message = f"{join(tasks)} could run together, and share {name}"
            yield Fault(
                message, help, place(first), tasks, related, subject=path, sides=(tasks, tasks)
            )


def _not_yet_told(context: Context, claims: list[Claim]) -> list[Claim]:
    """Leaves out tasks whose every rival here is already a file conflict."""
    graph = context.graph
    users = mask(graph, claims)
    untold = []
    for claim in claims:
        vertex = graph.index[claim[0].id]
        rivals = graph.concurrent(vertex, users)
        if rivals and rivals & ~context.overlapping[vertex]:
            untold.append(claim)
    return untold
