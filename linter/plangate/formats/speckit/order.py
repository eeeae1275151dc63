"""The order that a checklist implies, and the fewest `[P]`s to drop so that it is safe."""

from collections import Counter
from collections.abc import Collection, Sequence

from plangate.core.graph import Graph
from plangate.core.model import Node
from plangate.formats.speckit.checklist import Item
from plangate.formats.speckit.needs import Need, Needs
from plangate.formats.speckit.paths import Written
from plangate.syntax.text import fold

_WIDEST = 50  # two wider steps in a row would need too many edges


def steps(items: Sequence[Item]) -> list[list[int]]:
    """Positions, grouped by what may run together: one task, or adjacent `[P]`s of a section."""
    found: list[list[int]] = []
    for at, item in enumerate(items):
        previous = items[at - 1]
        if at and item.parallel and previous.parallel and item.section == previous.section:
            found[-1].append(at)
        else:
            found.append([at])
    return found


def stated(
    reader: Needs, items: Sequence[Item], groups: list[list[int]]
) -> tuple[list[list[Need]], list[tuple[int, Need]]]:
    """Each task's written dependencies, and apart from them those on a task of a later step."""
    step = {items[at].id: number for number, group in enumerate(groups) for at in group}
    kept: list[list[Need]] = []
    ahead: list[tuple[int, Need]] = []
    earlier: set[str] = set()
    for at, item in enumerate(items):
        needs = [need for need in reader.of(item) if need.plain or need.id in earlier]
        kept.append([need for need in needs if step.get(need.id, 0) <= step[item.id]])
        ahead += [(at, need) for need in needs if step.get(need.id, 0) > step[item.id]]
        earlier.add(item.id)
    return kept, ahead


def narrowed(groups: list[list[int]], written: Written, needed: Collection[int]) -> list[list[int]]:
    """Keeps the edges linear: between two very wide steps goes one task that collides with none."""
    found: list[list[int]] = []
    for group, following in zip(groups, [*groups[1:], []], strict=False):
        is_wide = min(len(group), len(following)) > _WIDEST
        if is_wide and (free := [at for at in reversed(group) if at not in needed]):
            scopes = {at: [fold(path.text) for path in written.by(at)] for at in group}
            uses = Counter(path for paths in scopes.values() for path in paths)
            last = min(free, key=lambda at: sum(uses[p] - 1 for p in scopes[at]))
            found += [[at for at in group if at != last], [last]]
        else:
            found.append(group)
    return found


def implied(items: Sequence[Item], groups: list[list[int]]) -> dict[int, list[str]]:
    """What each task follows. A done task may be left out, so the order also reaches past it."""
    after: dict[int, list[str]] = {}
    previous: list[str] = []
    bridged: list[str] = []
    unfinished: list[str] = []
    for group in groups:
        after |= {at: previous if items[at].done else bridged for at in group}
        previous = [items[at].id for at in group]
        pending = [items[at].id for at in group if not items[at].done]
        bridged = previous if pending else previous + unfinished
        unfinished = pending or unfinished
    return after


def cuts(nodes: Sequence[Node], made: frozenset[str] = frozenset()) -> frozenset[str]:
    """The tasks that must lose their `[P]`, beyond those `made`, for no two to share a file.

    A task without one parts all before it from all after it. So each cut is as late as it can be.
    """
    graph = Graph(nodes)
    found = set(made)
    holders: dict[str, int] = {}
    for vertex, node in enumerate(nodes):
        paths = [fold(path) for path in node.scope]
        if node.id in made or any(graph.concurrent(vertex, holders.get(p, 0)) for p in paths):
            found.add(node.id)
            holders = {}
        else:
            holders |= {path: holders.get(path, 0) | 1 << vertex for path in paths}
    return frozenset(found)
