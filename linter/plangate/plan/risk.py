"""Which tasks say that they are HIGH risk, and which say that they are spikes."""

import re

from plangate.plan.model import Node

_MARK = (
    r"(?i:\[\s?(?:high[ _-]risk|risk:? high)\s?\])"
    # Not in quotes or code, nor "Risk: high memory use", which says what the risk is.
    r"|(?<![\"'“{])(?<!\{ )\b(?i:risk(?: level)?)\**(?::| [-–—](?= HIGH))[^\w\"']{0,6}"
    r"(?i:high)\b(?!-\w| CPU)(?:(?<=HIGH)|(?! (?!because|since|as |due|if |and |so |for )[a-z]))"
    # A tag of its own, and not the subject, as in "Flag HIGH risk payments".
    r"|(?:^|(?<=[(\n])|(?<=[.:|—–-] )|(?<=his is )|(?<=his is a ))[^\w\"'\n]{0,5}"
    r"(?:HIGH[ _-](?i:risk)|High[ -]Risk)(?: task| change)?(?![ -]?\w)"
)
# Not `Object.prototype`, "prototype pollution" or a spike in traffic.
_SPIKE = (
    r"(?i)(?<![a-z.])(?<!traffic )(?<!latency )(?<!memory )(?<!cpu )(?<!load )"
    r"(?:spike|prototyp(?:e|ing))"
    r"(?![a-z]|[ -](?:pollution|chain|detection|findings|results|in (?:traffic|latency)))"
)
# Work that follows a spike is not one.
_FOLLOWS = (
    r"(?i)\b(?:after|based on|from|per|promote|replace|productioni[sz]e)[ -](?:the[ -])?(?:\w+ )?"
    r"(?:spike|prototype)"
)


def is_spike(node: Node) -> bool:
    name = re.sub(_FOLLOWS, "", f"{node.id}; {node.title}")
    return node.kind in ("spike", "prototype") or bool(re.search(_SPIKE, name))


def high_risk_field(node: Node) -> str | None:
    """Where the task says so. The subject alone never does."""
    if node.risk == "high":
        return "risk"
    for field, text in (("title", node.title), ("description", node.description)):
        if "risk" in text.lower() and re.search(_MARK, text):
            return field
    return None
