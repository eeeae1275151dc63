"""A task, or an Oh-My-Link plan, covers more than 30 files, and deserves a look by a person.

Oh-My-Link's protocol sets the limit for the whole plan. In other formats it is for each task.

Each named file counts once. A folder or glob counts the files that it covers today, outside ignored
folders.

Review it or split it. To move the limit, set `max_files` under `[scope]` in
`.plangate/config.toml`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.core.scopes import Area
from plangate.diagnostic import Fault

_HELP = "review it by hand or split it; max_files under [scope] sets the limit"


def check(context: Context) -> Iterator[Fault]:
    scopes, limit = context.scopes, context.project.config.max_files
    if scopes.file_count <= limit:
        return
    if "tree" in context.plan.states:
        widest = max(context.nodes, key=lambda node: len(node.scope))
        message = f"the plan covers {scopes.file_count} files, more than {limit}"
        yield Fault(message, _HELP, widest.at("scope")._replace(on_key=True))
        return
    for node, areas in _areas_by_task(context).items():
        files = scopes.count_files(areas)
        if files > limit:
            message = f"{node.id} covers {files} files, more than {limit}"
            yield Fault(message, _HELP, node.at("scope")._replace(on_key=True), [node.id])


def _areas_by_task(context: Context) -> dict[Node, set[Area]]:
    """Less those that prose only hints at."""
    found: dict[Node, set[Area]] = {node: set() for node in context.nodes}
    for area in context.scopes.areas.values():
        for node, _, index in area.claims:
            if index not in node.guessed:
                found[node].add(area)
    return found
