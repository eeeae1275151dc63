"""The lines, list items and tables of a Markdown file, with their offsets.

Plans are read line by line, as their own tools read them. A full parser would cost a hook three
interpreter starts, and would give no columns.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Span

# Pieces for other patterns, verbose or not. They have no groups.
MARKER = r"(?:[-*+•]|[0-9]{1,9}[.)])"  # "-", "12." or "3)"
BULLET = rf"{MARKER}[ \t]++"  # a marker with the space that makes it one
BOX = r"\[[ xX~/-]\]"  # "[ ]" is open, "[x]" is ticked, and the others mean started

_ITEM = rf"[ \t]*+{MARKER}(?:[ \t]++|$)(?:({BOX})(?![(\[])[ \t]*+)?"  # "  - [x] "
_BREAK = r"\s*+([-*_])(?>(?:\s*+\1){2,})\s*+"  # "---" or "* * *"

_Row = tuple[str, int]  # a line and its offset, which is quicker to make than a `Line`


class Line(NamedTuple):
    text: str
    start: int
    level: int = 0  # of a heading; 0 for any other line

    @property
    def span(self) -> Span:
        indent = len(self.text) - len(self.text.lstrip())
        return self.start + indent, self.start + max(indent, len(self.text.rstrip()))

    @property
    def title(self) -> str:
        return self.text.strip().strip("#").strip()

    @property
    def indent(self) -> int:
        """In columns, with a tab stop at every fourth."""
        text = self.text
        width = len(text) - len(text.lstrip())
        return len(text[:width].expandtabs(4)) if width else 0


class Item(NamedTuple):
    """The first line of a list item."""

    box: str  # such as "[x]", or empty
    column: int  # where its words start
    text: str  # its words


class TableRow(NamedTuple):
    line: Line
    cells: list[str]  # as written, so there may be more or fewer than the head has


class Table(NamedTuple):
    head: TableRow
    rows: list[TableRow]  # those below the dashes


class Block(NamedTuple):
    """A code fence or a comment, which hides what it holds."""

    opener: str  # such as "```bash" or "<!--"
    span: Span
    closed: bool  # False if it runs to the end of the file, or to the next block's closer


def prose(text: str) -> list[Line]:
    """Every line outside code fences, blank ones too. Comments are blanked out."""
    return split(text)[0]


def split(text: str) -> tuple[list[Line], list[Block]]:
    """The prose, and the fences and comments that are left out of it."""
    lines: list[Line] = []
    blocks: list[Block] = []
    comment_end = 0
    rows = _rows(text)
    for line, start in rows:
        if start < comment_end or "<!--" in line:
            if start >= comment_end and not _opens_fence(line.strip()):
                comment_end = _open_comment(text, line, start, blocks)
            if start < comment_end:
                line = _blanked(line, start, blocks[-1].span)
        bare, level = line.lstrip(), 0
        if bare.startswith(("#", "==", "--", "```", "~~~")):
            bare = bare.rstrip()
            if start >= comment_end and _opens_fence(bare):
                blocks.append(_fence(bare, start + line.index(bare), rows))
                continue
            if bare[0] == "#":
                level = _heading_level(bare)
            elif bare[0] in "=-" and not bare.strip(bare[0]) and _stands_alone(lines):
                lines[-1] = lines[-1]._replace(level=1 if bare[0] == "=" else 2)
                continue
        lines.append(Line(line, start, level))
    return lines, blocks


def raw_lines(text: str, start: int, end: int) -> Iterator[Line]:
    """The lines of a span as they are written, even inside a fence or a comment."""
    return (Line(line, start + offset) for line, offset in _rows(text[start:end]))


def joined(lines: Sequence[Line], column: int) -> str:
    """The lines as one text, from a column of the first. Spaces fill gaps, so that offsets hold."""
    first = lines[0]
    parts, end = [first.text[column:]], first.start + len(first.text)
    for text, start, _ in lines[1:]:
        parts += ["\n".rjust(start - end), text]
        end = start + len(text)
    return "".join(parts).rstrip()


def _rows(text: str) -> Iterator[_Row]:
    """Each line with its offset. The last is always empty, even with no final line end."""
    start = 0
    has_returns = "\r" in text
    lines = text.replace("\r\n", "\n").replace("\r", "\n") if has_returns else text
    for line in lines.split("\n"):
        yield line, start
        start += len(line) + 1
        if has_returns and text.startswith("\r\n", start - 1):
            start += 1
    if line:
        yield "", len(text)


def _heading_level(bare: str) -> int:
    words = bare.lstrip("#")
    level = len(bare) - len(words)
    return level if level <= 6 and not words[:1].strip() else 0


def _stands_alone(lines: list[Line]) -> bool:
    """Whether the last line is a paragraph of one line, which an underline makes a heading."""
    if not lines or lines[-1].level:
        return False
    is_first = len(lines) == 1 or not lines[-2].text.strip()
    return is_first and bool(lines[-1].text) and bool(re.match(r"[^\W\d]", lines[-1].text))


def _opens_fence(bare: str) -> bool:
    return bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`")


def _open_comment(text: str, line: str, start: int, blocks: list[Block]) -> int:
    """Adds the comment that a line opens to `blocks`, and gives its end. 0 inside backticks."""
    column = line.index("<!--")
    if line.count("`", 0, column) % 2:
        return 0
    blocks.append(_comment(text, start + column))
    return blocks[-1].span[1]


def _blanked(line: str, start: int, comment: Span) -> str:
    first, last = max(comment[0] - start, 0), min(comment[1] - start, len(line))
    return line[:first].ljust(last) + line[last:]


def _fence(opener: str, start: int, following: Iterator[_Row]) -> Block:
    """The fence that an opener starts. It consumes the rows up to the closer."""
    fence = opener[: len(opener) - len(opener.lstrip(opener[0]))]
    end, holds_opener = start + len(opener), False
    for line, offset in following:
        end = offset + len(line)
        if fence in line and line.lstrip().startswith(fence):
            if not line.strip().strip(fence[0]):
                return Block(opener, (start, end), not holds_opener)
            holds_opener = True
    return Block(opener, (start, end), False)


def _comment(text: str, start: int) -> Block:
    close = text.find("-->", start)
    if close < 0:
        return Block("<!--", (start, len(text)), False)
    end = close + len("-->")
    if text.find("<!--", start + 1, close) < 0:
        return Block("<!--", (start, end), True)
    # A spare closer shows that one comment was put around another on purpose.
    following = re.compile("<!--|-->").search(text, end)
    return Block("<!--", (start, end), bool(following and following[0] == "-->"))


def item(line: Line) -> Item | None:
    """The list item that a line starts, if any."""
    found = re.match(_ITEM, line.text)
    if not found or is_break(line):
        return None
    return Item(found[1] or "", found.end(), line.text[found.end() :].rstrip())


def is_break(line: Line) -> bool:
    """Whether the line is a rule across the page."""
    return line.text.rstrip().endswith(("-", "*", "_")) and bool(re.fullmatch(_BREAK, line.text))


def tables(lines: Sequence[Line]) -> list[Table]:
    """A table starts at a row with dashes below it, and ends at the first line with no bar."""
    found: list[Table] = []
    table, above = None, None
    for line in lines:
        row = TableRow(line, cells(line.text))
        if not row.cells:
            table = None
        elif above and is_rule(row.cells):
            if table and table.rows:  # the row above was the head of the next table
                table.rows.pop()
            table = Table(above, [])
            found.append(table)
        elif table:
            table.rows.append(row)
        above = row if row.cells and not is_rule(row.cells) else None
    return found


def cells(line: str) -> list[str]:
    """The cells of a table row, or none if the line is not one."""
    row = line.strip()
    if "|" not in row:
        return []
    parts = re.split(r"(?<!\\)\|", row.removeprefix("|"))
    return [part.strip() for part in (parts if parts[-1] else parts[:-1])]


def is_rule(row: list[str]) -> bool:
    """Whether the cells are the dashes under a table's head."""
    return any(row) and not "".join(row).strip("-: ")


def plain(text: str) -> str:
    """The text without emphasis and code marks."""
    return text.replace("*", "").replace("`", "").strip(" \t_")
