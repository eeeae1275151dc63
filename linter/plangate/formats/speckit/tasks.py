"""From the items of a checklist to the nodes of a plan."""

import re
from collections.abc import Iterator, Sequence

from plangate.core.graph import Graph
from plangate.core.model import LazyNode, Node, SourceMap
from plangate.diagnostic import Fault, Place
from plangate.formats.speckit import order
from plangate.formats.speckit.checklist import Item
from plangate.formats.speckit.needs import Need, Needs
from plangate.formats.speckit.paths import Written
from plangate.formats.speckit.source import Checklist, Spots
from plangate.project.files import Files
from plangate.prose import paths
from plangate.syntax.text import join

Faults = dict[str, list[Fault]]


class Task(LazyNode):
    def fingerprint(self) -> str:
        """`after` moves with progress. The plan's order and `details` say the same without it."""
        return Node.fingerprint(self.replace(after=()))


def build(files: Files, path: str, found: Sequence[Item]) -> tuple[list[Node], Faults]:
    items = _without_echoes(found)
    faults = {"duplicate-id": list(_renumber(items, path))}
    groups = order.steps(items)
    needs, ahead = order.stated(Needs(items, files.text(path)), items, groups)
    faults["dependency-cycle"] = list(_contradictions(items, needs, ahead, path))
    written = Written(files, items)
    after = order.implied(items, order.narrowed(groups, written, _needed(items, groups, needs)))
    joined = {at for group in groups for at in group[1:]}
    source = Checklist(written)
    for at, item in enumerate(items):
        title, _, description = item.text.replace("\r", "").partition("\n")
        source.spots[item.id] = Spots(at, item, [need.span for need in needs[at]])
        task = Task(
            item.id,
            path,
            source,
            source.lazy_fields,
            title=title.strip(),
            description=" ".join(description.split()),
            depends_on=[need.id for need in needs[at]],
            status="done" if item.done else "pending",
            after=after[at],
            details={"beside_previous": at in joined},
        )
        source.nodes.append(task)
    return source.nodes, faults


def _needed(items: list[Item], groups: list[list[int]], needs: list[list[Need]]) -> set[int]:
    """The tasks that another of their own step waits for."""
    found: set[int] = set()
    for group in groups:
        names = {need.id for at in group for need in needs[at]}
        found.update(at for at in group if items[at].id in names)
    return found


def _without_echoes(items: Sequence[Item]) -> list[Item]:
    """Summaries and progress lists repeat tasks. The fullest wording is the task itself."""
    kept: dict[int, Item] = {}
    latest: dict[str, int] = {}
    for at, item in enumerate(items):
        first = kept.get(latest.get(item.id, -1))
        if first and _is_echo(item, first):
            kept[latest[item.id]] = first._replace(done=first.done or item.done)
            continue
        if first and _is_echo(first, item):
            item = item._replace(done=kept.pop(latest[item.id]).done or item.done)
        kept[at], latest[item.id] = item, at
    return list(kept.values())


def _is_echo(item: Item, original: Item) -> bool:
    """It names no file that the original lacks, and is no fuller."""
    names = [item.text[start:end] for start, end in paths.names(item.text)]
    if not names and (not item.parallel or (original.parallel and paths.names(original.text))):
        return True
    words, known = (set(re.findall(r"\w+", each.text.lower())) for each in (item, original))
    return all(name in original.text for name in names) and len(words & known) >= 0.8 * len(words)


def _renumber(items: list[Item], path: str) -> Iterator[Fault]:
    """Spec Kit runs both tasks of one id, so both are checked, the second as `T005#2`."""
    seen: dict[str, list[Item]] = {}
    for at, item in enumerate(items):
        twins = seen.setdefault(item.id.lower(), [])
        twins.append(item)
        if len(twins) > 1:
            name = f"{item.id}#{len(twins)}"
            items[at] = item._replace(id=name)
            yield Fault(
                f"{item.id} is also the id of an earlier task, so this one is shown as {name}",
                "give each task an id of its own",
                Place(path, span=item.span),
                [twins[0].id, name],
                [Place(path, span=twins[0].span, note="also used here")],
                sure=False,
            )


def _contradictions(
    items: list[Item], needs: list[list[Need]], ahead: list[tuple[int, Need]], path: str
) -> Iterator[Fault]:
    """Moving a line mends a dependency on a later task, unless the two wait for each other."""
    circles = _circles(items, needs, ahead) if ahead else {}
    for at, need in ahead:
        name, place = items[at].id, Place(path, span=need.span)
        if need.id in (circle := circles.get(name, [])):
            message = f"dependency cycle: {join(circle)} wait for each other"
            yield Fault(message, f'remove {need.id} from "depends on" of {name}', place, circle)
        else:
            message = f"{name} depends on {need.id}, which the file's order runs after it"
            yield Fault(message, f"move {name} below {need.id}", place, [name], sure=False)


def _circles(
    items: list[Item], needs: list[list[Need]], ahead: list[tuple[int, Need]]
) -> dict[str, list[str]]:
    """For each unfinished task, those that are in one written cycle with it."""
    names = [[need.id for need in own if need.plain] for own in needs]
    for at, need in ahead:
        names[at].append(need.id)
    source = SourceMap()
    pending = [(item, own) for item, own in zip(items, names, strict=True) if not item.done]
    graph = Graph([Node(item.id, "", source, depends_on=own) for item, own in pending])
    circles = [graph.ids(sorted(component)) for component in graph.components]
    return {name: circle for circle in circles for name in circle}
