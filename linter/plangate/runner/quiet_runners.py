"""Makes a test runner show its skips, where it would print the same for a skip as for a pass."""

import re
import shlex
from contextlib import suppress

from plangate.runner.process import Command
from plangate.syntax.shell import pipelines

_QUOTED = r"""'[^']*'|"(?:\\.|[^"\\])*\""""
# A pipe, a redirection or a substitution. What reads the output may depend on its form.
_READS_OUTPUT = r"(?<!\|)\|(?!\|)|[<>`]|\$\("
# Only where go is the program. With -v, `make -C go test` would print its version and pass.
_GO_TEST = r"""(?x)  # CI=1 timeout 60 go test -C api
    (?: (?: \w+=[^\s'"]* | env | time | timeout\ \w+ ) \ + )*
    (?: /\S+/bin/ )? go \ + test
    (?: \ +-C[ =][\w./-]+ )? (?!\S) (?!\ +-C)  # go wants -C before any other flag
"""
_NODE_DOTS = r"--test-reporter[ =]dot(?![^\s;&)])"


def with_skips_shown(command: Command) -> Command:
    """The command, with `-v` for `go test`, and Node's spec reporter in place of its dots."""
    if not isinstance(command, str):
        return shlex.split(_edited(shlex.join(command)))
    return _edited(command)


def _edited(text: str) -> str:
    if re.search(_READS_OUTPUT, re.sub(f"{_QUOTED}|2>&1", "", text)):
        return text
    text = re.sub(f"({_QUOTED})|{_NODE_DOTS}", lambda it: it[1] or "--test-reporter=spec", text)
    with suppress(ValueError):  # the shell will say what is wrong with it
        # From the end, so that the earlier positions stay true.
        for step in sorted(pipelines(text), key=lambda step: step.start, reverse=True):
            if go := re.match(_GO_TEST, text[step.start : step.end]):
                end = step.start + go.end()
                text = f"{text[:end]} -v{text[end:]}"
    return text
