"""Judges each criterion once, for both of the rules about them."""

from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Fault
from plangate.prose.criteria import Judgement, judge_all
from plangate.syntax.text import quote


def judged(context: Context) -> list[Fault]:
    """A fault for each vague or weak criterion. The vague ones are marked `sure`."""
    judgements = judge_all({text for node in context.nodes for text in node.criteria})
    if not judgements:
        return []
    wants_every_warning = "weak-criterion" in context.project.config.rules
    faults = []
    testable = set()  # the tasks that have a testable criterion
    for node in context.nodes:
        of_node = []
        for index, text in enumerate(node.criteria):
            judgement = judgements.get(text)
            if judgement:
                of_node.append(_fault(node, index, judgement, context))
            elif text.strip():
                testable.add(node.id)
        # Where criteria are only advice, a parent's criterion also counts for its subtasks.
        parent = "" if context.plan.format.criteria_can_block else node.id.rpartition(".")[0]
        if (node.id in testable or parent in testable) and not wants_every_warning:
            of_node = [fault for fault in of_node if fault.sure]
        faults += of_node
    return faults


def _fault(node: Node, index: int, judgement: Judgement, context: Context) -> Fault:
    text = node.criteria[index]
    words = text[judgement.start : judgement.end]
    whole = len(words) >= len(text.strip().rstrip(".!"))
    subject = quote(text) if whole else f"in {quote(text)}, {quote(words, 40)}"
    place = node.at("criteria", index)._replace(words=words)
    message = f"{node.label}: {subject} {judgement.reason}"
    can_block = context.plan.format.criteria_can_block
    sure = judgement.blocks and can_block and index not in node.advisory
    return Fault(message, judgement.help, place, [node.id], sure=sure)
