"""A platform's validator found a failure.

Its report says FAIL, or says PASS above a journey that failed, or its command exited with a status
other than 0 while claiming a pass. This cannot be waived.

Mend what the evidence shows, and run the platform again.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.validation.evidence.folder import folders


def check(context: Context) -> Iterator[Fault]:
    for name, folder in context.once(folders).items():
        if folder.claim.verdict == "FAIL":
            help = f"mend what {folder.path}/ shows, then `plangate run platforms {name}`"
            yield folder.fault(folder.claim.why, help, folder.claim.place)
