"""Files that we can read, but that Oh-My-Link's own engine would skip or fail on."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Edit, Fault, Fix, Place
from plangate.syntax.text import join

_ALTERNATE = {"id": "link_id", "files_in_scope": "file_scope"}


class Obstacle(NamedTuple):
    """Something in a task's file that keeps Oh-My-Link from running it."""

    task: str
    place: Place
    cause: str
    help: str
    edits: Sequence[Edit] = ()


def obstacles(node: Node, data: dict[str, Any], encoding: str | None) -> Iterator[Obstacle]:
    path = node.path
    if "link_id" not in data or "file_scope" not in data:
        yield from _alternate_form(node, data)
    if "depends_on" not in data:
        edit = Edit("set", node.at("depends_on"), [])
        yield Obstacle(node.id, Place(path), "no depends_on", 'add "depends_on": []', [edit])
    if encoding:
        cause = "a byte-order mark" if encoding == "utf-8-sig" else encoding[:6].upper()
        yield Obstacle(node.id, Place(path), cause, "save as UTF-8 with no byte-order mark")
    if not path.endswith(".json"):
        yield Obstacle(node.id, Place(path), "capitals in .json", "end the file name in .json")


def _alternate_form(node: Node, data: dict[str, Any]) -> Iterator[Obstacle]:
    edits = [
        Edit("rename", Place(node.path, (key,), on_key=True), usual)
        for key, usual in _ALTERNATE.items()
        if key in data and usual not in data
    ]
    if edits and "status" not in data:
        edits.append(Edit("set", node.at("status"), "pending"))
    if edits:
        cause = "the architect's field names (id, files_in_scope)"
        yield Obstacle(
            node.id, edits[0].place, cause, "write link_id, file_scope and status", edits
        )


def faults(found: Sequence[Obstacle]) -> Iterator[Fault]:
    """One fault for the whole plan, since a planner tends to repeat a mistake in every file."""
    if not found:
        return
    tasks = list(dict.fromkeys(obstacle.task for obstacle in found))
    causes = dict.fromkeys(obstacle.cause for obstacle in found)
    message = f"Oh-My-Link itself cannot run {join(tasks, 4)}: {'; '.join(causes)}"
    help = "; ".join(dict.fromkeys(obstacle.help for obstacle in found))
    related = [obstacle.place._replace(note=obstacle.cause) for obstacle in found[1:]]
    edits = [edit for obstacle in found for edit in obstacle.edits]
    fix = Fix("Use Oh-My-Link's own fields", edits) if edits else None
    yield Fault(message, help, found[0].place, tasks, related, fix)
