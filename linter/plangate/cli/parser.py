"""The commands as a typer application, for help, for mistakes and for less common options."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_args

import typer

import plangate
from plangate import cli


def run(arguments: list[str]) -> int:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(help=f"{plangate.__doc__}\n\nWith no command, runs `check`.")(_options)
    for name in arguments[:1] if arguments[0] in cli.COMMANDS else cli.COMMANDS:
        command = cli.function(name)
        summary = (command.__doc__ or "").partition("\n")[0]  # typer would cut it short
        app.command(name, short_help=summary)(_declared(command))
    try:
        app(arguments, prog_name="plangate")
    except SystemExit as ended:
        return int(ended.code or 0)
    return 0


def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Lists `--version` in the help. The option itself is handled before typer is loaded."""


def _declared(command: Callable[..., int]) -> Callable[..., None]:
    """Wraps a command in a function whose signature typer understands."""

    def call(**values: Any) -> None:
        raise SystemExit(command(**values))

    parameters = [_for_typer(each) for each in inspect.signature(command).parameters.values()]
    call.__doc__ = command.__doc__
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    return call


def _for_typer(parameter: inspect.Parameter) -> inspect.Parameter:
    kind, help = get_args(parameter.annotation)
    if parameter.kind is parameter.KEYWORD_ONLY:
        declared = typer.Option("--" + parameter.name.replace("_", "-"), help=help)
    else:
        declared = typer.Argument(help=help)
    return parameter.replace(annotation=Annotated[kind, declared])
