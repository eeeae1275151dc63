"""The one switch by which a signal, a job or the scheduler stops a run."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager


class Halt:
    """A request to stop. It has only plain attributes, since a signal handler must take no lock."""

    def __init__(self) -> None:
        self.reason = ""  # once set, nothing more is scheduled
        self.now = False  # running commands are ended too
        self.skip_grace = False  # after a second Ctrl-C, processes are killed at once
        self.signal = 0
        self.error = False  # a command is set up wrongly, so the run exits 2

    def request(self, reason: str, *, now: bool = False, error: bool = False) -> None:
        if not self.reason:
            self.reason, self.error = reason, error
        self.now |= now

    @contextmanager
    def on_signals(self) -> Iterator[None]:
        """Turns signals into a request to stop. Under `nohup`, a hang-up stays ignored."""
        caught = [signal.SIGINT, signal.SIGTERM, signal.SIGQUIT]
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            caught.append(signal.SIGHUP)
        before = {number: signal.signal(number, self._receive) for number in caught}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _receive(self, number: int, _: object) -> None:
        self.skip_grace = self.signal == number == signal.SIGINT
        self.signal = self.signal or number
        self.request(f"interrupted by {signal.Signals(number).name}", now=True)
