"""Finds what looks like a file's name in a line of text, spaces and all."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from plangate.validation.evidence.file_names import EVIDENCE

_TOKEN = re.compile(r"[^\s`\"'“”‘’()<>\[\]|,;=—–→─]++")
_NAME = re.compile(r"(.*?\.([A-Za-z][A-Za-z0-9]{0,7}))(?:[:#?].*|[.!*_]*)")
_BETWEEN = r"\bhttps?://[^\s|)>`]*|(?<=\w)\.{2,}+(?=\w)|(?<=[a-z]{3}):(?=\w)"
_ESCAPE = r"\\(?=[_.-](?![./\\]))"  # Markdown's, as against a Windows separator
_PLACEHOLDER = r"[{}…]|\.\.\.|(?<![A-Z])NN(?![A-Z])|^\.\w+$|^(?!file)\w+://"
_QUOTED = r"`[^`]*+`|\"[^\"]*+\"|“[^“”]*+”"
_SPACED = r"(?:[\w./\\-]*\w )(?:[\w().,'&+#-]+ ){0,12}[\w().'&+-]+\.[A-Za-z]\w{1,4}"
# The first word of a command, a request or a sentence, which only ends in a name.
_OPENING = (
    r"(?:cat|head|tail|less|grep|rg|diff|jq|wc|ls|stat|cp|mv|rm|tee|open|curl|wget|git|sh|bash|npm"
    r"|npx|node|python3?|pip|psql|sqlite3|GET|POST|PUT|[A-Z][a-z]+ed|Read|Ran|Wrote|Saw|Built) "
)
_PROSE = frozenset(
    """and or see also in on to as by from with into for than that which is are was were has have
    had no not via show shows showed contains holds returns returned loads loaded lists matches
    matched equals serves served renders displays includes uses confirms proves""".split()
)
_WORD = re.compile(r"(?<![\w./\\-])(?:[\w./\\-]*\w|\(\d+\)) $")


class Name(NamedTuple):
    text: str  # with forward slashes; it may hold a `*`
    start: int
    end: int


def is_step(name: str) -> bool:
    return bool(re.match(r"(?i)step[-_]?\d", name.rpartition("/")[2]))


def is_evidence(name: str) -> bool:
    """By its form alone, wherever it stands."""
    return is_step(name) or f"{EVIDENCE}/" in name


def extension(name: str) -> str:
    return name.rpartition(".")[2].lower()


def odd_parts(known: Collection[str]) -> list[str]:
    """Of the paths that exist, the parts that are more than one token, longest first."""
    parts = {part for name in known for part in name.split("/")}
    return sorted((part for part in parts if not _TOKEN.fullmatch(part)), key=len)[::-1][:200]


def find(line: str, odd: Sequence[str]) -> Iterator[Name]:
    masked = _masked(line, odd)
    for token in _TOKEN.finditer(masked):
        start = token.end() - len(token[0].lstrip("*_:"))
        if token.end() - start < 400 and (found := _NAME.fullmatch(masked, start, token.end())):
            name = _name(line, start, found.end(1))
            if not re.search(_PLACEHOLDER, re.sub(r"\$\{\w+\}", "$", name.text)):
                yield name


def widened(line: str, name: Name, limit: int) -> Name | None:
    """With the words before it, back to the limit, where they may be part of it: home page.png."""
    start = name.start
    for _ in range(0 if "/" in name.text else 6):
        word = _WORD.search(line, max(limit, start - 200), start)
        if not word or word[0].strip().lower() in _PROSE:
            break
        start = word.start()
        if is_evidence(word[0].replace("\\", "/")):
            return _name(line, start, name.end)
    is_last = re.match(r"[*_`'\"]*+(?:\.?\s*+$|[,;:)>]|\t|  | *+[|(—–<]| -)", line[name.end :][:80])
    is_prose = re.match(rf"(?i:the|an?) |{_OPENING}", line[start : name.start])
    return _name(line, start, name.end) if start < name.start and is_last and not is_prose else None


def _name(line: str, start: int, end: int) -> Name:
    return Name(unquote(re.sub(_ESCAPE, "", line[start:end])).replace("\\", "/"), start, end)


def _masked(line: str, odd: Sequence[str]) -> str:
    """Text of the same length, in which each name is one token and no address is one."""
    line = re.sub(_QUOTED, _masked_quote, line)
    for name in odd:
        line = line.replace(name, _token(name))
    return re.sub(_BETWEEN, lambda found: " " * len(found[0]), line)


def _masked_quote(found: re.Match[str]) -> str:
    inside = found[0][1:-1]
    is_name = len(inside) < 200 and re.fullmatch(_SPACED, inside)
    if not is_name or re.search(rf"^{_OPENING}| --?[a-z]|\.[a-z]+,? | step[-_]?\d", inside):
        return found[0]
    return found[0][0] + _token(inside) + found[0][-1]


def _token(name: str) -> str:
    return re.sub(r"[^./]", "x", name)
