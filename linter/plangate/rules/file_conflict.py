"""Tasks that could run at the same time claim the same file.

Two tasks are concurrent when neither reaches the other through its dependencies. Being in different
waves orders nothing. Their workers would overwrite each other's edits.

Files, folders and globs are compared by the paths that they can mean, whether or not those exist
yet: `src/**/*.ts` overlaps `src/auth/*`, and `src/*.ts` does not overlap `src/*.css`. Letter case,
`./`, backslashes and symbolic links make no difference.

Make one task depend on the other, or give the file to one of them. `plangate fix` adds the
dependencies that keep the plan shortest.

It only warns in compound-engineering and superpowers plans, whose tools keep such tasks apart.
"""

from collections.abc import Iterator, Sequence

from plangate.core.conflicts import Collision, collide, distinct
from plangate.core.context import Context
from plangate.core.globs import sample
from plangate.core.graph import Graph
from plangate.core.model import is_number
from plangate.core.scopes import Area, Claim, Overlap, owners, place
from plangate.diagnostic import Fault
from plangate.syntax.text import join


def check(context: Context) -> Iterator[Fault]:
    graph = context.graph
    seen = set()
    for overlap in context.scopes.overlaps:
        claims = overlap.claims
        if collision := collide(graph, overlap.area.claims, claims):
            # A path behind a link is claimed under two names, and is still one conflict.
            key = overlap.area.real, frozenset(owners(collision.left + collision.right))
            if key not in seen:
                seen.add(key)
                yield _fault(graph, overlap, collision, _sure(context, overlap.area.claims, claims))


def _fault(graph: Graph, overlap: Overlap, collision: Collision, sure: bool) -> Fault:
    area, before, after = overlap.area, collision.before, collision.after
    claims = distinct(graph, collision.left + collision.right)
    blamed = next(claim for claim in claims if claim[0].id == after.id)
    related = [
        place(c)._replace(note=f"claimed by {c[0].label}") for c in claims if c is not blamed
    ]
    help = after.source.how_to_order(before, after)
    if len(claims) > 2:
        help += ", and likewise for the rest"
    return Fault(
        _message(overlap, collision),
        help,
        place(blamed),
        owners(claims),
        related,
        sure=sure,
        subject=area.pattern,
        sides=(owners(collision.left), owners(collision.right)),
    )


def _message(overlap: Overlap, collision: Collision) -> str:
    area = overlap.area
    exposed = {id(claim) for claim in collision.right}
    others = []
    for other, example in overlap.others:
        other_tasks = owners([claim for claim in other.claims if id(claim) in exposed])
        if other_tasks:
            others.append((other, example, other_tasks))
    holders = owners(collision.left)
    if not others:
        example = "" if area.kind == "file" else f" (for example {_sample(area)})"
        word = "tasks " if all(map(is_number, holders)) else ""
        return f"{area.kind} {area} claimed by {word}{join(holders, 12)}{example}"
    if len(others) == 1:
        other, example, other_tasks = others[0]
        both = [f"{name} ({area})" for name in holders]
        both += [name if other.kind == "file" else f"{name} ({other})" for name in other_tasks]
        return f"file {example} claimed by {join(both, 12)}"
    shared = [f"{example} ({join(other_tasks, 3)})" for _, example, other_tasks in others]
    return f"{area.kind} {area} claimed by {join(holders)} also covers {join(shared, 6)}"


def _sample(area: Area) -> str:
    pattern = area.path if area.kind == "glob" else f"{area.path}/*".lstrip("/")
    return sample(pattern.replace("**", "*"))


def _sure(context: Context, left: Sequence[Claim], right: Sequence[Claim]) -> bool:
    """Whether a conflict blocks: not if a path is a guess, or waves or the tool prevent it."""
    if not context.plan.format.conflicts_can_block:
        return False
    graph = context.graph
    left, right = ([c for c in side if c[2] not in c[0].guessed] for side in (left, right))
    for wave in {claim[0].wave for claim in left}:
        ours = [claim for claim in left if claim[0].wave == wave]
        theirs = [claim for claim in right if wave is None or claim[0].wave in (wave, None)]
        if collide(graph, ours, theirs):
            return True
    return False
