"""Plans that are one Markdown file of numbered tasks. A profile says what is special to a tool."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from plangate import formats
from plangate.core.model import Format, Plan
from plangate.diagnostic import Unreadable
from plangate.project.files import Files, within

if TYPE_CHECKING:
    from plangate.formats.markdown.plan import PlanFile

# Each starts with a line end, since a search skips quickly to a fixed character.
_UNIT = r"\n(?:#+|[-*](?: \[.\])?) [*_]*+(?:Unit |U)\d+[a-z]?[.:*]"  # ### U1.
_TASK = r"(?i)\n[^\w\n]{0,20}+(?:x\W{1,5})?(?:Task|Iteration) ?\d"
_STEP = r"(?i)\n#+ \**Step \d"
_FILES = r"\n[^\w\n]{0,20}+Files\**:"
WAVES_KEY = r"""(?imx)  # Kiro's block of waves
    (?: ^[^\w\n]{0,20}+ | [{,][ ]?\W ) waves \W{0,8} [\[{] | "waves" \s* :  # "waves": [
    | \{[ ]? "id":[ ]?\d+,[ ]? "tasks":[ ]?\[[ ]?"\d  # a wave, under a key with a typo in it
"""
_DEEPEST = 4


class Profile(NamedTuple):
    format: Format
    criteria: tuple[str, ...] = ()  # the fields that hold them
    is_strict: bool = False  # every entry under `Files` is meant as a path in the project

    def find(self, files: Files) -> Iterator[str]:
        for home in self.format.markers:
            yield from (path for path, format in _plans_in(files, home) if format == self.format)

    def load(self, files: Files, path: str) -> list[Plan]:
        try:
            return [self._reader()(files, path, self).plan()]
        except Unreadable as error:
            return [Plan(self.format, path, [], {"invalid-file": [error.fault(path)]})]

    def _reader(self) -> "type[PlanFile]":
        """The class that reads this format. It is imported late, since old plans are never read."""
        if self.format == formats.KIRO:
            from plangate.formats.markdown.kiro import KiroFile

            return KiroFile
        from plangate.formats.markdown.plan import PlanFile

        return PlanFile


KIRO = Profile(formats.KIRO)
COMPOUND = Profile(formats.COMPOUND, criteria=("verification", "criteria"))
SUPERPOWERS = Profile(formats.SUPERPOWERS)
PLAIN = Profile(formats.MARKDOWN, criteria=("criteria",), is_strict=True)


def format_of_named(files: Files, path: str) -> Format | None:
    """The format of a file that is in no tool's folder. None if it has no task."""
    from plangate.formats.markdown import tasks

    try:
        text = files.text(path)
        entries = tasks.read(path, text).entries
    except Unreadable:
        return formats.MARKDOWN  # whose loader says why
    if not entries:
        return None
    if not entries[0].word and entries[0].box and re.search(WAVES_KEY, text):
        return formats.KIRO
    return _by_wording(path, text) or formats.MARKDOWN


@lru_cache(maxsize=3)
def _plans_in(files: Files, home: str) -> list[tuple[str, Format | None]]:
    """Each Markdown file below a folder, with its format. Three formats share `docs/plans`."""
    return [(path, _format_of(files, path)) for path in _below(files, home, _DEEPEST)]


def _below(files: Files, folder: str, depth: int) -> Iterator[str]:
    for name in files.names(folder):
        if name.lower().endswith(".md"):
            yield f"{folder}/{name}"
        elif depth > 1 and not re.match(r"(?i)[\W_]*(?:archive[ds]?|completed|templates?)$", name):
            yield from _below(files, f"{folder}/{name}", depth - 1)


def _format_of(files: Files, path: str) -> Format | None:
    """The format of a file in a tool's folder. None for a design or a note."""
    if within(path, formats.KIRO.markers[0]):
        return formats.KIRO if path.lower().endswith("/tasks.md") else None
    try:
        text = files.text(path)
    except Unreadable:
        is_plain = within(path, formats.MARKDOWN.markers[0])
        return formats.MARKDOWN if is_plain else formats.SUPERPOWERS
    return _by_wording(path, text)


def _by_wording(path: str, text: str) -> Format | None:
    is_superpowers = within(path, formats.SUPERPOWERS.markers[0]) or "superpowers:" in text
    text = "\n" + text.replace("\r", "\n")
    if re.search(_UNIT, text) and not (is_superpowers and re.search(_TASK, text)):
        return formats.COMPOUND
    if not re.search(_TASK, text):
        return formats.MARKDOWN if re.search(_STEP, text) and re.search(_FILES, text) else None
    return formats.SUPERPOWERS if is_superpowers else formats.MARKDOWN
