"""What past runs of a plan did: one JSON record a line, only ever appended.

Every record has `version`, `event`, `run` and `time`. One about a task has `id` and, except `apply`
and `undo`, the task's fingerprint as `definition`. A change maps each path, from the top of the
repository, to its git mode and blob before and after, which are empty where there is no file.

run         `run`, `undo` or `accept` begins: `plan` (a fingerprint), `pid`, `began`.
workspaces  Their folder is about to be made: `name`.
start       An attempt begins: `attempt`, `title`, `gone` (its earlier change has left the
            checkout). With no `end`, the attempt is under way or was killed.
baseline    The worker is about to start: `snapshot` (a git tree), `workspace`, `name`, and `made`
            and `by_setup` (what `setup` wrote). With no workspace, `left` (the tasks not done).
process     A command has started: `pid`, `mark`.
kept        The worker has ended: the changes `files` and `aside` (which never lands), `finished`,
            `account` (a GSD summary).
apply       The checkout is about to get the change `files`. Recovery takes it out again, unless
            `end` or `undo` follows.
end         An attempt has ended. `state` is done, failed, held, waiting, conflict, interrupted,
            undone, not done, not started or not checked (the validator did not start). `status`
            shows `attempt`, `reason`, `notes`, `log`, `summary` and `verified`. `landed` is the
            change that landed, and `shared` the part that was there already.
            `changed` names its files, and `outside` those outside its scope. `seconds` is the time
            of a done task, which estimates use, and `elapsed` that of any other attempt.
marked      The plan now says done. It follows an `end` that has `marking`.
rewritten   A check rewrote files that had landed: the change `files`.
undo        `tasks` were undone. By a task's id, `kept` has the change that `accept` would put back,
            and `passed_on` the edits that a task which is not undone made too, and now owns.
accept      A done task was accepted: its paths outside, or with `needs_no_test`, its lack of proof.
verdict     A run has ended: `verdict`.

A run of platforms writes only `run`, `process`, an `end` with `seconds`, and a `verdict` for each
platform and for the whole.
"""

import json
import os
import time
from collections.abc import Iterator
from typing import Any

from plangate.core.model import Plan, digest
from plangate.diagnostic import UserError

VERSION = 1
RUNS = ".plangate/runs"
_OURS = f'{{"version": {VERSION},'  # how each line that this release writes begins
Record = dict[str, Any]


def folder(plan: Plan) -> str:
    """Where a plan's journal and logs are, relative to the project root."""
    if plan.format.home:  # such a format has one plan in a project
        return f"{RUNS}/{plan.noun}s"
    return f"{RUNS}/{plan.kind}-{digest(plan.label)}"


class Journal:
    def __init__(self, root: str, plan: Plan, at: str = "") -> None:
        """`at` is the folder to use in place of the plan's own."""
        self._name = f"{at or folder(plan)}/journal.jsonl"
        self._path = f"{root}/{self._name}"

    def append(self, record: Record) -> None:
        """Adds a record. Not thread-safe.

        The line break is written first, to end any record that a crash left half written.
        """
        record = {"version": VERSION, "time": round(time.time(), 3), **record}
        with open(self._path, "ab", opener=private) as file:
            file.write(f"\n{json.dumps(record)}".encode())

    def last_written(self) -> float:
        return os.path.getmtime(self._path) if os.path.isfile(self._path) else 0

    def records(self, *events: str) -> Iterator[Record]:
        """The records of these events, oldest first. A half-written line is skipped."""
        if not os.path.isfile(self._path):
            return
        words = [f'"{event}"' for event in events]
        with open(self._path, encoding="utf-8-sig", errors="replace") as file:
            for line in file:
                if not line.startswith(_OURS) or any(word in line for word in words):
                    record = self._parse(line)
                    if record.get("event") in events:
                        yield record

    def last(self, *events: str) -> Record:
        """The newest record of the given events, or an empty one."""
        records = list(self.records(*events))
        return records[-1] if records else {}

    def _parse(self, line: str) -> Record:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            return {}
        if not isinstance(record, dict) or not isinstance(record.get("version"), int):
            return {}
        if record["version"] > VERSION:
            message = f"{self._name} is from a newer plangate (version {record['version']})"
            raise UserError(message, f"upgrade plangate: this one reads up to version {VERSION}")
        return record


def private(path: str, flags: int) -> int:
    """An opener for files that only their owner may read, since a log can hold a secret."""
    return os.open(path, flags, 0o600)


def has_started(root: str, plan: Plan, at: str = "") -> bool:
    """Whether a run has started a task of this plan, not of an earlier plan in its place."""
    records = list(Journal(root, plan, at).records("start"))
    if not plan.format.home:  # `run` reads more of a task than `check`, so fingerprints differ
        titled = {(str(record.get("id")), str(record.get("title"))) for record in records}
        return any((node.id, node.title) in titled for node in plan.nodes)
    started = {str(record.get("definition")) for record in records}
    return bool(started) and any(node.fingerprint() in started for node in plan.nodes)


def seconds_in(record: Record, key: str) -> float:
    """A record's time or duration. It is 0 if that is missing, or damaged past all sense."""
    value = record.get(key)
    return value if isinstance(value, int | float) and 0 <= value < 1e12 else 0.0


def durations(root: str, plan: Plan) -> dict[str, float]:
    """The seconds that each node took in its last complete run, by id."""
    measured = {
        (str(record.get("id")), str(record.get("definition"))): seconds_in(record, "seconds")
        for record in Journal(root, plan).records("end")
        if seconds_in(record, "seconds") == record.get("seconds")
    }
    if not plan.format.home:  # as in `has_started`, the fingerprints may differ
        return {name: seconds for (name, _), seconds in measured.items()}
    keys = ((node.id, node.fingerprint()) for node in plan.nodes if measured)
    return {key[0]: measured[key] for key in keys if key in measured}
