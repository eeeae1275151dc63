"""A validator's report as a tree: each heading, title and list item holds what stands under it."""

import re
from collections.abc import Sequence

from plangate.prose import notes, result_titles
from plangate.prose.journey_names import Journeys, is_numbered
from plangate.prose.verdict_words import (
    clean,
    is_alone,
    is_bare,
    is_upper_verdict,
    label_kind,
    parse_verdict,
)
from plangate.syntax.markdown import Line, cells, is_break, is_rule, item

_DEEPEST = 30
_MOST_COLUMNS = 60  # any further cell of a row is read as a note
# A line that carries on the sentence above it.
_CONTINUATION = (
    r"\s*+(?:\(|[a-z](?!.*(?::|(?i:pass))))|[\s*_>-]*+(?i:but|however|except|although)\b"
)
_BOLD = r"[\s\d.-]*+\*\*[^*]++\*\*:?\s*+"


class Block:
    """A line with the blocks under it. A table is its head, with a block for each row."""

    def __init__(self, line: Line, text: str, cells: Sequence[str] = ()) -> None:
        self.line = line
        self.text = text  # without Markdown's marks
        self.cells = cells
        self.below: list[Block] = []
        self.is_title = bool(line.level)  # a heading, or a line that serves as one

    @property
    def is_item(self) -> bool:
        return not self.line.level and bool(item(self.line))

    @property
    def is_bold(self) -> bool:
        return bool(re.fullmatch(_BOLD, self.line.text))


def outline(lines: Sequence[Line], journeys: Journeys) -> list[Block]:
    root = Block(Line("", 0), "")
    headings: list[Block] = []  # those that are open, outermost first
    path = [root]  # the open heading, and the blocks that are open in it
    for block in _blocks(lines, journeys):
        if is_break(block.line):
            path = [root]
        elif _is_value_of(path[-1], block):
            path[-1].below.append(block)
        elif block.line.level:
            headings = [each for each in headings if each.line.level < block.line.level]
            (headings[-1] if headings else root).below.append(block)
            headings.append(block)
            path = [block]
        else:
            block.is_title = _is_title(block, journeys)
            while len(path) > _DEEPEST or (len(path) > 1 and not _holds(path[-1], block)):
                path.pop()
            path[-1].below.append(block)
            path.append(block)
    return root.below


def _is_value_of(label: Block, block: Block) -> bool:
    """Whether the block is the `PASS` of a `Verdict` right above it, as a heading or as text."""
    if label.below or label.cells or block.cells or not label_kind(label.text):
        return False
    if block.line.level:
        return is_bare(block.text)
    return not (label.line.level or block.is_item) and bool(parse_verdict(block.text))


def _is_title(block: Block, journeys: Journeys) -> bool:
    """Whether a line heads all that follows it, as far as the next such line or heading."""
    if block.cells or block.is_item:
        return False
    if mention := journeys.mention(block.text):
        return not mention.after or block.line.text.lstrip().startswith("**")
    if not (block.is_bold or is_numbered(block.text)):
        return False
    text = block.text.partition(":")[0]
    is_result = parse_verdict(text) or label_kind(text) or result_titles.result_of(text)
    return not (is_result or result_titles.is_general(text) or result_titles.is_aside(text))


def _holds(outer: Block, block: Block) -> bool:
    if outer.cells:
        return False
    if outer.is_title:
        return not block.is_title
    if outer.is_item:
        return block.line.indent > outer.line.indent
    is_lead_in = outer.text.endswith(":") or outer.is_bold or "<summary>" in outer.line.text
    return is_lead_in and bool(block.is_item or block.cells or block.line.text.startswith(">"))


def _blocks(lines: Sequence[Line], journeys: Journeys) -> list[Block]:
    """A flat list of the report's blocks. Only a table's rows are nested, under its head."""
    found: list[Block] = []
    table = None
    for line, following in zip(lines, [*lines[1:], Line("", 0)], strict=False):
        text = clean(_with_code_quoted(line.title if line.level else line.text))
        has_rule = is_rule(cells(following.text))
        row = cells(text) if not line.level and (table or has_rule or text[:1] == "|") else []
        if not row:
            table = None
            if text or is_break(line):
                found.append(Block(line, _with_continuation(text, following)))
        elif not is_rule(row):
            is_head = has_rule or not (table or any(map(parse_verdict, row[1:])))
            if is_head or not table:
                head = row if is_head else [""] * len(row)
                table = Block(line, "", head[:_MOST_COLUMNS])
                found.append(table)
            as_line = _row_as_label(row, is_head, journeys)
            if as_line:
                found.append(Block(line, as_line))
            elif not is_head:
                table.below.append(Block(line, text, row))
    return found


def _row_as_label(row: list[str], is_head: bool, journeys: Journeys) -> str:
    """A row such as `| Verdict | PASS |` as the line `Verdict: PASS`. Empty for any other row."""
    if len(row) == 2 and row[0].lower() == "journey" and not is_head:
        return f"Journey: {row[1]}"
    if len(row) < 2 or not label_kind(row[0]) or parse_verdict(row[0]) or journeys.named(row[0]):
        return ""
    verdicts = [cell for cell in row[1:] if parse_verdict(cell)]
    if is_head and not (len(row) == 2 and verdicts):
        return ""
    return f"{row[0]}: {(verdicts or row[1:])[0]}"


def _with_code_quoted(text: str) -> str:
    """Turns code spans into quotations of the product's output, except names and results."""

    def quoted(code: re.Match[str]) -> str:
        is_first = not re.search(r"[^\W\d]", text[max(0, code.start() - 200) : code.start()])
        is_name = is_first and not code[1][0].isdigit()
        is_short_result = is_alone(code[1]) and len(code[1].split()) < 3
        if is_name or is_short_result or is_upper_verdict(code[1]) or notes.is_description(code[1]):
            return code[0]
        return f"“{code[1]}”"

    return re.sub(r"`([^`|]++)`", quoted, text)


def _with_continuation(text: str, following: Line) -> str:
    """Joins the next line to a PASS whose note wraps onto it."""
    is_continued = not following.level and re.match(_CONTINUATION, following.text)
    if is_continued and re.search(r"(?i)\bpass|✅", text):
        return f"{text} {clean(following.text)}"
    return text
