"""The `<automated>` checks of a GSD plan: which are commands, and which cannot be run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Fault, Place, Span
from plangate.formats.gsd import body
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.prose import commands
from plangate.syntax.text import quote

_ENTITY = r"&(?:amp|lt|gt|quot|apos|#[1-9][0-9]{1,2}|#x[2-7][0-9A-Fa-f]);"
_MARKED_AS_CODE = r"(?s)<!\[CDATA\[(.*)\]\]>|```\w*+\s*\n(.*)```|`([^`]*+)`"


class Check(NamedTuple):
    text: str  # without its backticks or CDATA, and with entities decoded
    span: Span
    step: str  # the name of its `<task>`
    is_command: bool


def checks(front: FrontMatter) -> Iterator[Check]:
    """The checks in a worker's `<verify>` or the plan's `<verification>`, and not in `<action>`."""
    text = front.text
    places: list[tuple[Span, str]] = []
    after_steps = front.end
    for begin, end in body.tasks(text, front.end):
        step, after_steps = text[begin:end], end
        if not body.is_checkpoint(step):
            name = body.task_name(step)
            places += [(span, name) for span in body.tagged(text, "verify", begin, end)]
    places += [(span, "") for span in body.tagged(text, "verification", after_steps)]
    for place, name in places:
        for begin, end in body.tagged(text, "automated", *place):
            yield _check(text[begin:end], begin, name)


def unrunnable(node: Node, front: FrontMatter) -> Iterator[Fault]:
    """A warning for each check that a run would skip, unless it says that there is no check."""
    for check in checks(front):
        if not check.is_command and not commands.says_there_is_none(check.text):
            message = f"{node.id}: {quote(check.text)} is not only a command, so it is not run"
            help = "write one shell command, in backticks, with no other words or placeholders"
            yield Fault(message, help, Place(node.path, span=check.span), [node.id], sure=False)


def _check(inside: str, offset: int, step: str) -> Check:
    written = inside.strip()
    start = offset + inside.index(written)
    marked = re.fullmatch(_MARKED_AS_CODE, written) if written.startswith(("<", "`")) else None
    text = "".join(marked.groups("")).strip() if marked else written
    if not written.startswith("<!["):
        text = _unescaped(text)
    is_command = commands.is_command(text) and (bool(marked) or not commands.is_phrase(text))
    return Check(text, (start, start + len(written)), step, is_command)


def _unescaped(command: str) -> str:
    """Decodes XML entities, unless a bare `&` shows they are meant: `a && grep '&amp;' b`."""
    if "&" not in command or ";" not in command:
        return command
    unquoted = re.sub(r""""[^"]*+"|'[^']*+'""", "", command)
    if "&" in unquoted and not re.search(_ENTITY, unquoted):
        return command
    return re.sub(_ENTITY, _character, command)


def _character(entity: re.Match[str]) -> str:
    name = entity[0][1:-1]
    if name.startswith("#x"):
        return chr(int(name[2:], 16))
    if name.startswith("#"):
        return chr(int(name[1:]))
    return {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}[name]
