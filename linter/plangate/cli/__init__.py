"""The command line: one error boundary around one function for each command.

A command is the function `command` of its module. Its docstring is the help, its keyword-only
parameters are options, and the text in each `Annotated` is that parameter's help.
"""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from plangate import __version__
from plangate.cli import shortcut
from plangate.diagnostic import UserError
from plangate.output.terminal import emit, paint_for
from plangate.syntax.spelling import nearest

COMMANDS = (
    "check",
    "waves",
    "fix",
    "run",
    "status",
    "diff",
    "undo",
    "accept",
    "audit",
    "handoff",
    "init",
    "explain",
    "schema",
    "lsp",
    "hook",
    "agent-hook",
)
_LONG_LIVED = ("run", "undo", "accept", "handoff", "lsp")


def console() -> NoReturn:
    arguments = sys.argv[1:]
    if arguments and arguments[0] in _LONG_LIVED:
        sys.exit(main(arguments))
    # A check frees almost nothing and flushes what it writes, so tidying up is only lost time.
    gc.disable()
    os._exit(main(arguments))


def main(arguments: Sequence[str]) -> int:
    try:
        return _dispatch(list(arguments))
    except UserError as error:
        return _fail(2, str(error), error.help)
    except OSError as error:
        reason = error.strerror or str(error)
        return _fail(2, f"{error.filename}: {reason}" if error.filename else reason)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        message = f"internal error: {error!r} {_origin(error)}"
        return _fail(3, message, "this is a bug; please report it")


def function(name: str) -> Callable[..., int]:
    command: Callable[..., int] = import_module(f"plangate.cli.{name.replace('-', '_')}").command
    return command


def _dispatch(arguments: list[str]) -> int:
    if arguments == ["--version"]:
        emit(f"plangate {__version__}\n")
        return 0
    first = arguments[0] if arguments else ""
    if first not in (*COMMANDS, "--help", "-h"):
        _refuse_misspelt_command(first)
        arguments.insert(0, "check")
    name, *rest = arguments
    values = shortcut.parse(function(name), rest) if name in COMMANDS else None
    if values is not None:
        return function(name)(**values)
    from plangate.cli import parser

    status = parser.run(arguments)
    return 0 if name == "agent-hook" else status  # an agent would take 2 for a faulty plan


def _refuse_misspelt_command(word: str) -> None:
    if word[:1].isalpha() and word.replace("-", "").isalpha() and not os.path.lexists(word):
        message = f"{word} is neither a command nor a path"
        raise UserError(message, f"did you mean `plangate {nearest(word, COMMANDS)}`?")


def _fail(status: int, message: str, help: str = "") -> int:
    paint = paint_for(sys.stderr)
    text = f"{paint('error:', 'red')} {paint(message)}\n"
    with suppress(OSError):
        emit(text + (f"{paint('help:', 'bold')} {paint(help)}\n" if help else ""), sys.stderr)
    return status


def _origin(error: Exception) -> str:
    """The last three frames of an error's traceback, innermost first, for a bug report."""
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)[-3:]
    return " < ".join(f"{os.path.basename(f.filename)}:{f.lineno}" for f in reversed(frames))
