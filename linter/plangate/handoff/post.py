"""Writes to the tracker. A hidden first line finds what was written before."""

from collections.abc import Iterable

from plangate.diagnostic import UserError
from plangate.handoff.api import Api, Json
from plangate.handoff.checkout import Commit
from plangate.handoff.outcome import Outcome
from plangate.handoff.render import markdown

# Issues keep these lines, so every later release must still look for them.
_COMMENT = "<!-- plangate-handoff v1 commit {} -->"
_BLOCKER = "<!-- plangate-handoff v1 blocker -->"
_TITLE = "P0: CI trigger blocker: no workflow run started"


def publish(api: Api, outcome: Outcome, commit: Commit, issue: int | None) -> str:
    """Says what was done, and where."""
    text = markdown(outcome, commit)
    if outcome.verdict == "BLOCKED":
        return _blocker(api, issue, text)
    return _comment(api, issue, commit.sha, text)


def _comment(api: Api, issue: int | None, sha: str, text: str) -> str:
    if issue is None:
        message = "nothing was posted: neither the commit message nor the branch names an issue"
        raise UserError(message, "pass --issue NUMBER")
    path, marker = f"issues/{issue}/comments", _COMMENT.format(sha)
    body = f"{marker}\n{text}"
    if old := _marked(api.each(path), marker):
        return _update(api, f"issues/comments/{old['id']}", old, body)
    return f"Posted {_address(api.call('POST', path, {'body': body}))}"


def _blocker(api: Api, issue: int | None, text: str) -> str:
    """Not looked up by label, since GitHub drops the labels of those who cannot push."""
    body = f"{_BLOCKER}\n{text}" + (f"\nThis holds up #{issue}.\n" if issue else "")
    issues = (each for each in api.each("issues", state="open") if "pull_request" not in each)
    if old := _marked(issues, _BLOCKER):
        return _update(api, f"issues/{old['number']}", old, body)
    new = api.call("POST", "issues", {"title": _TITLE, "body": body, "labels": ["P0"]})
    return f"Opened {_address(new)}"


def _marked(items: Iterable[Json], marker: str) -> Json | None:
    return next((item for item in items if (item.get("body") or "").startswith(marker)), None)


def _update(api: Api, path: str, old: Json, body: str) -> str:
    if old["body"].split() == body.split():
        return f"Already posted at {_address(old)}"
    api.call("PATCH", path, {"body": body})
    return f"Updated {_address(old)}"


def _address(item: Json) -> str:
    return item.get("html_url") or "(no address given)"
