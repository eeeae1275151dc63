"""A platform's validator found a failure.

A journey failed, the overall line says FAIL, a file of test results records a failure, or the
command exited with a status other than 0 while claiming a pass. This cannot be waived.

Mend what the evidence shows, and run the platform again.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.validation.evidence.folder import folders


def check(context: Context) -> Iterator[Fault]:
    for folder in context.once(folders).values():
        if folder.claim.verdict == "FAIL":
            help = f"mend what {folder.path}/ shows, then run {folder.platform.validated_by}"
            yield folder.fault(folder.claim.why, help, folder.claim.place)
