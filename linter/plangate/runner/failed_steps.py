"""Makes a `verify` write down each step that fails, since a shell gives only the last.

The script goes on just as it was written. Stopping would not do: a later step may put the user's
files back.
"""

import shlex
from collections.abc import Iterator, Sequence
from functools import partial

from plangate.runner import logs, pipelines
from plangate.runner.script_steps import Script
from plangate.syntax.redact import redact
from plangate.syntax.shell import Pipeline
from plangate.syntax.text import quote

# The last part gives the step's status back, and with `&&` it does not set off `set -e`.
_GUARD = "; {{ _pg=$?; [ $_pg = 0 ] || printf '%s %s\\n' $_pg {} >>{}; (exit $_pg) && :; }}"
_SAID = "said"  # in the record, in place of a status


def recording(script: str, record: str) -> str:
    """The script, made to add the status and the text of each failing step to the file `record`.

    Raises ValueError if the script is not whole.
    """
    return pipelines.rewritten(script, partial(_guards, shlex.quote(record)))


def first(record: str) -> str:
    """Words for the first step that failed, or "" if none did."""
    status, _, step = logs.ending(record, 2**20).partition("\n")[0].partition(" ")
    if status == _SAID:
        return f"gave its own result as a failure: {quote(redact(step))}"
    return f"had a step that exited {status}: {quote(redact(step))}" if status else ""


def _guards(record: str, text: str, found: Sequence[Pipeline]) -> Iterator[pipelines.Edit]:
    script = Script(text, found)
    for step, must_pass in script.steps():
        words = text[step.list_start : min(step.end, step.list_start + 500)]
        line = shlex.quote(" ".join(words.split()))
        if script.announces_failure(step):
            yield step.start, step.start, "{ "
            yield step.end, step.end, f"; printf '{_SAID} %s\\n' {line} >>{record}; }}"
        if not must_pass:
            continue
        if text.startswith("cd ", step.start) and step.operator != "&&":
            yield step.end, step.end, " || exit"  # or the next steps would work on another folder
        else:
            yield step.end, step.end, _GUARD.format(line, record)
