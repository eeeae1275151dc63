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
    """Detect the project's platforms, and write starter files. Overwrites nothing.

    A platform is one layer to validate: db, api, web, ios, android, cli or design. They are found
    from the layout and from the package files of JavaScript, Python, Go, Rust, Ruby, PHP, Elixir,
    Java, .NET and Swift. Each application of a monorepo is a platform. A project with none of
    these and no plan gets one called app.

    A package's test command validates one platform, unless it could pass with no tests. The others
    start as manual. Either all the files are written, or none.
    """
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
