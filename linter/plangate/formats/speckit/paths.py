"""The files that each task writes, as far as its words show."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.formats.speckit.checklist import Item
from plangate.plan import mentions
from plangate.plan.intent import Intent, intent
from plangate.project.files import Files, within
from plangate.syntax.text import fold

# Spec Kit's own documents, which every task reads and few change, and scripts as they are run.
_USED = (
    r"(?:^|/)(?:spec|plan|research|data-model|quickstart|constitution|tasks)\.md$"
    r"|^(?:specs/[^/]+/)?(?:contracts|checklists)/.*\.(?:md|ya?ml|json)$|^\./.*\.(?:sh|ps1)$"
)
_NOTES = r"\n[ \t\r]*+(?:[-*+\n#]|\d+[.)]|\w+:)"  # where a task's opening words end
_FOLDER = r"(?<![\w/.:-])(\.?\w[\w.-]*+/(?:[\w.()\[\]-]++/)*+)(?![\w*{<(\[]|\.\w)"
_WHERE = r"`?(?: \w+)? (?:at|in|inside|under) `?([^\s`/]*+/[^\s`]*+)"
_SETTING = r"^\.|file$|config\.|\.(?:json|toml|ya?ml|txt|mod|md)$"  # each package may have its own
_APART = (
    r"(?i)\b(?:back-?end|front-?end|each|for (?:the )?[\w-]+ (?:service|package|app|module))\b|~/"
)
_SAME_FILE = r"\b(?:in|to) (?:the )?same (?:test )?file\b"
_ELSEWHERE = r"/(?:api|v\d+|\.well-known|dev|etc|opt|proc|tmp|usr|var)/|.*\.(?:json|xml|txt|html)$"
_MACHINE = r"[A-Za-z]:/|/(?:Users|home|mnt|root|Volumes|workspaces?)/"


class Path(NamedTuple):
    text: str
    span: Span
    sure: bool


def written(files: Files, items: Sequence[Item]) -> list[list[Path]]:
    found: list[list[Path]] = []
    for item in items:
        found.append(list(_own(files, item)) or _inherited(item, found[-1] if found else []))
    whole = _by_ending(files, {path.text for paths in found for path in paths})
    return [_distinct([_completed(path, whole) for path in paths]) for paths in found]


def _own(files: Files, item: Item) -> Iterator[Path]:
    """Where no file is plainly changed, the first that the work is put in is the task's own."""
    text = item.text
    judged = [(span, _intent(text, span)) for span in mentions.names(text)]
    is_open = all(wanted != "changed" for _, wanted in judged)
    notes = found.start() if (found := re.search(_NOTES, text)) else len(text)
    last = len(text)
    for (start, end), wanted in judged:
        is_listed = 0 <= start - last < 40 and re.fullmatch(r"(?:[\W\d]|and)*", text[last:start])
        is_first = is_open and (start < notes or _leads_line(text, start))
        sure = wanted == "changed" or (wanted == "placed" and bool(is_first or is_listed))
        if sure:
            is_open, last = False, end
        if wanted != "cited" and (path := _in_project(files, text, (start, end), sure)):
            yield Path(path[0], (item.start + start, item.start + end), sure and path[1])


def _leads_line(text: str, start: int) -> bool:
    return bool(re.search(r"\n(?:\W|in\b)*$", text[max(0, start - 30) : start]))


def _intent(text: str, span: Span) -> Intent:
    wanted = intent(text, *span)
    is_used = wanted != "changed" and re.search(_USED, text[span[0] : span[1]])
    return "cited" if is_used else wanted


def _in_project(files: Files, text: str, span: Span, sure: bool) -> tuple[str, bool] | None:
    """The path from the project's root, and whether that much is certain."""
    path = mentions.slashed(text[span[0] : span[1]])
    if path.startswith(("~", "$")) or ".." in path.split("/") or "//" in path:
        return None
    if path[0] == "/" or path[1:2] == ":":
        return _rebased(files, path, sure)
    if "/" not in path:
        return _in_folder(path, text, span[1])
    is_pattern = re.search(r"[*<]|\{[^,]*\}|\}.*\{|XXX|NNN|YYYY|(?:^|/)\.git/", path)
    return path, not is_pattern and path.count("/") < 32


def _in_folder(name: str, text: str, end: int) -> tuple[str, bool] | None:
    """A bare name may lie in a folder that the task names apart from it."""
    if re.search(r"[*<{]", name):
        return None
    near = text[max(0, end - 300) : end + 300]
    if "/" in near and (where := re.match(_WHERE, text[end : end + 300])):
        if where[1].startswith(("~", "$")):
            return None
        inside = re.fullmatch(_FOLDER, where[1].removeprefix("./").rstrip("/.,") + "/")
        is_file = mentions.names(where[1])
        return (inside[1] + name, True) if inside and not is_file else (name, False)
    # "Create the backend's .env.example" is not the frontend's.
    is_one_of_many = re.search(_SETTING, name) and re.search(_APART, near)
    is_apart = is_one_of_many or ("/" in near and re.search(_FOLDER, near))
    return name, not is_apart and (name == "README.md" or not mentions.is_common(name))


def _rebased(files: Files, path: str, sure: bool) -> tuple[str, bool] | None:
    """An absolute path is the author's checkout, the project's root, a route or a system file."""
    root = files.root.replace("\\", "/")
    if within(path, root):
        return path[len(root) + 1 :], ".git/" not in path
    parts = path.split("/")[1:]
    is_checkout = re.match(_MACHINE, path)
    for cut in range(2, len(parts)) if is_checkout else range(len(parts) > 1):
        if files.exists(parts[cut]):
            return "/".join(parts[cut:]), False
    is_source = sure and len(parts) > 1 and not re.match(_ELSEWHERE, path)
    return ("/".join(parts), False) if is_checkout or is_source else None


def _inherited(item: Item, previous: list[Path]) -> list[Path]:
    if not previous or not (found := re.search(_SAME_FILE, item.text)):
        return []
    span = item.start + found.start(), item.start + found.end()
    return [path._replace(span=span) for path in previous if path.sure][:1]


def _by_ending(files: Files, paths: set[str]) -> dict[str, list[str]]:
    """For each path that the plan gives in part, the longer ones that it may stand for."""
    found: dict[str, list[str]] = {}
    for path in sorted(paths):
        ending = path
        while ending := ending.partition("/")[2]:
            if ending in paths:
                found.setdefault(ending, []).append(path)
    return {
        ending: longer
        for ending, longer in found.items()
        if not mentions.is_common(ending) and not files.exists(ending)
    }


def _completed(path: Path, whole: dict[str, list[str]]) -> Path:
    """A root package.json or src/app.ts may be new, so only a bare source file is surely short."""
    longer = whole.get(path.text, [])
    if not longer or "/" in path.text:
        return path
    if len(longer) > 1:
        return path._replace(sure=False)
    return path if re.search(_SETTING, path.text) else path._replace(text=longer[0])


def _distinct(paths: list[Path]) -> list[Path]:
    """One for each file. "Create a.json in conf/a.json" names one."""
    if len(paths) < 2:
        return paths
    names = {fold(path.text).rpartition("/")[2] for path in paths if "/" in path.text}
    sure = {fold(path.text) for path in paths if path.sure}
    kept: dict[str, Path] = {}
    for path in sorted(paths, key=lambda path: not path.sure):
        if (key := fold(path.text)) not in names:
            kept.setdefault(key, path._replace(sure=path.sure or key.rpartition("/")[2] in sure))
    return list(kept.values())
