"""Where an evidence folder may be. A run moves its contents aside, so the limits are tight."""

import os
import posixpath
import re

from plangate.project.files import relative, within
from plangate.syntax.text import fold
from plangate.validation.evidence.file_names import COORDINATED, EVIDENCE


class Unsafe(Exception):
    """The message completes "the evidence folder <path> …"."""

    help = f"set evidence_dir to a folder of its own, such as {EVIDENCE}/<platform>"


def resolve(written: str, root: str) -> str:
    """The folder from the project root, with links resolved. Raises `Unsafe`."""
    if not written.isprintable() or len(written) > 200:
        raise Unsafe("is not a usable path")
    path = posixpath.normpath(written.replace("\\", "/"))
    if re.match(r"\.\.(?:/|$)|/|~|[A-Za-z]:", path):
        raise Unsafe("is outside the project" if path[0] == "." else "is not a relative path")
    top, _, rest = path.partition("/")
    if fold(top) != EVIDENCE or not rest:
        raise Unsafe(f"is not below {EVIDENCE}/")
    real = relative(os.path.realpath(f"{root}/{EVIDENCE}/{rest}"), root)
    if not real.startswith(EVIDENCE + "/"):
        where = "the project" if within(real, "..") else EVIDENCE + "/"
        raise Unsafe(f"leads outside {where} through a symbolic link")
    if ".git" in fold(real).split("/") or fold(real).startswith(COORDINATED + "."):
        raise Unsafe("has a reserved name")
    return real
