"""The files of an evidence folder, their checksums, and how they have changed."""

import hashlib
import os
from collections.abc import Mapping

from plangate.syntax.text import natural
from plangate.validation.evidence.file_names import STAMP

_LITTER = ("thumbs.db", "desktop.ini", "__pycache__")
_CHUNK = 2**16


def names(folder: str) -> list[str]:
    """Regular files that really are in the folder.

    Hidden ones are left out: file managers add them, and CI artifacts drop them.
    """
    inside = os.path.realpath(folder) + os.sep
    found = []
    for parent, folders, files in os.walk(folder):
        folders[:] = filter(_is_shown, folders)
        for path in (os.path.join(parent, name) for name in filter(_is_shown, files)):
            leads_out = os.path.islink(path) and not os.path.realpath(path).startswith(inside)
            if os.path.isfile(path) and not leads_out:
                found.append(path[len(folder) + 1 :].replace(os.sep, "/"))
    return sorted((name for name in found if name != STAMP), key=natural)


def is_empty(path: str) -> bool:
    """Whether the file is unreadable, or has only white space and a byte-order mark."""
    try:
        with open(path, "rb") as file:
            start = file.read(4096)
    except OSError:
        return True
    return len(start) < 4096 and not start.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")


def is_binary(path: str) -> bool:
    """Whether the file is binary by git's test, or is unreadable."""
    try:
        with open(path, "rb") as file:
            return b"\0" in file.read(8000)
    except OSError:
        return True


def checksums(folder: str) -> dict[str, str]:
    return {name: checksum(f"{folder}/{name}") for name in names(folder)}


def changes(before: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """For each file that differs, whether it was added, removed or changed."""
    found = {}
    for name, old in before.items():
        if now.get(name) != old:
            found[name] = "changed" if name in now else "removed"
    return found | {name: "added" for name in now if name not in before}


def checksum(path: str, line_end: bytes | None = b"\n") -> str:
    """The file's SHA-256. A text file's line ends become `line_end`, as git converts them too."""
    found = hashlib.sha256()
    try:
        with open(path, "rb") as file:
            chunk = file.read(_CHUNK)
            if b"\0" in chunk[:8000]:  # git's test for a binary file
                line_end = None
            while chunk:
                if line_end:
                    if chunk.endswith(b"\r") and file.peek(1).startswith(b"\n"):
                        chunk += file.read(1)
                    chunk = chunk.replace(b"\r\n", b"\n").replace(b"\n", line_end)
                found.update(chunk)
                chunk = file.read(_CHUNK)
    except OSError:
        return "unreadable"
    return found.hexdigest()


def has_checksum(path: str, recorded: str) -> bool:
    """Whether the file has the checksum with any line ends. A stamp may be of the raw bytes."""
    return any(checksum(path, line_end) == recorded for line_end in (b"\n", None, b"\r\n"))


def _is_shown(name: str) -> bool:
    return name[0] != "." and name.lower() not in _LITTER
