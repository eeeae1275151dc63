"""What the commit's own workflow files tell: why no run appeared, and which jobs may fail."""

import re
from collections.abc import Callable

from plangate.diagnostic import Unreadable
from plangate.handoff.api import Json
from plangate.handoff.checkout import Commit
from plangate.project.git import ask
from plangate.syntax import yaml_text
from plangate.syntax.text import join
from plangate.syntax.values import texts_of

_SKIP = r"(?im)\[(?:skip ci|ci skip|no ci|skip actions|actions skip)\]|^skip-checks: ?true$"
# A workflow's filters are neither globs nor gitignore. `v[0-9]+/**` has four parts.
_PART = r"""(?x)
      ( \*\*/ | \*\*? )                    # stars
    | ( \[[^\[\]]+\] | \\?. ) ( [?+]? )  # a class or a letter, and how often
"""


def reasons(commit: Commit) -> list[str]:
    """Sentences that may explain why no run appeared for the commit."""
    found = []
    if skip := re.search(_SKIP, commit.message):
        found.append(f"The commit message says {skip[0]}, which stops push and pull request runs.")
    if commit.behind:
        found.append(f"{commit.branch} has later commits, and a push runs only its last one.")
    if not commit.local:
        return [*found, "The workflow files were not checked: this clone lacks the commit."]
    return found + _workflows(commit)


def may_fail(commit: Commit, path: str, job_name: str) -> bool:
    """Whether the job has `continue-on-error`. If that is an expression, only the run can tell."""
    try:
        jobs = _workflow(commit, path).get("jobs")
    except Unreadable:
        return False
    fitting = []  # for each job that it may be: how much of the name fits, and whether it must pass
    for key, job in jobs.items() if isinstance(jobs, dict) else ():
        if isinstance(job, dict):
            # GitHub fills in a name's expressions, and adds a matrix's values or a called job.
            parts = re.split(r"\$\{\{.*?\}\}", str(job.get("name", key)))[:3]
            if re.fullmatch(".*".join(map(re.escape, parts)) + r"(?: [(/].*)?", job_name):
                fitting.append((len("".join(parts)), not job.get("continue-on-error")))
    _, must_pass = max(fitting, default=(0, True))
    return not must_pass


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
    """Whether the workflow may listen for the branch, and a phrase to follow its path."""
    try:
        events = _events(_workflow(commit, path))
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
    if not _admits(push, "branches", commit.branch):
        return False, f"leaves this branch out ({_filter(push, 'branches')})"
    if "paths" in filtered and not any(_admits(push, "paths", file) for file in changed):
        return True, f"leaves out every file that this commit changes ({_filter(push, 'paths')})"
    return True, "listens for this push; check that it and Actions are enabled, or raise --wait"


def _workflow(commit: Commit, path: str) -> Json:
    """Raises `Unreadable`."""
    text = ask(".", "cat-file", "blob", f"{commit.sha}:{path}") or ""
    workflow = yaml_text.parse(text.removeprefix("\ufeff"))[0]
    return workflow if isinstance(workflow, dict) else {}


def _events(workflow: Json) -> Json:
    events = workflow.get("on")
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


def _admits(event: Json, key: str, name: str) -> bool:
    """Whether a name gets past the filter `key`, or else the filter `key-ignore`."""
    if key in event:
        return _selects(event[key], name)
    return not _selects(event.get(f"{key}-ignore"), name)


def matches(pattern: str, name: str) -> bool:
    """Whether a filter matches. It tracks every offset reached so far, so nothing backtracks."""
    ends = {0}
    for stars, atom, repeat in re.findall(_PART, pattern):
        if stars == "**/":
            first = min(ends, default=len(name))
            ends |= {at + 1 for at in range(first, len(name)) if name[at] == "/"}
        else:
            moved = _advance(ends, name, _fits(stars or atom), bool(stars) or repeat == "+")
            ends = ends | moved if stars or repeat == "?" else moved
    return len(name) in ends


def _selects(patterns: object, name: str) -> bool:
    """Whether a list of patterns selects the name. The last pattern that matches decides."""
    hits = [each for each in texts_of(patterns) if matches(each.removeprefix("!"), name)]
    return bool(hits) and not hits[-1].startswith("!")


def _fits(part: str) -> Callable[[str], bool]:
    if part in ("*", "**"):
        return lambda letter: part == "**" or letter != "/"
    if len(part) > 2:
        ranges = re.findall(r"(.)(?:-(.))?", part[1:-1])
        return lambda letter: any(low <= letter <= (high or low) for low, high in ranges)
    return lambda letter: letter == part[-1]


def _advance(ends: set[int], name: str, fits: Callable[[str], bool], many: bool) -> set[int]:
    """The offsets after one letter that fits or, with `many`, after one or more."""
    moved: set[int] = set()
    for at in range(min(ends, default=len(name)), len(name)):
        if (at in ends or (many and at in moved)) and fits(name[at]):
            moved.add(at + 1)
    return moved
