"""The two kinds of validator: a command, and a person."""

import os
import shutil
import time
from contextlib import suppress

from plangate.output.markdown import escape
from plangate.output.terminal import lines
from plangate.project import files
from plangate.project.files import Files
from plangate.runner.process import Exit, shown
from plangate.runner.session import Session
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import INVENTORY
from plangate.validation.evidence.folder import Folder
from plangate.validation.platform import Platform

OUTPUT = "step-01-command-output.log"
_POLL = 0.2  # seconds
_QUIET = 1.0  # seconds without a change, before a person's folder counts as finished


def by_command(session: Session, platform: Platform, folder: str, timeout: float) -> Exit:
    log, brief = session.file(platform, "log"), session.file(platform, "brief.md")
    session.board.update(platform.id, "running", f"{session.root}/{log}")
    variables = {"PLANGATE_EVIDENCE_DIR": folder}
    ended = session.execute(platform, platform.command, brief, log, timeout, variables)
    if platform.verdict_from == "exit-code":
        _keep_output(f"{session.root}/{log}", folder, shown(platform.command), ended)
    return ended


def by_person(session: Session, platform: Platform, folder: str, timeout: float) -> Exit:
    who, path = platform.member or "a person", platform.evidence_dir
    note = f"for {who} to write {path}/report.md; the brief is {session.file(platform, 'brief.md')}"
    session.board.update(platform.id, "waiting", note=note)
    began = changed = time.monotonic()
    seen: dict[str, str] = {}
    while not session.halt.now:
        now = time.monotonic()
        state = listing.seal(folder) if _has_verdict(session, platform) else {}
        if state != seen:
            seen, changed = state, now
        elif state and now - changed >= _QUIET:
            return Exit("exited", seconds=now - began)
        if timeout and now - began > timeout and not state:
            return Exit("timed out", seconds=timeout)
        time.sleep(_POLL)
    return Exit("interrupted")


def _has_verdict(session: Session, platform: Platform) -> bool:
    """A draft, or a template that is not filled in yet, is no report."""
    return Folder(platform, Files(session.root, {})).reported.verdict != "INCOMPLETE"


def _keep_output(log: str, folder: str, command: str, ended: Exit) -> None:
    """With the command and its status around it, even a silent command leaves evidence."""
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/{OUTPUT}", "wb") as file:
        file.write(f"$ {command}\n".encode(errors="backslashreplace"))
        with suppress(FileNotFoundError), open(log, "rb") as output:
            shutil.copyfileobj(output, file)
        file.write(f"\nThe command {ended}.\n".encode(errors="backslashreplace"))
    verdict = "INCOMPLETE"
    if came_to_an_end(ended):
        verdict = "FAIL" if ended.status else "PASS"
    report = f"**Overall verdict:** {verdict}\n\nThe command {escape(str(ended))}. See {OUTPUT}.\n"
    _add(f"{folder}/report.md", report)
    _add(f"{folder}/{INVENTORY}", lines(listing.names(folder)))


def came_to_an_end(ended: Exit) -> bool:
    return ended.how == "exited" and ended.status >= 0


def _add(path: str, text: str) -> None:
    """The command's own files are kept."""
    if not os.path.lexists(path):
        files.write(path, text.encode(errors="backslashreplace"))
