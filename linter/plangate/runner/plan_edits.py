"""Distinguishes a person's edits to the plan during a run from the run's own status writes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock

from plangate.project.files import bytes_or_nothing


class PlanEdits:
    """Watches these files from now on, and no others."""

    def __init__(self, root: str, paths: Iterable[str]) -> None:
        self._root = root
        self._known = {path: self._read(path) for path in set(paths)}
        self._lock = Lock()
        self.edited: set[str] = set()  # by someone else

    @contextmanager
    def own_write(self, path: str) -> Iterator[None]:
        """Notes any edit to the file by someone else, then counts the block's write as ours."""
        if path not in self._known:
            yield
            return
        with self._lock:
            if self._read(path) != self._known[path]:
                self.edited.add(path)
            try:
                yield
            finally:
                self._known[path] = self._read(path)

    def _read(self, path: str) -> bytes:
        return bytes_or_nothing(f"{self._root}/{path}")
