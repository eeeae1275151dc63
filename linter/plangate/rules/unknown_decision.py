"""A task cites a decision that is not on record.

`locked_decisions` names `D7`, but neither `CONTEXT.md` nor `decisions.md` has a D7. The task may
rely on something that was never agreed. Where no decision is on record, nothing is checked.

Correct the id, or record the decision.
"""

import re
from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault
from plangate.syntax.text import in_natural_order, join


def check(context: Context) -> Iterator[Fault]:
    recorded = context.plan.decisions
    if not recorded:
        return
    numbers = set(map(_number, recorded))
    help = f"record it, or cite one of {join(in_natural_order(sorted(recorded)), word='or')}"
    for node in context.nodes:
        for index, text in enumerate(node.decisions):
            cited = re.match(r"\W*([Dd]-?\d+)\b", text)
            if cited and _number(cited[1]) not in numbers:
                place = node.at("decisions", index)._replace(words=cited[1])
                message = f"{node.id}: decision {cited[1]} is not on record"
                yield Fault(message, help, place, [node.id])


def _number(name: str) -> str:
    return name.lstrip("Dd-0")
