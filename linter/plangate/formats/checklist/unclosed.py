"""Tasks that a fence or a comment hides by mistake. An agent still sees them, so they are read."""

import re

from plangate.diagnostic import Fault, Place
from plangate.formats.checklist.heads import Dialect, head_of, heads_in, unjoined
from plangate.syntax import markdown
from plangate.syntax.markdown import Block, Line

_MAX_REPAIRS = 5  # each costs another reading of the file


def uncovered(
    path: str, text: str, split: tuple[list[Line], list[Block]], dialect: Dialect
) -> tuple[list[Line], list[Fault]]:
    """The prose, as if each unclosed block ended before the first task in it."""
    faults: list[Fault] = []
    lines, blocks = split
    while True:
        lines = unjoined(lines, dialect)
        hiding = _first_to_hide_tasks(text, lines, blocks, dialect)
        if not hiding:
            return lines, faults
        block, lost = hiding
        if len(faults) == _MAX_REPAIRS:
            return lines, [*faults, _fault(path, block, lost, is_read=False)]
        if not _wraps_the_file(text, block):
            faults.append(_fault(path, block, lost, is_read=True))
        text = _opened(text, block, dialect)
        lines, blocks = markdown.split(text)


def _first_to_hide_tasks(
    text: str, lines: list[Line], blocks: list[Block], dialect: Dialect
) -> tuple[Block, list[str]] | None:
    """The first block that hides tasks by mistake, and the ids that are only inside it."""
    suspects = _suspects(text, blocks)
    if not suspects:
        return None
    known = {head.id for head in heads_in(text, lines, dialect).values()}
    for block in suspects:
        inside = unjoined(markdown.raw_lines(text, *block.span), dialect)
        hidden = [head_of(line, dialect) for line in inside]
        lost = [head.id for head in hidden if head and head.id not in known]
        if lost:
            return block, lost
    return None


def _suspects(text: str, blocks: list[Block]) -> list[Block]:
    """The unclosed blocks, and each fence above one: a stray fence mispairs the later ones."""
    fences = [block for block in blocks if block.opener != "<!--"]
    last = max((fence.span[0] for fence in fences if not fence.closed), default=-1)
    return [
        block
        for at, block in enumerate(blocks)
        if not block.closed
        or (block.opener != "<!--" and block.span[0] < last)
        or (at == 0 and _wraps_the_file(text, block))
    ]


def _wraps_the_file(text: str, block: Block) -> bool:
    """Whether the whole file is in a Markdown fence, as when it was pasted from a chat."""
    is_markdown = block.opener.lstrip("`~ ") in ("markdown", "md")
    return is_markdown and block.span[0] == len(text) - len(text.lstrip("\r\n"))


def _opened(text: str, block: Block, dialect: Dialect) -> str:
    """The text with the block's opener and code blanked out, up to the next task or heading."""
    start = block.span[0]
    end = start + len(block.opener)
    for line in unjoined(markdown.raw_lines(text, end, block.span[1]), dialect):
        if head_of(line, dialect) or line.text.startswith(("##", "**", "---", "- [")):
            break
        end = line.start + len(line.text)
    return text[:start] + re.sub(r"[^\r\n]", " ", text[start:end]) + text[end:]


def _fault(path: str, block: Block, lost: list[str], is_read: bool) -> Fault:
    kind = "comment" if block.opener == "<!--" else "code fence"
    outcome = "which were checked all the same" if is_read else "which were not checked"
    message = f"this {kind} is not closed, and hides the tasks from {lost[0]} on, {outcome}"
    place = Place(path, span=(block.span[0], block.span[0] + len(block.opener)))
    tasks = lost if is_read else []
    return Fault(message, f"close the {kind}, or delete its mark", place, tasks, sure=not is_read)
