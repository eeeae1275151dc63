"""A platform needs an evidence bundle, and it is missing or leaves something out.

With `bundle: true` in its manifest, a validator writes `bundle.json`: the audited screens, every
action, the four keys, five layering checks for each dialog, spec coverage and completeness. Each
result needs evidence, and an action that saves, deletes, syncs, imports or reconfigures needs proof
that the change lasted. `plangate schema bundle` prints the schema.

Make the check and record it. One that cannot be made is recorded as blocked, with a note.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.validation import bundle


def check(context: Context) -> Iterator[Fault]:
    for each in context.once(bundle.load):
        for unreadable in each.unreadable:
            fault = unreadable.fault(each.path)
            yield each.folder.fault(fault.message, fault.help, fault.place)
        for problem in (*each.problems, *each.unproven(context.project)):
            yield each.fault(problem.route, problem.message, problem.help)
