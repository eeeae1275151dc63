"""Tasks that a fence or a comment hides by mistake. An agent still sees them, so they are read."""

import re

from plangate.diagnostic import Fault, Place
from plangate.formats.checklist.heads import Dialect, Head, head_of, heads_in, unjoined
from plangate.syntax import markdown
from plangate.syntax.markdown import Block, Line

_MOST_MENDS = 5  # each costs another reading of the file


def uncovered(
    path: str, text: str, split: tuple[list[Line], list[Block]], dialect: Dialect
) -> tuple[list[Line], dict[int, Head], list[Fault]]:
    """The prose and its heads, as if each such block ended before the tasks in it."""
    faults: list[Fault] = []
    lines, blocks = split
    while True:
        lines = unjoined(lines, dialect)
        heads = heads_in(text, lines, dialect)
        known = {head.id for head in heads.values()}
        for block in _suspects(text, blocks):
            inside = unjoined(markdown.raw_lines(text, *block.span), dialect)
            hidden = [head_of(line, dialect) for line in inside]
            lost = [head.id for head in hidden if head and head.id not in known]
            if lost:
                break
        else:
            return lines, heads, faults
        if len(faults) == _MOST_MENDS:
            return lines, heads, [*faults, _fault(path, block, lost, is_read=False)]
        if not _wraps_the_file(text, block):
            faults.append(_fault(path, block, lost, is_read=True))
        text = _opened(text, block, dialect)
        lines, blocks = markdown.split(text)


def _suspects(text: str, blocks: list[Block]) -> list[Block]:
    """One stray fence pairs the later ones wrongly, so the one that is left over may be sound."""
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
    """As an answer that was pasted from a chat."""
    is_markdown = block.opener.lstrip("`~ ") in ("markdown", "md")
    return is_markdown and block.span[0] == len(text) - len(text.lstrip("\r\n"))


def _opened(text: str, block: Block, dialect: Dialect) -> str:
    """With blanks for the block's opener and its code, up to where the plan plainly goes on."""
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
