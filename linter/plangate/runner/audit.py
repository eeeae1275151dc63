"""Finds changes that no running task was entitled to. It reverts nothing."""

import time
from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from plangate.runner.contents import OUTPUT, Snapshot, differences
from plangate.runner.halt import Halt
from plangate.runner.territory import Territory

_SECOND_LOOK = 0.2  # seconds


class Stray(NamedTuple):
    path: str
    change: str  # created, changed or deleted
    suspects: Sequence[str]  # the tasks that ran while it happened
    claimants: Sequence[str]
    late: bool = False  # found after a killed run, so it may be a person's edit

    @property
    def fatal(self) -> bool:
        return not self.late and (self.change == "deleted" or bool(self.claimants))


class Audit:
    """Looks at the whole tree whenever a task ends, and blames those that ran since last time."""

    def __init__(self, territory: Territory, halt: Halt) -> None:
        self._territory = territory
        self._halt = halt
        self.start = self._last = territory.tree()
        self._looked = time.monotonic()
        self._running: list[str] = []
        self._lock = Lock()
        self.strays: dict[str, Stray] = {}

    def since(self, before: Snapshot, suspects: Sequence[str]) -> list[Stray]:
        """What changed between a killed run's start and ours, outside its tasks' scopes."""
        return [
            stray._replace(change=_change(stray.path, before, self.start), late=True)
            for stray in self._strays(before, self.start, suspects)
            if OUTPUT not in (before.get(stray.path), self.start.get(stray.path))
        ]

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
        found = self._strays(self._last, now, self._running)
        if len(self._running) > 1 and any(stray.fatal for stray in found):
            time.sleep(_SECOND_LOOK)  # another worker may be halfway through saving a file
            now = self._territory.tree()
            found = self._strays(self._last, now, self._running)
        for stray in found:
            self._note(stray, now)
        self._last = now

    def _strays(self, before: Snapshot, now: Snapshot, running: Sequence[str]) -> list[Stray]:
        found = []
        for path in differences(before, now):
            claimants = self._territory.claimants(path)
            if not (set(claimants) & set(running) or self._is_by_product(path)):
                change = _change(path, before if claimants else self.start, now)
                found.append(Stray(path, change, list(running), claimants))
        locks = self._territory.locks(now) if found else ()
        return [stray for stray in found if stray.path not in locks]

    def _is_by_product(self, path: str) -> bool:
        """Made during the run, and ignored by a rule that came later."""
        return path not in self.start and self._territory.is_ignored_now(path)

    def _note(self, stray: Stray, now: Snapshot) -> None:
        earlier = self.strays.get(stray.path)
        if earlier and earlier.fatal:
            return
        if not stray.claimants and now.get(stray.path) == self.start.get(stray.path):
            self.strays.pop(stray.path, None)  # a scratch file went, or an edit was undone
        elif stray.fatal:
            self.strays[stray.path] = stray
            self._halt.request("the scope audit found damage, which is yours to put right")
        else:
            suspects = [*(earlier.suspects if earlier else ()), *stray.suspects]
            self.strays[stray.path] = stray._replace(suspects=list(dict.fromkeys(suspects)))


def _change(path: str, before: Snapshot, now: Snapshot) -> str:
    return "deleted" if path not in now else "changed" if path in before else "created"
