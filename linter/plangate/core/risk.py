"""Which tasks say that they are HIGH risk, and which say that they are spikes."""

from plangate.core.model import Node
from plangate.prose.risk import marks_high_risk, names_spike


def is_spike(node: Node) -> bool:
    return node.kind in ("spike", "prototype") or names_spike(f"{node.id}; {node.title}")


def high_risk_field(node: Node) -> str | None:
    """The field in which a task says that it is HIGH risk, if it does."""
    if node.risk == "high":
        return "risk"
    if marks_high_risk(node.title):
        return "title"
    return "description" if marks_high_risk(node.description) else None
