"""The two kinds of validator: a command, and a person."""

import os
import shutil
import time
from contextlib import suppress

from plangate.output.markdown import escape
from plangate.output.terminal import lines
from plangate.project import files
from plangate.project.files import Files
from plangate.runner import checks
from plangate.runner.process import Exit, shown
from plangate.runner.session import Session
from plangate.syntax.redact import redact
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import INVENTORY
from plangate.validation.evidence.folder import Folder
from plangate.validation.evidence.stamp import Stamp, State
from plangate.validation.platform import Platform
from plangate.validation.run import redaction

OUTPUT = "step-01-command-output.log"
_POLL = 0.2  # seconds
_QUIET = 1.0  # seconds without a change, before a person's folder counts as finished


def by_command(
    session: Session, platform: Platform, stamp: Stamp, folder: str, timeout: float, alone: bool
) -> Stamp:
    """Runs the validator's command. Returns the stamp, with how the command ended."""
    log, brief = session.file(platform, "log"), session.file(platform, "brief.md")
    path = f"{session.root}/{log}"
    session.board.update(platform.id, "running", path)
    watch = checks.Watch(platform.command, session.root, folder, alone)
    variables = {"PLANGATE_EVIDENCE_DIR": folder}
    ended = session.execute(platform, watch.command, brief, log, timeout, variables)
    stamp = _ended(stamp, ended, "exited")
    if platform.verdict_from == "exit-code":  # an agent's log may well show tests that it broke
        stamp = _with_test_results(stamp, watch.proof(ended, path), ended)
        _keep_output(path, folder, shown(platform.command), stamp, ended)
    reported = _reported(session, platform)
    redaction.of_evidence(folder, [platform.evidence_dir, *(j.name for j in platform.journeys)])
    redaction.of_log(path)
    # Masking can turn a mismatch into a pass: two different secrets become the same mask.
    if reported != "PASS" and stamp.state == "exited" and _reported(session, platform) == "PASS":
        cause = "reported a shortfall that was masked with a secret; keep secrets out of results"
        return stamp._replace(state="stopped", cause=cause)
    return stamp


def _reported(session: Session, platform: Platform) -> str:
    return Folder(platform, Files(session.root, {})).reported.verdict


def _with_test_results(stamp: Stamp, proof: checks.Proof, ended: Exit) -> Stamp:
    if proof.tests is not None:
        stamp = stamp._replace(tests=proof.tests._asdict())
    if proof.result == "nothing":
        stamp = stamp._replace(state="stopped", cause=redact(proof.reason))
    elif proof.result == "failed" and ended.ok:
        stamp = stamp._replace(failure=redact(proof.reason))
    return stamp


def by_person(
    session: Session, platform: Platform, stamp: Stamp, folder: str, timeout: float
) -> Stamp:
    return _ended(stamp, _wait(session, platform, folder, timeout), "delivered")


def _ended(stamp: Stamp, ended: Exit, state: State) -> Stamp:
    """The stamp, with how the validator ended. Its state is `state`, unless it was stopped."""
    stamp = stamp._replace(seconds=round(ended.seconds, 3))
    if ended.how != "exited" or ended.status < 0:
        return stamp._replace(state="stopped", cause=redact(str(ended)))
    return stamp._replace(state=state, status=ended.status if state == "exited" else None)


def _wait(session: Session, platform: Platform, folder: str, timeout: float) -> Exit:
    """Waits until a person's report is filled in and the folder has stopped changing."""
    who, path = platform.member or "a person", platform.evidence_dir
    note = f"for {who} to write {path}/report.md; the brief is {session.file(platform, 'brief.md')}"
    session.board.update(platform.id, "waiting", note=note)
    began = changed = time.monotonic()
    seen: dict[str, str] = {}
    lack = ""  # what the draft that is there still needs
    while not session.halt.now:
        now = time.monotonic()
        evidence = Folder(platform, Files(session.root, {}))
        state = {} if evidence.is_draft else listing.checksums(folder)
        if evidence.is_draft and evidence.reports and evidence.reported.why != lack:
            lack = evidence.reported.why
            session.board.update(platform.id, "waiting", note=f"for {who}: {lack}")
        if state != seen:
            seen, changed = state, now
        elif state and now - changed >= _QUIET:
            return Exit("exited", seconds=now - began)
        if timeout and now - began > timeout and not state:
            return Exit("timed out", seconds=timeout)
        time.sleep(_POLL)
    return Exit("interrupted")


def _keep_output(log: str, folder: str, command: str, stamp: Stamp, ended: Exit) -> None:
    """Saves the command, its output and its status, so that even a silent one leaves evidence."""
    ending = stamp.cause or stamp.failure or str(ended)
    verdict = "PASS" if ended.ok and not stamp.failure else "FAIL"
    if stamp.state == "stopped":
        verdict = "INCOMPLETE"
    os.makedirs(folder, exist_ok=True)
    with open(f"{folder}/{OUTPUT}", "wb") as file:
        file.write(f"$ {command}\n".encode(errors="backslashreplace"))
        with suppress(FileNotFoundError), open(log, "rb") as output:
            shutil.copyfileobj(output, file)
        file.write(f"\nThe command {ending}.\n".encode(errors="backslashreplace"))
    said = f"The command {escape(redact(ending))}. See {OUTPUT}."
    _write_if_missing(f"{folder}/report.md", f"**Overall verdict:** {verdict}\n\n{said}\n")
    _write_if_missing(f"{folder}/{INVENTORY}", lines(listing.names(folder)))


def _write_if_missing(path: str, text: str) -> None:
    if not os.path.lexists(path):
        files.write(path, text.encode(errors="backslashreplace"))
