"""A scope entry is not in the project, and is not marked as new.

Often the task creates it. But if it is a typo, the worker will change a file that nobody has
checked for conflicts. Where a real path is near, the help names it. Where none is, and the
task's words say that it creates the path, nothing is reported.

Correct the path, list it in `new_files`, or write ` (new)` after it.
"""

import re
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.core.scopes import Area, owners, place
from plangate.diagnostic import Fault, Fix
from plangate.syntax.text import composed, fold, join

_PLACEHOLDERS = (".gitkeep", ".keep")  # only ever created, so their name marks them as new
_CREATES = r"(?i)\b(?:create|add|new)s?(?: (?:an?|the|new|file|module|test))*[ :`]+$"
_MARK = 'list it in new_files or add " (new)"'
_IF_NEW = f"if the task creates it, {_MARK}"


def check(context: Context) -> Iterator[Fault]:
    yield from context.scopes.refusals("unknown")
    for area, meant, ambiguous in context.missing:
        if not ambiguous and area.path.rpartition("/")[2] not in _PLACEHOLDERS:
            if not meant and _is_said_to_be_new(area):
                continue
            help = f"did you mean {meant[0]}? If it is new, {_MARK}" if meant else _IF_NEW
            yield _fault(area, "does not exist", help, routine=not meant)
    for area in context.scopes.notable.values():
        if area.real != area.path and area.exists and not area.new and _by_case(area):
            yield _miscased(area)


def _fault(area: Area, what: str, help: str, routine: bool = False) -> Fault:
    tasks = owners(area.claims)
    message = f"{join(tasks, 3)}: {area} {what}"
    return Fault(message, help, place(area.claims[0]), tasks, subject=area.pattern, routine=routine)


def _is_said_to_be_new(area: Area) -> bool:
    texts = (f"{node.title}\n{node.description}" for node, _, _ in area.claims)
    before = (text[: text.index(area.path)][-40:] for text in texts if area.path in text)
    return any(re.search(_CREATES, words) for words in before)


def _by_case(area: Area) -> bool:
    """Whether the path on disk differs in letter case, and not just by a link or its accents."""
    return fold(area.real) == fold(area.path) and composed(area.real) != composed(area.path)


def _miscased(area: Area) -> Fault:
    edits = []
    for node, field, index in area.claims:
        text = getattr(node, field)[index]
        if area.path in text:
            edits += node.source.change(node, field, index, text.replace(area.path, area.real, 1))
    help = f"write {area.real}, or Linux will get a second file"
    fault = _fault(area, "has another letter case on disk", help)
    return fault._replace(fix=Fix(f"Write {area.real}", edits) if edits else None)
