"""The tasks of a Markdown checklist. A format's `Dialect` says how it spells ids and marks."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from plangate.diagnostic import Fault, Place, Span
from plangate.prose import paths
from plangate.syntax import markdown
from plangate.syntax.markdown import BULLET, Line

# What stands between the id and the words, such as `**: [P] [US1] `.
_TAGS = re.compile(r"(?:[\s*_`~:.|\]✅\\–—-]|\[[^\[\]`]{1,30}\](?!\(|/)|\(P\d?\))*")
_ONLY_TAGS = r"(?>(?:[\s*|✅]|\[[^\[\]]*\]|\([^()]*\))*)"  # ` [US1] (20 min) |`
_DONE = r"(?i)✅|\[x\]|^[\W_]*status[\W_]*(?:done|completed?)\b"
_FILE_LABEL = r"(?i)[\W_]*(?:file|path|location)(?:s|\(s\))?\**:"
_DIVIDER = r"(?i)\*\*[^*]+\*\*:?\s*$|\W*checkpoint\b"  # `**Tests:**` or `> Checkpoint: it runs`


class Dialect(NamedTuple):
    """Its patterns are read in verbose mode."""

    id: str
    tags: str  # that may stand before the id
    parallel: str  # the mark of a task that may run beside its neighbours
    # From the id and the words after it, whether a line with no box and no heading is a task.
    is_bare_task: Callable[[str, str], bool]


class Task(NamedTuple):
    id: str
    span: Span  # of the id
    start: int  # of the text
    text: str  # from after the tags to the task's end. Fences and comments are blanked out
    parallel: Span | None  # the mark, with the space that should go with it
    done: bool
    section: int  # changes wherever a run of parallel tasks must end


def read(text: str, dialect: Dialect) -> list[Task]:
    """A task is a list item, a heading or a table's row that starts with an id."""
    lines = markdown.prose(text)
    heads = _heads(lines, dialect)
    parallel = re.compile(dialect.parallel, re.VERBOSE)
    tasks = []
    section = last_depth = at = 0
    while at < len(lines):
        line, end = lines[at], at + 1
        if at in heads:
            while end < len(lines) and end not in heads and _continues(lines, at, end, parallel):
                end += 1
            depth = line.indent // 2 + line.level
            if depth != last_depth:  # a task and its subtasks are not rivals
                section, last_depth = section + 1, depth
            tasks.append(_task(heads[at], lines[at:end], section, parallel))
        elif _divides(line, parallel):
            section += 1
        at = end
    return tasks


def without_repeats(tasks: Sequence[Task]) -> list[Task]:
    """Summaries and progress lists repeat tasks. The fullest wording is the task itself."""
    kept: dict[int, Task] = {}
    latest: dict[str, int] = {}
    for at, task in enumerate(tasks):
        first = kept.get(latest.get(task.id, -1))
        if first and _repeats(task, first):
            kept[latest[task.id]] = first._replace(done=first.done or task.done)
            continue
        if first and _repeats(first, task):
            task = task._replace(done=kept.pop(latest[task.id]).done or task.done)
        kept[at], latest[task.id] = task, at
    return list(kept.values())


def renumber(tasks: list[Task], path: str) -> Iterator[Fault]:
    """An agent runs both tasks of one id, so both are checked. The second gets `#2` added."""
    seen: dict[str, list[Task]] = {}
    for at, task in enumerate(tasks):
        twins = seen.setdefault(task.id.lower(), [])
        twins.append(task)
        if len(twins) > 1:
            name = f"{task.id}#{len(twins)}"
            tasks[at] = task._replace(id=name)
            yield Fault(
                f"{task.id} is also the id of an earlier task, so this one is shown as {name}",
                "give each task an id of its own",
                Place(path, span=task.span),
                [twins[0].id, name],
                [Place(path, span=twins[0].span, note="also used here")],
                sure=False,
            )


def _heads(lines: list[Line], dialect: Dialect) -> dict[int, re.Match[str]]:
    """The start of each task, as in `- [x] **Task 12`, by the index of its line."""
    pattern = re.compile(
        rf"""[ \t]*+ (?:\#{{1,6}}[ \t]++ | \|[ \t]*+)? (?:{BULLET})? \**+
        (?P<box> \[[^\]\n]{{0,2}}\] | [✅✔☑✓☐⬜❌⏳]\ufe0f? )? [ \t]*+
        (?>{dialect.tags}) (?:\#+[ ])?
        (?P<marks>[*_`~\[]*+) (?:Task:?[ ])? (?P<id>{dialect.id})""",
        re.VERBOSE,
    )
    heads = {at: head for at, line in enumerate(lines) if (head := pattern.match(line.text))}
    marked = {at: head for at, head in heads.items() if head["box"] or lines[at].level}
    # Notes on the order also start with ids, so bare lines count only where nothing else does.
    return marked or {
        at: head
        for at, head in heads.items()
        if dialect.is_bare_task(head["id"], lines[at].text[head.end() :])
    }


def _continues(lines: list[Line], first: int, at: int, parallel: re.Pattern[str]) -> bool:
    """Whether a line belongs to the task that starts at the first."""
    head, line = lines[first], lines[at]
    if head.level or line.level:
        return bool(head.level) and not 0 < line.level <= head.level
    if not line.text.strip() or line.indent > head.indent:
        return True
    follows_words = bool(lines[at - 1].text.strip())
    if re.match(_FILE_LABEL, line.text):
        return follows_words
    item = markdown.item(head)
    if item and not (item.box and item.text.startswith("#")):
        # A wrapped line need not be indented.
        return follows_words and bool(re.match(r"\s*[^\W\d]|\s*[`(]", line.text))
    return not _divides(line, parallel) and not line.text.startswith(("|", "---"))


def _divides(line: Line, parallel: re.Pattern[str]) -> bool:
    """A heading, a bold line that serves as one, a checkpoint, or a step that has no id."""
    if not line.text:
        return False
    if line.level or re.match(_DIVIDER, line.text):
        return True
    item = markdown.item(line)
    return bool(item and item.box and not line.indent and not parallel.search(item.text))


def _task(head: re.Match[str], lines: list[Line], section: int, parallel: re.Pattern[str]) -> Task:
    first = lines[0]
    tags = _TAGS.match(first.text, head.end())
    column = head.end() + (len(tags[0].rstrip("`*_.~\\")) if tags else 0)
    parts, end = [first.text[column:]], first.start + len(first.text)
    for line in lines[1:]:
        parts += ["\n".rjust(line.start - end), line.text]  # padded, so that offsets hold
        end = line.start + len(line.text)
    span = first.start + head.start("id"), first.start + head.end("id")
    text = "".join(parts).rstrip()
    mark = _parallel_mark(first, column, parallel)
    done = _is_done(head, lines, text)
    return Task(head["id"], span, first.start + column, text, mark, done, section)


def _is_done(head: re.Match[str], lines: list[Line], text: str) -> bool:
    # Struck words mean a dropped task, unless a file after them shows that they were replaced.
    is_struck = text.startswith("~~") and not paths.names(text[2:].partition("~~")[2])
    if is_struck or "~~" in head["marks"]:
        return True
    if head["box"]:
        return head["box"].strip("[ ]\ufe0f") in ("x", "X", "✅", "✔", "☑", "✓")
    states = [line.text for line in lines[1:] if "status" in line.text[:20].lower()]
    return any(re.search(_DONE, each) for each in [lines[0].text, *states])


def _parallel_mark(line: Line, column: int, parallel: re.Pattern[str]) -> Span | None:
    """Before the words' column or at the end of the line. Elsewhere the words only speak of it."""
    text = line.text
    for found in parallel.finditer(text):
        start, end = found.span()
        if start < column or (len(text) - end < 80 and _is_last(text, start, end)):
            if text[start - 1] == " " and text[end : end + 1] in " *:":
                start -= 1
            return line.start + start, line.start + end
    return None


def _is_last(text: str, start: int, end: int) -> bool:
    is_denied = re.search(r"(?i)\b(?:not|no|non|never)[\W_]*$", text[max(0, start - 12) : start])
    return not is_denied and bool(re.fullmatch(_ONLY_TAGS, text[end:]))


def _repeats(task: Task, original: Task) -> bool:
    """It names no file that the original lacks, and is no fuller."""
    names = [task.text[start:end] for start, end in paths.names(task.text)]
    if not names and (not task.parallel or (original.parallel and paths.names(original.text))):
        return True
    words, known = (set(re.findall(r"\w+", each.text.lower())) for each in (task, original))
    return all(name in original.text for name in names) and len(words & known) >= 0.8 * len(words)
