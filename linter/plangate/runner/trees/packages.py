"""The folders of a workspace that no snapshot holds, such as `node_modules`."""

import os
from contextlib import suppress

# Tools write these as they run, which damages nothing.
_SCRATCH = ("__pycache__", ".cache", ".vite", ".tmp")


class Packages:
    """Tracks which of these folders a worker changes, so the next task gets fresh ones."""

    def __init__(self) -> None:
        self._new: set[str] = set()
        self._fingerprints: dict[str, int] = {}

    def watch(self, folder: str) -> None:
        """Adds a folder that has just been copied or installed."""
        self._new.add(folder)

    def remember(self) -> None:
        """Fingerprints the newly added folders. Call it just before a worker starts."""
        self._fingerprints |= {folder: _fingerprint(folder) for folder in self._new}
        self._new = set()

    def take_changed(self) -> list[str]:
        """The folders that have changed since `remember`. They are no longer watched."""
        known = self._fingerprints
        changed = [folder for folder in known if _fingerprint(folder) != known[folder]]
        for folder in changed:
            del known[folder]
        return changed


def _fingerprint(folder: str) -> int:
    """A hash of the files' names and metadata. It is a sum, so their order does not matter."""
    total, waiting = 0, [folder]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as items:
            for item in items:
                if not item.is_dir(follow_symlinks=False):
                    status = item.stat(follow_symlinks=False)
                    total += hash((item.path, status.st_mode, status.st_size, status.st_mtime_ns))
                elif not item.name.startswith(_SCRATCH):
                    waiting.append(item.path)
    return total
