"""What GSD would drop or misread in a plan that we can make sense of."""

import re
from collections.abc import Iterator

from plangate.core.model import Node
from plangate.diagnostic import Fault, Fix, Place, Span
from plangate.formats.gsd.frontmatter import FrontMatter
from plangate.formats.gsd.references import NOTE, Meaning
from plangate.syntax.text import quote


def of_dependency(
    node: Node, index: int, written: str, meaning: Meaning
) -> Iterator[tuple[str, Fault]]:
    """The rule and the fault, if the entry has one."""

    def fault(what: str, help: str) -> Fault:
        message = f"{node.id}: depends_on names {quote(written)}, {what}"
        return Fault(message, help, node.at("depends_on", index), [node.id], sure=False)

    full = node.depends_on[index]
    if meaning.kind == "short" and full not in ("", node.id):
        fix = Fix(f'Write "{full}"', node.source.change(node, "depends_on", index, full))
        found = fault(f"a spelling of {full} that GSD may drop", f'write "{full}"')
        # The fix would delete a note that stands in the entry.
        found = found._replace(sure=True, fix=None if re.search(NOTE, written) else fix)
        yield "dependency-spelling", found
    elif meaning.kind == "shadowed":
        help = f'if the phase is meant, write "phase-{written}"; if not, the plan\'s whole id'
        found = fault(f"which current GSD takes for the plan {meaning.id}, not a phase", help)
        yield "dependency-spelling", found._replace(sure=True)
    elif meaning.kind == "doubtful":
        help = f'did you mean "{meaning.id}"?' if meaning.id else "write a plan's id, or remove it"
        yield "unknown-dependency", fault("which is no plan of this project", help)


def unseen(node: Node, front: FrontMatter) -> Fault | None:
    """Front matter that GSD passes over, so that the plan starts in the first wave."""
    if not front.start:
        return None
    opening = front.text.rfind("---", 0, front.start)
    at: Span | None = opening, opening + 3
    if not front.closed:
        why, help = "is never closed, so GSD", "end it with a line of ---"
    elif opening:
        why, help = "does not start the file, so GSD", "move it to the first line"
    elif any(node.depends_on) and (at := front.broken()):
        why, help = "is not valid YAML, so current GSD", "put this whole value in single quotes"
    else:
        return None
    message = f"{node.id}: the front matter {why} reads none of it, depends_on included"
    return Fault(message, help, Place(node.path, span=at), [node.id])
