"""GitHub's objects, with every field that its REST description requires."""

WEB = "https://github.example/acme/shop"
TIME = "2026-03-01T10:00:09Z"


def _common(number: int, urls: str, page: str = "") -> dict:
    links = {f"{name}_url": f"{WEB}/{name}" for name in urls.split()}
    return {"id": number, "node_id": "n", "url": WEB, "html_url": WEB + page, **links}


_DATES = {"created_at": TIME, "updated_at": TIME}
_USER = _common(
    1,
    "avatar events followers following gists organizations received_events repos starred"
    " subscriptions",
) | {"login": "acme", "gravatar_id": "", "site_admin": False, "type": "User"}
_REPOSITORY = _common(
    1,
    "archive assignees blobs branches collaborators comments commits compare contents contributors"
    " deployments downloads events forks git_commits git_refs git_tags hooks issue_comment"
    " issue_events issues keys labels languages merges milestones notifications pulls releases"
    " stargazers statuses subscribers subscription tags teams trees",
) | {
    "name": "shop",
    "full_name": "acme/shop",
    "owner": _USER,
    "description": None,
    "fork": False,
    "private": True,
}


def _state(state: str) -> dict:
    if state in ("queued", "in_progress", "waiting"):
        return {"status": state, "conclusion": None}
    return {"status": "completed", "conclusion": state}


def run(sha: str, state: str, number: int = 1, **fields) -> dict:
    urls = "jobs logs check_suite cancel rerun artifacts workflow"
    return {
        **_common(number, urls, f"/actions/runs/{number}"),
        **_DATES,
        **_state(state),
        "name": "CI",
        "display_title": "CI",
        "path": ".github/workflows/ci.yml",
        "workflow_id": number,
        "run_number": number,
        "run_attempt": 1,
        "event": "push",
        "head_sha": sha,
        "head_branch": "main",
        "head_commit": None,
        "repository": _REPOSITORY,
        "head_repository": _REPOSITORY,
        "pull_requests": [],
        **fields,
    }


def job(state: str, number: int = 1, name: str = "test", run_id: int = 1) -> dict:
    steps = [("Check out", "success"), ("Run pytest", state), ("Clean up", "success")]
    return {
        **_common(number, "run check_run", f"/actions/runs/{run_id}/job/{number}"),
        **_state(state),
        **dict.fromkeys(("created_at", "started_at", "completed_at"), TIME),
        **dict.fromkeys(("runner_id", "runner_name", "runner_group_id", "runner_group_name")),
        "name": name,
        "run_id": run_id,
        "head_sha": "0" * 40,
        "head_branch": "main",
        "workflow_name": "CI",
        "labels": [],
        "steps": [
            {"name": step, "number": at, "completed_at": TIME, **_state(result)}
            for at, (step, result) in enumerate(steps, 1)
        ],
    }


def commit(sha: str, message: str) -> dict:
    people = {"author": None, "committer": None}
    inner = {"message": message, "comment_count": 0, "url": WEB, "tree": {"sha": sha, "url": WEB}}
    return _common(1, "comments") | people | {"sha": sha, "parents": [], "commit": inner | people}


def issue(number: int, body: str | None, title: str = "A bug", labels=()) -> dict:
    return {
        **_common(9000 + number, "comments events labels repository", f"/issues/{number}"),
        **_DATES,
        **dict.fromkeys(("assignee", "closed_at", "milestone")),
        "number": number,
        "title": title,
        "body": body,
        "labels": list(labels),
        "state": "open",
        "locked": False,
        "comments": 0,
        "user": _USER,
    }


def comment(number: int, on: int, body: str) -> dict:
    common = _common(number, "", f"/issues/{on}#issuecomment-{number}")
    return common | _DATES | {"issue_url": f"{WEB}/issues/{on}", "body": body, "user": _USER}
