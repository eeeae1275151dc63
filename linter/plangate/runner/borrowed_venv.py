"""Lends the user's Python tools to a workspace, so that a formatter of theirs can run there.

The real virtual environment would not do: `pip install -e .` would point it at the workspace. The
stand-in can import all that the real one has, and whatever is installed stays in the stand-in.
"""

import os
import shlex
from pathlib import Path

from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.workspace import Workspace


def lend(checkout: Checkout, workspace: Workspace) -> str:
    """Gives the workspace a stand-in, and returns its `bin`, or "" if the user has no venv."""
    places = os.environ.get("VIRTUAL_ENV"), f"{checkout.root}/.venv", f"{checkout.root}/venv"
    found = [each for each in places if each and os.path.isfile(f"{each}/pyvenv.cfg")]
    if not found:
        return ""
    real, stand_in = Path(found[0]).absolute(), Path(workspace.top).with_name(".stand-in")
    if not stand_in.exists():
        _make(real, stand_in)
    if real.is_relative_to(checkout.top):  # a check may name it, as in `.venv/bin/black`
        link = workspace.top / real.relative_to(checkout.top)
        if link.parent.is_dir() and not os.path.lexists(link):
            link.symlink_to(stand_in)
    return f"{stand_in}/bin"


def _make(real: Path, stand_in: Path) -> None:
    (stand_in / "bin").mkdir(parents=True)
    (stand_in / "pyvenv.cfg").write_bytes((real / "pyvenv.cfg").read_bytes())
    for packages in real.glob("lib/*/site-packages"):
        own = stand_in / packages.relative_to(real)
        own.mkdir(parents=True)
        (own / "real.pth").write_text(f"import site; site.addsitedir({str(packages)!a})\n")
    for program in real.glob("bin/*"):
        copy = stand_in / "bin" / program.name
        if program.name.startswith("python"):
            copy.symlink_to(program)
        elif program.is_file() and os.access(program, os.R_OK | os.X_OK):
            # Not a link, which an installer could write through. Pip must run in the stand-in.
            words = [copy.with_name("python"), program] if _is_python(program) else [program]
            copy.write_bytes(os.fsencode(f'#!/bin/sh\nexec {shlex.join(map(str, words))} "$@"\n'))
            copy.chmod(0o755)
    path = shlex.quote(f"{stand_in}/bin")
    (stand_in / "bin/activate").write_bytes(os.fsencode(f'PATH={path}:"$PATH"\n'))


def _is_python(program: Path) -> bool:
    with program.open("rb") as file:
        start = file.read(1024)  # with a long path, a launcher names Python on its second line
    return start.startswith(b"#!") and b"python" in start
