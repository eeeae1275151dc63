"""What a plan says below its front matter, in XML-like tags that are not always well formed."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from plangate.diagnostic import Span
from plangate.prose import paths, unwritten
from plangate.syntax.markdown import BOX, BULLET

Piece = tuple[str, int]  # text as it is written, and its offset

_TASK_HEAD = 2000  # how far before a path its task's name may stand
_NEXT_ITEM = rf"\n[ \t]*+{BULLET}(?:{BOX}[ \t]++)?"
# Up to a comma or a semicolon that is in no brackets: `src/{a,b}.ts (new, empty)`.
_ENTRY = r"(?>(?:[^,;\n({]++|\([^()\n]*+\)|\{[^{}\n]*+\}|[({])+)"
_PATH_AND_NOTE = rf"(?:{BULLET})?`?([^\s`<:]++)`?(?:\s++([(\[–—#-].*+))?"  # "- `a.py` (new)"
# A label, and the rest of its line or the list below it.
_FILE_LIST = rf"""(?xim)
    ^[^\w\n\[]*+
    (?: (?: (?:new|modified|changed|target)[-_ ] )? files? (?:\(s\))?  # **Files to modify:**
        (?: [-_ ]? (?:to[-_ ])? (?:modi|chang|creat|touch|affect|edit|updat|delet|add) [\w/]*+ )?
        [*"'\ ]*+ (?: [:>]\** | (?=\r?$) )
      | \[(?:new|modify|delete)\]  # ### [NEW] src/a.py
    )
    (?P<list> [ \t]*+\S.*+ | \s*?(?=\n) (?>(?:\n[ \t]*+{BULLET}.*+)+) )
"""
_REMARK = r"(?<=[\w`*])\s++[(–—-]|:\s(?![`\w./]*+\s*+$)"  # `a.py (new)` or `a.py: add a flag`
_TASK_TAG = r"</task>|<task(?=\s++\w++\s*+=|>\s*+<)"  # not the `<task>` of a sentence
_CHECKPOINT = r"""(?i)<task[^<>]*?\stype\s*+=\s*+["']?checkpoint"""
_ONLY_ASKS = r"(?i)type=.checkpoint:(?:human-verify|decision)"


def tagged(text: str, name: str, start: int = 0, stop: int | None = None) -> list[Span]:
    """The inside of each `<name>` element. An opening tag with no closing one is skipped."""
    opening, closing = f"<{name}>", f"</{name}>"
    found = []
    while (end := text.find(closing, start, stop)) >= 0:
        if (at := text.rfind(opening, start, end)) >= 0:
            found.append((at + len(opening), end))
        start = end + 1
    return found


def objective(text: str, start: int) -> Piece:
    """The first line of `<objective>`, which GSD shows as the plan's title."""
    for begin, end in tagged(text, "objective", start):
        inside = text[begin:end].lstrip()
        return inside.partition("\n")[0].rstrip(), end - len(inside)
    return "", 0


def criteria(text: str, start: int) -> list[Piece]:
    """Each bullet of `<acceptance_criteria>` and `<done>`, or the whole text if it has none."""
    found = []
    for name in ("acceptance_criteria", "done"):
        for begin, end in tagged(text, name, start):
            inside = text[begin:end]
            for piece in re.split(_NEXT_ITEM, inside) if "\n" in inside else (inside,):
                part = piece.strip()
                begin = text.find(part, begin)
                # A line that ends in a colon only introduces the bullets.
                if part and not part.endswith(":"):
                    found.append((part, begin))
                begin += len(part)
    return found


def advisory(text: str, start: int) -> list[int]:
    """Positions in `criteria` that only warn: a checkpoint's, and `<done>` beside a real check."""
    excused: list[Span] = []
    for begin, end in tasks(text, start):
        task = text[begin:end]
        if is_checkpoint(task):
            excused.append((begin, end))
        elif _has_check(task):
            excused += [(begin + a, begin + b) for a, b in tagged(task, "done")]
    starts = [begin for begin, _ in excused]
    found = []
    for position, (_, at) in enumerate(criteria(text, start)):
        nearest = bisect_right(starts, at) - 1
        if nearest >= 0 and at < excused[nearest][1]:
            found.append(position)
    return found


def tasks(text: str, start: int) -> list[Span]:
    """Each `<task>`, up to its closing tag or, if it has none, to the next task."""
    marks = list(re.compile(_TASK_TAG).finditer(text, start))
    ends = [*(mark.start() for mark in marks[1:]), len(text)]
    return [(m.start(), end) for m, end in zip(marks, ends, strict=False) if m[0] != "</task>"]


def is_checkpoint(task: str) -> bool:
    """Whether a `<task>` element is a step for a person."""
    return "checkpoint" in task.partition(">")[0].lower() and bool(re.match(_CHECKPOINT, task))


def _has_check(task: str) -> bool:
    checks = tagged(task, "verify") + tagged(task, "acceptance_criteria")
    return any(re.sub(r"</?\w++>", "", task[begin:end]).strip() for begin, end in checks)


def files(text: str, start: int, declared: Sequence[str]) -> list[Piece]:
    """The paths in the tasks' `<files>` that the front matter lacks, unless they are only read."""
    known = set(declared)
    found = []
    for begin, end in tagged(text, "files", start):
        if known.issuperset(text[begin:end].replace(",", " ").split()):
            continue
        head = _task_head(text, begin)
        if re.search(_ONLY_ASKS, head) or unwritten.only_looks(task_name(head)):
            continue
        for entry in re.compile(_ENTRY).finditer(text, begin, end):
            path = _path(entry[0].strip())
            if path and path not in known:
                known.add(path)
                found.append((path, text.find(path, entry.start())))
    return _unlisted(found, declared) if found else found


def labelled_files(text: str, end: int, declared: Sequence[str]) -> list[Piece]:
    """The paths after a label such as `File:`, for a plan that is not in GSD's own shape."""
    known = set(declared)
    found = []
    for label in re.compile(_FILE_LIST).finditer(text, 0, end):
        for line in re.compile(".++").finditer(text, *label.span("list")):
            for begin, stop in _changed(line[0]):
                path = line[0][begin:stop]
                if path not in known:
                    known.add(path)
                    found.append((path, line.start() + begin))
    return _unlisted(found, declared)


def _changed(line: str) -> list[Span]:
    """The project's paths that lead a line, before any remark on them."""
    listed, *remark = re.split(_REMARK, line, maxsplit=1)
    if remark and unwritten.is_read_note(remark[0]):
        return []
    # A bare name such as `index.ts` does not say which file it means.
    spans = paths.names(listed)
    return [(a, b) for a, b in spans if _path(line[a:b]) and not paths.is_common(line[a:b])]


def is_written(text: str, piece: Piece) -> bool:
    """Whether a path of `<files>` is plainly one file that its task changes."""
    path, at = piece
    head = _task_head(text, at)
    if "<name>" not in head or re.search("(?i)type=.checkpoint", head):
        return False
    is_file = re.fullmatch(r"(?!\.\./|\.planning/)[^*]*\.\w++", path)
    return bool(is_file) and not unwritten.may_only_look(task_name(head))


def task_name(head: str) -> str:
    return head.partition("<name>")[2].partition("</name>")[0]


def _task_head(text: str, at: int) -> str:
    """From the `<task` tag that is open at an offset, up to that offset."""
    return text[max(0, at - _TASK_HEAD) : at].rpartition("<task")[2]


def _path(entry: str) -> str:
    """An entry's path. Empty for prose, a file that is only read, and one outside the project."""
    found = re.fullmatch(_PATH_AND_NOTE, entry)
    if not found or (found[2] and unwritten.is_read_note(found[2])):
        return ""
    word = found[1]
    is_path = paths.is_token(word) and re.search(r"\w/|/.|\.[A-Za-z]|^[A-Z]\w+file$", word)
    return word if is_path and word.lower() != "n/a" and not word.startswith(("/", "~")) else ""


def _unlisted(found: list[Piece], declared: Sequence[str]) -> list[Piece]:
    """The found paths that are not declared, in full or by their last parts."""
    endings: set[str] = set()
    for entry in declared:
        parts = entry.partition(" ")[0].strip("`").split("/")[-16:]
        endings.update("/".join(parts[cut:]) for cut in range(len(parts)))
    return [piece for piece in found if piece[0].removeprefix("./") not in endings]
