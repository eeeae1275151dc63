"""What past runs of a plan did: one JSON record a line, only ever appended."""

import json
import os
import time
from collections.abc import Iterator
from typing import Any

from plangate.core.model import Plan
from plangate.diagnostic import UserError

VERSION = 1
RUNS = ".plangate/runs"
_OURS = f'{{"version": {VERSION},'  # how each line that this release writes begins
Record = dict[str, Any]


def folder(plan: Plan) -> str:
    """Where a plan's journal and logs are, relative to the project root."""
    return f"{RUNS}/{plan.noun}s"


class Journal:
    def __init__(self, root: str, plan: Plan) -> None:
        self._name = f"{folder(plan)}/journal.jsonl"
        self._path = f"{root}/{self._name}"

    def append(self, record: Record) -> None:
        """One write, so threads do not mix. The line end leads, to close a torn record."""
        record = {"version": VERSION, "time": round(time.time(), 3), **record}
        with open(self._path, "ab", buffering=0) as file:
            file.write(f"\n{json.dumps(record)}".encode())

    def records(self, *events: str) -> Iterator[Record]:
        """Those of the given events, oldest first. A line that a crash tore is passed over."""
        if not os.path.isfile(self._path):
            return
        words = [f'"{event}"' for event in events]
        with open(self._path, encoding="utf-8-sig", errors="replace") as file:
            for line in file:
                if not line.startswith(_OURS) or any(word in line for word in words):
                    record = self._parse(line)
                    if record.get("event") in events:
                        yield record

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


def durations(root: str, plan: Plan) -> dict[str, float]:
    """By id, the seconds that each node, as it is defined now, took when it last ran to its end."""
    measured = {
        (str(record.get("id")), str(record.get("definition"))): record["seconds"]
        for record in Journal(root, plan).records("end")
        if isinstance(record.get("seconds"), int | float)
    }
    keys = ((node.id, node.fingerprint()) for node in plan.nodes if measured)
    return {key[0]: measured[key] for key in keys if key in measured}
