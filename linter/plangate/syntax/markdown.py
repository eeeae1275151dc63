"""The prose lines of a Markdown file, with their offsets.

Plans are read line by line, as their own tools read them. A full parser would cost a hook three
interpreter starts, and would give no columns.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")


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


def prose(text: str) -> list[Line]:
    """Every line outside code fences, blank ones too. Comments are blanked out."""
    lines: list[Line] = []
    for line in _unfenced(text):
        bare = line.text.strip()
        if bare.startswith("#") and re.match(r"#{1,6}(?:\s|$)", bare):
            line = line._replace(level=len(bare) - len(bare.lstrip("#")))
        elif bare.startswith(("==", "--")) and not bare.strip(bare[0]) and _stands_alone(lines):
            lines[-1] = lines[-1]._replace(level=1 if bare[0] == "=" else 2)
            continue
        lines.append(line)
    return lines


def _stands_alone(lines: list[Line]) -> bool:
    """Whether the last line is a paragraph of one line, which an underline makes a heading."""
    if not lines or lines[-1].level or not re.match(r"[^\W\d]", lines[-1].text):
        return False
    return len(lines) == 1 or not lines[-2].text.strip()


def _unfenced(text: str) -> Iterator[Line]:
    fence, comment_end = "", 0
    for match in _LINE.finditer(text):
        line, start = match[1], match.start()
        bare = line.strip()
        if fence:
            fence = "" if bare.startswith(fence) and not bare.strip(fence[0]) else fence
        elif start < comment_end:
            hidden = min(comment_end - start, len(line))
            yield Line(" " * hidden + line[hidden:], start)
        elif bare.startswith(("```", "~~~")) and "`" not in bare.lstrip("`"):
            fence = bare[: len(bare) - len(bare.lstrip(bare[0]))]
        elif (at := line.find("<!--")) >= 0 and line.count("`", 0, at) % 2 == 0:
            close = text.find("-->", start + at)
            comment_end = close + 3 if close >= 0 else len(text)
            rest = line[comment_end - start :]
            yield Line(line[:at].ljust(len(line) - len(rest)) + rest, start)
        else:
            yield Line(line, start)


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
    """Without emphasis and code marks."""
    return text.replace("*", "").replace("`", "").strip(" \t_")
