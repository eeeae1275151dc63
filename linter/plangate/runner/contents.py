"""What a project's files hold now. A file is read again only when its metadata has moved."""

import os
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from operator import attrgetter

Snapshot = dict[str, str]  # a digest for each path
OUTPUT = "output"  # the digest of a file that our own output goes to
_stamp = attrgetter("st_ctime_ns", "st_mtime_ns", "st_size", "st_ino")
_MAX_READ = 32 * 2**20  # a larger file is known by its size and time
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000  # of file times, in nanoseconds


class Contents:
    def __init__(self, root: str) -> None:
        self.root = root
        self._known: dict[str, dict[str, tuple[object, str, str]]] = {}  # by folder and name
        self._ours = _output_files()

    def at(self, path: str, skip: Callable[[str], object]) -> Snapshot:
        """A file, or the files below a folder. `skip` sees a folder with a slash at its end."""
        found: Snapshot = {}
        try:
            status = os.lstat(f"{self.root}/{path}")
        except OSError:
            return found
        if not stat.S_ISDIR(status.st_mode):
            return {path: self._digest(path, status)}
        waiting = [path + "/" if path else ""]
        while waiting:
            with suppress(OSError):  # a folder that has just gone, or is closed to us
                self._list(waiting.pop(), skip, found, waiting)
        return found

    def _list(
        self, prefix: str, skip: Callable[[str], object], found: Snapshot, folders: list[str]
    ) -> None:
        """The audit's whole cost is this loop, so a known file takes the shortest way through."""
        descriptor = os.open(f"{self.root}/{prefix}", os.O_RDONLY | os.O_DIRECTORY)
        known = self._known.setdefault(prefix, {})
        try:
            for name in os.listdir(descriptor):
                try:
                    status = os.lstat(name, dir_fd=descriptor)
                except OSError:
                    continue
                stamp, path, digest = known.get(name) or (None, prefix + name, "")
                if stamp == _stamp(status):
                    if not skip(path):
                        found[path] = digest
                elif stat.S_ISDIR(status.st_mode):
                    folders += [] if skip(path + "/") else [path + "/"]
                elif not skip(path):
                    settled = not _unsettled(status)
                    found[path] = digest = self._digest(path, status)
                    known[name] = _stamp(status) if settled else None, path, digest
        finally:
            os.close(descriptor)

    def _digest(self, path: str, status: os.stat_result) -> str:
        ours = (status.st_dev, status.st_ino) in self._ours
        return OUTPUT if ours else _read(f"{self.root}/{path}", status)


def differences(before: Snapshot, after: Snapshot) -> list[str]:
    return sorted({path for path, _ in before.items() ^ after.items()})


def written(path: str) -> tuple[int, int] | None:
    """A value that any later write to the file changes, even a write of the same bytes."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    time.sleep(_unsettled(status) / 1e9)
    return status.st_ctime_ns, status.st_ino


def _unsettled(status: os.stat_result) -> int:
    """For how long a second write could still get the same time as the last one."""
    tick = _TICK if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK
    return min(tick, max(0, status.st_ctime_ns + tick - time.time_ns()))


def _read(path: str, status: os.stat_result) -> str:
    """As in git, the executable bit counts, and a link is its target's name."""
    with suppress(OSError):
        if stat.S_ISLNK(status.st_mode):
            return f"link {os.readlink(path)}"
        if not stat.S_ISREG(status.st_mode):
            return "special"
        if status.st_size <= _MAX_READ:
            with open(path, "rb", buffering=0) as file:
                digest = sha256(file.read(status.st_size + 1)).hexdigest()[:24]
            return digest + "x" * bool(status.st_mode & stat.S_IXUSR)
    return f"{status.st_size} {status.st_mtime_ns}"


def _output_files() -> set[tuple[int, int]]:
    """Our own output may be redirected into the project, and is no task's work."""
    found = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            status = os.fstat(descriptor)
            found.add((status.st_dev, status.st_ino))
    return found
