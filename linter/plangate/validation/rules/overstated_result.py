"""A bundle says complete while something is missing, or a report says more than its bundle shows.

A bundle is complete only when every check was made and proved; one with blocked checks can be
complete-with-blockers. A PASS needs a complete bundle in which nothing failed. An invalid review
backs no verdict but FAIL.

Finish the checks, or say how far they got and report CONDITIONAL or FAIL.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import join
from plangate.validation import bundle
from plangate.validation.bundle import Bundle
from plangate.validation.evidence.verdicts import proceeds

_STATUS = ("completeness",)


def check(context: Context) -> Iterator[Fault]:
    for each in context.once(bundle.load):
        yield from _completeness(each, context)
        yield from _verdict(each)


def _completeness(each: Bundle, context: Context) -> Iterator[Fault]:
    status = each.data.get("completeness")
    gaps = [problem.message for problem in each.problems if problem.missing]
    gaps += [problem.message for problem in each.unproven(context.project)]
    if status == "complete":
        gaps += [f"{one.label} is blocked" for one in each.checks() if one.result == "blocked"]
    if gaps and status in ("complete", "complete-with-blockers"):
        help = "finish the checks, or write partial; complete-with-blockers allows blocked ones"
        yield each.fault(_STATUS, f"the bundle says {status}, but {join(gaps, 2)}", help)


def _verdict(each: Bundle) -> Iterator[Fault]:
    status, verdict = each.data.get("completeness"), each.folder.claim.verdict
    failed = [one for one in each.checks() if one.result == "fail"]
    said = f"the validator says {verdict}, but"
    if status == "invalid-review" and proceeds(verdict):
        yield each.fault(_STATUS, f"{said} its review is invalid", "validate the platform again")
    elif verdict == "PASS" and failed:
        message = f"{said} {join([one.label for one in failed], 3)} failed"
        help = "report FAIL, or CONDITIONAL if the failure is minor"
        yield each.fault((*failed[0].route, "result"), message, help)
    elif verdict == "PASS" and status in ("partial", "complete-with-blockers"):
        help = "finish the checks, or report CONDITIONAL"
        yield each.fault(_STATUS, f"{said} its bundle is {status}", help)
