import sys
from typing import Annotated

from plangate import engine
from plangate.cli.options import PathArgument, StageOption
from plangate.engine import fix
from plangate.output import diff
from plangate.output.terminal import emit, lines, paint_for


def command(
    path: PathArgument = None,
    *,
    write: Annotated[bool, "Apply the diff."] = False,
    stage: StageOption = None,
) -> int:
    """Order conflicting tasks, and mend what has one right answer. Prints a diff."""
    mended = fix.mend(engine.check(path, stage=stage))
    if write:
        fix.write(mended)
    emit(diff.render(mended, paint_for()))
    emit(lines(diff.summary(mended, write)), sys.stderr)
    return (mended.after if write else mended.before).exit_status
