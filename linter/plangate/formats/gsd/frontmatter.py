"""The few keys of a plan's front matter that matter, read line by line.

GSD runs plans whose front matter is not valid YAML, and a YAML parser costs milliseconds a file.
"""

import re
from functools import cached_property

from plangate.diagnostic import Span

_QUOTED = r""""[^"\\]*+(?>(?:\\.[^"\\]*+)*)"|'[^']*+(?>(?:''[^']*+)*)'"""  # "a\"b" or 'a''b'
_FLOW_ITEM = rf"""(?x)
    (?>(?:[\s,]++ | \#[^\n]*+)*)  # commas and comments
    (?: (?P<item>
        (?:{_QUOTED}) (?=\s*+[,\]#])
        | (?>(?:
            [^,\[\]{{\r\n#]++ | (?<=\S)\#
            | \[\[[^\[\]\n]*+\]\] | \[[^\[\]\n]*+\]  # app/[id]/page.tsx
            | \{{[^{{}}\n]*+\}} | \{{  # src/{{a,b}}.ts
        )+)
    ) | \] | \Z )
"""
_KEY = re.compile(r"\n([\w-]++):")
# `- text`, with the deeper lines that it wraps onto.
_BLOCK_ITEM = r"\n([ \t]*+)-[ \t]++(?P<item>.*+(?>(?:\n\1[ \t]++(?![-#]\s).*+)*))"
_VALUE = r"(?>(?:\s++|#.*+)*)(?P<item>.*+)"
# It ends at the next line that is no deeper, and is no item or comment.
_TRUTHS = re.compile(r"\n( ++)truths:(.*+(?>(?:\n(?:\1[ -]|[ \r]*+(?=[#\n])).*+)*))")
_SIMPLE = r'"[^"\\\n]*+"'
# `["a", "b"]`, or lines of `- "a"`.
_ALL_QUOTED = re.compile(
    rf"(?: *+\[(?>(?:{_SIMPLE}(?:, *+|(?=\])))*)\]|(?>(?:\r?\n *+- {_SIMPLE})*))[\r\n]*+"
)
# Lines of `- src/a.py`: printable ASCII, less quotes, `#` and `~`.
_ALL_WORDS = re.compile(r"(?>(?:\r?\n *+- (?![nN](?:ull|ULL)\b)[!$-&(-}]++)+)[\r\n]*+")
# The ways in which real plans break YAML.
_BROKEN = re.compile(
    r"""\n[ \t]*+ (?:-[ ]++(?>(?:[\w-]++:[ ]++)?) | [\w-]++:[ ]++)  # up to a value
    (
        [`@]  # `make` passes
        | \[[^\]\["'\n]*+\] [ ]*+[^\s#:,]  # [id] is read
        | "(?>(?:[^"\\]++ | \\[\s0abtnvfre"/\\N_LPxuU])*)
          (?:\\. | "[ ]*+[^\s#:,\]}])  # "a\.b", or "Save" is shown
    )""",
    re.VERBOSE,
)
_NULLS = ("", "~", "null", "Null", "NULL")


class FrontMatter:
    """A field is the text from a key's colon to the next key, and a region is where it stands."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.start = _opening(text)  # the end of the opening line; 0 with no front matter
        self.end = text.find("\n---", self.start) if self.start else 0
        self.closed = self.end >= 0
        if not self.closed:
            body = text.find("\n<", self.start)
            self.end = body if body >= 0 else len(text)
        parts = _KEY.split(text[self.start : self.end])
        self.fields = dict(zip(parts[1::2], parts[2::2], strict=True))
        if truths := _TRUTHS.search(self.fields.get("must_haves", "")):
            self.fields["truths"] = truths[2]

    @cached_property
    def regions(self) -> dict[str, Span]:
        keys = list(_KEY.finditer(self.text, self.start, self.end))
        ends = [*(key.start() for key in keys[1:]), self.end]
        regions = {key[1]: (key.end(), end) for key, end in zip(keys, ends, strict=False)}
        if truths := _TRUTHS.search(self.text, *regions.get("must_haves", (0, 0))):
            regions["truths"] = truths.span(2)
        return regions

    def scalar(self, key: str) -> str:
        field = self.fields.get(key, "").strip()
        if not field or field.isalnum():
            return field
        first = self.first(key)
        return value(first["item"]) if first else ""

    def values(self, key: str) -> list[str]:
        field = self.fields.get(key, "")
        # Nearly every list is in one of these two shapes, which need no positions to read.
        if _ALL_QUOTED.fullmatch(field):
            return field.split('"')[1::2]
        if _ALL_WORDS.fullmatch(field):
            return field.split()[1::2]
        return [value(item["item"]) for item in self.items(key)]

    def first(self, key: str) -> re.Match[str] | None:
        """The first line of a key's value, which shows how the rest is written."""
        if key not in self.fields:
            return None
        return re.compile(_VALUE).match(self.text, *self.regions[key])

    def items(self, key: str) -> list[re.Match[str]]:
        """A list in either style. A single value counts as a list of one."""
        first = self.first(key)
        if not first:
            return []
        if first["item"].startswith("["):
            return _flow(self.text, first.start("item") + 1, first.endpos)
        if first["item"].startswith("-"):
            return list(re.compile(_BLOCK_ITEM).finditer(self.text, first.pos, first.endpos))
        return [first] if value(first["item"]) else []

    def broken(self) -> Span | None:
        """A spot that is certainly not YAML. In a block of literal text, anything goes."""
        found = _BROKEN.search(self.text, self.start, self.end)
        if not found or re.search(r"[:-] [|>][+-]?\s", self.text[: found.start()]):
            return None
        return found.end() - min(2, len(found[1])), found.end()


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
