import re
import sys
from typing import Annotated

from plangate.diagnostic import UserError
from plangate.output.terminal import emit, paint_for
from plangate.syntax.duration import seconds
from plangate.syntax.text import quote

_DAY = 86400


def command(
    *,
    repo: Annotated[str | None, "OWNER/NAME. Default: the remote that git pushes to."] = None,
    sha: Annotated[str, "The commit: a SHA, or any name that git knows."] = "HEAD",
    issue: Annotated[
        str | None,
        "The issue to comment on. By default it is looked for in this order: at the start of the "
        "commit's subject (#12, [GH-12], issue 12), after `Fixes` or the like in its message, "
        "anywhere in the subject, and in a branch name such as 12-cart.",
    ] = None,
    post: Annotated[
        bool, "Comment on the issue. If CI never started, open or update an issue about that."
    ] = False,
    wait: Annotated[str, "How long to watch."] = "30s",
    interval: Annotated[str, "The time between polls."] = "5s",
    until_done: Annotated[bool, "Once a run has appeared, wait for its end."] = False,
) -> int:
    """Watch GitHub Actions for a pushed commit: running, passed, failed or never started."""
    from plangate.handoff import checkout, report, runs
    from plangate.handoff.result import judge

    polling = runs.Polling(
        _time("--wait", wait, 0), _time("--interval", interval, 0.01), until_done
    )
    number = None if issue is None else _number(issue)
    api, commit = runs.find_target(repo, sha, post)
    if sys.stderr.isatty():
        emit(f"Watching {commit.sha[:12]} in {api.repo}…\n", sys.stderr)
    result = judge(api, commit, runs.watch(api, commit, polling), polling.wait)
    paint = paint_for()
    emit(report.text(result, api.repo, commit, paint))
    if post:
        done = report.publish(api, result, commit, number or checkout.issue_of(commit))
        emit(f"\n{paint(done)}\n")
    return result.exit_status


def _time(option: str, text: str, least: float) -> float:
    value = seconds(text)
    if value is None or not least <= value <= _DAY:
        message = f"{option} {quote(text)} is not a duration from {least:g}s to 24h"
        raise UserError(message, "write it like 5s or 2m")
    return value


def _number(text: str) -> int:
    if not re.fullmatch(r"#?[1-9][0-9]{0,8}", text):
        raise UserError(f"--issue {quote(text)} is not an issue number", "for example: --issue 12")
    return int(text.lstrip("#"))
