"""The host's log of a conversation. It spares us state of our own, and we can do without it."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress


class Transcript:
    def __init__(self, path: str | None) -> None:
        self._path = os.path.expanduser(path or "")

    def began(self) -> float | None:
        """The time of its first dated entry, in seconds since the epoch."""
        from datetime import datetime

        for line in self._lines():
            if found := re.search(rb'"timestamp": ?"([^"]{20,40})"', line):
                with suppress(ValueError):
                    return datetime.fromisoformat(found[1].decode()).timestamp()
        return None

    def mentions(self, words: str) -> bool:
        wanted = words.encode()
        return any(wanted in line for line in self._lines())

    def _lines(self) -> Iterator[bytes]:
        if os.path.isfile(self._path):
            with suppress(OSError), open(self._path, "rb") as file:
                yield from file
