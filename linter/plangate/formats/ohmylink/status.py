"""What a run tells Oh-My-Link about a task, and what it hears back from a worker."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from glob import escape, glob
from typing import Any

from plangate.core.model import Node
from plangate.diagnostic import Edit, Place, Unreadable
from plangate.formats.ohmylink.tasks import Reader
from plangate.formats.status_store import RESULT, StatusStore, json_object, save
from plangate.project.files import Files
from plangate.syntax.values import text_of

# Oh-My-Link's own limits: it breaks a lock that is this old, or that it has waited this long for.
_STALE, _MAX_WAIT = 30, 10  # seconds
# The sticky bit marks a lock as ours. A plan has one runner, so such a lock's holder is dead.
_OURS = stat.S_ISVTX
_TIMES = ("claimed_at", "completed_at")


class Store(StatusStore):
    def write_status(self, node: Node, status: str, report: str = "", summary: str = "") -> bool:
        """Records a status under Oh-My-Link's own lock. It reads only the task's own file."""
        with _mutex(f"{self.root}/{node.path}"):
            for _ in range(5):  # workers and editors write without the lock
                files = Files(self.root, {})
                data = json_object(files, node.path)
                same = _is_unchanged(files, node)
                fields = _fields(data, status, report) if same else {"status": "pending"}
                edits = [Edit("set", Place(node.path, (k,)), value) for k, value in fields.items()]
                if status == "pending":
                    edits += [
                        Edit("remove", Place(node.path, (key,))) for key in _keys_of_last_run(data)
                    ]
                if save(files, node.path, edits):
                    return same
        raise Unreadable("keeps changing", "stop whatever else writes to it")

    def result_path(self, node: Node) -> str:
        """Beside the task, unless its folder is a link, which would lead out of the workspace."""
        folder = os.path.normpath(f"{self.root}/{self.plan.path}")
        return f"{node.path[:-5]}.result.json" if os.path.realpath(folder) == folder else RESULT


def _is_unchanged(files: Files, node: Node) -> bool:
    folder, _, name = node.path.rpartition("/")
    reader = Reader(files, folder)
    reader.read([name])
    return reader.nodes[0].fingerprint() == node.fingerprint()


def _fields(data: dict[str, Any], status: str, report: str) -> dict[str, str]:
    """The fields to set. A report is written for a failure, and never over someone else's."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    fields = {"status": status}
    if status == "in_progress" and not data.get("claimed_at"):
        fields["claimed_at"] = now
    if status in ("done", "failed"):
        fields["completed_at"] = now
    written = data.get("completion_report")
    if report and (text_of(written).startswith("plangate: ") if written else status == "failed"):
        fields["completion_report"] = f"plangate: {report}"
    return fields


def _keys_of_last_run(data: dict[str, Any]) -> list[str]:
    """The keys that a run added, which are out of date once the task is pending again."""
    is_ours = text_of(data.get("completion_report")).startswith("plangate: ")
    return [key for key in _TIMES if data.get(key)] + (["completion_report"] if is_ours else [])


@contextmanager
def _mutex(path: str) -> Iterator[None]:
    mutex, deadline = f"{path}.mutex", time.time() + _MAX_WAIT
    while True:
        try:
            os.mkdir(mutex, 0o777 | _OURS)
            break
        except FileExistsError:
            with suppress(FileNotFoundError):
                held = os.lstat(mutex)
                if held.st_mode & _OURS or time.time() > min(deadline, held.st_mtime + _STALE):
                    _break(path, mutex)
            time.sleep(0.005)
    try:
        yield
    finally:
        with suppress(OSError):
            os.rmdir(mutex)


def _break(path: str, mutex: str) -> None:
    """Removes a dead holder's lock, and any temporary file that it left half written."""
    for leftover in glob(f"{escape(path)}.tmp.[0-9]*"):
        os.unlink(leftover)
    os.rmdir(mutex)
