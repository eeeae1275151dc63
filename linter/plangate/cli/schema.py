from typing import Annotated

from plangate.diagnostic import UserError
from plangate.output.terminal import emit, lines
from plangate.syntax import schema
from plangate.syntax.spelling import nearest


def command(name: Annotated[str | None, "A schema's name. Default: list them all."] = None) -> int:
    """Print a JSON Schema."""
    names = schema.names()
    if name is not None and name not in names:
        raise UserError(f'there is no schema "{name}"', f"did you mean {nearest(name, names)}?")
    emit(lines(names) if name is None else schema.source(name))
    return 0
