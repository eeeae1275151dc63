"""An issue is marked done without evidence, a commit that names it, or its new requirement.

With `audit --base`, each issue that was not yet done at that commit needs its whole chain: evidence
that resolves, a commit whose message has its id and, if it ever was a SPEC_GAP, a new requirement
id. The issue names that id, or one of its commits adds it.

An issue's id is its file's name, the id that starts that name, an `ID:` field, or `#7` for
`007.md`. Closed, fixed, resolved, completed and verified also mean done. A duplicate or a won't-fix
needs no chain. Without a `Verification:` link, the first evidence is used, with a warning.

Add the missing link, or set the issue's status back to open.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.project.project import Project
from plangate.prose import requirement_ids
from plangate.syntax.text import join
from plangate.validation import issues, requirements
from plangate.validation.issues import Issue
from plangate.validation.requirements import GitHistory


def check(context: Context) -> Iterator[Fault]:
    if context.base is None:
        return
    history = context.once(GitHistory)
    for issue in context.once(issues.load).values():
        if issue.is_done and not _as_of(history.base, issue, history).is_done:
            yield from _evidence(issue, context.project)
            yield from _commits(issue, history, context)


def _as_of(commit: str, issue: Issue, history: GitHistory) -> Issue:
    return issues.parse(issue.path, history.text(commit, issue.path))


def _evidence(issue: Issue, project: Project) -> Iterator[Fault]:
    help = "add a line **Verification:** that links what shows the fix at work"
    yield from issue.link_faults("proof", project)
    if issue.links("proof", project):
        return
    broken = [] if issue.platform else list(issue.link_faults("evidence", project))
    if not issue.links("evidence", project):
        yield issue.fault("status", "is marked done, with no evidence", help)
    elif broken:
        yield from broken
    else:
        message = "is marked done, and none of its evidence is said to show the fix"
        yield issue.fault("status", message, help)._replace(sure=False)


def _commits(issue: Issue, history: GitHistory, context: Context) -> Iterator[Fault]:
    """Faults for a missing commit or requirement id.

    Commits count from when the issue was filed, which may be before the base.
    """
    filed = history.changes(issue.path, history.base)[-1:]
    commits = history.naming(issue.names, filed[0] if filed else history.base)
    if not commits:
        help = f"commit the fix with {join(issue.names, word='or')} in the message"
        yield issue.fault("status", "is marked done, but no commit names it", help)
    if issue.is_gap or any(_as_of(c, issue, history).is_gap for c in history.changes(issue.path)):
        old = history.requirements(history.parent(filed[0]) if filed else history.base)
        new = context.once(requirements.load).keys() - old.keys()
        named = new.intersection(requirement_ids.mentioned(issue.text))
        if not named and not (new and any(new & history.added_by(c) for c in commits)):
            help = "add a requirement to the specs under a new id, and name that id in the issue"
            yield issue.fault("spec", "is a SPEC_GAP marked done, with no new requirement id", help)
