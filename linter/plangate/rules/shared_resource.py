"""Concurrent tasks have separate files, but will still collide.

- Their manifests share one lock file (npm, pnpm, Yarn, Bun, uv, Poetry, Cargo, Go and others).
- Each adds a migration to one folder, with the same number or with one that is yet to be picked.
  Different numbers and timestamps do not collide.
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
    for resource in context.resources:
        claims = _not_reported(context, resource.claims, resource.users)
        users = _not_reported(context, resource.users, resource.claims)
        if collision := collide(graph, claims, users):
            first, *others = distinct(graph, collision.left + collision.right)
            tasks = owners([first, *others])
            related = [place(c)._replace(note=f"used by {c[0].id}") for c in others]
            help = collision.after.source.how_to_order(collision.before, collision.after)
            message = f"{join(tasks)} could run together, and share {resource.name}"
            sides = owners(collision.left), owners(collision.right)
            yield Fault(
                message, help, place(first), tasks, related, subject=resource.path, sides=sides
            )


def _not_reported(context: Context, claims: list[Claim], others: list[Claim]) -> list[Claim]:
    """The claims, less those whose every collision here is already a file conflict."""
    graph = context.graph
    users = mask(graph, others)
    kept = []
    for claim in claims:
        vertex = graph.index[claim[0].id]
        rivals = graph.concurrent(vertex, users)
        if rivals and rivals & ~context.overlapping[vertex]:
            kept.append(claim)
    return kept
