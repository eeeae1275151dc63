"""A platform's validation came to no verdict, so the platform is INCOMPLETE.

The validator timed out, was killed or never ran, or it left no report with a verdict that can be
read. An unfilled `PASS | FAIL` is no verdict. INCOMPLETE blocks later waves as FAIL does, and
cannot be waived.

Run the platform again. Its `report.md` should have a line such as `**Overall verdict:** PASS`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.validation.evidence.folder import folders


def check(context: Context) -> Iterator[Fault]:
    for name, folder in context.once(folders).items():
        claim = folder.claim
        if claim.verdict == "INCOMPLETE":
            help = f"validate it with `plangate run platforms {name}`"
            if claim.place.path.lower().endswith(".md"):
                help = (
                    "have the validator write `**Overall verdict:**` and PASS, CONDITIONAL or FAIL"
                )
            yield folder.fault(claim.why, help, claim.place)
