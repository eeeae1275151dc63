"""The files that a report or an inventory offers as evidence.

Reports also name source files, addresses and libraries. So a name is a citation only by its form
(a step file, a link, a path into the evidence) or by its place (after a label, in a column).
"""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from plangate.diagnostic import Span
from plangate.evidence.layout import EVIDENCE
from plangate.syntax.markdown import Line, cells, is_rule

# What only a capture would be, and what a project's own files may be as well.
CAPTURES = frozenset("png jpg jpeg gif webp bmp mp4 mov webm har log out trace cast".split())
_DATA = frozenset("txt json jsonl ndjson html htm xml csv tsv md pdf zip yaml yml sql svg".split())

_SOURCES = (
    r"(?i)(?:package(?:-lock)?|[tj]sconfig|composer|readme|changelog|requirements|pom|robots"
    r"|(?:docker-)?compose)\.\w+"
)

_TOKEN = re.compile(r"[^\s`\"'“”‘’()<>\[\]|,;=—–→─]++")
_NAME = re.compile(r"(.*?\.([A-Za-z][A-Za-z0-9]{0,7}))(?:[:#?].*|[.!*_]*)")
_BETWEEN = r"\bhttps?://[^\s|)>`]*|(?<=\w)\.{2,}+(?=\w)|(?<=[a-z]{3}):(?=\w)"
_ESCAPE = r"\\(?=[_.-](?![./\\]))"  # Markdown's, as against a Windows separator
_PLACEHOLDER = r"[{}…]|\.\.\.|(?<![A-Z])NN(?![A-Z])|^\.\w+$|^(?!file)\w+://"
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
_JOINER = re.compile(r"(?:[\s`*,;+&\[\]]|and\b|<br ?/?>|\([^()]{0,80}\))*+")
# Bullets, tree lines, sizes, dates and checksums may stand before an entry of a list.
_LEAD = re.compile(
    r"(?:[-dl][-rwxst]{9}\S?\s+\d+\s+\S+\s+\S+.{0,40}\s$"
    r"|[0-9a-f]{32,}|[\W\d_]|(?<=[\d ])(?:[kmg]i?b?|b|bytes?)\b|(?<=\[)x\b)*+",
    re.IGNORECASE,
)


class Citation(NamedTuple):
    name: str  # with forward slashes; it may hold a `*`
    span: Span


def is_step(name: str) -> bool:
    return bool(re.match(r"(?i)step[-_]?\d", name.rpartition("/")[2]))


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower()


def in_report(lines: Sequence[Line], known: Collection[str]) -> Iterator[Citation]:
    """`known` has the names that exist, so that one with a space in it is read whole."""
    odd = _odd(known)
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
    odd = _odd(known)
    for found in re.finditer(r"[^\r\n]+", text):
        yield from _in_line(Line(found[0], found.start()), odd, True, ())


def in_fences(text: str, lines: Sequence[Line], known: Collection[str]) -> Iterator[Citation]:
    """Program output names all sorts of files. A step file that starts a line is still cited."""
    outside, odd = {line.start for line in lines}, _odd(known)
    for found in re.finditer(r"[^\r\n]+", text):
        if found.start() not in outside:
            line = Line(found[0], found.start())
            for name, start, end in list(_names(line.text, odd))[:1]:
                if is_step(name) and _LEAD.fullmatch(line.text[:start]):
                    yield Citation(name, (line.start + start, line.start + end))


def _odd(known: Collection[str]) -> list[str]:
    parts = {part for name in known for part in name.split("/")}
    return sorted((part for part in parts if not _TOKEN.fullmatch(part)), key=len)[::-1][:200]


def _in_line(
    line: Line, odd: Sequence[str], listing: bool, columns: Collection[int]
) -> Iterator[Citation]:
    text = line.text
    cited_to, seen_to, cell = -1, 0, -text.lstrip().startswith("|")
    for name, start, end in _names(text, odd):
        gap, before = text[seen_to:start], text[max(0, start - 200) : start]
        cell += gap.count("|") - gap.count("\\|")
        entry = listing and not seen_to and not _SENTENCE.match(text, end)
        placed = (
            (entry and _LEAD.fullmatch(gap.rpartition("|")[2]))
            or (cell in columns and "|" in gap and _LEAD.fullmatch(gap.rpartition("|")[2]))
            or (cited_to == seen_to and _JOINER.fullmatch(gap))
            or before.endswith(("](", "](<", 'src="'))
            or _CUE.search(before[-60:])
        )
        seen_to = end
        if is_step(name) or f"{EVIDENCE}/" in name or (placed and _is_typical(name)):
            cited_to = end
            yield Citation(name, (line.start + start, line.start + end))


def _is_typical(name: str) -> bool:
    is_source = re.fullmatch(_SOURCES, name.rpartition("/")[2])
    return extension(name) in CAPTURES or (extension(name) in _DATA and not is_source)


def _names(text: str, odd: Sequence[str]) -> Iterator[tuple[str, int, int]]:
    """What looks like a file's name, with its start and end."""
    masked = _masked(text, odd)
    for token in _TOKEN.finditer(masked):
        start = token.end() - len(token[0].lstrip("*_:"))
        if token.end() - start < 400 and (found := _NAME.fullmatch(masked, start, token.end())):
            name = unquote(re.sub(_ESCAPE, "", text[start : found.end(1)]))
            if not re.search(_PLACEHOLDER, re.sub(r"\$\{\w+\}", "$", name)):
                yield name.replace("\\", "/"), start, found.end(1)


def _masked(text: str, odd: Sequence[str]) -> str:
    """Text of the same length, in which each name is one token and no address is one."""
    # In backticks, a step file's name may have spaces.
    spaced = re.findall(r"(?<=`)(?:[^\s`]{0,200}/)?step[-_]?\d[\w -]{1,80}\.\w{2,5}(?=`)", text)
    for name in (*odd, *spaced[:20]):
        text = text.replace(name, re.sub(r"[^./]", "x", name))
    return re.sub(_BETWEEN, lambda found: " " * len(found[0]), text)
