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
_NOTE = b"# plangate has not masked the secrets in this folder yet:"


def add(root: str, folder: str) -> None:
    os.makedirs(f"{root}/{EVIDENCE}", exist_ok=True)
    files.write(_path(root), _read(root) + b"\n%s\n%s\n" % (_NOTE, _pattern(folder)))


def remove(root: str, folder: str) -> None:
    before = _read(root)
    after = _without(before, _NOTE + b"\n" + _pattern(folder))
    is_ours = _OWN_FILE.splitlines()[0] in after
    if _NOTE not in after:
        after = _without(after, _OWN_FILE.rstrip())
    if is_ours and not after.strip():
        with suppress(FileNotFoundError):
            os.unlink(_path(root))
    elif after != before:
        files.write(_path(root), after)


def folders(root: str) -> list[str]:
    """The listed folders, from the root. One that leads out of the evidence is not ours."""
    entries = re.findall(_NOTE + rb"\r?\n(/[^\0\n]+)/(?:\r?\n|\Z)", _read(root))
    listed = [EVIDENCE + re.sub(r"\\(.)", r"\1", os.fsdecode(entry)) for entry in entries]
    top = os.path.realpath(root)
    return [each for each in listed if os.path.realpath(f"{top}/{each}") == f"{top}/{each}"]


def _without(text: bytes, lines: bytes) -> bytes:
    """Takes our lines out. An editor or git may have changed the line ends around them."""
    pattern = rb"\r?\n".join(map(re.escape, lines.split(b"\n")))
    found = re.search(rb"(?:\r?\n)?" + pattern + rb"(\r?\n|\Z)", text)
    if not found:
        return text
    above, below = text[: found.start()], text[found.end() :]
    would_join_lines = above[-1:].strip() and below[:1].strip()
    return above + found[1] + below if would_join_lines else above + below


def _pattern(folder: str) -> bytes:
    pattern = re.sub(r"[*?\[\\]", r"\\\g<0>", folder.removeprefix(EVIDENCE))
    return os.fsencode(f"{pattern}/")


def _path(root: str) -> str:
    return f"{root}/{EVIDENCE}/.gitignore"


def _read(root: str) -> bytes:
    try:
        with open(_path(root), "rb") as file:
            return file.read()
    except FileNotFoundError:
        return _OWN_FILE
