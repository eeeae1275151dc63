"""Reads the file in which a worker reports the result of its task."""

import os
from contextlib import suppress
from typing import NamedTuple

from plangate.core.model import Node
from plangate.diagnostic import Unreadable
from plangate.formats.status_store import StatusStore
from plangate.project import files
from plangate.syntax.redact import redact
from plangate.syntax.text import quote


class Result(NamedTuple):
    text: str
    summary: str
    objection: str  # why the file does not report success, or empty if it does


def expect(statuses: StatusStore, root: str, node: Node) -> None:
    """Makes the result's folder, and dates any old result 1970 so that it is not read as new."""
    path = f"{root}/{statuses.result_path(node)}"
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with suppress(FileNotFoundError):
        os.utime(path, (0, 0))


def read(statuses: StatusStore, root: str, node: Node) -> Result | None:
    """The worker's result, or None if it wrote none. Secrets are masked, in the file too."""
    name = statuses.result_path(node)
    path = f"{root}/{name}"
    if not os.path.isfile(path) or os.path.getmtime(path) == 0:
        return None
    try:
        status, summary = statuses.result(root, node)
        said = f"says {quote(redact(status), 40)}" if status else "gives no status"
        objection = "" if status == "done" else f"the worker's result file {said}"
    except Unreadable as unreadable:
        status, summary, objection = "", "", f"{name} {unreadable}"
    summary = redact(summary)[:2000]
    if objection and summary:
        objection += f": {quote(summary, 300)}"
    text = files.bytes_or_nothing(path).decode(errors="replace")
    if redact(text) != text or "\0" in text:
        text = statuses.masked_result(redact(text), redact(status), summary)
        files.write(path, text.encode())
    return Result(text, summary, objection)
