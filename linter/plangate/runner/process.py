"""Starts commands, each in a session of its own, and ends every process that they leave."""

import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from threading import Event, Lock, Thread
from typing import Literal, NamedTuple

from plangate.runner import logs, reaper
from plangate.runner.halt import Halt
from plangate.syntax.duration import spoken

Command = str | Sequence[str]  # text goes to the shell; a list is the arguments themselves
Ending = Literal["exited", "timed out", "interrupted", "unstartable"]


class Exit(NamedTuple):
    how: Ending
    status: int = 0  # negative for a signal
    seconds: float = 0.0
    error: str = ""  # why it could not be started

    @property
    def ok(self) -> bool:
        return self.how == "exited" and self.status == 0

    def __str__(self) -> str:
        """Completes "the command …"."""
        if self.how == "unstartable":
            return f"cannot be started: {self.error}"
        if self.how == "timed out":
            return f"timed out after {spoken(self.seconds)}"
        if self.how == "interrupted":
            return "was interrupted"
        if self.status < 0:
            return f"was killed by signal {-self.status} ({signal.strsignal(-self.status)})"
        return f"exited with status {self.status}"


def shown(command: Command) -> str:
    return command if isinstance(command, str) else shlex.join(command)


def in_bash(command: Command) -> Command:
    """Planners write for bash, and /bin/sh may be a shell that lacks much of it."""
    bash = shutil.which("bash")
    return [bash, "--norc", "-c", command] if bash and isinstance(command, str) else command


def syntax_error(script: str) -> str:
    """What the shell that `in_bash` picks says against the script, or "". It runs none of it."""
    shell = shutil.which("bash") or "/bin/sh"
    text = script.encode(errors="replace")
    read = subprocess.run([shell, "-n"], input=text, capture_output=True, env={})
    # Not the status: bash exits 0 after a mistake within `[[ ]]`.
    return read.stderr.decode(errors="replace").partition("\n")[0]


class _Child:
    def __init__(self, pid: int, mark: str, timeout: float | None, spared: float) -> None:
        self.pid = pid
        self.mark = mark
        self.began = time.monotonic()
        self.deadline = self.began + (timeout or float("inf"))
        self.spared_until = self.began + spared
        self.how: Ending = "exited"
        self.ending: Thread | None = None


class Processes:
    """Runs a plan's commands, and ends them on a timeout or a halt.

    Each child gets a mark that begins with `mark`, by which `reaper` finds it.
    `on_start` is called with each child's pid.
    """

    def __init__(
        self, mark: str, grace: float, halt: Halt, on_start: Callable[[int], None]
    ) -> None:
        self._mark = mark
        self._grace = grace
        self._halt = halt
        self._on_start = on_start
        self._numbers = count()
        self._children: set[_Child] = set()
        self._lock = Lock()

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Enforces timeouts and halts while the block runs, and then ends all leftovers."""
        over = Event()
        Thread(target=self._watch, args=[over], daemon=True).start()
        try:
            yield
        finally:
            over.set()
            self.end(self._mark, ())

    def run(
        self,
        command: Command,
        folder: str,
        brief: str,
        log: str,
        variables: Mapping[str, str],
        timeout: float | None,
        spared: float = 0,
    ) -> Exit:
        """Runs a command to its end. `variables` are its whole environment.

        It reads the file `brief` and writes to the file `log`, so there is no pipe to fill up.
        For its first `spared` seconds it goes on after one Ctrl-C or SIGTERM, but not after two.
        """
        if self._is_halted(is_spared=spared > 0):
            return Exit("interrupted")
        mark, began = f"{self._mark}{next(self._numbers)}.", time.monotonic()
        variables = {**variables, "PLANGATE_BRIEF": brief, reaper.MARK: mark}
        earlier = reaper.pids()
        with open(brief, "rb", buffering=0) as source, open(log, "ab", buffering=0) as sink:
            try:
                with reaper.marking(mark):
                    process = _start(command, folder, source.fileno(), sink.fileno(), variables)
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", None) or error
                return Exit("unstartable", error=f"{shown(command)}: {reason}")
        how = self._wait(process, _Child(process.pid, mark, timeout, spared), earlier)
        seconds = timeout if how == "timed out" and timeout else time.monotonic() - began
        if how == "exited" and process.returncode in (126, 127):
            complaint = _shell_error(command, log)
            if complaint:
                return Exit("unstartable", error=complaint)
        return Exit(how, process.returncode, seconds)

    def end(self, mark: str, sessions: Sequence[int]) -> int:
        return reaper.end(mark, sessions, self._grace, lambda: self._halt.skip_grace)

    def _wait(self, process: "subprocess.Popen[bytes]", child: _Child, earlier: set[int]) -> Ending:
        with self._lock:
            self._children.add(child)
        self._on_start(child.pid)
        process.wait()
        with self._lock:
            self._children.remove(child)
        if child.ending:
            child.ending.join()
            return child.how
        # Searching all processes would double the cost of a quick command that left nothing.
        was_quick = time.monotonic() <= child.began + 1
        if not was_quick or reaper.may_remain(child.mark, child.pid, earlier):
            self.end(child.mark, [child.pid])
        return child.how

    def _is_halted(self, is_spared: bool) -> bool:
        return self._halt.skip_grace if is_spared else self._halt.now

    def _watch(self, over: Event) -> None:
        while not over.wait(0.05):
            with self._lock:
                for child in self._children:
                    is_halted = self._is_halted(is_spared=time.monotonic() < child.spared_until)
                    if not child.ending and (is_halted or time.monotonic() > child.deadline):
                        child.how = "interrupted" if is_halted else "timed out"
                        child.ending = Thread(target=self.end, args=[child.mark, [child.pid]])
                        child.ending.start()


def _start(
    command: Command, folder: str, source: int, sink: int, variables: Mapping[str, str]
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=variables,
        stdin=source,
        stdout=sink,
        stderr=sink,
        start_new_session=True,
    )


def _shell_error(command: Command, log: str) -> str:
    """Why the shell could not start a program, or "" if the program itself exited 126 or 127."""
    shell = "/bin/sh" if isinstance(command, str) else command[0]
    said = logs.tail(log, 10) if shell.endswith("sh") else []
    return said[-1] if said and all(line.startswith(f"{shell}: ") for line in said) else ""
