"""A task has already been started, at the gate before any work.

A task that is marked done is never run, so a status left over from an earlier plan skips work in
silence.

For a new plan, set `status` to `pending`. For a plan that is under way, check with
`--stage running`. To check a finished plan as if it were new, use `--stage replay`.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault


def check(context: Context) -> Iterator[Fault]:
    if context.stage != "gate":
        return
    for node in context.nodes:
        if node.status != "pending":
            message = f'{node.id}: status is "{node.status}", not "pending"'
            help = 'if work has begun, check with `--stage running`; if not, set it to "pending"'
            yield Fault(message, help, node.at("status"), [node.id])
