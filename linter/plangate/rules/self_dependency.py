"""A task depends on itself.

It would wait for ever. Remove the entry, or replace it with the id that was meant.
`plangate fix` removes it.
"""

from collections.abc import Iterator

from plangate.core.context import Context
from plangate.diagnostic import Fault, Fix


def check(context: Context) -> Iterator[Fault]:
    for node in context.nodes:
        if node.id in node.depends_on:
            index = node.depends_on.index(node.id)
            edits = node.source.change(node, "depends_on", index, None)
            fix = Fix("Remove the dependency on itself", edits) if edits else None
            help = f'remove "{node.id}" from {node.source.word("depends_on")}'
            place = node.at("depends_on", index)
            yield Fault(f"{node.label} depends on itself", help, place, [node.id], fix=fix)
