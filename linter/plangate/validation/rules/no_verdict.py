"""A platform's validation came to no verdict, so the platform is INCOMPLETE.

The validator timed out, was killed or never ran. Or a journey is blocked, or has no result that can
be read: an unfilled `PASS | FAIL` is none, and the overall line does not stand in for one. Or the
test results beside the report are damaged, or show no test that ran. INCOMPLETE blocks later waves
as FAIL does, and cannot be waived.

Run the platform again. Its `report.md` needs a row such as `| Login | PASS | step-01-home.png |`
for each journey.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import join
from plangate.validation.evidence.folder import Folder, folders
from plangate.validation.evidence.journeys import row


def check(context: Context) -> Iterator[Fault]:
    for folder in context.once(folders).values():
        claim = folder.claim
        if claim.verdict == "INCOMPLETE":
            yield folder.fault(claim.why, _help(folder), claim.place)


def _help(folder: Folder) -> str:
    if not folder.claim.place.path.lower().endswith(".md") or not folder.is_draft:
        return f"validate it with {folder.platform.validated_by}"
    rows = [f"`{row(name)}`" for name in folder.reading.lacking]
    if rows:
        return f"have the validator fill in {join(rows, 5)}, with PASS, CONDITIONAL or FAIL"
    return "have the validator write `**Overall verdict:**` and PASS, CONDITIONAL or FAIL"
