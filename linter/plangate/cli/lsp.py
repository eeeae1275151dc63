import sys
from typing import Annotated

from plangate.diagnostic import UserError


def command(
    *, stdio: Annotated[bool, "Changes nothing. Some editors pass it to every server."] = False
) -> int:
    """Serve an editor over the Language Server Protocol, on standard input and output."""
    if sys.stdin is None or sys.stdin.isatty():
        message = "`plangate lsp` is for an editor to start"
        raise UserError(message, "make it your editor's language server, or run `plangate check`")
    from plangate.lsp.server import serve

    return serve()
