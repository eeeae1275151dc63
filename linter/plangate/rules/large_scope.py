"""A task, or an Oh-My-Link plan, covers more than 30 files, and deserves a look by a person.

Oh-My-Link's protocol sets the limit for the whole plan. Each named file counts once, and a folder
or glob counts the files that it covers today, outside ignored folders.

In other formats the limit is for each task, and is on the paths that it lists. There a folder
usually says where the work goes, and not how much there is.

Review it or split it. To move the limit, set `max_files` under `[scope]` in
`.plangate/config.toml`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold

_HELP = "review it by hand or split it; max_files under [scope] sets the limit"


def check(context: Context) -> Iterator[Fault]:
    limit = context.project.config.max_files
    return _plan(context, limit) if "size" in context.plan.states else _tasks(context, limit)


def _plan(context: Context, limit: int) -> Iterator[Fault]:
    files = context.scopes.file_count
    if files > limit:
        widest = max(context.nodes, key=lambda node: len(node.scope))
        message = f"the plan covers {files} files, more than {limit}"
        yield Fault(message, _HELP, widest.at("scope")._replace(on_key=True))


def _tasks(context: Context, limit: int) -> Iterator[Fault]:
    for node in (node for node in context.nodes if len(node.scope) > limit):
        paths = {fold(path) for at, path in enumerate(node.scope) if at not in node.guessed}
        if len(paths) > limit:
            message = f"{node.label} lists {len(paths)} paths, more than {limit}"
            yield Fault(message, _HELP, node.at("scope")._replace(on_key=True), [node.id])
