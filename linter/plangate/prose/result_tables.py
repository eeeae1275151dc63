"""What the rows of a report's table say of a journey or a criterion."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from plangate.prose import expectations, measures, notes
from plangate.prose.note_words import SEEN
from plangate.prose.notes import Topic
from plangate.prose.result_lines import UPPER_VERDICT, Weight
from plangate.prose.result_titles import PART
from plangate.prose.verdict_words import (
    NOT_CHECKED,
    Stated,
    is_alone,
    is_upper_verdict,
    label_kind,
    parse_verdict,
    verdict_of,
    worst,
)

# What a column is for:
#   verdict   each cell must hold a verdict
#   status    titled Status or Result, but with no pass in it, so perhaps the product's own
#   expected  what should have happened, to be compared with `actual`
#   earlier   another run, which is not read
#   other     anything else, which may hold a reservation
_Column = Literal["verdict", "status", "expected", "actual", "earlier", "other"]

_JOURNEYS = r"(?i)\b(?:journey|scenario|flow|test|feature|case)s?\b"
_EARLIER = r"(?i)\b(?:expect\w*|previous|prior|before|last|baseline|first|initial)\b"
_YES_OR_NO = r"(?i)(?:criteri\w+ )?(?:pass(?:ed)?|met|ok|match(?:es)?|within \w+|verified)\W*+"
_ANSWERS: dict[str, Stated] = {"yes": "PASS", "y": "PASS", "no": "FAIL", "n": "FAIL"}
# In a column with such a title, "OK" is a remark or the product's own word.
_REMARKS = r"(?i)\b(?:note|comment|detail|remark|observation|evidence|proof|response|output)s?\b"
_CRITERION = r"(?i)\b(?:criterion|criteria|check|requirement)\W*+$"
_EVIDENCE = r"(?i)\b(?:evidence|proof)\b"
_STATE = r"(?i)\b(?:status|state|http|response)\b"
_MUST_BE_ZERO = (
    r"(?i)fail(?:ed|ures)?|skipped|blocked|not run|flaky|retries|(?:issue|defect|bug|caveat)s?"
)
_TOTAL = r"(?i)total|runs|checks|tests|criteria|steps|assertions|cases"
_WAS_RUN = r"(?i)(?:run|ran|tested|checked|executed|verified|complete\w*|real)\b"
_NOTHING = r"(?i)[\s(—–-]*+(?:none|n/?a|nil|no)?[\s.)]*+"
# Titles of columns that say what was to be done, when or by whom, and not how it went.
_PLANNED = r"""(?ix)
    ^\W*+$ | \b(?: criteri\w+ | descri\w+ | steps? | goal | action | request | check | command
    | what\ (?:was\ |i\ )?(?:tested|checked|done|did) | endpoint | url | route | id | no | name
    | scenario | journey | priority | severity | time | duration | date | tester | owner | by
    | platform | browser | device | viewport | role | metric | input | spec
    | requirements? )\b"""


class RowResult(NamedTuple):
    value: Stated
    weight: Weight = "own"


class Table:
    def __init__(self, head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self._head = head
        texts: list[list[str]] = [[] for _ in head]
        for row in rows:
            for column, text in zip(texts, row, strict=False):
                column.append(text)
        self._columns = [_column(title, each) for title, each in zip(head, texts, strict=True)]
        self._compared = self._expected_and_actual(texts)
        titled = [at for at, title in enumerate(head) if _is_titled_verdict(title)]
        self.has_verdicts = any(self._columns[at] == "verdict" for at in titled)
        self.journey_columns = [
            at
            for at, title in enumerate(head)
            if re.search(_JOURNEYS, title) and not label_kind(title)
        ]
        has_parts = any(PART.match(title) or title.lower() == "fact" for title in head)
        self.is_of_criteria = has_parts and not self.journey_columns
        self._is_of_results = has_parts or bool(self._compared or (titled and self.journey_columns))
        self._is_of_results |= "verdict" in map(label_kind, head)

    def _expected_and_actual(self, texts: list[list[str]]) -> list[tuple[int, int]]:
        """The pairs of columns to compare.

        If no column is titled Actual, it is the Result column or the numbers beside Expected.
        """
        expected, actual = self._columns_of("expected"), self._columns_of("actual")
        if not actual and self._columns_of("verdict"):
            actual = [at for at in self._columns_of("status") if self._head[at].lower() == "result"]
        if expected and not actual:
            beside = [at for at in self._columns_of("other") if abs(at - expected[0]) == 1]
            actual = [at for at in reversed(beside) if _is_measured(self._head[at], texts[at])]
        for at, title in enumerate(self._head[1:]):  # `| Runs | Passed |`
            is_total = re.fullmatch(_TOTAL, self._head[at]) and title.lower() in ("passed", "met")
            if is_total and all(map(str.isdigit, texts[at + 1])):
                expected, actual = [at, *expected], [at + 1, *actual]
        return list(zip(expected, actual, strict=False))

    def _columns_of(self, wanted: _Column) -> list[int]:
        return [at for at, column in enumerate(self._columns) if column == wanted]

    def name_columns(self, row: Sequence[str]) -> list[int]:
        """The cells that may hold the row's name, the likeliest first."""
        titled = [at for at in self.journey_columns if at < len(row) and not row[at].isdigit()]
        worded = [at for at, cell in enumerate(row) if _may_be_a_name(cell)]
        return [*titled, *worded[:1]]

    def lists_results(self, row: Sequence[str]) -> bool:
        """Whether the row is about the validation, and not a list of jobs or roles."""
        return self._is_of_results or any(map(UPPER_VERDICT.match, row))

    def as_totals(self, row: Sequence[str]) -> str:
        """Numbers under `| Passed | Failed |` as the line `Passed: 1, Failed: 1`, or else empty."""
        if all(map(measures.is_amount, row[1:])) and any(map(parse_verdict, self._head)):
            return ", ".join(f"{a}: {b}" for a, b in zip(self._head, row, strict=False))
        return ""

    def contradicts(self, row: Sequence[str], topic: Topic) -> bool:
        return "CONDITIONAL" in self._comparisons(row, topic)

    def _comparisons(self, row: Sequence[str], topic: Topic) -> list[Stated]:
        cells = dict(enumerate(row))
        return [
            expectations.compare(cells.get(one, ""), cells.get(other, ""), topic, self._head[one])
            for one, other in self._compared
        ]

    def result(self, row: Sequence[str], name_at: int, topic: Topic) -> RowResult | None:
        """The worst of the row's verdicts. Its other cells may hold a reservation."""
        width = len(self._head)
        if len(row) > width and sum(map(is_upper_verdict, row)) > 1:
            return RowResult("UNFILLED")  # the bars of `PASS | FAIL` make more cells
        read = {at for pair in self._compared for at in pair} | {name_at}
        read |= {*self._columns_of("earlier"), *self._columns_of("expected")}
        cells = {at: row[at] if at < len(row) else "" for at in range(width) if at not in read}
        criteria = [text for at, text in cells.items() if re.search(_CRITERION, self._head[at])]
        if criteria:  # the row's other cells may use its words, and must keep to its limits
            topic = Topic([*topic.texts, *criteria])
        values, weight = self._verdicts(cells, topic)
        compared = self._comparisons(row, topic)
        others = [(self._head[at], text) for at, text in cells.items() if at not in values]
        others += [("Notes", text) for text in row[width:]]
        if not values:
            faults = [(title, text) for title, text in others if re.fullmatch(_MUST_BE_ZERO, title)]
            has_no_fault = all(_is_plain(title, text, topic) for title, text in faults)
            return (
                None if has_no_fault and "CONDITIONAL" not in compared else RowResult("CONDITIONAL")
            )
        value = worst([*values.values(), *compared])
        if value == "PASS" and not all(_is_plain(title, text, topic) for title, text in others):
            value = "RESERVED"
        return RowResult(value, weight)

    def _verdicts(self, cells: dict[int, str], topic: Topic) -> tuple[dict[int, Stated], Weight]:
        """The row's verdicts by column. A stray mark, or "OK" under another title, is a guess."""
        values: dict[int, Stated] = {}
        has_titled = any(_is_titled_verdict(self._head[at]) for at in cells)
        is_sure = False
        for at, text in cells.items():
            title, column = self._head[at], self._columns[at]
            value = _value(title, text, topic)
            if column == "verdict":
                values[at] = value or "UNFILLED"
                is_sure |= _is_titled_verdict(title) or value != "PASS" or is_upper_verdict(text)
            elif column == "status" and (is_upper_verdict(text) or not self.has_verdicts):
                if value or not (re.search(r"\w", text) and notes.is_description(text, topic)):
                    values[at] = value or "UNFILLED"
                    is_sure |= bool(value) or len(text.split()) < 4 or notes.has_doubt(text, topic)
            elif value and not has_titled and _is_stray_verdict(title, text):
                values[at] = value
                is_sure |= is_upper_verdict(text)
        return values, "own" if is_sure else "guess"


def _is_titled_verdict(title: str) -> bool:
    names_verdict = bool(label_kind(title) or re.fullmatch(_YES_OR_NO, title))
    return names_verdict and not re.search(_EARLIER, title)


def _column(title: str, texts: Sequence[str]) -> _Column:
    if expectations.EXPECTED.match(title):
        return "expected"
    if re.search(_EARLIER, title):
        return "earlier"
    if _holds_results(title, texts):
        return "verdict"
    if expectations.ACTUAL.match(title):
        return "actual"
    if texts and all(map(measures.is_amount, texts)) and label_kind(title) != "verdict":
        return "status" if title.lower() == "result" else "other"
    if _is_titled_verdict(title):
        return "status" if label_kind(title) == "status" else "verdict"
    return "other"


def _is_measured(title: str, texts: Sequence[str]) -> bool:
    """Whether a column holds measurements. A bare count, such as of requests sent, is none."""
    is_named = re.search(r"(?i)\(|\bp\d\d\b|value|score|ratio|size|time|latency", title)
    return all(measures.is_amount(text) and (is_named or not text.isdigit()) for text in texts)


def _holds_results(title: str, texts: Sequence[str]) -> bool:
    """Whether a column holds verdicts, judged by its cells.

    One PASS or tick is enough. "OK" may be the product's word, so it must fill half of the cells.
    """
    if re.search(_REMARKS, title) or not texts:
        return False
    found = [(text, parse_verdict(text)) for text in texts if is_alone(text)]
    passes = [text for text, word in found if word and word.value == "PASS"]
    if any(re.match(r"(?i)pass|\W", text) for text in passes):
        return True
    may_be_output = label_kind(title) or expectations.ACTUAL.match(title)
    return 2 * len(passes) >= len(texts) and not may_be_output


def _value(title: str, text: str, topic: Topic) -> Stated | None:
    if re.fullmatch(_YES_OR_NO, title) and text.lower() in _ANSWERS:
        return _ANSWERS[text.lower()]
    return verdict_of(text, topic, sure=label_kind(title) == "verdict")


def _is_stray_verdict(title: str, text: str) -> bool:
    """Whether a cell's verdict counts in a table that has no column of verdicts."""
    return not re.search(_EVIDENCE, title) and (is_upper_verdict(text) or len(text.split()) < 3)


def _is_plain(title: str, text: str, topic: Topic) -> bool:
    """Whether a cell beside a PASS holds no reservation."""
    if text.lower() in ("yes", "no"):
        if notes.has_doubt(title.rstrip("?")):  # "Mocked?"
            return text.lower() == "no"
        is_outcome = title.partition(" ")[0].lower() in SEEN  # "Persisted"
        needs_yes = is_outcome or re.match(_WAS_RUN, title) or re.search(_EVIDENCE, title)
        return text.lower() == "yes" or not needs_yes
    if re.fullmatch(_NOTHING, text):
        return not text or not re.search(_EVIDENCE, title)
    if is_alone(text) and verdict_of(text) in ("INCOMPLETE", "SKIPPED"):
        return False  # "timed out", under any title
    is_errors = title.lower().endswith("errors") and text.isdigit() and not topic.is_refusal
    if re.fullmatch(_MUST_BE_ZERO, title) or is_errors:
        return text == "0"
    is_state = re.search(_STATE, title) and (not label_kind(title) or text[0].isdigit())
    if is_state and re.fullmatch(r"[1-5]\d\d(?: [A-Z]\w+){0,3}|[A-Z]?[a-z]+", text):
        return not notes.is_mock_or_crash(text)  # the product's own: `404 Not Found` or `Pending`
    if measures.is_amount(text):
        is_over = expectations.ACTUAL.match(title) and measures.breaks_limit(text, topic.bounds)
        counted = text if title.lower() == "coverage" else f"{title}: {text}"
        return not (is_over or measures.has_short_tally(counted))
    if re.search(_EVIDENCE, title) or not re.search(_PLANNED, title):
        return notes.is_description(text, topic)
    is_short = text[0].isdigit() and measures.has_short_tally(text)  # "2 of 3 met"
    return not is_short and not NOT_CHECKED.search(text)


def _may_be_a_name(cell: str) -> bool:
    return bool(re.search(r"[^\W\d](?![\d\W]*\d)", cell)) and not is_upper_verdict(cell)
