import os
from typing import Annotated

from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.syntax.text import join


def command(
    path: Annotated[str | None, "The project's root. Default: the nearest project."] = None,
) -> int:
    """Detect the project's platforms, and write starter files. Overwrites nothing."""
    from plangate.runner import setup
    from plangate.validation import init

    if path and not os.path.isdir(path):
        raise UserError(f"{path} is not a folder", "name the project's root")
    project = Project(os.path.realpath(path) if path else discover.root(None))
    platforms, written = init.start(project)
    paint, width = paint_for(), max((len(each.name) for each in platforms), default=0)
    seen = [paint(f"  {each.name:{width}}  {join(each.signs, 4)}") for each in platforms]
    emit(lines([paint("Detected:", "bold"), *seen] if seen else ["No platform detected."]) + "\n")
    emit(lines([paint(f"{'Wrote' if new else 'Kept '} {name}") for name, new in written.items()]))
    proposal = init.proposed_setup(project)
    if proposal and "setup" not in project.config.run:
        emit(f"\nTo install dependencies for each worker, {setup.advice(proposal)}.\n")
    if any(written.values()):
        emit("\nEdit these to fit the project, then run `plangate check`.\n")
    return 0
