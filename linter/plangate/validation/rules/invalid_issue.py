"""A validator's issue lacks one of the eight fields, or its evidence links lead nowhere.

The fields are Screen/route, Control type, Expected intent, Actual result, Repro steps, Evidence
links, Spec link/ID and Suggested fix path, under these or similar labels. Each may be a list item,
a heading, a plain line, a table row or front matter. `TBD` and placeholders count as missing.

Control type may be `n/a`. It is optional in `.plangate/issues/`, and where the platform's name has
api, db, database, cli, backend, server, service or worker. Links start from the evidence folder,
the issue's folder or the project root. A web address is not fetched, and alone it gets a warning.

Fill in the field, or link a file that exists and is not empty.
"""

import re
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.project.project import Project
from plangate.prose.issue_fields import REQUIRED
from plangate.syntax.text import join
from plangate.validation import issues
from plangate.validation.citations import is_address
from plangate.validation.issues import Issue

_NO_CONTROLS = r"(?i)(?<![a-z])(?:api|db|database|cli|backend|server|service|worker)(?![a-z])"


def check(context: Context) -> Iterator[Fault]:
    for issue in context.once(issues.load).values():
        if issue.unreadable:
            yield issue.unreadable.fault(issue.path, issue.tasks)
        elif issue.platform or not issue.is_done:  # `broken-chain` judges a done backlog issue
            yield from _fields(issue)
            yield from _evidence(issue, context.project)


def _fields(issue: Issue) -> Iterator[Fault]:
    lacking = [field for field in REQUIRED if _lacks(issue, field)]
    if lacking:
        labels = [REQUIRED[field] for field in lacking]
        message = f"{join(labels)} {'is' if len(labels) == 1 else 'are'} missing or not filled in"
        yield issue.fault(lacking[0], message, f"write each on a line such as **{labels[0]}:** …")


def _lacks(issue: Issue, field: str) -> bool:
    if field == "control" and (not issue.platform or re.search(_NO_CONTROLS, issue.platform.id)):
        return False
    return not issue.has(field) and not (field == "spec" and issue.is_gap)


def _evidence(issue: Issue, project: Project) -> Iterator[Fault]:
    links, help = issue.links("evidence", project), "link a screenshot, a recording or a log"
    yield from issue.link_faults("evidence", project)
    if not links and not _lacks(issue, "evidence"):
        yield issue.fault("evidence", "its evidence names no file", help)
    elif links and all(map(is_address, links)):
        message = "its only evidence is on the web, and was not checked"
        yield issue.fault("evidence", message, f"{help} in the project")._replace(sure=False)
