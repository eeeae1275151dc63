"""Open questions and decision ids in Markdown notes. A question mark alone opens nothing.

The notes are cut into entries: a heading, item, paragraph or row, with the lines that elaborate
it. An entry is open by its box, its answer, a mark such as TBD, or the heading above it.
"""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from plangate.prose import question_words as vocab
from plangate.prose.question_words import ListKind, normalised
from plangate.syntax.markdown import MARKER, Line, plain, tables

_DECISION_ID = r"(?i)[\W\d_]*+(?:x\]\W*+)?(?:Decision )?(D-?\d+)(?!\d)"  # - [x] D-12
_LABEL_LEVEL = 7  # a short line that serves as a heading ranks below every real one


class _NoteLine(NamedTuple):
    """A line that is not blank."""

    line: Line
    title: str  # without its bullet and emphasis
    words: str  # the title, normalised
    indent: int
    is_item: bool = False
    is_row: bool = False
    after_gap: bool = False


def decision_ids(lines: Sequence[Line]) -> Iterator[str]:
    """Ids that start a row, an item, a heading or a line."""
    for line in lines:
        if found := re.match(_DECISION_ID, line.text):
            yield found[1]


def open_in(lines: Sequence[Line], tables_only: bool) -> list[tuple[Line, str]]:
    """The line and the words of each open question, in order."""
    found: dict[Line, str] = {}
    answers: dict[Line, str | None] = {}
    for line, subject, answer in _rows(lines):
        answers[line] = answer
        if answer is not None and vocab.is_undecided(answer):
            is_empty_row = not answer.strip("-–— ") and vocab.is_nothing(normalised(subject))
            if not is_empty_row:
                found[line] = subject or line.text
    if not tables_only:
        found = dict(_open_entries(lines, answers)) | found
    return sorted(found.items(), key=lambda question: question[0].start)


def _rows(lines: Sequence[Line]) -> Iterator[tuple[Line, str, str | None]]:
    """Each row's subject, and its answer if the table has a column for that."""
    for _, run in groupby(lines, key=lambda line: "|" in line.text):
        # Dashes in the middle of a table only separate its rows, so only the first head counts.
        rows = [row for table in tables(list(run)) for row in (table.head, *table.rows)]
        column = _answer_column([normalised(cell) for cell in rows[0].cells]) if rows else None
        for line, cells in rows[1:]:
            if cells[0].startswith("**") and "?" not in cells[0] and not any(cells[1:]):
                continue  # the title of a group of rows
            subject = " ".join(filter(None, map(plain, cells[:column])))
            if column is None:
                yield line, subject, None
            else:
                yield line, subject, normalised(cells[column]) if column < len(cells) else ""


def _answer_column(head: list[str]) -> int | None:
    """The column of answers. In `ID | Decision | Choice` it is Choice: Decision is the subject."""
    for column, cell in enumerate(head):
        if re.fullmatch(vocab.ANSWER_HEAD, cell):
            is_subject = set(head[:column]) <= {"id", "#", "no", ""}
            chosen = [at for at, other in enumerate(head) if re.fullmatch(vocab.CHOICE, other)]
            return chosen[0] if is_subject and chosen else column
    return None


def _open_entries(
    lines: Sequence[Line], answers: dict[Line, str | None]
) -> Iterator[tuple[Line, str]]:
    for entry, kind in _entries(list(_note_lines(lines, answers))):
        first = entry[0]
        answer = answers[first.line] if first.is_row else None
        unticked = [each for each in entry if re.match(vocab.UNTICKED, each.title)]
        if unticked:
            for each in unticked:
                yield each.line, re.sub(vocab.UNTICKED, "", each.title, count=1).lstrip()
        elif answer is not None:
            if answer.endswith("?") and _is_no_answer(answer, kind):
                yield first.line, first.title
        elif _is_open(entry, kind):
            yield first.line, first.title


def _is_open(entry: list[_NoteLine], kind: ListKind) -> bool:
    texts = [each.words for each in entry]
    # Ticked or struck out at its start, or with a check mark after the question.
    if re.search(rf"^(?:{vocab.ID}\W*?)?(?:{vocab.TICKED}|~~|[✅✓✔])|[✅✓✔][^?✅✓✔]*+$", texts[0]):
        return False
    if _lists_questions(texts):
        return True
    answer = _last_answer(texts)
    if answer is not None:
        return _is_no_answer(answer, kind)
    asks = "?" in texts[0] or bool(re.match(r"q-?\d", texts[0]))
    for text in reversed(texts):  # the last mark counts
        if vocab.is_marked_settled(text) or re.match(vocab.TICKED, text):
            return False
        if vocab.is_marked_open(text, asks):
            return not vocab.is_marked_settled(texts[0])
    is_only_an_id = re.fullmatch(r"d-?\d+ ?:", " ".join(texts))
    return bool(is_only_an_id) or _is_listed(entry, kind)


def _is_no_answer(answer: str, kind: ListKind) -> bool:
    return vocab.is_undecided(answer) or (kind == "open" and answer.endswith("?"))


def _lists_questions(texts: list[str]) -> bool:
    """Whether the entry is "Unresolved: which store", or that label with questions below it."""
    for text, below in pairwise([*texts, ""]):
        if label := re.match(vocab.OPEN_LABEL, text):
            listed = text[label.end() :].strip() or below
            return not vocab.is_nothing(listed) and not vocab.is_marked_settled(listed)
    return False


def _last_answer(texts: list[str]) -> str | None:
    """The text of the last answer, which may start on the line below its label."""
    has_options = any(re.search(r"(?:^|\s)b:", text) for text in texts)  # then "A:" is one of them
    labels = vocab.ANSWER_LABEL if has_options else rf"{vocab.ANSWER_LABEL}|a\d*"
    answer = rf"(?:^|(?<=[?.—–→>-] ))(?:final )?(?:{labels})(?: \([^()]*+\))? ?:(.*)"
    for text, below in reversed(list(pairwise([*texts, ""]))):
        if found := re.search(answer, text):
            return found[1].strip() or ("" if re.match(vocab.OTHER_FIELD, below) else below)
    return None


def _is_listed(entry: list[_NoteLine], kind: ListKind) -> bool:
    """Whether its heading makes an entry open. Prose that asks nothing is an introduction."""
    first = entry[0]
    if kind != "open":
        return kind == "mixed" and first.words.endswith("?") and len(entry) == 1
    listed = first.line.level or first.is_item or first.is_row or re.match(vocab.ID, first.words)
    asks = any(re.search(vocab.ASKS, each.words) for each in entry)
    return bool(listed or asks) and not vocab.is_nothing(first.words)


def _note_lines(lines: Sequence[Line], rows: Container[Line]) -> Iterator[_NoteLine]:
    """The lines that are not blank. A code block or a table may be an answer, so each is a line."""
    for before, line in pairwise([Line("", 0), *lines]):
        text = line.text.lstrip("> \t")
        is_head = text.startswith("|") and line not in rows
        follows_code = not before.level and line.start > before.start + len(before.text) + 2
        if is_head or follows_code:
            yield _NoteLine(line, "", "block", indent=99)
        if text.strip() and not is_head:
            unmarked = re.sub(rf"^{MARKER}\s++", "", text)
            body = line.title if line.level else unmarked.strip("| ")
            words = normalised(body)
            if line.level and re.fullmatch(vocab.ANSWER, words):  # "## Answer" is "Answer:"
                words += ":"
            is_item, after_gap = unmarked != text, not before.text.strip()
            yield _NoteLine(line, plain(body), words, line.indent, is_item, line in rows, after_gap)


def _entries(notes: list[_NoteLine]) -> list[tuple[list[_NoteLine], ListKind]]:
    """The lines of each entry, with the kind of the list that it stands in."""
    found = []
    above: list[tuple[int, ListKind]] = [(0, "settled")]  # the enclosing headings, by level
    entry: list[_NoteLine] = []
    for note, following in zip_longest(notes, notes[1:]):
        if entry and _elaborates(entry, note):
            entry.append(note)
            continue
        kind = _kind_opened(note)
        if kind or note.line.level:
            level = note.line.level or _LABEL_LEVEL
            above = [heading for heading in above if heading[0] < level]
            above.append((level, kind or above[-1][1]))
        if kind or (note.line.level and _only_groups(note, following, above[-1][1])):
            entry = []
        else:
            entry = [note]
            found.append((entry, above[-1][1]))
    return found


def _kind_opened(note: _NoteLine) -> ListKind | None:
    """The kind of list that a heading opens, or a short label that serves as a heading."""
    if note.line.level:
        return vocab.list_kind(note.words)
    if note.is_item or note.is_row or note.indent or re.search(r"[.?]|: \S", note.words):
        return None
    is_label = note.line.text.rstrip().endswith((":", "**", "uestions"))
    return vocab.list_kind(note.words) if is_label and len(note.words) < 60 else None


def _only_groups(heading: _NoteLine, following: _NoteLine | None, kind: ListKind) -> bool:
    """Whether a heading only names a group of entries, and is not a question itself."""
    if _asks(heading):
        return False
    if kind != "open":
        return not vocab.is_marked_open(heading.words, asks=False)
    return bool(following and (following.line.level or (following.is_item and _asks(following))))


def _asks(note: _NoteLine) -> bool:
    return "?" in note.words or bool(re.match(rf"{vocab.ID}|{vocab.BOX}", note.words))


def _elaborates(entry: list[_NoteLine], note: _NoteLine) -> bool:
    """Whether the line belongs to the entry above it."""
    first, last = entry[0], entry[-1]
    if note.line.level:
        is_below = 0 < first.line.level < note.line.level
        return is_below and _asks(first) and not _asks(note) and _kind_opened(note) != "open"
    if note.is_row or first.is_row or re.match(rf"{vocab.ID}|q:", note.words):
        return False
    if first.line.level:
        return _kind_opened(note) != "open"
    if re.match(vocab.FIELD, note.words) or note.indent > first.indent:
        return True
    if _kind_opened(note) or re.match(vocab.BOX, note.words):
        return False
    # What a label such as "Decision:" announces may follow as a paragraph or a list.
    is_announced = re.fullmatch(vocab.FIELD, last.words) or (note.is_item and last.is_item)
    if is_announced and not first.is_item and "?" not in note.words:
        return True
    return not note.after_gap and not note.is_item
