"""Makes a test runner show its skips, where it would print the same for a skip as for a pass."""

import re
import shlex

from plangate.runner.process import Command

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
# A pipe, a redirection or a substitution. What reads the output may depend on its form.
_READS_OUTPUT = r"(?<!\|)\|(?!\|)|[<>`]|\$\("
_QUIET = rf"""(?x)
    {_QUOTED}
  | (?P<go> (?<![\w.-]) go\ +test (?: \ +-C[ =][\w./-]+ )? (?![^\s;&)]) (?!\ +-C) )  # -C goes first
  | (?P<node> --test-reporter[ =]dot (?![^\s;&)]) )
"""


def with_skips_shown(command: Command) -> Command:
    """The command, with `-v` for `go test`, and Node's spec reporter in place of its dots."""
    if not isinstance(command, str):
        return shlex.split(_edited(shlex.join(command)))
    return _edited(command)


def _edited(text: str) -> str:
    if re.search(_READS_OUTPUT, re.sub(f"{_QUOTED}|2>&1", "", text)):
        return text
    return re.sub(_QUIET, _replacement, text)


def _replacement(found: re.Match[str]) -> str:
    if found["go"]:
        return f"{found[0]} -v"
    return "--test-reporter=spec" if found["node"] else found[0]
