"""What the runs mean for the handoff."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from plangate.handoff import log, triggers
from plangate.handoff.api import Api, ApiError, Json
from plangate.handoff.checkout import Commit
from plangate.handoff.runs import failed, started, under_way
from plangate.syntax.duration import spoken
from plangate.syntax.redact import redact
from plangate.syntax.text import count

_MAX_JOBS = 3  # a broken matrix fails the same way dozens of times
_STATES = {
    "success": "passed",
    "failure": "failed",
    "action_required": "needs a maintainer's approval",
    "startup_failure": "could not start; its page says what is wrong with the workflow",
}


class Note(NamedTuple):
    text: str
    url: str = ""
    log: Sequence[str] = ()


class HandoffResult(NamedTuple):
    verdict: Literal["PASSED", "RUNNING", "FAILED", "BLOCKED"]
    notes: list[Note]

    @property
    def exit_status(self) -> int:
        return 0 if self.verdict in ("PASSED", "RUNNING") else 1


def judge(api: Api, commit: Commit, runs: list[Json], wait: float) -> HandoffResult:
    verdict, notes = _of_runs(api, commit, runs) if started(runs) else _blocker(commit, runs, wait)
    hidden = [Note(redact(n.text, api.token), redact(n.url, api.token), n.log) for n in notes]
    return HandoffResult(verdict, hidden)


def _blocker(commit: Commit, runs: list[Json], wait: float) -> HandoffResult:
    head = Note(
        f"P0 trigger blocker: no run {'started' if runs else 'appeared'} in {spoken(wait)}."
    )
    if runs:
        why = Note("Every job was skipped; check the `if` conditions.")
        return HandoffResult("BLOCKED", [head, why, *map(_run, runs)])
    return HandoffResult("BLOCKED", [head, *map(Note, triggers.reasons(commit))])


def _of_runs(api: Api, commit: Commit, runs: list[Json]) -> HandoffResult:
    notes: list[Note] = []
    room = _MAX_JOBS
    broken = any(map(failed, runs))
    for run in runs:
        notes.append(_run(run))
        try:
            jobs = _failed_jobs(api, run)
        except ApiError as error:
            # The jobs are not needed if a failure is known already, or the run has no job list.
            if not broken and error.status != 404:
                raise
            notes.append(Note(f"Its jobs could not be listed: {error}"))
            continue
        notes += [note for job in jobs[:room] for note in _job(api, job)]
        if jobs[room:]:
            notes.append(Note(f"Not shown: {count(len(jobs[room:]), 'job')} that did not pass."))
        room = max(0, room - len(jobs))
        path = run.get("path") or ""
        broken = broken or any(not triggers.may_fail(commit, path, job["name"]) for job in jobs)
    if broken:
        return HandoffResult("FAILED", notes)
    return HandoffResult("RUNNING" if any(map(under_way, runs)) else "PASSED", notes)


def _failed_jobs(api: Api, run: Json) -> list[Json]:
    """A run's failed jobs, with cancelled ones last. A run in progress can have some too."""
    if not failed(run) and run["status"] != "in_progress":
        return []
    jobs = api.each(f"actions/runs/{run['id']}/jobs", "jobs", filter="latest")
    return sorted(filter(failed, jobs), key=lambda job: job["conclusion"] == "cancelled")


def _run(run: Json) -> Note:
    attempt = f", attempt {run['run_attempt']}" if run.get("run_attempt", 1) > 1 else ""
    name = run.get("name") or run.get("path") or f"Run {run['id']}"
    return Note(f"{name} ({run['event']}{attempt}): {_state(run)}", run.get("html_url") or "")


def _job(api: Api, job: Json) -> list[Note]:
    step: Json = next(filter(failed, job.get("steps") or ()), {})
    where = f' at step "{step["name"]}"' if step else ""
    note = Note(f'Job "{job["name"]}" {_state(job)}{where}', job.get("html_url") or "")
    try:
        text = api.download(f"actions/jobs/{job['id']}/logs")
    except ApiError as error:
        return [note, Note(f"Its log is not available: {error}")]
    return [note._replace(log=log.excerpt(text, step.get("completed_at") or "", api.token))]


def _state(item: Json) -> str:
    state = str(item["conclusion"] or item["status"] or "under way")
    return _STATES.get(state, state.replace("_", " "))
