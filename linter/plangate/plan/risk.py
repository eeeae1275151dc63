"""Which tasks say that they are HIGH risk, and which say that they are spikes."""

import re

from plangate.plan.model import Node

_MARK = (
    r"(?i)\[\s?(?:high[ _-]risk|risk:? high)\s?\]"
    r"|\brisk(?: level)?\**:[* ]{0,4}high\b(?!-\w| (?:cpu|memory|load|latency|traffic))"
)
# Not `Object.prototype`, "prototype pollution" or a spike in traffic.
_SPIKE = (
    r"(?i)(?<![a-z.])(?<!traffic )(?<!latency )(?<!memory )(?<!cpu )(?<!load )"
    r"(?:spike|prototyp(?:e|ing))(?![a-z]|[ -](?:pollution|chain|in (?:traffic|latency)))"
)


def is_spike(node: Node) -> bool:
    return node.kind in ("spike", "prototype") or bool(
        re.search(_SPIKE, f"{node.id}; {node.title}")
    )


def high_risk_field(node: Node) -> str | None:
    """Where the task says so. The subject alone never does."""
    if node.risk == "high":
        return "risk"
    for field, text in (("title", node.title), ("description", node.description)):
        if "risk" in text.lower() and re.search(_MARK, text):
            return field
    return None
