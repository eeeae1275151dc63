"""The few keys of a plan's front matter that matter, read line by line.

GSD runs plans whose front matter is not valid YAML, and a YAML parser costs milliseconds a file.
"""

import re

from plangate.diagnostic import Span

_QUOTED = r""""[^"\\]*+(?:\\.[^"\\]*+)*+"|'[^']*+(?:''[^']*+)*+'"""
# Brackets and braces may be part of a path: `app/[id]/page.tsx`, `src/{a,b}.ts`.
_BARE = r"(?:[^,\[\]{\r\n#]++|(?<=\S)#|\[\[[^\[\]\n]*+\]\]|\[[^\[\]\n]*+\]|\{[^{}\n]*+\}|\{)++"
_FLOW_ITEM = rf"(?:[\s,]++|#[^\n]*+)*+(?:(?P<item>(?:{_QUOTED})(?=\s*+[,\]#])|{_BARE})|\]|\Z)"
_KEY = re.compile(r"\n([\w-]++):")
_BLOCK_ITEM = re.compile(r"\n([ \t]*+)-[ \t]++(?P<item>.*+(?:\n\1[ \t]++(?![-#]\s).*+)*+)")
_VALUE = re.compile(r"(?:\s++|#.*+)*+(?P<item>.*+)")
_NULLS = ("", "~", "null", "Null", "NULL")


class FrontMatter:
    """A region is the text after a key's colon, up to the next key."""

    __slots__ = ("closed", "end", "regions", "start", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = _opening(text)  # the end of the opening line; 0 with no front matter
        self.end = text.find("\n---", self.start) if self.start else 0
        self.closed = self.end >= 0
        if not self.closed:
            body = re.compile(r"\n<|\Z").search(text, self.start)
            self.end = body.start() if body else len(text)
        self.regions: dict[str, Span] = {}
        end = self.end
        for key in reversed(list(_KEY.finditer(text, self.start, end))):
            self.regions.setdefault(key[1], (key.end(), end))
            end = key.start()

    def first(self, key: str) -> re.Match[str] | None:
        """The first line of a key's value, which shows how the rest is written."""
        region = self.regions.get(key)
        return _VALUE.match(self.text, *region) if region else None

    def scalar(self, key: str) -> str:
        first = self.first(key)
        return value(first["item"]) if first else ""

    def values(self, key: str) -> list[str]:
        return [value(item["item"]) for item in self.items(key)]

    def items(self, key: str) -> list[re.Match[str]]:
        """A list in either style. A single value counts as a list of one."""
        first = self.first(key)
        if not first or first["item"].startswith("[]"):
            return []
        if first["item"].startswith("["):
            return _flow(self.text, first.start("item") + 1, first.endpos)
        if first["item"].startswith("-"):
            return list(_BLOCK_ITEM.finditer(self.text, first.pos, first.endpos))
        return [first] if value(first["item"]) else []

    def nest(self, outer: str, key: str) -> None:
        """Makes a key below another readable as if it were at the top."""
        if region := self.regions.get(outer):
            # Its region ends at the next line that is no deeper and no item of a list.
            pattern = rf"\n([ \t]++){key}:(.*+(?:\n(?:\1[ \t-]|[ \t\r]*+(?:#|(?=\n))).*+)*+)"
            if found := re.compile(pattern).search(self.text, *region):
                self.regions[key] = found.span(2)


def value(written: str) -> str:
    """An item's text: on one line, without quotes or a comment."""
    text = written.rstrip()
    if "#" in text:
        text = text[: length(text)]
    if "\n" in text:
        text = " ".join(re.sub(r"^[>|][+-]?\s", "", text).split())
    mark = text[:1]
    if mark == '"' == text[-1]:
        # Other backslashes stay, as they do for GSD: `"src\new.ts"` is a path.
        return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    if mark == "'" == text[-1]:
        return text[1:-1].replace("''", "'")
    return "" if text in _NULLS else text


def length(written: str) -> int:
    """How much of an item's text is the item, and not a comment or space after it."""
    if quoted := re.match(rf"(?s)(?:{_QUOTED})(?=\s*+(?:#|\Z))", written):
        return quoted.end()
    comment = None if written.startswith((">", "|")) else re.search(r"(?<!\S)#", written)
    return len(written[: comment.start() if comment else None].rstrip())


def span(item: re.Match[str]) -> Span:
    return item.start("item"), item.start("item") + length(item["item"])


def _flow(text: str, start: int, end: int) -> list[re.Match[str]]:
    match = re.compile(_FLOW_ITEM).match
    items = []
    while (item := match(text, start, end)) and item["item"]:
        items.append(item)
        start = item.end()
    return items


def _opening(text: str) -> int:
    if text.startswith("---\n"):
        return 3
    # GSD misses front matter that follows a title, but its author meant it to count.
    pattern = r"(?:(?:#.*+|<!--.*+|```\w*+|)[ \t\r]*+\n){0,8}?---[ \t\r]*+(?=\n)"
    found = re.match(pattern, text)
    is_meant = found and (
        text.startswith("---") or re.match(r"\s*+(?:phase|plan|wave):", text[found.end() :])
    )
    return found.end() if found and is_meant else 0
