"""The files that a report, an inventory or an issue offers as evidence.

Reports also name source files, addresses and libraries. So a name is a citation only by its form
(a step file, a link, a path into the evidence) or by its place (after a label, in a column).
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from plangate.diagnostic import Span
from plangate.prose import paths
from plangate.syntax.markdown import Line, item, tables

# The extensions that only captured evidence has, and those that a project's own files have too.
_PICTURES = frozenset("png jpg jpeg gif webp bmp tif tiff heic avif mp4 mov mkv webm".split())
_CAPTURES = _PICTURES | frozenset("har pcap log out err stdout stderr trace cast".split())
_DATA = frozenset(
    """txt json jsonl ndjson html htm xml csv tsv md pdf zip gz yaml yml sql svg xlsx diff dump http
    sqlite sqlite3""".split()
)
# Outside a link, a name in an issue is surely a file only with one of these. `user.name` is not.
_LINKED = frozenset(
    """png jpg jpeg gif webp svg pdf mp4 mov webm zip har htm html json jsonl xml csv
    txt log md""".split()
)
_PROJECT_FILE = r"""(?ix)
    (?: package(?:-lock)? | [tj]sconfig | composer | readme | changelog | requirements | pom
      | robots | (?:docker-)?compose ) \.\w+  # package.json"""

_NOUN = r"(?:evidence|screenshots?|artifacts?|artefacts?|proofs?|attachments?|recordings?)"
_COLUMN = rf"(?i)\b{_NOUN}\b|^\W*+(?:files?|logs?)\W*+$"
_TITLE = rf"""(?ix)
    [\W\d]*+ (?: (?:\w+\ ){{0,3}} (?:evidence|screenshots?|artifacts) (?:\ \w+){{0,2}}
               | {_NOUN} | files | logs )  # 3. Cited evidence files"""
_SENTENCE = re.compile(r"`? (?:contains|is|are|has|was|lists|declares|defines|sets|parses?)\b")
# What leads up to a cited name.
_CUE = rf"""(?x)
    (?: (?i: \b{_NOUN} (?:\ files?|\ in|\ at|\ is)? (?:\(s\))?             # Evidence:
           | \b(?:log|output|response|capture) \W*:                        # Log:
           | \bsee(?:\ also)?
           | \b(?:saved|captured|recorded|shown|stored|logged)\ (?:in|to|as|at) )
      | \b(?:PASS(?:ED)?|CONDITIONAL)\b \W* [-(|:—–,]                      # PASS (
    ) \W{{0,8}}$"""
_JOINER = r"(?>(?:[\s`'\"“”*,;+&\[\]]|and\b|<br ?/?>|\([^()]{0,80}\))*)"
# What may stand before an entry of a list.
_LEAD = re.compile(
    r"""(?>(?: [-dl][-rwxst]{9}\S? \s+\d+ \s+\S+ \s+\S+ .{0,40}\s$  # a line of `ls -l`
             | [0-9a-f]{32,}                                        # a checksum
             | [\W\d_]                                              # bullets, tree lines, dates
             | (?<=[\d ]) (?:[kmg]i?b?|b|bytes?)\b                  # 4.0K
             | (?<=\[)x\b )*)""",
    re.IGNORECASE | re.VERBOSE,
)

# What separates two names in a report, though `paths.tokens` would read on.
_BETWEEN = r"""(?x)
      \bhttps?://[^\s|)>`]*                  # an address
    | (?<=\w)\.{2,}+(?=\w)                   # step-01.png..step-04.png
    | [<>]                                   # a.png<br>b.png
    | (?<![\w./\\*}-])_++                    # _a.png
    | (?<!_)_++(?![\w./\\*{-])               # a.png_
    | (?:(?<=\.[a-z]{3})|(?<=\.[a-z]{4}))\(  # a.png(2 KB)"""
# What belongs to a name here, though `paths.tokens` would stop at it.
_INSIDE = r"""(?x)
      %\w+%(?=[/\\])                        # %EVIDENCE%\a.png
    | (?<![.\w])\w++[#&](?=[\w-]*+\.[a-z])  # order#12.png
    | \b(?i:step)[-_]?\d                    # step-01-50%.png
      [^\s./\\`"'“”‘’()\[\]|,;=—–→─]{0,200}+(?=\.[A-Za-z])"""
_ESCAPE = r"\\(?=[_.-](?![./\\]))"  # Markdown's, as against a Windows separator
_PLACEHOLDER = r"[{}…]|\.\.\.|(?<![A-Z])NN(?![A-Z])|^\.\w+$|^(?!file)\w+://"
_QUOTED = r"`[^`]*+`|\"[^\"]*+\"|“[^“”]*+”"
_SPACED = r"(?:[\w./\\-]*\w )(?:[\w().,'&+#-]+ ){0,12}[\w().'&+-]+\.[A-Za-z]\w{1,4}"
# The first word of a command, a request or a sentence, which only ends in a name.
_OPENING = (
    r"(?:cat|head|tail|less|grep|rg|diff|jq|wc|ls|stat|cp|mv|rm|tee|open|curl|wget|git|sh|bash|npm"
    r"|npx|node|python3?|pip|psql|sqlite3|GET|POST|PUT|[A-Z][a-z]+ed|Read|Ran|Wrote|Saw|Built) "
)
_LINKING_WORDS = frozenset("and or in on to as by from with into for no not via".split())
# The name after one of these is its object: "page shows logo.png"
_VERBS = frozenset(
    """show shows showed contains holds returns returned loads loaded lists matches matched equals
    serves served renders displays includes uses confirms proves""".split()
)
_SENTENCE_WORDS = _VERBS | set("see also than that which is are was were has have had".split())
_EVIDENCE_LABEL = rf"(?i)\b{_NOUN}(?: files?)?[*_]*+:"
# The words of a name before its last one, from the start of their field: `shots/add to `
_FIELD_WORDS = r"""(?x) (?: [\s*_`+•├└│─-] | \d++[.)]\ | \[[\ x]\] )*?
    (?P<words> (?!\d++\.\ ) \w[\w./\\'&+#-]*+\  (?: (?:[\w'&+#-]++|\([\w ]++\))\  ){0,12} )"""
_WORD_BEFORE = re.compile(r"(?<![\w./\\-])(?:[\w./\\-]*\w|\(\d+\)) $")
_ENDS_ENTRY = r"[*_`'\"]*+(?:\.?\s*+$|[,;:)>]|\t|  | *+[|(—–<]| -)"
# A Markdown link, as in [the cart](<my cart.png>), or an address.
_LINK = r"""(?x)
    (?:\[[^\[\]]*+)? \]\( \s*+ (?: <(?P<angled>[^<>\n]++)> | (?P<target>[^()\s]++) )
    | (?P<address> (?i:https?)://[^\s()<>\[\]`"'*|,;]++ )"""


class Citation(NamedTuple):
    name: str  # with forward slashes; it may hold a `*`
    span: Span
    last_word: str = ""  # of an unquoted name with spaces, whose other words may be prose


def in_report(text: str, lines: Sequence[Line], known: Collection[str]) -> Iterator[Citation]:
    """A report's citations. `known` has the paths that exist, to read those with spaces whole."""
    whole_names = _multi_token_parts(known)
    columns: dict[int, set[int]] = {}  # the evidence columns, by the offset of each row
    for table in tables(lines):
        named = {at for at, cell in enumerate(table.head.cells) if re.search(_COLUMN, cell[:80])}
        columns |= {row.line.start: named for row in (table.head, *table.rows)}
    is_listing = False
    for line in lines:
        is_wrapped = re.match(r"\s++[`\w]", line.text) and not item(line)
        is_entry = is_listing and not is_wrapped
        yield from _in_line(line, whole_names, is_entry, columns.get(line.start, ()))
        if line.level or re.search(r":[*_\s]*+$|^\s*+\*\*[^*]*+\*\*[^|]{0,200}$", line.text):
            label = line.title.rstrip("*_: ")
            is_listing = len(label) < 60 and bool(re.fullmatch(_TITLE, label))
    # Output in a code fence names all sorts of files. Only a step file that starts a line counts.
    unfenced = {line.start for line in lines}
    for line in _every_line(text):
        if line.start not in unfenced:
            first = next(_in_line(line, whole_names, False, ()), None)
            if first and is_step(first.name) and _LEAD.fullmatch(text, line.start, first.span[0]):
                yield first


def in_inventory(text: str, known: Collection[str]) -> Iterator[Citation]:
    whole_names = _multi_token_parts(known)
    # An inventory is all one evidence column.
    entries = [
        each for line in _every_line(text) for each in _in_line(line, whole_names, True, [0])
    ]
    names = {each.name for each in entries}
    for each in entries:  # beside cart.png, `add to cart.png` is another file
        yield each._replace(last_word="") if each.last_word in names else each


def in_issue(line: str) -> Iterator[tuple[str, bool]]:
    """Each link or name as written, and whether it is surely meant as a file or a link."""
    found = [(link.start(), link[link.lastgroup or 0], True) for link in re.finditer(_LINK, line)]
    unlinked = re.sub(_LINK, lambda link: " " * len(link[0]), line)
    for start, end in paths.tokens(_masked(unlinked, ())):
        found.append((start, line[start:end], _extension(line[start:end]) in _LINKED))
    for _, name, is_sure in sorted(found):
        yield name.rstrip(".:"), is_sure


def is_step(name: str) -> bool:
    return bool(re.match(r"(?i)step[-_]?\d", name.rpartition("/")[2]))


def is_evidence(name: str) -> bool:
    """Whether the name is a citation by its form alone, wherever it stands."""
    return is_step(name) or "e2e-evidence/" in name


def is_capture(name: str) -> bool:
    return _extension(name) in _CAPTURES


def _extension(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _every_line(text: str) -> Iterator[Line]:
    return (Line(found[0], found.start()) for found in re.finditer(r"[^\r\n]+", text))


def _in_line(
    line: Line, whole_names: Sequence[str], is_entry: bool, columns: Collection[int]
) -> Iterator[Citation]:
    text, seen_to, after_citation = line.text, 0, False
    cell = -1 if text.lstrip().startswith("|") else 0
    for start, end in paths.tokens(_masked(text, whole_names)):
        last_word = _name(text[start:end])
        if "." not in last_word or re.search(_PLACEHOLDER, re.sub(r"\$\{\w+\}", "$", last_word)):
            continue
        cell += text.count("|", seen_to, start) - text.count("\\|", seen_to, start)
        spot = _Spot(text, seen_to, end, is_entry and not seen_to, cell in columns, after_citation)
        first = start if spot.cites(start) else spot.widened(start)
        if not spot.cites(first):
            first = spot.whole_field(start)
        seen_to, after_citation = end, spot.cites(first)
        if after_citation:
            span = line.start + first, line.start + end
            yield Citation(_name(text[first:end]), span, last_word if first < start else "")


class _Spot(NamedTuple):
    """A stretch of a line, from the end of the last name to the end of this one."""

    line: str
    start: int
    end: int
    opens_entry: bool
    in_column: bool
    after_citation: bool

    def cites(self, start: int) -> bool:
        """Whether the name from `start` to the end of this stretch is a citation."""
        name = _name(self.line[start : self.end])
        if is_evidence(name):
            return True
        is_data = _extension(name) in _DATA and not re.fullmatch(_PROJECT_FILE, name.split("/")[-1])
        if not is_data and not is_capture(name):
            return False
        gap, before = self.line[self.start : start], self.line[max(0, start - 60) : start]
        is_entry = self.opens_entry and not _SENTENCE.match(self.line, self.end)
        is_first = is_entry or (self.in_column and "|" in gap)
        return bool(
            (is_first and _LEAD.fullmatch(gap.rpartition("|")[2]))
            or (self.after_citation and re.fullmatch(_JOINER, gap))
            or before.endswith(("](", "](<", 'src="'))
            or re.search(_CUE, before)
        )

    def widened(self, start: int) -> int:
        """Where the name starts, with the words before it that may be part of it: home page.png."""
        if "/" in _name(self.line[start : self.end]):
            return start
        first = start
        for _ in range(6):
            word = _WORD_BEFORE.search(self.line, max(self.start, first - 200), first)
            if not word or word[0].strip().lower() in _SENTENCE_WORDS | _LINKING_WORDS:
                break
            first = word.start()
            if is_evidence(word[0].replace("\\", "/")):
                return first
        is_sentence = re.match(rf"(?i:the|an?) |{_OPENING}", self.line[first:start])
        return first if self._ends_entry() and not is_sentence else start

    def whole_field(self, start: int) -> int:
        """Where the name starts, if it fills a field that is for evidence: add to cart.png."""
        gap, name = self.line[max(self.start, start - 200) : start], self.line[start : self.end]
        field = re.split(rf"{_EVIDENCE_LABEL}|[|,;]|<br ?/?>", gap)[-1]
        found = re.fullmatch(_FIELD_WORDS, field)
        if not found or "/" in _name(name) or not self._ends_entry():
            return start
        words, before = found["words"], gap.removesuffix(field)
        is_labelled = re.search(f"{_EVIDENCE_LABEL}$", before)
        opens_cell = self.in_column and (before.endswith("|") or not (before or self.start))
        if not (is_labelled or opens_cell or self.opens_entry or self.after_citation):
            return start
        # A picture is named after what it shows, so where it stands alone it may have any words.
        is_picture = (is_labelled or opens_cell) and _extension(name) in _PICTURES
        return start if _is_sentence(words, is_picture) else start - len(words)

    def _ends_entry(self) -> bool:
        return bool(re.match(_ENDS_ENTRY, self.line[self.end : self.end + 80]))


def _is_sentence(words: str, is_picture: bool) -> bool:
    """Whether the words before a file's name speak of that file, and are no part of the name."""
    each = words.lower().split()
    if each[0] in ("the", "a", "an") or each[-1] in _VERBS or each[-1] == "for":
        return True
    has_verb = re.search(rf"^{_OPENING}|[a-z]{{3}}ed ", words) or _SENTENCE_WORDS & set(each)
    if is_picture:
        return False
    return bool(has_verb) or "the" in each or each[-1] in ("and", "or")


def _name(written: str) -> str:
    return unquote(re.sub(_ESCAPE, "", written)).replace("\\", "/")


def _multi_token_parts(known: Collection[str]) -> list[str]:
    """The file and folder names that `paths.tokens` would split, longest first."""
    parts = {part for name in known for part in name.split("/")}
    whole_names = [part for part in parts if not paths.is_token(part)]
    return sorted(whole_names, key=len, reverse=True)[:200]


def _masked(line: str, whole_names: Sequence[str]) -> str:
    """Text of the same length, in which each name is one token and no address is one."""
    line = re.sub(_QUOTED, _masked_quote, line)
    for name in whole_names:
        line = line.replace(name, _token(name))
    line = re.sub(_BETWEEN, lambda found: " " * len(found[0]), line)
    return re.sub(_INSIDE, lambda found: _token(found[0]), line)


def _masked_quote(found: re.Match[str]) -> str:
    inside = found[0][1:-1]
    is_name = len(inside) < 200 and re.fullmatch(_SPACED, inside)
    if not is_name or re.search(rf"^{_OPENING}| --?[a-z]|\.[a-z]+,? | step[-_]?\d", inside):
        return found[0]
    return found[0][0] + _token(inside) + found[0][-1]


def _token(name: str) -> str:
    return re.sub(r"[^./]", "x", name)
