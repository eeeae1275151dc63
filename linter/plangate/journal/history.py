"""Reads the journal into each task's past, and works out the task's real status from that.

A change "lands" when it is written to the user's checkout. Until then it is "kept" in the store.
Landings and rewrites are numbered in one sequence, and that number is their "place".
"""

import re
from collections.abc import Iterable

from plangate.core.model import Node, Plan
from plangate.journal import Journal, Record, seconds_in

# For each path from the top of the repository, its entry in the store before and after.
Change = dict[str, tuple[str, str]]

_EVENTS = ("start", "baseline", "kept", "apply", "end", "marked", "rewritten", "undo", "accept")
_ENTRY = re.compile(r"(?:1[02]0(?:644|755|000) [0-9a-f]{40})?")  # a git mode and a blob's id


class Past:
    """What the journal says of one task, over all runs since the task last began afresh."""

    def __init__(self, definition: str = "") -> None:
        self.definition = definition
        self.title = ""
        self.is_open = False  # its last attempt has no end: it runs now, or the runner died
        self.began = 0.0
        self.baseline: Record = {}  # the open attempt's record, until its change is kept
        self.applying: list[Change] = []  # the writes to the checkout of an unfinished landing
        # How its last attempt ended.
        self.state = ""
        self.reason = ""
        self.log = ""
        self.summary = ""
        self.changed = ""  # the files, in words
        self.verified = False
        self.needs_no_test = False  # a person has accepted that its `verify` runs no test
        self.is_marking = False  # it is done, and its file does not say so yet
        self.seconds = 0.0
        self.notes: list[str] = []
        self.outside: list[str] = []  # paths landed outside its scope, and not accepted yet
        # Its work.
        self.landed: dict[int, Change] = {}  # each of its landings, by place
        self.done_at = 0  # the place of its last landing before it was reset and run again
        self.shared: Change = {}  # edits that it made too, but another task landed first
        self.kept: Change = {}  # its last change, while that is not in the checkout
        self.result_text = ""  # its result file, in a format where that file marks it done
        self.was_undone = False  # if so, a retry does not start from the kept change
        self.attempts: list[Change] = []
        self.finished = False  # the worker that made the kept change said that it was done
        self.unrecorded = False  # an attempt without snapshots may have left work in the checkout

    @property
    def change(self) -> Change:
        return combined([self.shared, *self.landed.values(), self.kept])

    @property
    def landed_at(self) -> int:
        return max(self.landed, default=0)


class History:
    def __init__(self, journal: Journal) -> None:
        self.pasts: dict[str, Past] = {}
        self.landed_paths: set[str] = set()  # of every landing so far
        self._rewrites: dict[str, dict[int, tuple[str, str]]] = {}  # by path, and then by place
        self._count = 0  # the place of the latest landing or rewrite
        # While a worker runs in the checkout itself: the tasks that it could falsely mark done.
        self._unproved: set[str] = set()
        for record in journal.records(*_EVENTS):
            self.add(record)

    def add(self, record: Record) -> None:
        event, name = record["event"], str(record.get("id"))
        definition = str(record.get("definition"))
        if event == "rewritten":
            self._add_rewrite(_change(record, "files"))
            return
        past = self.pasts.setdefault(name, Past(definition))
        if event == "start":
            self.pasts[name] = _started(past, definition, record)
        elif event == "baseline":
            past.baseline, self._unproved = record, set(_texts(record, "left"))
            past.unrecorded |= "snapshot" not in record and record.get("verify_failed") is True
        elif event == "kept":
            _keep(past, record)
        elif event == "apply":
            past.applying.append(_change(record, "files"))
        elif event == "end":
            self._end(past, record)
        elif event == "marked":
            past.is_marking = False
        elif event == "accept":
            past.outside, past.needs_no_test = [], record.get("needs_no_test") is True
        elif event == "undo":
            self._undo(record)

    def of(self, node: Node) -> Past:
        """The task's past, which is empty if the records are of an earlier task with its id."""
        past = self.pasts.get(node.id, Past())
        was_set_back = past.state == "done" and node.status != "done" and not past.is_open
        if was_set_back and not self.is_current(node) and not _is_alike(past.title, node.title):
            return Past()
        return past

    def earlier_title(self, node: Node) -> str:
        """The title of an earlier task with this id, if its change is on record as landed."""
        past = self.pasts.get(node.id)
        return past.title if past and past.landed and past is not self.of(node) else ""

    def is_current(self, node: Node) -> bool:
        """Whether the task's records are about the task as it is defined now."""
        return node.id in self.pasts and self.pasts[node.id].definition == node.fingerprint()

    def is_waiting(self, node: Node) -> bool:
        """Whether the worker's part of the task has landed, and a person must still sign off."""
        return self.of(node).state == "waiting" and self.is_current(node)

    def status(self, node: Node) -> str:
        """The task's real status. The plan's is not enough: a worker may have written it."""
        past = self.of(node)
        was_reset = node.status == "pending" and node.is_recorded and not past.is_marking
        if past.is_open or was_reset:
            return "pending"
        if past.state == "done" and self.is_current(node):
            return "done"
        return "pending" if node.status == "done" and node.id in self._unproved else node.status

    def applied(self, plan: Plan) -> Plan:
        """The plan, with each task's real status in place of the written one."""
        return plan._replace(nodes=[node.replace(status=self.status(node)) for node in plan.nodes])

    def landings(self) -> dict[int, Change]:
        """Every task's landed changes, by their place in the order of landing."""
        pasts = list(self.pasts.values())  # another thread may add one
        return {place: change for past in pasts for place, change in past.landed.items()}

    def rewrites_since(self, place: int, paths: Iterable[str]) -> list[Change]:
        """How checks rewrote these files after a landing. Each file's oldest comes first."""
        steps = ((path, self._rewrites.get(path, {})) for path in paths)
        return [{path: step} for path, each in steps for at, step in each.items() if at > place]

    def _add_rewrite(self, rewrite: Change) -> None:
        self._count += 1
        for path, step in rewrite.items():
            self._rewrites.setdefault(path, {})[self._count] = step

    def _add_landing(self, past: Past, landed: Change) -> None:
        self._count += 1
        past.landed[self._count] = landed
        self.landed_paths.update(landed)

    def _undo(self, record: Record) -> None:
        kept, passed_on = _table(record, "kept"), _table(record, "passed_on")
        for name in _texts(record, "tasks"):
            past = self.pasts.get(name, Past())
            self.pasts[name] = _undone(past, _change(kept, name) or past.change)
        for name in passed_on.keys() & self.pasts.keys():
            self._add_landing(self.pasts[name], _change(passed_on, name))

    def _end(self, past: Past, record: Record) -> None:
        if "left" in past.baseline:
            self._unproved = set()
        past.is_open, past.baseline, past.applying = False, {}, []
        if record.get("state") in (None, "not started"):  # the previous end still applies
            return
        past.definition = str(record.get("definition"))
        for name in ("state", "reason", "log", "summary", "changed"):
            setattr(past, name, record[name] if isinstance(record.get(name), str) else "")
        past.is_marking = record.get("marking") is True
        past.verified = record.get("verified") is True
        past.seconds = (
            seconds_in(record, "seconds") or seconds_in(record, "elapsed") or past.seconds
        )
        past.notes = _texts(record, "notes")
        past.outside = sorted({*past.outside, *_texts(record, "outside")})
        past.shared |= _change(record, "shared")
        past.finished &= past.state not in ("failed", "held")
        past.unrecorded |= "after" in record and bool(past.changed)
        landed = _change(record, "landed")
        if past.state == "interrupted":  # a crash may leave only some of its files in
            past.kept = {path: step for path, step in past.kept.items() if path not in landed}
        elif landed or past.state in ("done", "waiting"):
            past.kept = {}
        if landed:
            self._add_landing(past, landed)


def combined(changes: Iterable[Change]) -> Change:
    """The changes as one, from before the first to after the last."""
    total: Change = {}
    for change in changes:
        for path, (before, after) in change.items():
            total[path] = total[path][0] if path in total else before, after
    return {path: step for path, step in sorted(total.items()) if step[0] != step[1]}


def _started(old: Past, definition: str, record: Record) -> Past:
    """The task's past once a new attempt begins.

    A task that was done, undone or edited begins afresh, but still owns what it landed.
    """
    past, title = old, str(record.get("title", ""))
    if old.state in ("done", "undone") or old.definition != definition:
        past = Past(definition)
        past.attempts = old.attempts
        if old.was_undone and old.state != "done":
            past.kept, past.was_undone = old.kept, True
        has_its_title = "title" in record and _is_alike(old.title, title)
        # If the title and the definition both differ, a new plan has reused a done task's id.
        if old.state != "done" or old.definition == definition or has_its_title:
            past.landed, past.shared, past.outside = old.landed, old.shared, old.outside
            past.done_at = old.landed_at if old.state == "done" else old.done_at
    if record.get("gone") is True:  # a person has taken its earlier work out by other means
        if past.state == "interrupted":  # that was part of a change that it has yet to finish
            past.kept = past.landed.get(past.landed_at, {}) | past.kept
        past.landed, past.shared, past.outside = {}, {}, []
    past.title = title
    past.is_open, past.began = True, seconds_in(record, "time")
    return past


def _is_alike(old: str, new: str) -> bool:
    """Whether a title is the old one, perhaps with a typo mended or with words added."""
    shorter, longer = sorted([old, new], key=len)
    if old == new or (shorter and longer.startswith(f"{shorter} ")):
        return True
    from difflib import SequenceMatcher  # `check` reads journals too, and must start quickly

    return SequenceMatcher(None, old, new).ratio() >= 0.85


def _keep(past: Past, record: Record) -> None:
    """Records an attempt's change. An empty change leaves the previous one as the kept change."""
    if "files" in record:  # without it, the attempt is in the checkout and needs its baseline
        past.baseline = {}
    past.result_text = str(record.get("account", ""))
    change = _change(record, "files")
    whole = change | _change(record, "aside")
    if whole and whole not in past.attempts[-1:]:
        past.attempts.append(whole)
    if change:
        past.kept, past.finished = change, record.get("finished") is True
        past.was_undone = False


def _undone(old: Past, kept: Change) -> Past:
    """The task's past after `undo`. It stays open until an `end` shows the plan was updated."""
    past = Past(old.definition)
    past.state, past.is_open, past.kept, past.attempts = "undone", True, kept, old.attempts
    past.was_undone, past.result_text = True, old.result_text
    return past


def _change(record: Record, key: str) -> Change:
    """A change from a record. A journal may come with a clone, so no path may lead outside."""
    return {
        path: (step[0], step[1])
        for path, step in _table(record, key).items()
        if isinstance(step, list | tuple)
        and len(step) == 2
        and all(isinstance(entry, str) and _ENTRY.fullmatch(entry) for entry in step)
        and "\0" not in path
        and {"", ".", "..", ".git"}.isdisjoint(path.lower().split("/"))
    }


def _table(record: Record, key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def _texts(record: Record, key: str) -> list[str]:
    value = record.get(key)
    return [str(item) for item in value] if isinstance(value, list) else []
