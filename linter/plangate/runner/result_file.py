"""Reads the file in which a worker gives its own account of a task."""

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
    objection: str  # empty if it says done


def expect(statuses: StatusStore, root: str, node: Node) -> None:
    """Makes its folder, and dates an old result 1970, so that it cannot pass for a new one."""
    path = f"{root}/{statuses.result_path(node)}"
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with suppress(FileNotFoundError):
        os.utime(path, (0, 0))


def read(statuses: StatusStore, root: str, node: Node) -> Result | None:
    """None if the worker wrote none. Secrets are masked, in the file itself too."""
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
