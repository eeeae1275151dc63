"""Reports the result in the terminal, and in an issue."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from plangate.diagnostic import UserError
from plangate.handoff.api import Api, Json
from plangate.handoff.checkout import Commit
from plangate.handoff.log import for_issue
from plangate.handoff.result import HandoffResult, Note
from plangate.output.markdown import escape
from plangate.output.terminal import Paint, lines
from plangate.syntax.text import printable

# These hidden first lines identify earlier posts, so every later release must look for them.
_COMMENT = "<!-- plangate-handoff v1 commit {} -->"
_BLOCKER = "<!-- plangate-handoff v1 blocker -->"
_TITLE = "P0: CI trigger blocker: no workflow run started"


def text(result: HandoffResult, repo: str, commit: Commit, paint: Paint) -> str:
    head = paint(f"HANDOFF: {result.verdict}", "red" if result.exit_status else "green")
    parts = [head, paint(f"Commit {commit.sha}{_branch(commit)} in {repo}"), ""]
    for note in result.notes:
        parts.append(f"- {paint(note.text)}")
        if note.url:
            parts.append(f"  {paint(note.url, 'cyan')}")
        parts += [f"  | {paint(line)}" for line in note.log]
    return lines(parts)


def _markdown(result: HandoffResult, commit: Commit) -> str:
    parts = [
        f"### Handoff: {result.verdict}",
        "",
        f"Commit {commit.sha} {escape(_branch(commit))}",
    ]
    for note in result.notes:
        parts += ["", *_note(note)]
    return lines([part.rstrip() for part in parts])


def _branch(commit: Commit) -> str:
    return f" on {commit.branch}" if commit.branch else ""


def _note(note: Note) -> list[str]:
    link = f" <{quote(note.url, safe=':/?#=&%')}>" if note.url else ""
    log = [printable(for_issue(line)) for line in note.log]
    fence = "`" + max(["``", *re.findall("`+", "\n".join(log))], key=len)
    return [escape(note.text) + link, *(["", f"{fence}text", *log, fence] if log else [])]


def publish(api: Api, result: HandoffResult, commit: Commit, issue: int | None) -> str:
    """Posts the result on GitHub. Returns a line that says what was done, and where."""
    text = _markdown(result, commit)
    if result.verdict == "BLOCKED":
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
    """Opens or updates the issue that says that CI never started.

    It is found by its marker, since GitHub drops the labels of users who cannot push.
    """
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
