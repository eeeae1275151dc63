"""The task items of a tasks.md, as they stand in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.prose import paths
from plangate.syntax.markdown import Line, prose

ID = r"T-?\d{1,6}+(?>(?:\.\d{1,4})*)(?>(?:[A-Za-z]\d?)?)(?>(?:-[A-Z0-9]{1,12}\b|-[a-z]\b)?)(?!\w)"
_BULLET = r"(?:[-*+]|\d{1,4}[.)])[ \t]++"
_HEAD = (
    rf"[ \t]*+(?:#{{1,6}}[ \t]++|\|[ \t]*+)?(?:{_BULLET})?\**+"
    r"(?P<box>\[[^\]\n]{0,2}\]|[✅✔☑✓☐⬜❌⏳]\ufe0f?)?[ \t]*+"
    r"(?>(?:\[(?:P|US\d++)\] ?+){0,2})(?:#+ )?"
    rf"(?P<marks>[*_`~\[]*+)(?:Task:? )?(?P<id>{ID})"
)
# What stands between the id and the words: `**: [P] [US1] `.
_TAGS = re.compile(r"(?:[\s*_`~:.|\]✅\\–—-]|\[[^\[\]`]{1,30}\](?!\(|/)|\(P\d?\))*")
_PARALLEL = re.compile(r"(\*\*|`|)\\?\[[Pp]\\?\]\1|(?<=\[)P, ?(?=US\d)")
_TRAILING = r"(?>(?:[\s*|✅]|\[[^\[\]]*\]|\([^()]*\))*)"
_DONE = r"(?i)✅|\[x\]|^[\W_]*status[\W_]*(?:done|completed?)\b"


class Item(NamedTuple):
    id: str
    span: Span  # of the id
    start: int  # of the text
    text: str  # from after the tags to the item's end. Fences and comments are blanked out
    parallel: Span | None  # the `[P]`, with the space that should go with it
    done: bool
    section: int  # changes wherever a run of parallel tasks must end


def has_tasks(text: str) -> bool:
    """The cheap search settles nearly every file."""
    return bool(re.search(r"(?m)^- \[.\] T\d{3} ", text) or ("T" in text and read(text)))


def read(text: str) -> list[Item]:
    lines = prose(text)
    match = re.compile(_HEAD).match
    heads = {at: head for at, line in enumerate(lines) if (head := match(line.text))}
    marked = {at: head for at, head in heads.items() if head["box"] or lines[at].level}
    # Notes on the order also start with ids, so unmarked lines count only where nothing else does.
    heads = marked or {at: head for at, head in heads.items() if _is_plain_task(head)}
    return list(_items(lines, heads))


def _is_plain_task(head: re.Match[str]) -> bool:
    is_numbered = len(head["id"]) > 3
    return is_numbered and not re.match(r"\W*(?:T\d|and |can |depends |must |→)", _rest(head))


def _rest(head: re.Match[str]) -> str:
    return head.string[head.end() :]


def _items(lines: list[Line], heads: dict[int, re.Match[str]]) -> Iterator[Item]:
    section = depth = at = 0
    while at < len(lines):
        end = at + 1
        if at in heads:
            while end < len(lines) and end not in heads and _continues(lines, at, end):
                end += 1
            # A task and its subtasks are not rivals.
            section += depth != (depth := _indent(lines[at]) // 2 + lines[at].level)
            yield _item(heads[at], lines[at:end], section)
        else:
            section += _divides(lines[at])
        at = end


def _continues(lines: list[Line], first: int, at: int) -> bool:
    head, line = lines[first], lines[at]
    if head.level or line.level:
        return bool(head.level) and not 0 < line.level <= head.level
    if not line.text.strip() or _indent(line) > _indent(head):
        return True
    if re.match(r"(?i)[\W_]*(?:file|path|location)(?:s|\(s\))?\**:", line.text):
        return bool(lines[at - 1].text.strip())
    if not re.match(rf"\s*{_BULLET}(?!\[.\] #)", head.text):
        return not _divides(line) and not line.text.startswith(("|", "---"))
    # A wrapped line need not be indented.
    return bool(lines[at - 1].text.strip() and re.match(r"\s*[^\W\d]|\s*[`(]", line.text))


def _divides(line: Line) -> bool:
    """A heading, a bold line that serves as one, a checkpoint, or a step that has no id."""
    divider = rf"(?i)\*\*[^*]+\*\*:?\s*$|\W*checkpoint\b|{_BULLET}\[[ x]\] (?!.*\[P\])"
    return bool(line.level or (line.text and re.match(divider, line.text)))


def _indent(line: Line) -> int:
    text = line.text.expandtabs(4)
    return len(text) - len(text.lstrip())


def _item(head: re.Match[str], lines: list[Line], section: int) -> Item:
    first = lines[0]
    tags = _TAGS.match(first.text, head.end())
    words = head.end() + (len(tags[0].rstrip("`*_.~\\")) if tags else 0)
    parts, end = [first.text[words:]], first.start + len(first.text)
    for line in lines[1:]:
        parts += ["\n".rjust(line.start - end), line.text]
        end = line.start + len(line.text)
    span = first.start + head.start("id"), first.start + head.end("id")
    text = "".join(parts).rstrip()
    done = _is_done(head, lines) or _is_struck(text)
    return Item(head["id"], span, first.start + words, text, _mark(first, words), done, section)


def _is_done(head: re.Match[str], lines: list[Line]) -> bool:
    if "~~" in head["marks"]:
        return True
    if head["box"]:
        return head["box"].strip("[ ]\ufe0f") in ("x", "X", "✅", "✔", "☑", "✓")
    states = [line.text for line in lines[1:] if "status" in line.text[:20].lower()]
    return any(re.search(_DONE, text) for text in [lines[0].text, *states])


def _is_struck(text: str) -> bool:
    """A task that was dropped, and not one whose first words were replaced."""
    return text.startswith("~~") and not paths.names(text[2:].partition("~~")[2])


def _mark(line: Line, words: int) -> Span | None:
    """Among the tags or at the end of the line. Elsewhere the prose only speaks of it."""
    text = line.text
    for found in _PARALLEL.finditer(text) if "[P" in text or "[p" in text else ():
        start, end = found.span()
        if start < words or (len(text) - end < 80 and _is_last(text, start, end)):
            spaced = text[start - 1] == " " and text[end : end + 1] in " *:"
            return line.start + start - spaced, line.start + end
    return None


def _is_last(text: str, start: int, end: int) -> bool:
    is_denied = re.search(r"(?i)\b(?:not|no|non|never)[\W_]*$", text[max(0, start - 12) : start])
    return not is_denied and bool(re.fullmatch(_TRAILING, text[end:]))
