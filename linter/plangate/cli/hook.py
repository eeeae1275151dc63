from plangate import engine
from plangate.cli.options import PathArgument, StrictOption
from plangate.engine.discover import NoPlan
from plangate.output.terminal import emit
from plangate.syntax.text import printable


def command(path: PathArgument = None, *, strict: StrictOption = False) -> int:
    """For git hooks: refuse a commit that touches a BLOCKED plan or its files."""
    try:
        report = engine.check(path, stage="running", strict=strict)
    except NoPlan as absent:
        if path:  # a misspelt path would turn the hook off unseen
            emit(f"nothing to check: {printable(str(absent))}\n")
        return 0
    if report.verdict == "READY":
        return 0
    from plangate.hooks import commit, recheck

    return commit.judge(report, recheck.command(path, strict))
