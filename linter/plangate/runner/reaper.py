"""Finds and ends every process that a command started, even one that left its process group.

A command's "mark" is a plan's digest and the command's number, as in `0123456789abcdef.7.`. Its
processes inherit it in their environment. They may clear that, so on Linux it is also kept in their
limit on file locks, which the kernel passes on but has not enforced since 2.4.
"""

import os
import signal
import sys
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Lock

import psutil

from plangate.project.files import within

MARK = "PLANGATE_MARK"  # in the environment of every child, and so of its children
_GONE = (psutil.Error, ProcessLookupError, PermissionError)
_KILL_WAIT = 5.0  # seconds; even KILL cannot end a process that is stuck in the kernel
_COMMANDS = 2**24  # how many commands of one run can have a limit of their own
_MARKING = Lock()
# A Python that was built for an old C library, as some of conda's are, cannot read the limit.
_HAS_LIMITS = sys.platform == "linux" and hasattr(psutil.Process, "rlimit")


@contextmanager
def marking(mark: str) -> Iterator[None]:
    """Gives the mark's limit to a command that the block starts.

    Our own process has the limit during the block, and the child inherits it. Setting it in the
    child would make each start four times as slow.
    """
    if not _HAS_LIMITS:
        yield
        return
    with _MARKING, ExitStack() as restoring:
        with suppress(psutil.Error, OSError, ValueError):  # a sandbox or a hard limit forbids it
            own = psutil.Process()
            soft, hard = own.rlimit(psutil.RLIMIT_LOCKS)
            own.rlimit(psutil.RLIMIT_LOCKS, (_limits(mark).start, hard))
            restoring.callback(own.rlimit, psutil.RLIMIT_LOCKS, (soft, hard))
        yield


def end(mark: str, sessions: Collection[int], grace: float, hurry: Callable[[], bool]) -> int:
    """Ends the processes that are in these sessions or whose mark begins with `mark`.

    They get TERM, and KILL after the grace period. Gives how many there were.
    """
    alive = _find(mark, sessions, ())
    found = len(alive)
    # Parents first, or a script whose children end may finish without running its own clean-up.
    in_order = sorted(alive, key=lambda process: (process.pid not in sessions, process.pid))
    _send(in_order, signal.SIGTERM, signal.SIGCONT)  # a stopped process would not see the TERM
    deadline = time.monotonic() + grace
    while alive and time.monotonic() < deadline + _KILL_WAIT:
        if hurry() or time.monotonic() >= deadline:
            _send(alive, signal.SIGKILL)
        time.sleep(0.02)
        alive = _find(mark, sessions, alive)
    return found


def pids() -> set[int]:
    return set(psutil.pids())


def may_remain(mark: str, session: int, earlier: set[int]) -> bool:
    """Whether a command may have left a process. It is quick, since it looks only at new ones."""
    seen = set(earlier)
    while new := pids() - seen:  # repeat, since one may fork and exit while we look
        seen |= new
        for pid in new:
            with suppress(*_GONE):
                process = psutil.Process(pid)
                if os.getsid(pid) == session:
                    return True
                if process.ppid() == os.getpid():  # another job's command
                    continue
                # The environment is empty while a program is being started.
                if _has_mark(process, mark) or not process.environ():
                    return True
    return False


def works_in(folder: str, earlier: set[int]) -> bool:
    """Whether a process whose pid is not in `earlier` has its working folder inside `folder`."""
    for pid in pids() - earlier:
        with suppress(*_GONE):
            if within(psutil.Process(pid).cwd(), folder):
                return True
    return False


def started_at(pid: int, moment: float) -> bool:
    """Whether the process with this pid started at `moment`. Pids get reused."""
    return abs(start_of(pid) - moment) < 2


def start_of(pid: int) -> float:
    """When a process started, or zero if it has ended."""
    with suppress(*_GONE, ValueError):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            return process.create_time()
    return 0


def _find(
    mark: str, sessions: Collection[int], known: Collection[psutil.Process]
) -> set[psutil.Process]:
    """The processes with the mark, in `sessions` or in `known`, and all that they started."""
    found: set[psutil.Process] = set()
    relatives: dict[int, list[psutil.Process]] = {}  # by parent and by session
    waiting = list(sessions)
    others = (0, os.getsid(0))  # the kernel's session and our own hold no command
    for pid in psutil.pids():
        with suppress(*_GONE):
            session = os.getsid(pid)
            if session in others:
                continue
            process = psutil.Process(pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                continue
            for key in (process.ppid(), session):
                relatives.setdefault(key, []).append(process)
            if process in known or _has_mark(process, mark):
                found.add(process)
                waiting.append(pid)
    while waiting:
        related = relatives.pop(waiting.pop(), [])
        found.update(related)
        waiting += [process.pid for process in related]
    return found


def _has_mark(process: psutil.Process, mark: str) -> bool:
    if process.environ().get(MARK, "").startswith(mark):
        return True
    # A git of our own has the limit too, if another thread started it during `marking`.
    if not _HAS_LIMITS or process.ppid() == os.getpid():
        return False
    soft, _ = process.rlimit(psutil.RLIMIT_LOCKS)
    return soft in _limits(mark)


def _limits(mark: str) -> range:
    """The limit that stands for a command's mark, or with no number, all those of its plan."""
    plan, number, *_ = mark.split(".")
    first = 2**62 + int(plan[:9], 16) * _COMMANDS  # far above any limit that a person would set
    if number:
        return range(first + int(number), first + int(number) + 1)
    return range(first, first + _COMMANDS)


def _send(processes: Collection[psutil.Process], *signals: int) -> None:
    for process in processes:
        for number in signals:
            with suppress(*_GONE):
                process.send_signal(number)
