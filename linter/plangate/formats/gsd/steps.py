"""What a run needs from a plan's `<task>` elements: their commands, and who is to do them."""

from plangate.core.model import Duty
from plangate.formats import shell
from plangate.formats.gsd import automated, body
from plangate.formats.gsd.source import PlanFile
from plangate.prose import commands

_LEFT_OUT = "(A person does this step, after you have finished. It is not yours.)\n"


def verify(file: PlanFile) -> str:
    """Every `<automated>` of the worker's steps that is a command, and is meant to pass."""
    scripts = [
        shell.script(check.text)
        for check in automated.checks(file.front)
        if check.is_command and not commands.expects_failure(check.text, check.step)
    ]
    return shell.all_of(scripts)


def duty(file: PlanFile, has_files: bool) -> Duty:
    """Who does the plan. If any work follows a person's decision or action, the person does."""
    steps = _steps(file)
    own = [at for at, step in enumerate(steps) if not body.is_checkpoint(step)]
    if steps and not own:
        return "person"
    earlier = steps[: max(own, default=0)]
    if any(body.is_checkpoint(step) and not _only_verifies(step) for step in earlier):
        return "person"
    if len(own) < len(steps) or file.front.scalar("autonomous").lower() == "false":
        return "sign-off"
    return "work" if has_files or "files_modified" not in file.front.keys else "check"


def for_a_worker(file: PlanFile) -> str:
    """The whole plan, less its checkpoints."""
    text = file.text
    for step in filter(body.is_checkpoint, _steps(file)):
        text = text.replace(step, f"<task>{_LEFT_OUT}")
    return text.replace("\r\n", "\n")


def _steps(file: PlanFile) -> list[str]:
    return [file.text[begin:end] for begin, end in body.tasks(file.text, file.front.end)]


def _only_verifies(step: str) -> bool:
    return "human-verify" in step.partition(">")[0].lower()
