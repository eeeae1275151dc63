"""Why no run appeared, as far as the commit's own workflow files can tell."""

import re

from plangate.diagnostic import Unreadable
from plangate.handoff.api import Json
from plangate.handoff.checkout import Commit
from plangate.handoff.filters import admits
from plangate.project.git import ask
from plangate.syntax import yaml_text
from plangate.syntax.text import join
from plangate.syntax.values import texts_of

_SKIP = r"(?im)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true$"


def reasons(commit: Commit) -> list[str]:
    found = []
    if skip := re.search(_SKIP, commit.message):
        found.append(f"The commit message says {skip[0]}, which stops push and pull request runs.")
    if commit.behind:
        found.append(f"{commit.branch} has later commits, and a push runs only its last one.")
    if not commit.local:
        return [*found, "The workflow files were not checked: this clone lacks the commit."]
    return found + _workflows(commit)


def _workflows(commit: Commit) -> list[str]:
    listed = _paths("ls-tree", "--full-tree", commit.sha, ".github/workflows/")
    changed = _paths("diff-tree", "-r", "-m", "--root", "--no-commit-id", commit.sha)
    paths = [path for path in listed if path.endswith((".yml", ".yaml"))]
    judged = {path: _judge(path, commit, changed) for path in paths}
    found = [f"{path} {words}." for path, (_, words) in judged.items()]
    if not any(listens for listens, _ in judged.values()):
        branch = f"branch {commit.branch}" if commit.branch else "any branch"
        found.insert(0, f"No workflow listens for a push to {branch}.")
    return found if paths else [*found, "The commit has no workflow file in .github/workflows."]


def _judge(path: str, commit: Commit, changed: list[str]) -> tuple[bool, str]:
    """Whether the workflow may listen for the branch, and the rest of a sentence about it."""
    try:
        events = _events(ask(".", "cat-file", "blob", f"{commit.sha}:{path}") or "")
    except Unreadable as error:
        return True, str(error)
    if "push" not in events:
        return False, _without_push(events)
    push = events["push"] if isinstance(events["push"], dict) else {}
    filtered = {key.removesuffix("-ignore") for key in push}
    if "tags" in filtered and "branches" not in filtered:
        return False, "runs on pushes of tags only"
    if "branches" in filtered and not commit.branch:
        return True, "filters by branch, and git does not tell which branch was pushed"
    if not admits(push, "branches", commit.branch):
        return False, f"leaves this branch out ({_filter(push, 'branches')})"
    if "paths" in filtered and not any(admits(push, "paths", file) for file in changed):
        return True, f"leaves out every file that this commit changes ({_filter(push, 'paths')})"
    return True, "listens for this push; check that it and Actions are enabled, or raise --wait"


def _events(text: str) -> Json:
    workflow = yaml_text.parse(text.removeprefix("\ufeff"))[0]
    events = workflow.get("on") if isinstance(workflow, dict) else None
    return events if isinstance(events, dict) else dict.fromkeys(texts_of(events))


def _without_push(events: Json) -> str:
    if events.keys() & {"pull_request", "pull_request_target"}:
        return "runs for pull requests, not pushes: it needs an open one with no merge conflict"
    return f"runs only on {join(list(events))}" if events else "names no event under `on`"


def _filter(push: Json, key: str) -> str:
    key = key if key in push else f"{key}-ignore"
    return f"{key}: {join(texts_of(push[key]))}"


def _paths(command: str, *arguments: str) -> list[str]:
    return (ask(".", command, "-z", "--name-only", *arguments) or "").split("\0")[:-1]
