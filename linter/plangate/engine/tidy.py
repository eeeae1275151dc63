"""Fixes for what is harmless to us, and so no finding, but trips up other tools."""

from collections.abc import Iterator

from plangate.core import entries
from plangate.core.context import Context
from plangate.core.model import Node
from plangate.diagnostic import Fix


def fixes(context: Context) -> Iterator[Fix]:
    for node in context.nodes:
        yield from _repeated_dependencies(node)
        yield from _path_spellings(node, "scope")
        yield from _path_spellings(node, "new_files")


def _repeated_dependencies(node: Node) -> Iterator[Fix]:
    seen = set()
    for index, name in enumerate(node.depends_on):
        if name and name in seen and (edits := node.source.change(node, "depends_on", index, None)):
            yield Fix(f'Remove the repeated "{name}"', edits)
        seen.add(name)


def _path_spellings(node: Node, field: str) -> Iterator[Fix]:
    for index, text in enumerate(getattr(node, field)):
        clean = entries.respelt(text)
        if clean != text and (edits := node.source.change(node, field, index, clean)):
            yield Fix(f"Write {clean}", edits)
