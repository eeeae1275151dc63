"""The evidence folders that are not masked yet, as entries of `e2e-evidence/.gitignore`.

An entry outlives a run that is killed. It keeps the folder out of commits, and tells the next run
what to mask. The user's own lines in that file stay as they are.
"""

import os
import re
from contextlib import suppress

from plangate.project import files
from plangate.validation.evidence.file_names import EVIDENCE

_OWN_FILE = b"# plangate removes this file when all evidence is masked.\n/.gitignore\n"
_NOTE = b"\n# plangate has not masked the secrets in this folder yet:\n"


def add(root: str, folder: str) -> None:
    os.makedirs(f"{root}/{EVIDENCE}", exist_ok=True)
    files.write(_path(root), _read(root) + _entry(folder))


def remove(root: str, folder: str) -> None:
    before = _read(root)
    after = before.replace(_entry(folder), b"")
    if after == _OWN_FILE:
        with suppress(FileNotFoundError):
            os.unlink(_path(root))
    elif after != before:
        files.write(_path(root), after)


def folders(root: str) -> list[str]:
    """The listed folders, from the root. One that leads out of the evidence is not ours."""
    entries = re.findall(re.escape(_NOTE) + rb"(/[^\0\n]+)/\n", _read(root))
    listed = [EVIDENCE + re.sub(r"\\(.)", r"\1", os.fsdecode(entry)) for entry in entries]
    top = os.path.realpath(root)
    return [each for each in listed if os.path.realpath(f"{top}/{each}") == f"{top}/{each}"]


def _entry(folder: str) -> bytes:
    pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", folder.removeprefix(EVIDENCE))
    return _NOTE + os.fsencode(f"{pattern}/\n")


def _path(root: str) -> str:
    return f"{root}/{EVIDENCE}/.gitignore"


def _read(root: str) -> bytes:
    try:
        with open(_path(root), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return _OWN_FILE
