"""What a plan says below its front matter, in XML-like tags that are not always well formed."""

import re
from collections.abc import Sequence

from plangate.diagnostic import Span

Piece = tuple[str, int]  # text as it is written, and its offset

_TASK_HEAD = 2000  # how far before a path its task's name may stand
_BULLET = r"\n[ \t]*+(?:[-*]|\d{1,3}[.)])[ \t]++(?:\[[ xX]\][ \t]++)?"
_ENTRY = r"(?>(?:[^,;\n({]++|\([^()\n]*+\)|\{[^{}\n]*+\}|[({])+)"
_PATH = r"(?:[-*]\s++)?`?((?>(?:[\w.@+$~*/\\\[\]-]|\([\w.-]++\)(?=/)|\{[\w.,/-]++\})+))`?(\s.*+)?"
_NOT_WRITTEN = r"(?i)\b(?:read|reference|verif|no (?:change|edit|modif)|unchanged|inspect|review)"
_NAMED = r"(?i)<name>\s*+(?:task[\s\w.]{0,8}[:.—–-]\s*+)?(?:re-?|final |full |manual )?"
_ONLY_LOOKS = _NAMED + r"(?:verify|run|confirm|audit)\s|type=.checkpoint:(?:human-verify|decision)"
_MAY_ONLY_LOOK = (
    _NAMED + r"(?:validate|review|check|inspect|read|analy[sz]e|investigate|research|smoke)\b"
    r"|type=.checkpoint|(?:verification|validation|review|audit|check)\s*+</name>"
)


def tagged(text: str, start: int, name: str) -> list[Span]:
    """The inside of each such element. A tag that prose only mentions has no end of its own."""
    opening, closing = f"<{name}>", f"</{name}>"
    found = []
    while (end := text.find(closing, start)) >= 0:
        if (at := text.rfind(opening, start, end)) >= 0:
            found.append((at + len(opening), end))
        start = end + 1
    return found


def objective(text: str, start: int) -> Piece:
    """Its first line, which is what GSD shows as a plan's title."""
    for begin, end in tagged(text, start, "objective"):
        inside = text[begin:end].lstrip()
        return inside.partition("\n")[0].rstrip(), end - len(inside)
    return "", 0


def criteria(text: str, start: int) -> list[Piece]:
    """Each bullet is one criterion, and so is an element that has none."""
    found = []
    for name in ("acceptance_criteria", "done"):
        for begin, end in tagged(text, start, name):
            inside = text[begin:end]
            for piece in re.split(_BULLET, inside) if "\n" in inside else (inside,):
                part = piece.strip()
                begin = text.find(part, begin)
                # A line that ends in a colon only introduces the bullets.
                if part and not part.endswith(":"):
                    found.append((part, begin))
                begin += len(part)
    return found


def files(text: str, start: int, declared: Sequence[str]) -> list[Piece]:
    """The paths in the tasks' `<files>` that the front matter lacks, less those only looked at."""
    known = set(declared)
    found = []
    for begin, end in tagged(text, start, "files"):
        if known.issuperset(text[begin:end].replace(",", " ").split()):
            continue
        if re.search(_ONLY_LOOKS, _task_head(text, begin)):
            continue
        for entry in re.compile(_ENTRY).finditer(text, begin, end):
            path = _path(entry[0].strip())
            if path and path not in known:
                known.add(path)
                found.append((path, text.find(path, entry.start())))
    return _unlisted(found, declared) if found else found


def is_written(text: str, piece: Piece) -> bool:
    """Whether a path of `<files>` is plainly one file that its task changes."""
    path, at = piece
    task = _task_head(text, at)
    is_file = re.fullmatch(r"(?!\.\./|\.planning/)[^*]*\.\w++", path)
    return bool(is_file) and "<name>" in task and not re.search(_MAY_ONLY_LOOK, task)


def _task_head(text: str, at: int) -> str:
    return text[max(0, at - _TASK_HEAD) : at].rpartition("<task")[2]


def _path(entry: str) -> str:
    """Nothing for prose, for a file that is only read, and for a path that is not the project's."""
    found = re.fullmatch(_PATH, entry)
    if not found or not re.search(r"\w/|/.|\.[A-Za-z]|^[A-Z]\w+file$", found[1]):
        return ""
    note = (found[2] or "").strip()
    if note and (note[0] not in "([-–—#" or re.search(_NOT_WRITTEN, note)):
        return ""
    return "" if found[1].lower() == "n/a" or found[1].startswith(("/", "~")) else found[1]


def _unlisted(found: list[Piece], declared: Sequence[str]) -> list[Piece]:
    """`<files>` often shortens a declared path to its last parts."""
    endings: set[str] = set()
    for entry in declared:
        parts = entry.partition(" ")[0].strip("`").split("/")[-16:]
        endings.update("/".join(parts[cut:]) for cut in range(len(parts)))
    return [piece for piece in found if piece[0].removeprefix("./") not in endings]
