"""The files that a report or an inventory offers as evidence.

Reports also name source files, addresses and libraries. So a name is a citation only by its form
(a step file, a link, a path into the evidence) or by its place (after a label, in a column).
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.syntax.markdown import Line, cells, is_rule
from plangate.validation.evidence import names
from plangate.validation.evidence.names import Name, extension, is_evidence, is_step

# What only a capture would be, and what a project's own files may be as well.
CAPTURES = frozenset(
    """png jpg jpeg gif webp bmp tif tiff heic avif mp4 mov mkv webm har pcap log out err stdout
    stderr trace cast""".split()
)
_DATA = frozenset(
    """txt json jsonl ndjson html htm xml csv tsv md pdf zip gz yaml yml sql svg xlsx diff dump http
    sqlite sqlite3""".split()
)

_SOURCES = (
    r"(?i)(?:package(?:-lock)?|[tj]sconfig|composer|readme|changelog|requirements|pom|robots"
    r"|(?:docker-)?compose)\.\w+"
)

_NOUN = r"(?:evidence|screenshots?|artifacts?|artefacts?|proofs?|attachments?|recordings?)"
_TOPIC = re.compile(rf"\b{_NOUN}\b|^\W*+(?:files?|logs?)\W*+$", re.IGNORECASE)
_TITLE = re.compile(
    rf"[\W\d]*+(?:(?:\w+ ){{0,3}}(?:evidence|screenshots?|artifacts)(?: \w+){{0,2}}"
    rf"|{_NOUN}|files|logs)",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"`? (?:contains|is|are|has|was|lists|declares|defines|sets|parses?)\b")
# What leads up to a cited name: a label, a pointing phrase, or a journey's verdict.
_CUE = re.compile(
    rf"(?:(?i:\b{_NOUN}(?: files?| in| at| is)?(?:\(s\))?|\b(?:log|output|response|capture)\W*:"
    r"|\bsee(?: also)?|\b(?:saved|captured|recorded|shown|stored|logged) (?:in|to|as|at))"
    r"|\b(?:PASS(?:ED)?|CONDITIONAL)\b\W*[-(|:—–,])\W{0,8}$"
)
_JOINER = re.compile(r"(?>(?:[\s`'\"“”*,;+&\[\]]|and\b|<br ?/?>|\([^()]{0,80}\))*)")
# Bullets, tree lines, sizes, dates and checksums may stand before an entry of a list.
_LEAD = re.compile(
    r"(?>(?:[-dl][-rwxst]{9}\S?\s+\d+\s+\S+\s+\S+.{0,40}\s$"
    r"|[0-9a-f]{32,}|[\W\d_]|(?<=[\d ])(?:[kmg]i?b?|b|bytes?)\b|(?<=\[)x\b)*)",
    re.IGNORECASE,
)


class Citation(NamedTuple):
    name: str  # with forward slashes; it may hold a `*`
    span: Span
    last_word: str = ""  # of a name that has spaces and no quotes, and so may be only this


def in_report(lines: Sequence[Line], known: Collection[str]) -> Iterator[Citation]:
    """`known` has the names that exist, so that one with a space in it is read whole."""
    odd = names.odd_parts(known)
    columns: Collection[int] = ()
    listing = False
    for line, following in zip(lines, [*lines[1:], Line("", 0)], strict=False):
        row = cells(line.text)
        if row and is_rule(cells(following.text)):
            columns = {at for at, cell in enumerate(row) if _TOPIC.search(cell[:80])}
        columns = columns if row else ()
        continues = re.match(r"\s++[`\w](?!\d*[.)] )", line.text)  # the item above
        yield from _in_line(line, odd, listing and not continues, columns)
        if line.level or re.search(r":[*_\s]*+$|^\s*+\*\*[^*]*+\*\*[^|]{0,200}$", line.text):
            label = line.title.rstrip("*_: ")
            listing = len(label) < 60 and bool(_TITLE.fullmatch(label))


def in_inventory(text: str, known: Collection[str]) -> Iterator[Citation]:
    odd = names.odd_parts(known)
    for found in re.finditer(r"[^\r\n]+", text):
        yield from _in_line(Line(found[0], found.start()), odd, True, ())


def in_fences(text: str, lines: Sequence[Line], known: Collection[str]) -> Iterator[Citation]:
    """Program output names all sorts of files. A step file that starts a line is still cited."""
    outside, odd = {line.start for line in lines}, names.odd_parts(known)
    for found in re.finditer(r"[^\r\n]+", text):
        if found.start() not in outside:
            line = Line(found[0], found.start())
            for each in list(_in_line(line, odd, False, ()))[:1]:
                if is_step(each.name) and _LEAD.fullmatch(text, line.start, each.span[0]):
                    yield each


def _in_line(
    line: Line, odd: Sequence[str], listing: bool, columns: Collection[int]
) -> Iterator[Citation]:
    text = line.text
    seen_to, after_citation, cell = 0, False, -text.lstrip().startswith("|")
    for name in names.find(text, odd):
        cell += text.count("|", seen_to, name.start) - text.count("\\|", seen_to, name.start)
        spot = _Spot(text, seen_to, listing and not seen_to, cell in columns, after_citation)
        cited = name if spot.cites(name) else names.widened(text, name, seen_to)
        seen_to, after_citation = name.end, cited is not None and spot.cites(cited)
        if cited and after_citation:
            span = line.start + cited.start, line.start + cited.end
            yield Citation(cited.text, span, "" if cited is name else name.text)


class _Spot(NamedTuple):
    """A stretch of a line, from the end of the last name."""

    line: str
    start: int
    opens_entry: bool
    in_column: bool
    after_citation: bool

    def cites(self, name: Name) -> bool:
        return is_evidence(name.text) or (_is_typical(name.text) and self._leads_to(name))

    def _leads_to(self, name: Name) -> bool:
        gap = self.line[self.start : name.start]
        before = self.line[max(0, name.start - 60) : name.start]
        is_entry = self.opens_entry and not _SENTENCE.match(self.line, name.end)
        is_first = is_entry or (self.in_column and "|" in gap)
        return bool(
            (is_first and _LEAD.fullmatch(gap.rpartition("|")[2]))
            or (self.after_citation and _JOINER.fullmatch(gap))
            or before.endswith(("](", "](<", 'src="'))
            or _CUE.search(before)
        )


def _is_typical(name: str) -> bool:
    is_source = re.fullmatch(_SOURCES, name.rpartition("/")[2])
    return extension(name) in CAPTURES or (extension(name) in _DATA and not is_source)
