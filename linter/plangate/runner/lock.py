"""One runner to a plan, and no runner inside a run."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager

from plangate.diagnostic import UserError


def refuse_nesting() -> None:
    if name := os.environ.get("PLANGATE_ID"):
        message = f"refusing a nested run: this process works on {name} for another run"
        raise UserError(message, "do that work itself; the outer run starts the rest")


def refuse_busy(folder: str) -> None:
    """Says so before the question at Gate 3, and not only after it."""
    if os.path.isdir(folder):
        with exclusive(folder):
            pass


@contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """The kernel holds the lock, so it cannot outlive a runner that is killed."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            message = "another `plangate run` is already running this plan"
            raise UserError(message, "wait for it to finish, or stop it") from None
        yield
    finally:
        os.close(descriptor)
