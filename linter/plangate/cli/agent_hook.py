import sys
from contextlib import suppress
from typing import Annotated

from plangate.output.terminal import emit


def command(
    path: Annotated[
        str | None, "The project to check when the agent stops. Default: the one it works in."
    ] = None,
) -> int:
    """For an agent's hooks: tell the planning agent what to mend. Reads the event as JSON."""
    try:
        from plangate.hooks import agent

        return agent.answer(path)
    except Exception as error:  # any status but 0 would hold the agent up or alarm its user
        with suppress(OSError):
            emit(f"plangate agent-hook checked nothing: {error!r}\n", sys.stderr)
        return 0
