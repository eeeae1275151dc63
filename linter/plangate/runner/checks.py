"""Decides what a check proves, for both a `verify` and a platform's command."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import escape, glob
from pathlib import Path
from typing import Literal, NamedTuple

from plangate.diagnostic import Unreadable
from plangate.runner import failed_steps, logs, pipelines, quiet_runners, test_results, totals
from plangate.runner.process import Command, Exit, shown, syntax_error
from plangate.runner.test_results import Counts, summed

_MAX_LOG = 16 * 2**20  # bytes that are read from the end of a log
_LOG_ENDINGS = (".log", ".txt", ".out", ".tap")  # of files that a command saves its output in
_ENDINGS = (*test_results.ENDINGS, *_LOG_ENDINGS)
# Where runners leave results by default or by custom.
_USUAL_RESULTS = (
    "*junit*",
    "*ctrf*",
    "*results.*",
    "report.*",
    "ctrf/*",
    "reports/*",
    "test-reports/*",
    "test-results/*",
    "target/*-reports/*",
    "build/test-results/*/*",
)
# Commands that expect a test to fail, or try it again.
_EXPECTS_FAILURE = r"""(?x)
    # ! pytest
    (?<![^\s;&(]) (?<!\[\ ) (?<!test\ ) ! \s (?!grep)
    # pytest; [ $? -eq 1 ]
  | \$\? "? \s+ (?: (?:-ne|-gt|!=) \s | (?:-eq|=) \s+ "? [1-9] )
    # pytest && exit 1 || exit 0
  | && \s* exit \s+ 1
    # pytest | grep "1 failed"
  | \| \s* grep \s+ (?:-\w+\s+)* ["']? (?:[1-9]\d*\ )? (?i:fail) \w* ["']? \s* $
    # pytest || pytest --last-failed
  | (?<!\S) (\w+) \s [^|;&]* \|\| \s* \1 \s
"""
# These runners' own status is final. A failure in their output is from a test that runs tests.
_BARE_RUNNER = r"""(?x)  # cd api && uv run pytest -s
    (?: [^|;\n]* [ /] )? (?: pytest | unittest | cargo\ test | go\ test | ctest | bats )
    (?: \  [^|;&\n]* )?
"""


class Proof(NamedTuple):
    result: Literal["passed", "failed", "nothing"]
    reason: str = ""  # completes "the command …", unless it passed
    tests: Counts | None = None


class _Stamp(NamedTuple):
    """A file's metadata, which changes with every write."""

    changed: int
    inode: int
    size: int


class Watch:
    """Finds out what a check proves. Make it just before the check, and execute its `command`.

    `own` is a folder that only this check writes to. Unless the check runs `alone`, a result file
    counts only if it is in that folder or the command names it. Any other may be another check's.
    With `record`, a file in which to list those that fail, every step of the command must pass.
    """

    def __init__(
        self, command: Command, folder: str, own: str = "", alone: bool = True, record: str = ""
    ) -> None:
        edited = quiet_runners.with_skips_shown(command)
        if record and pipelines.is_script(edited):
            Path(record).unlink(missing_ok=True)
            watched = _with_every_step_watched(shown(edited), record)
        else:
            watched = pipelines.strict(edited)
        mistake = "" if watched else syntax_error(shown(edited))
        if mistake and "warning:" not in mistake:  # it would stop half-way, perhaps with status 0
            edited = f"printf '%s\\n' {shlex.quote(mistake)}; exit 2"
        self.command = watched or edited
        self._is_followed = bool(watched)
        self._record = record
        self._text = shown(command)
        folders = _working_folders(self._text, folder)
        usual = [f"{escape(base)}/{each}" for base in folders for each in _USUAL_RESULTS]
        self._outputs = _named_outputs(self._text, folders)
        if own:
            self._outputs.append(f"{escape(own)}/**")
        self._patterns = [*self._outputs, *usual] if alone else self._outputs
        self._before = _stamps(self._patterns, _ENDINGS)

    def proof(self, exit: Exit, log: str) -> Proof:
        output = logs.ending(log, _MAX_LOG)
        printed = totals.read(output)
        if printed and not printed.failed and os.path.getsize(log) > _MAX_LOG:
            printed = None  # the tests that ran may be in the part that was not read
        written, damage = self._written()
        # A copy that `tee` made must not count twice, so saved output comes last.
        found = [each for each in (written, printed, *self._saved()) if each is not None]
        tests = found[0] if found else None
        if not exit.ok:
            return Proof("failed", str(exit), tests)
        if self._record and (reason := failed_steps.first(self._record)):
            return Proof("failed", reason, tests)
        failing = [counts for counts in found if counts.failed]
        if failing and not self._status_decides():
            return Proof("failed", f"{exit}, but not its tests: {failing[0]}", failing[0])
        if pipelines.CUT_OFF in output:
            return Proof("nothing", "was cut off by head, which proves nothing; use tail", tests)
        if not self._is_followed:
            return Proof("nothing", "has steps that cannot be told apart; put it in a file", tests)
        if damage:
            return Proof("nothing", damage, tests)
        if found and not failing and not summed(found).passed:
            lack = "skipped every test" if summed(found).skipped else "ran no test"
            return Proof("nothing", lack, tests)
        return Proof("passed", tests=None if failing else tests)

    def _status_decides(self) -> bool:
        """Whether the command's status outranks the failures that it shows."""
        text = self._text.strip().replace("2>&1", "")
        return bool(re.search(_EXPECTS_FAILURE, text) or re.fullmatch(_BARE_RUNNER, text))

    def _written(self) -> tuple[Counts | None, str]:
        """The counts in newly written result files, and the problem with any damaged file."""
        found, damage = {}, ""
        for path, stamp in _stamps(self._patterns, test_results.ENDINGS).items():
            try:
                cases = None if self._before.get(path) == stamp else test_results.read(path)
            except Unreadable as unreadable:
                damage = f"wrote {os.path.basename(path)}, which {unreadable}"
                continue
            if cases is not None:
                found[path] = cases
        return test_results.total(found) if found else None, damage

    def _saved(self) -> Iterator[Counts | None]:
        """The totals in output that went to a file, as with `pytest > tests.log`."""
        appends = re.search(r">>|\btee +(?:-a|--append)", self._text)
        for path, stamp in _stamps(self._outputs, _LOG_ENDINGS).items():
            before = self._before.get(path)
            if before != stamp:
                size = stamp.size
                if appends and before and before.size < size:
                    size -= before.size
                counts = totals.read(logs.ending(path, min(size, _MAX_LOG)))
                yield counts if size <= _MAX_LOG or (counts and counts.failed) else None


def _with_every_step_watched(script: str, record: str) -> Command:
    """Empty if that cannot be done. A script that the edits broke would stop half-way."""
    try:
        watched = shown(pipelines.strict(failed_steps.recording(script, record)))
        return "" if syntax_error(watched) else watched
    except ValueError:
        return ""


def _working_folders(text: str, folder: str) -> list[str]:
    """The folder that a command starts in, and those that it enters, as with `cd`."""
    names = re.findall(r"""(?:\bcd|--prefix|-C) +("[^"]+"|'[^']+'|[^\s;&|)]+)""", text)
    return [folder, *(os.path.join(folder, name.strip("\"'")) for name in names)]


def _named_outputs(text: str, folders: Sequence[str]) -> list[str]:
    """Patterns for the files of results or of output that a command names."""
    words = re.findall(r"""[^\s=:;&|<>()"']+""", text) + re.findall(r"""["']([^"']+)["']""", text)
    named = [word for word in words if word.lower().endswith(_ENDINGS)]
    return [escape(os.path.join(folder, name)) for folder in folders for name in named]


def _stamps(patterns: Sequence[str], endings: tuple[str, ...]) -> dict[str, _Stamp]:
    found = {}
    for pattern in patterns:
        for path in glob(pattern, recursive=True):
            if path.lower().endswith(endings) and os.path.isfile(path):
                with suppress(OSError):
                    status = os.stat(path)
                    stamp = _Stamp(status.st_ctime_ns, status.st_ino, status.st_size)
                    found[os.path.realpath(path)] = stamp
    return found
