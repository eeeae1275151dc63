"""Locks: a plan has one runner at a time, and a worker may not start another."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from plangate.diagnostic import UserError

if sys.platform != "win32":  # a dry run, which works there too, takes no lock
    import fcntl


def refuse_nesting() -> None:
    if name := os.environ.get("PLANGATE_ID"):
        message = f"refusing a nested run: this process works on {name} for another run"
        raise UserError(message, "do that work itself; the outer run starts the rest")


def refuse_busy(folder: str) -> None:
    """Fails if the plan is running, so that nobody answers Gate 3 in vain."""
    if os.path.isdir(folder):
        with exclusive(folder):
            pass


@contextmanager
def exclusive(folder: str) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(held(folder, wait=False))
        except BlockingIOError:
            message = "another `plangate run` is already running this plan"
            raise UserError(message, "wait for it to finish, or stop it") from None
        yield


@contextmanager
def held(folder: str, wait: bool) -> Iterator[None]:
    """Locks a folder. The kernel releases the lock if the runner is killed.

    Raises `BlockingIOError` if the lock is taken and `wait` is false.
    """
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        fcntl.flock(descriptor, fcntl.LOCK_UN)  # a child that is being started may share it
        os.close(descriptor)
