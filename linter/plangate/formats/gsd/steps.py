"""What a run needs from a plan's `<task>` elements: their commands, and who is to do them."""

import html
import re
from collections.abc import Iterator

from plangate.core.model import Duty
from plangate.formats import shell
from plangate.formats.gsd import body
from plangate.formats.gsd.source import PlanFile
from plangate.prose import commands

_ENTITY = r"&(?:amp|lt|gt|quot|apos|#\d{2,3}|#x\w\w);"
_WRAPPED = r"(?s)<!\[CDATA\[(.*)\]\]>|```\w*+\s*\n(.*)```|`([^`]*+)`"
_LEFT_OUT = "(A person does this step, after you have finished. It is not yours.)\n"


def verify(file: PlanFile) -> str:
    """Every `<automated>` of the worker's steps that is a command, and is meant to pass."""
    return shell.all_of(
        [
            shell.script(command)
            for step in _steps(file)
            if not _is_checkpoint(step)
            for command in _automated(step)
            if commands.is_command(command)
            and not commands.expects_failure(command, body.task_name(step))
        ]
    )


def duty(file: PlanFile, has_files: bool) -> Duty:
    """Work that follows a person's decision or action cannot be given to a worker first."""
    steps = _steps(file)
    own = [at for at, step in enumerate(steps) if not _is_checkpoint(step)]
    if steps and not own:
        return "person"
    if any(_is_checkpoint(step) and not _only_looks(step) for step in steps[: max(own, default=0)]):
        return "person"
    if len(own) < len(steps) or file.front.scalar("autonomous").lower() == "false":
        return "sign-off"
    return "work" if has_files or "files_modified" not in file.front.keys else "check"


def for_a_worker(file: PlanFile) -> str:
    """The whole plan, less its checkpoints."""
    text = file.text
    for step in filter(_is_checkpoint, _steps(file)):
        text = text.replace(step, f"<task>{_LEFT_OUT}")
    return text.replace("\r\n", "\n")


def _steps(file: PlanFile) -> list[str]:
    return [file.text[begin:end] for begin, end in body.tasks(file.text, file.front.end)]


def _is_checkpoint(step: str) -> bool:
    return bool(re.match(body.CHECKPOINT, step))


def _only_looks(step: str) -> bool:
    return "human-verify" in step.partition(">")[0].lower()


def _automated(step: str) -> Iterator[str]:
    """One that `<action>` only quotes does not count."""
    for begin, end in body.tagged(step, 0, "verify"):
        check = step[begin:end]
        for start, stop in body.tagged(check, 0, "automated"):
            text = check[start:stop].strip()
            wrapped = re.fullmatch(_WRAPPED, text)
            inside = "".join(wrapped.groups("")).strip() if wrapped else text
            yield inside if text.startswith("<![") else _unescaped(inside)


def _unescaped(command: str) -> str:
    """Planners escape as in XML, or not at all. In `a && grep '&amp;' b`, the entity is meant."""
    unquoted = re.sub(r""""[^"]*+"|'[^']*+'""", "", command)
    if "&" in unquoted and not re.search(_ENTITY, unquoted):
        return command
    return re.sub(_ENTITY, lambda entity: html.unescape(entity[0]), command)
