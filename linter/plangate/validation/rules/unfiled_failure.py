"""A failure in a bundle has no issue file of its own.

Each failed action, key and layering check, and each spec gap, names one open issue: a file in
`issues/` in the platform's evidence, or one that `.plangate/issues/` already holds. Two failures
never share one, so a layering fault cannot hide in a general bug.

Write the issue, and put its path in the check's `issue`.
"""

from collections.abc import Iterator
from posixpath import basename

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import fold, quote
from plangate.syntax.values import text_of
from plangate.validation import bundle, issues
from plangate.validation.bundle import Bundle, Check
from plangate.validation.issues import Issue


def check(context: Context) -> Iterator[Fault]:
    filed = context.once(issues.load).values()
    for each in context.once(bundle.load):
        backlog = [issue for issue in filed if not issue.platform]
        own = [issue for issue in filed if issue.tasks == [each.folder.platform.id]]
        yield from _faults(each, {fold(issue.name): issue for issue in backlog + own})


def _faults(each: Bundle, filed: dict[str, Issue]) -> Iterator[Fault]:
    owners: dict[str, Check] = {}
    for failure in (one for one in each.checks() if one.failed):
        written = text_of(failure.data.get("issue")).strip()
        name = fold(basename(written.replace("\\", "/"))).removesuffix(".md")
        owner = owners.setdefault(name, failure)
        if not written:
            lack = "has no issue file"
        elif name not in filed:
            lack = f"names the issue {quote(written)}, which does not exist"
        elif filed[name].is_done:
            lack = f"names the issue {quote(written)}, which is marked done"
        elif owner.route != failure.route[: len(owner.route)]:  # an action and its persistence
            lack = f"shares its issue with {owner.label}"
        else:
            continue
        help = f"write an open issue for it in {each.folder.path}/issues/, and name it under issue"
        route = (*failure.route, "issue" if written else "result")
        yield each.fault(route, f"{failure.label} did not pass, and {lack}", help)
