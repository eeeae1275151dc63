"""From a name in the prose to a path from the project's root."""

import re

from plangate.diagnostic import Span
from plangate.project.files import Files, within
from plangate.prose import paths
from plangate.prose.intent_words import ITEMS, PLACES, VERBS

_FOLDER = r"(?<![\w/.:-])(\.?\w[\w.-]*+/(?>(?:[\w.()\[\]-]++/)*))(?![\w*{<(\[]|\.\w)"
_WHERE = r"`?(?: \w+)? (?:at|in|inside|under) `?([^\s`/]*+/[^\s`]*+)"
SETTING = r"^\.|file$|config\.|\.(?:json|toml|ya?ml|txt|mod|md)$"  # each package may have its own
_APART = (
    r"(?i)\b(?:back-?end|front-?end|each|for (?:the )?[\w-]+ (?:service|package|app|module))\b|~/"
)
_ELSEWHERE = r"/(?:api|v\d+|\.well-known|dev|etc|opt|proc|tmp|usr|var)/|.*\.(?:json|xml|txt|html)$"
_MACHINE = r"[A-Za-z]:/|/(?:Users|home|mnt|root|Volumes|workspaces?)/"
_PATTERN = re.compile(r"[*<]|\{[^,]*\}|\}.*\{|XXX|NNN|YYYY|\.git/")


def in_project(files: Files, text: str, span: Span, sure: bool) -> tuple[str, bool] | None:
    """The path from the project's root, and whether that much is certain."""
    path = paths.slashed(text[span[0] : span[1]])
    if path.startswith(("~", "$")) or ".." in path.split("/") or "//" in path:
        return None
    if is_absolute(path):
        path = rebased(files, path, sure)
    elif "/" not in path:
        return _bare(files, path, text, span)
    return (path, not _PATTERN.search(path) and path.count("/") < 32) if path else None


def is_absolute(path: str) -> bool:
    return path[0] == "/" or path[1:2] == ":"


def _bare(files: Files, name: str, text: str, span: Span) -> tuple[str, bool] | None:
    """A name may lie in a folder, or in a part of the project, that the task names apart."""
    before, after = text[max(0, span[0] - 300) : span[0]], text[span[1] : span[1] + 300]
    where = re.match(_WHERE, after)
    if re.search(r"[*<{]", name) or (where and where[1].startswith(("~", "$"))):
        return None
    if where:
        inside = re.fullmatch(_FOLDER, where[1].removeprefix("./").rstrip("/.,") + "/")
        return (inside[1] + name, True) if inside and not paths.names(where[1]) else (name, False)
    near = f"{before} {after}"
    if re.search(SETTING, name) and re.search(_APART, near):
        return name, False
    if files.exists(name) and (name == "README.md" or not paths.is_common(name)):
        return name, True
    is_one_of_many = re.search(SETTING, name) and _is_qualified(before, after)
    return name, not (is_one_of_many or paths.is_common(name) or re.search(_FOLDER, near))


def _is_qualified(before: str, after: str) -> bool:
    """As in "the worker Dockerfile" and "a Dockerfile for the worker"."""
    word = re.search(r"(\w+) `?$", before[-30:])
    is_plain = not word or any(word[1].lower() in kind for kind in (VERBS, PLACES, ITEMS))
    return not is_plain or bool(re.match(r"`?(?: files?)? for ", after))


def rebased(files: Files, path: str, sure: bool) -> str:
    """An absolute path is the author's checkout, the project's root, a route or a system file."""
    root = files.root.replace("\\", "/")
    if within(path, root):
        return path[len(root) + 1 :]
    parts = path.split("/")[1:]
    is_checkout = re.match(_MACHINE, path)
    for cut in range(2, len(parts)) if is_checkout else range(len(parts) > 1):
        if files.exists(parts[cut]):
            return "/".join(parts[cut:])
    is_source = sure and len(parts) > 1 and not re.match(_ELSEWHERE, path)
    return "/".join(parts) if is_checkout or is_source else ""
