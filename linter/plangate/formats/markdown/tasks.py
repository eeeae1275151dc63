"""The numbered tasks of a Markdown plan, and the labelled fields of each."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Fault, Place, Span
from plangate.formats import checklist
from plangate.formats.checklist.repeats import renumbered
from plangate.formats.checklist.unclosed import uncovered
from plangate.prose import file_lists, paths, task_fields
from plangate.prose.task_fields import NUMBER, is_other_label, label_of, written
from plangate.syntax import markdown
from plangate.syntax.markdown import BULLET, Block, Line

_LONGEST_VALUE = 5000  # past this, a wrapped line is a value of its own
_LONGEST_REMARK = 3  # lines
_REST = r"(?![\w'’]) [*_]*+ (?P<stop>[ ]?[.:：)—–-])? [*_\s]*+ (?P<mark>\(P\)[ ]?)?"
_BOX = r"\\?\[ (?P<box>[ xX~/-]{0,3}) \\?\] (?P<optional>\\?\*(?!\*))?"
# `### Task 2: Title` or `- [ ] **U2. Title**`
_NAMED = rf"""(?xi) [^\w\[|`"]*+ (?:\d+\.[ ])? (?:{_BOX})? [^\w`"]*+
    (?: (?P<word>Task|Unit|Iteration)\W{{0,2}} | (?=U\d) ) (?P<id>U?{NUMBER}) {_REST}"""
# `- [ ]* 2.1 Title`
_BOXED = rf"(?x) [^\w\[|`]*+ (?:\d+\.[ ])? {_BOX} [\s*]*+ (?P<id>{NUMBER}) {_REST}"
# `## 2. Title` or `2. Title`
_NUMBERED = rf"(?x) (?:\#++[ ]++)? \**+ (?P<id>{NUMBER}) (?=[.:)]|(?<=\.\d)) {_REST}"
# `## Step 2: Title`
_STEP = rf"(?xi) \#++[ ]++ \**+ (?P<word>Step)[ ] (?P<id>{NUMBER}) {_REST}"
# `## ✅ Task 2: Title` or `## Task 2: Title ✅ DONE`. Elsewhere the sign may be one of the words.
_MARKED_DONE = r"(?i)^[\W_]*✅|✅[\s*(]*+(?:done|completed?)[\W\d]*$"
_A_STEP = r"(?i)\W*+(?:x\W++)?Step ?\d"
_BULLETED = rf"\s*{BULLET}"
_PATHS = r"\s*(?:[|`]|[\w-]*+[./]\w)"
_TABLE_RULE = r"\s*\|?[ :]*+-[ :-]*+\|[ :|-]*$"
_LISTED = r"(?m)^(?:<!--)?[ *-]*+(?:Files?|Depends on|Dependencies|Create|Modify)\**:"
# For the tasks that a broken fence hides.
_DIALECT = checklist.Dialect(
    id=rf"U?{NUMBER}",
    tags=r"[*]*+(?:Task|Unit)[ ] | [*]*+(?=U\d++[.:]) | (?<=\][ ]) | (?<=\])\*[ ]",
    parallel=r"\(P\)",
    is_bare_task=lambda name, words: words.startswith((".", ":")),
)


class Field(NamedTuple):
    name: str
    label: Line
    start: int  # of its value
    values: list[Line]  # the rest of the label's line, and the list or the lines below it

    @property
    def end(self) -> int:
        return (self.values or [self.label])[-1].span[1]


class Entry(NamedTuple):
    task: checklist.Task
    lines: Sequence[Line]
    end: int  # the offset, past any fence
    word: str  # before its number, such as "Task"
    box: Span | None  # between the brackets
    is_optional: bool
    fields: list[Field]

    @property
    def id(self) -> str:
        return self.task.id

    @property
    def title(self) -> str:
        return self.task.text.partition("\n")[0].replace("**", "").strip()

    def values(self, *names: str) -> list[Line]:
        return [value for field in self.fields if field.name in names for value in field.values]


class Outline(NamedTuple):
    entries: list[Entry]
    faults: dict[str, list[Fault]]
    lines: list[Line]
    blocks: list[Block]


def read(path: str, text: str, prefers_boxes: bool = False) -> Outline:
    """Reads the tasks with the first pattern that finds any. Other numbered lines are steps."""
    checklist.limit(text)
    lines, blocks = markdown.split(text)
    lines, invalid = uncovered(path, text, (lines, blocks), _DIALECT)
    entries: list[Entry] = []
    for opener in (_BOXED, _NAMED) if prefers_boxes else (_NAMED, _BOXED, _STEP, _NUMBERED):
        entries = _entries(lines, re.compile(opener), len(text))
        if entries:
            break
    fences = {block.span[0]: block for block in blocks if block.opener != "<!--"}
    for field in (field for entry in entries for field in entry.fields):
        if fences and field.name == "files" and "file" in field.label.text.lower():
            field.values[:0] = _fenced(text, field.start, fences)
    tasks, duplicates = renumbered(path, [entry.task for entry in entries])
    if duplicates:
        entries = [entry._replace(task=task) for entry, task in zip(entries, tasks, strict=True)]
    invalid = invalid or list(_hidden_fields(path, text, blocks))
    invalid += checklist.merge_markers(path, lines, tasks)
    invalid += [fault for entry in entries for fault in _unnumbered(path, entry)]
    return Outline(entries, {"invalid-file": invalid, "duplicate-id": duplicates}, lines, blocks)


def _entries(lines: list[Line], opener: re.Pattern[str], size: int) -> list[Entry]:
    """The tasks that a pattern opens. A line with no box and no heading needs a field to count."""
    heads = {at: head for at, line in enumerate(lines) if (head := opener.match(line.text))}
    marked = {at for at in heads if lines[at].level or heads[at].groupdict().get("box") is not None}
    if opener.pattern in (_STEP, _NUMBERED):  # any document has numbered sections and lists
        heads = {at: heads[at] for at in marked} or heads
        entries = list(_cut(lines, heads, size))
        return entries if any(entry.fields for entry in entries) else []
    ids = {heads[at]["id"] for at in marked}
    heads = {at: head for at, head in heads.items() if at in marked or head["id"] not in ids}
    ids = {head["id"] for head in heads.values() if head["stop"]}
    heads = {at: h for at, h in heads.items() if at in marked or h["stop"] or h["id"] not in ids}
    entries = list(_cut(lines, heads, size))
    tried = zip(heads, entries, strict=True)
    kept = [at for at, entry in tried if at in marked or _leads_fields(entry, heads[at])]
    if len(kept) < len(heads):
        entries = list(_cut(lines, {at: heads[at] for at in kept}, size))
    # A list of progress repeats the tasks that have headings.
    headed = {entry.id for entry in entries if entry.task.is_heading}
    return [e for e in entries if e.task.is_heading or e.fields or e.id not in headed]


def _leads_fields(entry: Entry, head: re.Match[str]) -> bool:
    following = next((line for line in entry.lines[1:] if line.text.strip()), None)
    if not entry.fields or not following:
        return False
    return bool(head["stop"] or label_of(following.text) or is_other_label(following.text))


def _cut(lines: list[Line], heads: dict[int, re.Match[str]], size: int) -> Iterator[Entry]:
    for at, head in heads.items():
        end = at + 1
        while end < len(lines) and end not in heads:
            if lines[end].level and _ends(lines[at], lines[end]):
                break
            end += 1
        yield _entry(head, lines[at:end], lines[end].start if end < len(lines) else size)


def _ends(first: Line, line: Line) -> bool:
    """Whether a heading ends a task. Inside one, `# words` is a comment that left its fence."""
    if line.level == 1:
        return first.level == 1
    return line.level <= (first.level or 6) and not label_of(line.text)


def _entry(head: re.Match[str], lines: list[Line], end: int) -> Entry:
    first, parts = lines[0], head.groupdict()
    text = markdown.joined(lines, head.end())

    def span(group: str) -> Span:
        return first.start + head.start(group), first.start + head.end(group)

    box = span("box") if parts.get("box") is not None else None
    if box:
        is_done = "x" in head["box"].lower()
    else:
        is_marked = "✅" in first.text and bool(re.search(_MARKED_DONE, first.text))
        is_done = is_marked or ("[x]" in text.lower() and _has_ticked_steps(lines[1:]))
    mark = span("mark") if head["mark"] else None
    start = first.start + head.end()
    task = checklist.Task(
        head["id"], span("id"), start, text, mark, is_done, 0, "", first.level > 0
    )
    word, is_optional = parts.get("word") or "", bool(parts.get("optional"))
    return Entry(task, lines, end, word, box, is_optional, list(_fields(lines)))


def _has_ticked_steps(lines: list[Line]) -> bool:
    """Whether a task has steps with boxes, and all its boxes are ticked."""
    steps = [line for line in lines if re.match(_A_STEP, line.text)]
    if not steps or not all(item and item.box for item in map(markdown.item, steps)):
        return False
    return all(item.box.lower() == "[x]" for item in map(markdown.item, lines) if item and item.box)


def _fields(lines: list[Line]) -> Iterator[Field]:
    end = 0  # of the field above, whose list may have items such as `Create:`
    for at, line in enumerate(lines):
        label = label_of(line.text) if at and line.text and line.start >= end else None
        if label:
            name, column = label
            values = [Line(line.text[column:], line.start + column)]
            may_wrap = bool(values[0].text)
            for value, is_item in _below(lines, at, name, is_empty=not may_wrap):
                if may_wrap and not is_item and len(values[-1].text) < _LONGEST_VALUE:
                    above = values[-1]
                    padded = above.text.ljust(value.start - above.start)  # so that offsets hold
                    values[-1] = Line(padded + value.text, above.start)
                else:
                    values.append(value)
                    may_wrap = is_item
            field = Field(name, line, line.start + column, _without_table_head(values))
            end = field.end
            yield field


def _without_table_head(values: list[Line]) -> list[Line]:
    rules = [at for at, value in enumerate(values) if _is_table_rule(value.text)]
    head = {*rules, *(at - 1 for at in rules)}
    return [value for at, value in enumerate(values) if value.text.strip() and at not in head]


def _is_table_rule(text: str) -> bool:
    return "|" in text and bool(re.match(_TABLE_RULE, text))


def _fenced(text: str, at: int, fences: dict[int, Block]) -> list[Line]:
    """The lines in a fence that is the next thing after an offset."""
    gap = text[at : at + 80]
    starts = range(at, at + len(gap) - len(gap.lstrip()) + 1)
    fence = next((fences[start] for start in starts if start in fences), None)
    inside = list(markdown.raw_lines(text, *fence.span))[1:] if fence and fence.closed else []
    return [line for line in inside if line.text.strip("`~ \t")]


def _below(lines: list[Line], first: int, name: str, is_empty: bool) -> Iterator[tuple[Line, bool]]:
    """The lines of a field below its label, each with whether it starts a list item."""
    label, after_blank = lines[first], False
    indent = label.indent
    resume = 0  # past a list of files that are not written
    for at in range(first + 1, len(lines)):
        line = lines[at]
        if at < resume:
            continue
        if not line.text.strip():
            after_blank = True
            continue
        if line.level or markdown.is_break(line):
            return
        known = label_of(line.text)
        is_entry = name == "files" and known and known[0] == "files" and not _is_list(line)
        if known and not is_entry:
            return
        is_inside = line.indent > indent
        if not is_inside and not is_entry and is_other_label(line.text):
            return
        item = markdown.item(line)
        if item and item.box and "Step" in item.text:
            return
        if item and not is_inside and re.match(_BULLETED, label.text):  # the label's sibling
            return
        if not item and not is_inside and _is_new_paragraph(line, name, is_empty, after_blank):
            if after_blank or not _is_remark_in_list(lines, at) or file_lists.rules_out(line.text):
                return
            continue
        after_blank = is_empty = False
        if name == "files" and _starts_list(lines, at):
            resume = _past_unwritten(lines, at)
            if resume > at:
                continue
        column = item.column if item else 0
        yield Line(line.text[column:], line.start + column), bool(item)


def _is_new_paragraph(line: Line, name: str, is_empty: bool, after_blank: bool) -> bool:
    """Whether a line that is no list item ends the field above it."""
    if name != "files":
        return after_blank
    if is_empty:  # a table or a line of paths may stand apart from its label
        return after_blank and not re.match(_PATHS, line.text)
    if _ends_in_colon(line) and file_lists.is_other_field(line.text):
        return True
    is_sentence = re.match(r"\s*[A-Z][a-z]* \w", line.text)
    return after_blank or bool(is_sentence and not written(line.text))


def _is_remark_in_list(lines: Sequence[Line], at: int) -> bool:
    """Whether a line is a sentence between two listed files. Any other starts a new list."""
    following = markdown.item(lines[at + 1]) if at + 1 < len(lines) else None
    if not following or not markdown.item(lines[at - 1]):
        return False
    remark = lines[at].text.rstrip("* ")
    if not remark.endswith(".") or not task_fields.is_only_files(following.text):
        return False
    return not file_lists.introduces(remark) or file_lists.may_lead_to_written(remark)


def _starts_list(lines: Sequence[Line], at: int) -> bool:
    """Whether a line ends in a colon, or has a list item right below it."""
    is_above_item = at + 1 < len(lines) and markdown.item(lines[at + 1]) is not None
    return is_above_item or _ends_in_colon(lines[at])


def _ends_in_colon(line: Line) -> bool:
    return line.text.rstrip("*_ ").endswith(":")


def _past_unwritten(lines: Sequence[Line], first: int) -> int:
    """Where the list under a line such as "Read only:" ends. For any other line, its own index."""
    lead = lines[first]
    is_item = markdown.item(lead) is not None
    if not file_lists.rules_out(lead.text) or task_fields.lists_no_change(lead.text):
        return first
    # A sentence right below the label is an aside. Or else the task would have no files.
    is_first = first > 0 and label_of(lines[first - 1].text) and _ends_in_colon(lines[first - 1])
    if is_first and lead.text.rstrip().endswith(".") and not file_lists.introduces(lead.text):
        return first
    # Words beside a file are about that file, and not about the list below it.
    names_file = paths.tokens(lead.text) or written(_words(lead).text)
    if names_file and (is_item or not _ends_in_colon(lead)):
        return first
    covers_siblings = not is_item or _ends_in_colon(lead)
    for at in range(first + 1, len(lines)):
        line = lines[at]
        if not line.text.strip():
            continue
        if line.level or line.indent < lead.indent or label_of(line.text):
            return at
        if line.indent > lead.indent:
            covers_siblings = not is_item
        elif not covers_siblings:
            return at
        elif _is_sub_label(line) and (is_item or not markdown.item(line)):
            return at  # a label in the list itself only groups its entries
    return len(lines)


def _is_sub_label(line: Line) -> bool:
    """Whether a line starts a new group, and is not the end of a wrapped sentence."""
    if is_other_label(line.text):
        return True
    return _ends_in_colon(line) and not _words(line).text.lstrip()[:1].islower()


def _words(line: Line) -> Line:
    """The line without its bullet."""
    item = markdown.item(line)
    return Line(line.text[item.column :], line.start + item.column) if item else line


def further_files(entry: Entry) -> Iterator[Line]:
    """Listed files that a sub-label or some lines of prose part from a `Files` list."""
    for field in entry.fields:
        if field.name == "files":
            below = bisect_right(entry.lines, field.end, key=lambda line: line.start)
            listed = [field.label, *field.values]
            has_new = any(file_lists.heads_new_files(line.text) for line in listed)
            yield from _files_from(entry.lines, below, not field.values, has_new)


def _files_from(lines: Sequence[Line], first: int, is_empty: bool, has_new: bool) -> Iterator[Line]:
    """The entries from a line onwards, up to the next field or to prose about something else."""
    prose = 0  # lines in a row
    resume = 0  # past a list of files that are not written
    for at in range(first, len(lines)):
        line, words = lines[at], _words(lines[at])
        if at < resume or not line.text.strip():
            continue
        if label_of(line.text) or markdown.is_break(line) or file_lists.is_other_field(words.text):
            return
        if not markdown.item(line) and _is_remark_in_list(lines, at):
            continue  # "Do not change the API." may be about the file above or those below
        if has_new and file_lists.heads_existing_files(words.text):
            continue
        has_new = has_new or file_lists.heads_new_files(words.text)
        if file_lists.is_background(words.text) and not is_empty:
            return
        resume = _past_unwritten(lines, at)
        if resume > at:
            continue
        if task_fields.is_only_files(words.text):
            prose, is_empty = 0, False
            yield words
            continue
        prose += 1
        is_field = is_other_label(line.text) and not file_lists.is_label(words.text)
        # Below an empty `Files:`, a sentence need not say that the files are written.
        may_lead = (is_empty and prose == 1) or file_lists.may_lead_to_written(words.text)
        if is_field or not may_lead or prose > _LONGEST_REMARK:
            return


def _is_list(label: Line) -> bool:
    """Whether a label starts a list of files, as `Files:` does. `Modify:` may be in one."""
    return bool(re.match(r"(?i)\W*+files?\b", label.text))


def _hidden_fields(path: str, text: str, blocks: list[Block]) -> Iterator[Fault]:
    """Warnings for fields in an unclosed block. A `markdown` fence may only seem unclosed."""
    for opener, span, is_closed in blocks:
        if is_closed or opener.lstrip("`~ ") in ("markdown", "md"):
            continue
        if re.search(_LISTED, text[slice(*span)]):
            kind = "comment" if opener == "<!--" else "code fence"
            message = f"this {kind} is not closed, and hides files or dependencies"
            place = Place(path, span=(span[0], span[0] + len(opener)))
            yield Fault(message, f"close the {kind}, or delete its mark", place, sure=False)


def _unnumbered(path: str, entry: Entry) -> Iterator[Fault]:
    """Warnings for boxes with no number at the level of a numbered one, likely meant as tasks."""
    first = entry.lines[0]
    for line in entry.lines[1:] if entry.box and not entry.word else ():
        item = markdown.item(line) if line.indent <= first.indent else None
        if item and item.box == "[ ]":
            message = f"this task has no number, so it was read as part of {entry.id}"
            yield Fault(message, "give it a number", Place(path, span=line.span), sure=False)
