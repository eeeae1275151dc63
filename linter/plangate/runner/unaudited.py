"""Keeps the tree's digests until a run has reported, so that a kill hides no stray change."""

import json
import os
from contextlib import suppress

from plangate import journal
from plangate.project import files
from plangate.runner.contents import Snapshot
from plangate.runner.session import Session


def take_over(session: Session, tree: Snapshot) -> tuple[Snapshot, list[str]]:
    """The tree before the runs that never reported, and the tasks that they started."""
    with suppress(OSError, ValueError, LookupError, TypeError), open(_path(session), "rb") as file:
        kept = json.load(file)
        starts = session.journal.records("start")
        started = {record["id"] for record in starts if record["run"] >= kept["run"]}
        if suspects := [node.id for node in session.plan.nodes if node.id in started]:
            return dict(kept["files"]), suspects
    kept = {"version": journal.VERSION, "run": session.number, "files": tree}
    files.write(_path(session), json.dumps(kept).encode())
    return tree, []


def reported(session: Session) -> None:
    with suppress(FileNotFoundError):
        os.unlink(_path(session))


def _path(session: Session) -> str:
    return f"{session.root}/{journal.folder(session.plan)}/unaudited.json"
