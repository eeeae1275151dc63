"""The files that each task writes, as far as its words show."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from plangate.core.entries import is_clean
from plangate.diagnostic import Span
from plangate.formats.speckit.checklist import Item
from plangate.formats.speckit.roots import SETTING, in_project, is_absolute, rebased
from plangate.project.files import Files
from plangate.prose import paths
from plangate.prose.intent import Intent, intent
from plangate.syntax.text import fold

# Spec Kit's own documents, which every task reads and few change, and scripts as they are run.
_USED = (
    r"(?:^|/)(?:spec|plan|research|data-model|quickstart|constitution|tasks)\.md$"
    r"|^(?:specs/[^/]+/)?(?:contracts|checklists)/.*\.(?:md|ya?ml|json)$|^\./.*\.(?:sh|ps1)$"
)
# Where a task's opening words end.
_NOTES = re.compile(r"\n[ \t\r]*+(?:[-*+\n#]|\d+[.)]|\w+:)")
_SAME_FILE = r"\b(?:in|to) (?:the )?same (?:test )?file\b"


class Path(NamedTuple):
    text: str
    span: Span
    sure: bool


class Written:
    """Most of a project's tasks are done, so a task's words are read only when asked for."""

    def __init__(self, files: Files, items: Sequence[Item]) -> None:
        self._files = files
        self._items = items
        self._read: dict[int, list[Path]] = {}

    def by(self, at: int) -> list[Path]:
        unread = []
        while at not in self._read:
            item = self._items[at]
            own = [self._completed(path, item) for path in _own(self._files, item)]
            if own or not at or not (same := re.search(_SAME_FILE, item.text)):
                self._read[at] = _distinct(own)
            else:
                unread.append((at, (item.start + same.start(), item.start + same.end())))
                at -= 1
        for later, span in reversed(unread):
            self._read[later] = [p._replace(span=span) for p in self._read[at] if p.sure][:1]
        return self._read[unread[0][0] if unread else at]

    def _completed(self, path: Path, item: Item) -> Path:
        """A bare name means the one path of the plan that ends with it, unless the root has it."""
        name, at = path.text, path.span[0] - item.start
        if is_absolute(item.text[at : at + 2]):
            return path._replace(sure=path.sure and self._rebasings[name] < 2)
        if "/" in name or paths.is_common(name) or self._files.exists(name):
            return path
        whole = self._by_name.get(name, ())
        if len(whole) > 1:
            return path._replace(sure=False)
        return path._replace(text=min(whole)) if whole and not re.search(SETTING, name) else path

    @cached_property
    def _by_name(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for path in self._named:
            if "/" in path and is_clean(path) and ".." not in path:
                found.setdefault(path.rpartition("/")[2], set()).add(path)
        return found

    @cached_property
    def _rebasings(self) -> Counter[str]:
        """Two absolute paths that lead to one file show that the checkout was guessed wrongly."""
        absolute = filter(is_absolute, self._named)
        return Counter(rebased(self._files, path, True) for path in absolute)

    @cached_property
    def _named(self) -> set[str]:
        texts = (item.text for item in self._items)
        return {paths.slashed(text[a:b]) for text in texts for a, b in paths.names(text)}


def _own(files: Files, item: Item) -> Iterator[Path]:
    """Where no file is plainly changed, the first that the work is put in is the task's own."""
    text = item.text
    judged = [(span, _intent(text, span)) for span in paths.names(text)]
    is_open = all(wanted != "changed" for _, wanted in judged)
    notes = found.start() if (found := _NOTES.search(text)) else len(text)
    last = len(text)
    for (start, end), wanted in judged:
        is_listed = 0 <= start - last < 40 and re.fullmatch(r"(?:[\W\d]|and)*", text[last:start])
        is_first = is_open and (start < notes or _leads_line(text, start))
        sure = wanted == "changed" or (wanted == "placed" and bool(is_first or is_listed))
        if sure:
            is_open, last = False, end
        if wanted != "cited" and (path := in_project(files, text, (start, end), sure)):
            yield Path(path[0], (item.start + start, item.start + end), sure and path[1])


def _leads_line(text: str, start: int) -> bool:
    return bool(re.search(r"\n(?:\W|in\b)*$", text[max(0, start - 30) : start]))


def _intent(text: str, span: Span) -> Intent:
    wanted = intent(text, *span)
    is_used = wanted != "changed" and re.search(_USED, text[span[0] : span[1]])
    return "cited" if is_used else wanted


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
