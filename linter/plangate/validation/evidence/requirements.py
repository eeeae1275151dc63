"""The requirement ids that the project's specs declare."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from plangate.core.context import Context
from plangate.diagnostic import Place, Unreadable, UserError
from plangate.project import config
from plangate.project.ignore import Matcher, matcher
from plangate.syntax import markdown
from plangate.syntax.text import fold, natural
from plangate.validation.evidence.file_names import EVIDENCE

ID = r"[A-Z][A-Z0-9]*+(?>(?:[-_.][A-Z][A-Z0-9]*+|[-.][0-9]++[A-Za-z]?+(?![A-Za-z]))+)"
USUAL = ("**/specs/**/*.md", "**/spec/**/*.md", "requirements.md", "spec.md")
SET_SPECS = f"list the spec files as `specs` under [audit] in {config.PATH}"

_START = r"\s*+(?:[-*+|]|[0-9]++[.)])?\s*+(?:\[[ xX]\]\s*+)?"
_DECLARATION = rf"{_START}(?P<mark>[*`_\[]*+)(?:Requirement[:\s*`]++)?(?P<id>{ID})(?P<rest>.*)"


class Requirement(NamedTuple):
    id: str
    wording: str  # its first line, less marks: what tells that it moved to another id
    place: Place


Requirements = dict[str, Requirement]


def mentioned(text: str) -> list[str]:
    found = re.findall(rf"(?<![A-Za-z0-9])(?<![A-Z0-9][-_.]){ID}", text)
    return [name for name in dict.fromkeys(found) if _is_numbered(name)]


def selector(patterns: Iterable[str]) -> Matcher:
    matches = matcher(fold(each).replace("\\", "/").removeprefix("./") for each in patterns)
    # An issue that cites an id must not be what declares it.
    return lambda path: not path.startswith((f"{EVIDENCE}/", ".plangate/")) and matches(fold(path))


def patterns(context: Context) -> list[str]:
    return list(context.project.config.audit.get("specs", USUAL))


def load(context: Context) -> Requirements:
    """Those of the working tree."""
    project, is_spec = context.project, selector(patterns(context))
    paths = (
        folder.prefix + name
        for folder in project.tree.walk()
        for name, kind in folder.entries.items()
        if kind != "folder" and is_spec(folder.prefix + name)
    )
    return collect((path, _text(context, path)) for path in sorted(paths, key=natural))


def collect(specs: Iterable[tuple[str, str]]) -> Requirements:
    """From paths and texts. An id may repeat: the first is its declaration."""
    found: Requirements = {}
    for path, text in specs:
        for requirement in _declared(path, text):
            found.setdefault(requirement.id, requirement)
    return found


def _text(context: Context, path: str) -> str:
    try:
        return context.project.files.text(path)
    except Unreadable as unreadable:
        if not path.lower().endswith(".md"):  # a folder of specs has its pictures too
            return ""
        raise UserError(f"the spec {path} {unreadable}", unreadable.help) from None


def _declared(path: str, text: str) -> Iterator[Requirement]:
    lines = [line for line in markdown.prose(text) if line.text.strip()]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        found = re.match(_DECLARATION, line.title if line.level else line.text)
        # An id must be set apart, or a sentence that starts with "UTF-8" would declare one.
        apart = found and (line.level or found["mark"] or re.match(r"\s*+[:|—–-]", found["rest"]))
        if found and apart and _is_numbered(found["id"]):
            wording = _words(found["rest"]) or _words(following.text if following else "")
            yield Requirement(found["id"], wording, Place(path, span=line.span, words=found["id"]))


def _is_numbered(name: str) -> bool:
    return bool(re.search(r"-[A-Z]?[0-9]", name))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))
