"""Finds changes that no running task was entitled to. It reverts nothing."""

import time
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from plangate.runner.contents import Snapshot, differences
from plangate.runner.halt import Halt
from plangate.runner.territory import Territory

_SECOND_LOOK = 0.2  # seconds


class Stray(NamedTuple):
    path: str
    change: str  # created, changed or deleted
    suspects: Sequence[str]  # the tasks that ran while it happened
    claimants: Sequence[str]

    @property
    def fatal(self) -> bool:
        return self.change == "deleted" or bool(self.claimants)


class Audit:
    """Looks at the whole tree whenever a task ends, and blames those that ran since last time."""

    def __init__(self, territory: Territory, halt: Halt) -> None:
        self._territory = territory
        self._halt = halt
        self._start = self._last = territory.tree()
        self._looked = time.monotonic()
        self._running: list[str] = []
        self._lock = Lock()
        self.strays: dict[str, Stray] = {}

    def enter(self, task: str) -> None:
        with self._lock:
            self._running.append(task)

    def leave(self, task: str) -> list[Stray]:
        """The fatal strays that only this task can have made."""
        ended = time.monotonic()
        with self._lock:
            if self._looked <= ended:  # else a look that began later has seen it all
                self._look()
            self._running.remove(task)
            return [s for s in self.strays.values() if s.fatal and s.suspects == [task]]

    def _look(self) -> None:
        self._looked = time.monotonic()
        now = self._territory.tree()
        found = self._strays(now)
        if len(self._running) > 1 and any(stray.fatal for stray in found):
            time.sleep(_SECOND_LOOK)  # another worker may be halfway through saving a file
            now = self._territory.tree()
            found = self._strays(now)
        for stray in found:
            self._note(stray, now)
        self._last = now

    def _strays(self, now: Snapshot) -> list[Stray]:
        found = []
        for path in differences(self._last, now):
            claimants = self._territory.claimants(path)
            if not (set(claimants) & set(self._running) or self._is_by_product(path)):
                existed = path in (self._last if claimants else self._start)
                change = "deleted" if path not in now else "changed" if existed else "created"
                found.append(Stray(path, change, list(self._running), claimants))
        locks = self._territory.locks(now) if found else ()
        return [stray for stray in found if stray.path not in locks]

    def _is_by_product(self, path: str) -> bool:
        """Made during the run, and ignored by a rule that came later."""
        return path not in self._start and self._territory.is_ignored_now(path)

    def _note(self, stray: Stray, now: Snapshot) -> None:
        earlier = self.strays.get(stray.path)
        if earlier and earlier.fatal:
            return
        if not stray.claimants and now.get(stray.path) == self._start.get(stray.path):
            self.strays.pop(stray.path, None)  # a scratch file went, or an edit was undone
        elif stray.fatal:
            self.strays[stray.path] = stray
            self._halt.request("the scope audit found damage")
        else:
            suspects = [*(earlier.suspects if earlier else ()), *stray.suspects]
            self.strays[stray.path] = stray._replace(suspects=list(dict.fromkeys(suspects)))
