"""Which lines of a checklist start a task, even one with a typo in its box or its id."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from plangate.prose import paths
from plangate.syntax import markdown
from plangate.syntax.document import Document
from plangate.syntax.markdown import BULLET, Line

# What stands between the id and the words, such as `**: [P] [US1] `.
TAGS = r"(?:[\s*_`~:.|\]✅\\–—-]|\[[^\[\]`]{1,30}\](?!\(|/)|\(P\d?\)|\[P\b|P\]|P(?= [A-Z\[]))*"
# What a task has in the place of an id, as in `TASK-7 Add`, `**TXXX** [P]` or `T 007 [P]`.
_OTHER_ID = r"""(?x) [*`]*+ (?:
    ([A-Z][A-Z-]*+ \d[\w.-]* | T-[A-Z][A-Z-]*) \b
    | (?![A-Z]?[a-z]++[ ]\[) ([\w.?\#-]{1,12} (?:[ ]\d++[a-z]?)?) (?=[*`:]*+[ ]?\[P\])
)"""
# A line that starts with a box, whole or broken, or with marks and then a word that has a digit.
_ODD = r"[\W\d]{0,20}?\[[ xX~/-]\]|(?>(?:\W|[xX]\b)*)[A-Za-z-]{0,10}+\d"


class Dialect(NamedTuple):
    """How a format writes its tasks. The patterns are read in verbose mode."""

    id: str
    tags: str  # those allowed before the id, such as `[P]`
    parallel: str  # the mark of a task that may run beside its neighbours
    # From the id and the words after it, whether a line with no box and no heading is a task.
    is_bare_task: Callable[[str, str], bool]
    every_box: bool = False  # a box with no id is a task wherever it stands


class Head(NamedTuple):
    """The start of a task, as in `- [x] **Task 12`."""

    id: str
    start: int  # the columns of the id, or of the box where there is no id
    end: int
    box: str


def head_of(line: Line, dialect: Dialect) -> Head | None:
    """The start of a list item, heading, table row or plain line that begins with an id."""
    found = _pattern(dialect).match(line.text)
    return _head(found) if found else None


def heads_in(text: str, lines: list[Line], dialect: Dialect) -> dict[int, Head]:
    """The start of each task, by the index of its line."""
    match, is_odd = _pattern(dialect).match, re.compile(_ODD).match
    found: dict[int, Head] = {}
    odd: set[int] = set()  # the lines that may be tasks, though not written as the others are
    for at, (words, _, _) in enumerate(lines):
        if not words or (words[0] == " " and _is_code(lines, at)):
            continue
        if head := match(words):
            found[at] = _head(head)
        elif is_odd(words):
            odd.add(at)
    marked = {at: head for at, head in found.items() if head.box or lines[at].level}
    # Notes on the order also start with ids, so a line with no box counts only if none has one.
    plain = marked or {
        at: head
        for at, head in found.items()
        if dialect.is_bare_task(head.id, lines[at].text[head.end :])
    }
    if not plain and not dialect.every_box:
        return {}
    ids = {head.id for head in plain.values()}
    odd.update(at for at, head in found.items() if head.id not in ids)
    return _IrregularTasks(text, lines, plain, dialect).added(odd) if odd else plain


def unjoined(lines: Iterable[Line], dialect: Dialect) -> list[Line]:
    """Splits a line where a task follows other words on it, as after a lost line end."""
    found: list[Line] = []
    for line in lines:
        if "] " in line.text and _has_late_box(line.text):
            found += _split_at_boxes(line, dialect)
        else:
            found.append(line)
    return found


def _has_late_box(text: str) -> bool:
    """Whether a line has a checkbox after the place where its own would be."""
    rest = text.lstrip()[2:]
    return " [ ] " in rest or " [x] " in rest or " [X] " in rest


def _split_at_boxes(line: Line, dialect: Dialect) -> Iterator[Line]:
    cuts = [0]
    for box in re.finditer(rf"(?x)[-*][ ]\[[ xX]\][ ][*]*+(?:{dialect.id})", line.text):
        before = line.text[max(cuts[-1], box.start() - 1000) : box.start()]
        is_quoted = before.count("`") % 2 or before.count('"') % 2
        if before.strip() == "```" or (not is_quoted and re.search(r"\w\w", before)):
            cuts.append(box.start())
    for start, end in pairwise([*cuts, len(line.text)]):
        yield Line(line.text[start:end], line.start + start, 0 if start else line.level)


def _is_code(lines: list[Line], at: int) -> bool:
    """Whether a line is an indented example, below a line that announces it and a blank one."""
    if at < 2 or not lines[at].text.startswith("    ") or lines[at - 1].text.strip():
        return False
    return bool(re.match(r"(?i)(?=\w).*\b(?:example|e\.g|format)\b.*:\s*$", lines[at - 2].text))


def _head(found: re.Match[str]) -> Head:
    return Head(found["id"], *found.span("id"), found["box"] or "")


@cache
def _pattern(dialect: Dialect) -> re.Pattern[str]:
    return re.compile(
        rf"""[ \t]*+ (?:\#{{1,6}}[ \t]++ | \|[ \t]*+)? (?:{BULLET})? \**+
        (?P<box> \[[^\]\n]{{0,2}}\] | [✅✔☑✓☐⬜❌⏳]\ufe0f? )? [ \t]*+
        (?>{dialect.tags}) (?:\#+[ ])?
        [*_`~\[]*+ (?:Task:?[ ])? (?P<id>{dialect.id})""",
        re.VERBOSE,
    )


class _IrregularTasks:
    """Tasks that are not written as the others are: with no box, a broken one, or no id."""

    def __init__(
        self, text: str, lines: list[Line], heads: dict[int, Head], dialect: Dialect
    ) -> None:
        self._document = Document("", text)
        self._lines = lines
        self._heads = heads
        self._dialect = dialect
        self._last: Head | None = None
        self._ids = Counter(head.id.lower() for head in heads.values())
        self._parallel = re.compile(dialect.parallel, re.VERBOSE)
        # Any marks before the id, as in `> -[ x ] T012`, but none that opens a quotation.
        self._loose = re.compile(
            rf"""\s*+ (?P<box>(?:[^\w`"']|[xX]\b){{0,20}}?) (?>{dialect.tags})
            (?P<id>{dialect.id})""",
            re.VERBOSE,
        )

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(_stem, self._ids))

    def added(self, odd: set[int]) -> dict[int, Head]:
        """The usual heads, plus a head for each of the `odd` lines that is a task."""
        heads = dict(self._heads)
        above = None  # the first line of the task whose list or section is still running
        unseen = 0  # the first line not yet tested for ending that task
        for at in sorted({*odd, *heads}):
            if at in odd:
                if above and any(self._ends(above, each) for each in range(unseen, at)):
                    above = None
                if head := self._irregular_head(at, above):
                    heads[at] = head
                unseen = at
            if at in heads:
                above, self._last, unseen = self._lines[at], heads[at], at + 1
        return heads

    def _ends(self, above: Line, at: int) -> bool:
        """Whether a line ends the list item or the section of the task above it."""
        line = self._lines[at]
        if not line.text.strip():
            return False
        if above.level or line.level:
            return 0 < line.level <= above.level or not above.level
        is_wrapped = self._lines[at - 1].text.strip() and line.text.lstrip()[0].isalpha()
        return line.indent <= above.indent and not is_wrapped

    def _irregular_head(self, at: int, above: Line | None) -> Head | None:
        line = self._lines[at]
        head = head_of(line, self._dialect)
        if not head and (loose := self._loose.match(line.text)):
            head = _head(loose)
        item = None if head else markdown.item(line)
        if not head and not (item and item.box):
            return None
        is_inside = bool(above and (above.level or line.indent > above.indent + 1))
        is_beside = not is_inside and (bool(above) or at + 1 in self._heads)
        if head:
            return head if self._is_task(head, line, is_inside, is_beside) else None
        if not item or not item.text or is_inside:
            return None
        head = self._without_id(line, item)
        is_work = self._is_parallel(head, line) and paths.names(item.text)
        is_step = is_beside and self._is_original(self._heads.get(at + 1) or self._last)
        return head if is_step or is_work or self._dialect.every_box else None

    def _is_original(self, head: Head | None) -> bool:
        """Whether a task's id is no repeat or range, as those of a closing checklist are."""
        name = head.id.lower() if head else ""
        return self._ids[name] < 2 and name.partition("-")[2] not in self._ids

    def _is_task(self, head: Head, line: Line, is_inside: bool, is_beside: bool) -> bool:
        """Whether an odd line is a task. With a known id, or the parent of one, it is a note."""
        name, words = head.id.lower(), line.text[head.end :]
        if name in self._ids or name in self._stems or (_stem(name) in self._ids and not is_beside):
            return False
        if self._is_parallel(head, line):
            return True
        if is_inside or not self._dialect.is_bare_task(head.id, words):
            return False
        return is_beside or bool(markdown.item(line) and paths.names(words))

    def _without_id(self, line: Line, item: markdown.Item) -> Head:
        other = re.compile(_OTHER_ID).match(line.text, item.column)
        if other:
            group = 1 if other[1] else 2
            return Head(other[group], *other.span(group), item.box)
        start = line.text.index(item.box)
        number, _ = self._document.position(line.start)
        return Head(f"line-{number}", start, start + len(item.box), item.box)

    def _is_parallel(self, head: Head, line: Line) -> bool:
        tags = re.compile(TAGS).match(line.text, head.end)
        return bool(tags and self._parallel.search(line.text, 0, tags.end() + 1))


def _stem(name: str) -> str:
    """`t012` for `t012a`, `t012.1` and `t012-t015`."""
    found = re.match(r"\D*\d+", name)
    return found[0] if found else name
