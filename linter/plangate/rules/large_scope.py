"""The plan covers more than 30 files, and deserves a look by a person.

Each named file counts once. A folder or glob counts the files that it covers today, outside ignored
folders.

Review the plan or split it. To move the limit, set `max_files` under `[scope]` in
`.plangate/config.toml`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault


def check(context: Context) -> Iterator[Fault]:
    files, limit = context.scopes.file_count, context.project.config.max_files
    if files > limit:
        widest = max(context.nodes, key=lambda node: len(node.scope))
        message = f"the plan covers {files} files, more than {limit}"
        help = "review it by hand or split it; max_files under [scope] sets the limit"
        yield Fault(message, help, widest.at("scope")._replace(on_key=True))
