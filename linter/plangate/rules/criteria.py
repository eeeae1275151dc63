"""Judges each criterion once, for both of the rules about them."""

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Fault
from plangate.prose.criteria import Judgement, judge
from plangate.syntax.text import quote


def judged(context: Context) -> list[Fault]:
    """Those that block are `sure`."""
    return [
        _fault(node, index, judgement, context.plan.format.criteria_can_block)
        for node in context.nodes
        for index, text in enumerate(node.criteria)
        if text and (judgement := judge(text))
    ]


def _fault(node: Node, index: int, judgement: Judgement, can_block: bool) -> Fault:
    text = node.criteria[index]
    words = text[judgement.start : judgement.end]
    whole = len(words) >= len(text.strip().rstrip(".!"))
    subject = quote(text) if whole else f"in {quote(text)}, {quote(words, 40)}"
    place = node.at("criteria", index)._replace(words=words)
    message = f"{node.id}: {subject} {judgement.reason}"
    sure = judgement.blocks and can_block
    return Fault(message, judgement.help, place, [node.id], sure=sure)
