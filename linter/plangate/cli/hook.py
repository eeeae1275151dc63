import os

from plangate import engine
from plangate.cli.options import PathArgument, StrictOption
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.hooks.changes import Changes
from plangate.output.terminal import emit
from plangate.syntax.text import printable


def command(path: PathArgument = None, *, strict: StrictOption = False) -> int:
    """For git hooks: refuse a commit that touches a BLOCKED plan or its files."""
    changes = Changes(discover.root(path))
    inner = [] if path else [os.path.relpath(root) for root in changes.inner_projects()]
    return max([_judge(each, strict, changes) for each in (path, *inner)])


def _judge(path: str | None, strict: bool, changes: Changes) -> int:
    try:
        report = engine.check(path, stage="running", strict=strict)
    except discover.NoPlan as absent:
        if path:  # a misspelt path would turn the hook off unseen
            emit(f"nothing to check: {printable(str(absent))}\n")
        return 0
    except UserError as error:
        raise UserError(f"in {path}: {error}" if path else str(error), error.help) from None
    if report.verdict == "READY":
        return 0
    from plangate.hooks import commit, recheck

    return commit.judge(report, changes.inside(report.project.root), recheck.command(path, strict))
