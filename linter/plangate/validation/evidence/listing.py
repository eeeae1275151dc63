"""The files of an evidence folder, and what has happened to them since they were sealed."""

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
            strays = os.path.islink(path) and not os.path.realpath(path).startswith(inside)
            if os.path.isfile(path) and not strays:
                found.append(path[len(folder) + 1 :].replace(os.sep, "/"))
    return sorted((name for name in found if name != STAMP), key=natural)


def is_empty(path: str) -> bool:
    """Blank lines and a byte-order mark show nothing, and nor does what cannot be read."""
    try:
        with open(path, "rb") as file:
            start = file.read(4096)
    except OSError:
        return True
    return len(start) < 4096 and not start.strip(b" \t\r\n\0\xef\xbb\xbf\xff\xfe")


def is_binary(path: str) -> bool:
    """By git's test. What cannot be read is no text either."""
    try:
        with open(path, "rb") as file:
            return b"\0" in file.read(8000)
    except OSError:
        return True


def seal(folder: str) -> dict[str, str]:
    return {name: checksum(f"{folder}/{name}") for name in names(folder)}


def changes(sealed: Mapping[str, str], now: Mapping[str, str]) -> dict[str, str]:
    """By name: added, removed or changed."""
    return {
        name: "added" if name not in sealed else "changed" if name in now else "removed"
        for name in {**sealed, **now}
        if sealed.get(name) != now.get(name)
    }


def checksum(path: str, line_end: bytes | None = b"\n") -> str:
    """With a text file's line ends made alike, since git converts them. None leaves them."""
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


def has_checksum(path: str, sealed: str) -> bool:
    """A stamp may also hold the checksum of the very bytes, which git may since have converted."""
    return any(checksum(path, line_end) == sealed for line_end in (b"\n", None, b"\r\n"))


def _is_shown(name: str) -> bool:
    return name[0] != "." and name.lower() not in _LITTER
