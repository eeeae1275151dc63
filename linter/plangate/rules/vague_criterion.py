"""An acceptance criterion names nothing to observe.

Nobody can tell whether "Login works correctly" or "Phase 1 complete" is met, so a worker will say
that it is. The test is to delete the soft words and see whether a check remains: "Correctly returns
404 for unknown ids" is fine.

Say what to do and what should be seen: "POST /login with a wrong password returns 401".
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.rules.criteria import judged


def check(context: Context) -> Iterator[Fault]:
    return (fault for fault in context.once(judged) if fault.sure)
