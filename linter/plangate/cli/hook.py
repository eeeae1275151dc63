from plangate.cli.options import PathArgument, StrictOption
from plangate.hooks import commit


def command(path: PathArgument = None, *, strict: StrictOption = False) -> int:
    """For git hooks: refuse a commit that touches a BLOCKED plan or its files."""
    return commit.check(path, strict)
