"""Settles whom to ask, and about which commit."""

from plangate.diagnostic import UserError
from plangate.handoff import checkout
from plangate.handoff.api import Api
from plangate.handoff.runs import look_up


def find(repo: str | None, revision: str, will_post: bool) -> tuple[Api, checkout.Commit]:
    name = checkout.remote_name()
    remote = checkout.remote(name)
    commit = checkout.commit(revision, name)
    api = Api(checkout.api_address(remote), checkout.repository(repo, remote))
    if will_post and not api.token:
        raise UserError("--post needs a token", "set GITHUB_TOKEN, or run `gh auth login`")
    if not commit.local:  # runs are found by the full SHA only
        found = look_up(api, commit)
        message = found.get("commit", {}).get("message", "")
        commit = checkout.Commit(found.get("sha", commit.sha), message)
    return api, commit
