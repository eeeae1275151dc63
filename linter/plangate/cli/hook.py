import os
from typing import Annotated

from plangate.cli.options import StrictOption
from plangate.diagnostic import UserError
from plangate.hooks import commit


def command(
    paths: Annotated[
        list[str] | None, "A project root, or anything inside a plan. Default: the nearest project."
    ] = None,
    *,
    strict: StrictOption = False,
    files: Annotated[
        bool, "For hook managers, which add file names after the project's path."
    ] = False,
) -> int:
    """For git hooks: refuse a commit that changes a BLOCKED plan, or makes a plan BLOCKED.

    With nothing staged, it checks every plan on disk, also those of tracked subprojects.
    """
    rest = list(paths or ())
    is_file = files and rest and os.path.lexists(rest[0]) and not os.path.isdir(rest[0])
    path = rest.pop(0) if rest and not is_file else None
    if rest and not files:
        raise UserError("`plangate hook` takes one project", "name one, or add `--files`")
    return commit.check(path, strict, rest if files else None)
