"""The workflow runs of a commit, and how long to watch them."""

import time
from typing import NamedTuple

from plangate.diagnostic import UserError
from plangate.handoff import checkout
from plangate.handoff.api import Api, ApiError, Json
from plangate.handoff.checkout import Commit

# Runs for a schedule, a comment or a new issue also carry the default branch's newest commit.
_EVENTS = frozenset(
    "push pull_request pull_request_target merge_group release workflow_dispatch"
    " repository_dispatch workflow_run".split()
)
_HARMLESS = ("success", "neutral", "skipped")
_MAX_MISSES = 3


class Polling(NamedTuple):
    wait: float
    interval: float
    until_done: bool


def find_target(repo: str | None, revision: str, will_post: bool) -> tuple[Api, Commit]:
    """The API to ask, and the commit to ask about."""
    name = checkout.remote_name()
    remote = checkout.remote(name)
    commit = checkout.commit(revision, name)
    api = Api(checkout.api_address(remote), checkout.repository(repo, remote))
    if will_post and not api.token:
        raise UserError("--post needs a token", "set GITHUB_TOKEN, or run `gh auth login`")
    if not commit.local:  # runs are found by the full SHA only
        found = _look_up(api, commit)
        message = found.get("commit", {}).get("message", "")
        commit = Commit(found.get("sha", commit.sha), message)
    return api, commit


def watch(api: Api, commit: Commit, polling: Polling) -> list[Json]:
    """Polls until the runs end or time is up, and returns them. A failed poll is never "no run"."""
    deadline = time.monotonic() + polling.wait
    runs: list[Json] = []
    misses, pushed = 0, False
    while True:
        is_overdue = time.monotonic() >= deadline
        try:
            runs = _current(api, commit.sha)
            if not (runs or pushed):
                _look_up(api, commit)
            pushed = True
        except ApiError as error:
            misses += 1
            is_permanent = misses == _MAX_MISSES or (error.status or 500) < 500
            if is_permanent or (is_overdue and not _must_finish(runs, polling)):
                raise
        else:
            misses = 0
            if _is_decided(runs) or (is_overdue and not _must_finish(runs, polling)):
                return runs
        left = max(0, deadline - time.monotonic())
        time.sleep(polling.interval if is_overdue else min(polling.interval, left))


def _look_up(api: Api, commit: Commit) -> Json:
    """GitHub's record of a commit, or {} after a 404 for a commit that is known to be pushed."""
    try:
        return api.call("GET", f"commits/{commit.sha}")
    except ApiError as error:
        if error.status not in (404, 409, 422):  # 409 is an empty repository
            raise
        # An unknown commit gives 422. A 404 may just mean that the token lacks access.
        if error.status == 404 and (_current(api, commit.sha) or commit.pushed):
            return {}
        message = f"commit {commit.sha[:12]} is not pushed: GitHub does not have it"
        raise UserError(message, "push it, then run this again") from None


def under_way(run: Json) -> bool:
    return not run["conclusion"]


def failed(item: Json) -> bool:
    """Whether a run, a job or a step has failed. An unknown conclusion counts as a failure."""
    return item.get("conclusion") not in (None, *_HARMLESS)


def started(runs: list[Json]) -> bool:
    return any(run["conclusion"] != "skipped" for run in runs)


def _is_decided(runs: list[Json]) -> bool:
    """Whether the watch can end. A cancelled run does not end it, as a replacement may appear."""
    conclusions = {run["conclusion"] for run in runs if failed(run)}
    if conclusions:
        return conclusions != {"cancelled"}
    return started(runs) and not any(map(under_way, runs))


def _must_finish(runs: list[Json], polling: Polling) -> bool:
    return polling.until_done and any(map(under_way, runs))


def _current(api: Api, sha: str) -> list[Json]:
    """The newest run of each workflow, event and branch. A re-run keeps its run's id."""
    listed = (_filled(run, sha) for run in api.each("actions/runs", "workflow_runs", head_sha=sha))
    ours = [run for run in listed if run["head_sha"] == sha and run["event"] in _EVENTS]
    if all(run["event"] == "workflow_run" for run in ours):
        return []  # these follow the runs of other commits
    ours.sort(key=lambda run: run["id"])
    newest = {(run["workflow_id"], run["event"], run["head_branch"]): run for run in ours}.values()
    # A concurrency group cancels the push run when the pull request's run starts.
    live = {r["workflow_id"] for r in newest if r["conclusion"] not in ("cancelled", "skipped")}
    return [r for r in newest if r["conclusion"] != "cancelled" or r["workflow_id"] not in live]


def _filled(run: Json, sha: str) -> Json:
    """The run, with defaults for the fields that servers other than GitHub leave out."""
    unstated = dict.fromkeys(("status", "conclusion", "head_branch"))
    return unstated | {"head_sha": sha, "event": "push", "workflow_id": run["id"]} | run
