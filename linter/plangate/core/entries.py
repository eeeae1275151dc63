"""Reads one scope entry as people write it, and gives the clean paths that it means."""

import os
import posixpath
import re
from itertools import pairwise
from typing import Literal, NamedTuple

from plangate.project.files import relative

MAX_LENGTH = 1024
MAX_SEGMENTS = 64
MAX_CHOICES = 256
_OPTIONAL = r"\?\(([\w.|-]+)\)"  # the ?(x) of *.ts?(x)
_ALTERNATIVES = r"[@+]?\(([\w.-]+\|[\w.|-]+)\)"  # (ts|tsx)
_OUTSIDE = r"\.\.(?:/|$)|/|~[\w.-]*(?:/|$)|[A-Za-z]:/|\$HOME/|%\w+%/"  # ../a, ~/a, C:/a
_SEGMENT = r"[\w@\[(+$][\w.@\[\]()+$-]{0,127}+"  # src, [id], (shop), +page.ts

# Nearly every entry is already clean, and skips all that follows.
is_clean = re.compile(rf"{_SEGMENT}(?>(?:/{_SEGMENT}){{0,15}})(?<![.)])", re.ASCII).fullmatch


class Refused(Exception):
    """An entry that names no path in the project. The message completes "<entry> …"."""

    def __init__(self, kind: Literal["unsafe", "ambiguous", "unknown"], why: str, help: str):
        super().__init__(why)
        self.kind = kind
        self.help = help


class ScopeEntry(NamedTuple):
    paths: list[str]  # a trailing slash marks a folder, and "/" is the whole project
    new: bool


def read(text: str, root: str) -> ScopeEntry:
    """The paths that an entry means. Raises `Refused`."""
    if len(text) > MAX_LENGTH:
        raise Refused("ambiguous", f"is longer than {MAX_LENGTH} characters", "write one path")
    if text.startswith("!"):
        help = "remove it, and list only what the task may change"
        raise Refused("unknown", "excludes nothing, since a scope only adds paths", help)
    parts = _parted(text, root)
    paths = [_normal(choice, root) for path, _ in parts for choice in _expand(path)]
    return ScopeEntry(list(dict.fromkeys(paths)), any(new for _, new in parts))


def _parted(text: str, root: str) -> list[tuple[str, bool]]:
    path = text.removesuffix(" (new)")
    is_plain = re.fullmatch(r"[\w*/.-]*[\w*/]", path)
    # `Node.js notes/` reads as a path and a note, unless it is on disk.
    # Windows would find the file even with spaces or dots after its name.
    if is_plain or (" " in path and path[-1] not in " ." and os.path.lexists(f"{root}/{path}")):
        return [(path, path != text)]
    from plangate.prose.entry_notes import parted

    return parted(text)


def respelt(text: str) -> str:
    """The entry without backticks, backslashes, `./` or doubled slashes. Its note stays."""
    found = re.fullmatch(r"\s*+(`?)([^\s`]++)\1(\s++\([^()]*+\))?\s*+", text)
    if is_clean(text) or not found or re.search(r"^[/\\]|://|\\[\[\]()]", found[2]):
        return text
    path = found[2].replace("\\", "/")
    segments = [segment for segment in path.split("/") if segment not in ("", ".")]
    slash = "/" if path.endswith(("/", "/.")) else ""
    return "/".join(segments) + slash + (found[3] or "") if segments else text


def _expand(pattern: str) -> list[str]:
    """`{a,b}` and `(a|b)` give both; `?(a)` is `{,a}`. Braces with no comma are literal."""
    done: list[str] = []
    if "(" in pattern:
        pattern = re.sub(_ALTERNATIVES, _braced, re.sub(_OPTIONAL, _braced, pattern))
    waiting = [pattern]
    while waiting:
        text = waiting.pop()
        if (group := _first_group(text)) is None:
            done.append(text)
        else:
            start, end, choices = group
            waiting += [text[:start] + choice.strip() + text[end:] for choice in reversed(choices)]
        if len(done) + len(waiting) > MAX_CHOICES:
            why = f"expands to more than {MAX_CHOICES} paths"
            raise Refused("ambiguous", why, "use a folder or a * in place of the braces")
    return done


def _braced(choices: re.Match[str]) -> str:
    opening = "{," if choices[0].startswith("?") else "{"
    return opening + choices[1].replace("|", ",") + "}"


def _first_group(text: str) -> tuple[int, int, list[str]] | None:
    """The outermost braces that hold a comma, with their choices."""
    opened: list[list[int]] = []  # for each pair of braces, the offsets of its marks
    closed: list[list[int]] = []
    for mark in re.finditer(r"[{,}]", text):
        if mark[0] == "{":
            opened.append([mark.start()])
        elif opened:
            opened[-1].append(mark.start())
            if mark[0] == "}":
                closed.append(opened.pop())
    cuts = min((each for each in closed if len(each) > 2), default=None)
    if not cuts:
        return None
    return cuts[0], cuts[-1] + 1, [text[a + 1 : b] for a, b in pairwise(cuts)]


def _normal(path: str, root: str) -> str:
    if re.match(r"[A-Za-z][\w+.-]+://", path):
        raise Refused("unknown", "is an address, not a path", "move it to the description")
    if not path:
        raise Refused("unknown", "names no path", "write a path relative to the project root")
    if re.search(r"[\x00-\x1f\x7f]", path):
        help = "write one path to an entry, with / between its folders"
        raise Refused("unsafe", "holds a control character", help)
    slash = "/" if path.endswith(("/", "/.", "/..")) else ""
    if os.path.isabs(path):
        path = _inside(path, root)
    path = posixpath.normpath(path)
    if re.match(_OUTSIDE, path):
        raise Refused("unsafe", "is outside the project", "write it relative to the project root")
    if path.count("/") >= MAX_SEGMENTS:
        raise Refused("ambiguous", f"is more than {MAX_SEGMENTS} folders deep", "write one path")
    return "/" if path == "." else path + slash


def _inside(path: str, root: str) -> str:
    """An absolute path made relative to the root, also through a link such as macOS's /tmp."""
    drive, own = (os.path.normcase(os.path.splitdrive(each)[0]) for each in (path, root))
    if drive.startswith("\\\\") and drive != own:
        return path  # Windows would sign in to the host of //host/share just to resolve it
    try:
        return relative(os.path.realpath(path), root) or "."
    except (ValueError, OSError):
        return path
