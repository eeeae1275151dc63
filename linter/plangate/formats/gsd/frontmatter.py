"""The few keys of a plan's front matter that matter, read line by line.

GSD runs plans whose front matter is not valid YAML, and a YAML parser costs milliseconds a file.
So the parser is asked only where the line reader is not sure.
"""

import re
from collections.abc import Callable, Collection
from functools import cached_property

from plangate.diagnostic import Span, Unreadable

SCOPE_KEYS = ("files_modified", "files-modified", "files_deleted", "files-deleted", "files_created")
_LISTS = frozenset(("depends_on", *SCOPE_KEYS))
_SCALARS = frozenset(("wave", "status", "gap_closure"))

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
# A line that is no plain key, item or comment, and is not indented: `"wave": 1` or `=======`.
_ODD_LINE = re.compile(r"\n(?=[^ \t\r\n#\]])(?![\w-]++:|-\s)")
_ODD_ITEM = rf"""(?xs)
    [&|>] | !\S*+\s | \*[\w-]++\Z  # an anchor, a block of text, a tag or an alias
    | [-?]\s | \[.*\]\Z  # a list in a list
    | \{{?\s*+[\w -]++:\s*+\[  # a list under a heading, as in `modify: [a.py]`
    | (?=["']) (?!(?:{_QUOTED})\Z)  # quotes that do not end where the item does
"""
_BLANKS = r"#.*+|[ \t\r\n]++"  # comments too
_ODD_TRUTHS = re.compile(r"""truths(?:["' ]:|: ++[|>&*])""")  # `"truths":` or `truths: *all`
_MERGE_MARKER = r"(?m)^(?:<{7}|>{7}|={7}\s)"
# `- text`, with the deeper lines that it wraps onto.
_BLOCK_ITEM = r"\n([ \t]*+)-[ \t]++(?P<item>.*+(?>(?:\n\1[ \t]++(?![-#]\s).*+)*))"
_VALUE = r"(?>(?:[ \t\r\n]++|#.*+)*)(?P<item>.*+)"
# It ends at the next line that is no deeper, and is no item or comment.
_TRUTHS = re.compile(r"\n( ++)truths:(.*+(?>(?:\n(?:\1[ -]|[ \r]*+(?=[#\n])).*+)*))")
_SIMPLE = r'"[^"\\\n]*+"'
# `["a", "b"]`, or lines of `- "a"`.
_ALL_QUOTED = re.compile(
    rf"(?: *+\[(?>(?:{_SIMPLE}(?:, *+|(?=\])))*)\]|(?>(?:\r?\n *+- {_SIMPLE})*))[\r\n]*+"
)
# Lines of `- src/a.py`: printable ASCII, less quotes, `#` and `~`.
_ALL_WORDS = re.compile(r"(?>(?:\r?\n *+- (?=[\w./])(?![nN](?:ull|ULL)\b)[!$-&(-}]++)+)[\r\n]*+")
# The ways in which real plans break YAML.
_BROKEN = re.compile(
    r"""\n[ \t]*+ (?:-[ ]++(?>(?:[\w-]++:[ ]++)?) | [\w-]++:[ ]++)  # up to a value
    (
        [`@] | \*[*./]  # `make` passes, or *.py
        | &\w  # an anchor, which is YAML, but not to GSD
        | \[[^\]\["'\n]*+\] [ ]*+[^\s#:,]  # [id] is read
        | "(?>(?:[^"\\]++ | \\[\s0abtnvfre"/\\N_LPxuU])*)
          (?:\\. | "[ ]*+[^\s#:,\]}])  # "a\.b", or "Save" is shown
    )""",
    re.VERBOSE,
)
_NULLS = ("", "~", "null", "Null", "NULL")


class FrontMatter:
    """One plan's front matter. A key's field is the text from its colon to the next key."""

    problem: Unreadable | None = None  # if the YAML parser failed. The lines are still read
    is_editable = True
    _parsed: dict[str, list[Span]] | None = None  # each key's items, if the parser read them

    def __init__(self, text: str, may_parse: Callable[[int], bool] = lambda size: True) -> None:
        """`may_parse` tells whether there is time to parse so many characters."""
        self.text = text
        self.start, self.end, self.closed = bounds(text)
        parts = _KEY.split(text[self.start : self.end])
        self._fields = dict(zip(parts[1::2], parts[2::2], strict=True))
        self.keys: Collection[str] = self._fields
        self._lists: dict[str, list[str]] = {}
        unusual = self._first_unusual(parts[1::2]) if self.start else None
        if unusual:
            self.is_editable = False
            if may_parse(self.end - self.start):
                self._ask_the_parser(unusual)
            else:
                message = "was read only in part: the project has too much unusual YAML"
                self.problem = Unreadable(message, "write plain keys and lists", unusual)

    def _first_unusual(self, keys: list[str]) -> int | None:
        """The offset of something that the line reader may have misread."""
        if odd := _ODD_LINE.search(self.text, self.start, self.end):
            return odd.end()
        fields = self._fields
        if len(fields) < len(keys):
            for key in sorted(_LISTS | _SCALARS):
                if keys.count(key) > 1:
                    return self.regions[key][0] - len(key) - 1
        for key, field in fields.items():
            if key in _LISTS:
                plain = _plain_list(field)
                if plain is not None:
                    self._lists[key] = plain
                    continue
            elif key not in _SCALARS or field.strip().isalnum():
                continue
            if stray := self._unusual_in_field(key):
                return stray
        odd = _ODD_TRUTHS.search(fields.get("must_haves", ""))
        return self.regions["must_haves"][0] + odd.start() if odd else None

    def _unusual_in_field(self, key: str) -> int | None:
        """The offset of an item that is not a plain one, or of text between the items."""
        text, (at, end) = self.text, self.regions[key]
        spans = [span(item) for item in self.items(key)]
        first = self.first(key)
        style = first["item"][:1] if first else ""
        if style == "[":
            marks = ["[", *[","] * (len(spans) - 1), "]"] if spans else ["[]"]
        elif style == "-":
            marks = ["-"] * len(spans) + [""]
        else:  # one value or none, and so nothing should follow its line
            start, stop = span(first) if first else (end, end)
            is_alone = not re.sub(_BLANKS, "", text[stop:end])
            return None if is_alone and not re.match(_ODD_ITEM, text[start:stop]) else start
        for (start, stop), expected in zip([*spans, (end, end)], marks, strict=True):
            between = text[at:start]
            if re.sub(_BLANKS, "", between).replace(",]", "]") != expected:
                return start - len(between.lstrip().removeprefix(expected).lstrip())
            if re.match(_ODD_ITEM, text[start:stop]):
                return start
            at = stop
        return None

    def _ask_the_parser(self, unusual: int) -> None:
        from plangate.formats.gsd import yaml_reading  # the parser is slow to import

        try:
            self.keys = self._parsed = yaml_reading.items(self.text, self.start, self.end)
            self._lists.clear()
        except Unreadable as problem:
            problem.offset = unusual  # a parser may notice a mistake only some lines on
            self.problem = problem

    def merge_marker(self) -> int | None:
        """Where git marked a conflict in the front matter, or one that starts before it."""
        if self.text.startswith("<<<<<<<"):
            return 0
        found = re.compile(_MERGE_MARKER).search(self.text, self.start, self.end + 8)
        return found.start() if found and self.start else None

    @cached_property
    def regions(self) -> dict[str, Span]:
        """Where each key's field stands."""
        keys = list(_KEY.finditer(self.text, self.start, self.end))
        ends = [*(key.start() for key in keys[1:]), self.end]
        regions = {key[1]: (key.end(), end) for key, end in zip(keys, ends, strict=False)}
        if truths := _TRUTHS.search(self.text, *regions.get("must_haves", (0, 0))):
            regions["truths"] = truths.span(2)
        return regions

    def scalar(self, key: str) -> str:
        field = self._fields.get(key, "").strip()
        if self._parsed is None and (not field or field.isalnum()):
            return field
        return "".join(self.values(key)[:1])

    def values(self, key: str) -> list[str]:
        if key in self._lists:
            return self._lists[key]
        if key == "truths" and self._parsed is None:
            truths = _TRUTHS.search(self._fields.get("must_haves", ""))
            plain = _plain_list(truths[2] if truths else self._fields.get(key, ""))
            if plain is not None:
                return plain
        return [value(self.text[start:end]) for start, end in self.spans(key)]

    def spans(self, key: str) -> list[Span]:
        """Where each of `values` stands."""
        if self._parsed is None:
            return [span(item) for item in self.items(key)]
        return [(a, a + length(self.text[a:b])) for a, b in self._parsed.get(key, ())]

    def first(self, key: str) -> re.Match[str] | None:
        """The first line of a key's value, which shows how the rest is written."""
        if key not in self.regions:
            return None
        return re.compile(_VALUE).match(self.text, *self.regions[key])

    def items(self, key: str) -> list[re.Match[str]]:
        """The items of a list, in brackets or with dashes. A single value is a list of one."""
        first = self.first(key)
        if not first:
            return []
        if first["item"].startswith("["):
            return _flow(self.text, first.start("item") + 1, first.endpos)
        if first["item"].startswith("-"):
            return list(re.compile(_BLOCK_ITEM).finditer(self.text, first.pos, first.endpos))
        return [first] if value(first["item"]) else []

    def broken(self) -> Span | None:
        """Where the front matter is surely not YAML. None if that may be in a block of text."""
        found = _BROKEN.search(self.text, self.start, self.end)
        if not found or re.search(r"[:-] [|>][+-]?\s", self.text[: found.start()]):
            return None
        return found.end() - min(2, len(found[1])), found.end()


def bounds(text: str) -> tuple[int, int, bool]:
    """The end of the opening line, the start of the closing one, and whether there is one.

    Both offsets are 0 with no front matter.
    """
    start = _opening(text)
    end = text.find("\n---", start) if start else 0
    if end >= 0:
        return start, end, True
    body = text.find("\n<", start)
    return start, body if body >= 0 else len(text), False


def _plain_list(field: str) -> list[str] | None:
    """Quickly reads a list of quoted items or of plain words. None for any other list."""
    if _ALL_QUOTED.fullmatch(field):
        return field.split('"')[1::2]
    if _ALL_WORDS.fullmatch(field):
        return field.split()[1::2]
    return None


def value(written: str) -> str:
    """An item's text: on one line, without quotes or a comment."""
    text = written.rstrip()
    if "#" in text:
        text = text[: length(text)]
    if "\n" in text:
        text = " ".join(re.sub(r"^[>|][+\d-]*+\s", "", text).split())
    if text.startswith('"') and text.endswith('"'):
        # Other backslashes stay, as they do for GSD: `"src\new.ts"` is a path.
        return re.sub(r'\\(["\\])', r"\1", text[1:-1]) if "\\" in text else text[1:-1]
    if text.startswith("'") and text.endswith("'"):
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
    """The end of the line that opens the front matter, or 0."""
    if text.startswith("---\n"):
        return 3
    # GSD misses front matter that follows a title, but its author meant it to count.
    pattern = r"(?:(?:#.*+|<!--.*+|```\w*+|)[ \t\r]*+\n){0,8}?---[ \t\r]*+(?=\n)"
    found = re.match(pattern, text)
    is_meant = found and (
        text.startswith("---") or re.match(r"\s*+(?:phase|plan|wave|status):", text[found.end() :])
    )
    return found.end() if found and is_meant else 0
