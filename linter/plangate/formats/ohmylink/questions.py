"""Open questions and decision ids in Markdown notes. A question mark alone opens nothing."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from plangate.core.model import Question
from plangate.diagnostic import Place
from plangate.formats.ohmylink import outline, phrases, tables
from plangate.formats.ohmylink.phrases import ANSWERS, ID
from plangate.syntax.markdown import Line

_UNTICKED = r"(?:\[ \]|\[\](?= \w)|☐)\s*"
_TICKED = r"\[x\]|[☑☒]"
_NEXT_FIELD = r"(?:rationale|reason|why|owner|date|due|status|notes?|options|lý do):"


def decision_ids(lines: Sequence[Line]) -> Iterator[str]:
    """Ids that start a row, an item, a heading or a line."""
    for line in lines:
        if found := re.match(r"[\W\d_]*+(?:x\]\W*+)?(?:Decision )?(D-?\d+)(?!\d)", line.text, re.I):
            yield found[1]


def open_in(path: str, lines: Sequence[Line], tables_only: bool) -> list[Question]:
    rows = {row.line: row for row in tables.rows(lines)}
    found = {line: row.subject or line.text for line, row in rows.items() if row.is_undecided}
    if not tables_only:
        found = dict(_open_entries(lines, rows)) | found
    in_order = sorted(found, key=lambda line: line.start)
    return [Question(found[line], Place(path, span=line.span)) for line in in_order]


def _open_entries(
    lines: Sequence[Line], rows: dict[Line, tables.Row]
) -> Iterator[tuple[Line, str]]:
    for entry in outline.entries(lines, rows):
        first = entry.parts[0]
        row = rows.get(first.line) if first.is_row else None
        boxes = [(part, box) for part in entry.parts if (box := re.match(_UNTICKED, part.title))]
        if boxes:
            yield from ((part.line, part.title[box.end() :]) for part, box in boxes)
        elif row and row.answer is not None:
            if row.answer.endswith("?") and _is_no_answer(row.answer, entry):
                yield first.line, first.title
        elif _is_open(entry):
            yield first.line, first.title


def _is_open(entry: outline.Entry) -> bool:
    texts = [part.words for part in entry.parts]
    if re.search(rf"^(?:{ID}\W*?)?(?:{_TICKED}|~~|[✅✓✔])|[✅✓✔][^?✅✓✔]*+$", texts[0]):
        return False
    if _lists_questions(texts):
        return True
    if (answer := _answer(texts)) is not None:
        return _is_no_answer(answer, entry)
    asks = "?" in texts[0] or bool(re.match(r"q-?\d", texts[0]))
    for text in reversed(texts):  # the last word counts
        if phrases.is_marked_settled(text) or re.match(_TICKED, text):
            return False
        if phrases.is_marked_open(text, asks):
            return not phrases.is_marked_settled(texts[0])
    return bool(re.fullmatch(r"d-?\d+ ?:", " ".join(texts))) or _is_listed(entry)


def _is_no_answer(answer: str, entry: outline.Entry) -> bool:
    return phrases.is_undecided(answer) or (entry.section == "open" and answer.endswith("?"))


def _lists_questions(texts: list[str]) -> bool:
    """For "Unresolved: which store", or that label with its questions below it."""
    for text, below in pairwise([*texts, ""]):
        label, colon, rest = text.partition(":")
        if colon and re.fullmatch(r"(?:open|unresolved) questions?|unresolved|unanswered", label):
            listed = rest.strip() or below
            return not phrases.is_nothing(listed) and not phrases.is_marked_settled(listed)
    return False


def _answer(texts: list[str]) -> str | None:
    """The last one given. It may start on the line below its label."""
    is_choice = any(re.search(r"(?:^|\s)b:", text) for text in texts)  # then "A:" is an option
    labels = rf"{ANSWERS}|resolved|answered|decided" + r"|a\d*" * (not is_choice)
    label = rf"(?:^|(?<=[?.—–→>-] ))(?:final )?(?:{labels})(?: \([^()]*+\))? ?:(.*)"
    for text, below in reversed(list(pairwise([*texts, ""]))):
        if found := re.search(label, text):
            return found[1].strip() or ("" if re.match(_NEXT_FIELD, below) else below)
    return None


def _is_listed(entry: outline.Entry) -> bool:
    """Under an open-questions heading, prose that asks nothing is only an introduction."""
    first = entry.parts[0]
    if entry.section != "open":
        return entry.section == "mixed" and first.words.endswith("?") and len(entry.parts) == 1
    listed = first.line.level or first.is_item or first.is_row or re.match(ID, first.words)
    asks = any(phrases.wonders(part.words) for part in entry.parts)
    return bool(listed or asks) and not phrases.is_nothing(first.words)
