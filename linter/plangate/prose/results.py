"""The results in a platform's report: each journey's own, and the overall one.

A result stands in a table's row, in a line that starts with the journey's name, in a labelled
line below its heading, or in the title that it is listed under. Nothing else in the report is read.
"""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from plangate.prose import journey_names, notes, result_groups, result_rows, result_totals
from plangate.prose.expectations import ACTUAL, EXPECTED, compare
from plangate.prose.journey_names import Journeys, Mention
from plangate.prose.notes import Topic, has_doubt
from plangate.prose.result_groups import Group
from plangate.prose.result_ledger import Entry, Ledger, Result, Results
from plangate.prose.result_lines import (
    ATTEMPT,
    INTENDED,
    Role,
    after_label,
    after_name,
    is_bare,
    is_count,
    is_plain_name,
    is_remark,
    subject_and_verdict,
    with_code_quoted,
    with_next,
)
from plangate.prose.result_rows import Table
from plangate.prose.verdicts import (
    MARK,
    LabelKind,
    Stated,
    clean,
    is_alone,
    is_loud_word,
    kind_of,
    spelling,
    spelt,
    splits,
)
from plangate.syntax.markdown import Line, cells, is_break, is_rule, item

# These speak of another run, another platform or the rules.
_ASIDE = re.compile(
    r"""\b (?:previous|prior|earlier|last|original|yesterday's) (?:\ \w+)?     # the previous run
           \ (?:runs?|attempts?|reports?|results?|verdicts?|validations?)\b (?!\ (?:date|time))
      | ^\W*+ (?: upstream (?:\ (?:context|results?|platforms?))? | dependency\ context
                | legend | verdict\ (?:rules|legend|key) | example | template
                | (?:run\ )?history | before\ the\ fix | previously
                | expected\ (?:results|verdicts|outcomes) ) \W*+$""",
    re.IGNORECASE | re.VERBOSE,
)
# A heading, a column or a line about one criterion or step.
_PART = re.compile(
    r"(?i)^\W*+(?:(?:acceptance|pass) )?(?:criteri|check(?!out)|step|assert|ac\W?\d)"
)
_JOURNEYS = re.compile(r"(?i)\b(?:journey|scenario|flow|test|feature|case)s?\b")
_OVER_JOURNEYS = re.compile(r"(?i)\bjourneys\W*+$|^journey (?:results|verdicts)$")
# Headings that no journey has.
_GENERAL = re.compile(
    r"""^\W*+ (?P<words>(?:\w+\W++){0,2}?)
        (?: summary | overview | notes? | evidence | environment | set-?up | clean-?up | scope
          | conclusion | observations? | recommendations? | steps | method | context | remediation
          | root\ cause
          | results? | verdicts? | journeys | findings | issues | appendix | inventory | facts
          | screenshots | logs | output | artifacts | consistency | criteria | follow-?ups?
          | totals? | date | time | duration | url | commit | browser | tester | platform
        ) \W*+$""",
    re.IGNORECASE | re.VERBOSE,
)
# An upstream platform, or what a cross denies: "❌ No mocks".
_NO_JOURNEY = re.compile(r"(?i)\W*+(?:(?:upstream\W++)?(?:db|api)$|no )")
# A heading under which a tick says that a journey was chosen, and not that it passed.
_TO_DO = re.compile(r"(?i)^\W*+(?:(?:\w+ )?plan(?:ned)?|scope|to[ -]?do|not \w+)\W*+$")
_LOUD = re.compile(r"\b(?:PASS|FAIL|SKIP|BLOCKED|CONDITIONAL|PARTIAL|NOT )")
_LINE_LEVEL, _ITEM_LEVEL = 7, 8  # of a line and of a list item that act as headings


@dataclass(eq=False)
class _Section:
    level: int
    title: str
    journey: str | None = None  # the one that it, or a section around it, is about
    is_aside: bool = False
    is_reserved: bool = False  # its heading has a note beside the journey's name
    indent: int = -1  # of a list item that acts as a heading
    is_journey: bool = False  # its own heading names the journey
    has_passes: bool = False  # it lists `Chrome: PASS`, so the like items are results too
    expected: str = ""  # what its last `Expected:` line gave, until an `Actual:` line answers

    @property
    def is_part(self) -> bool:
        return not self.is_journey and bool(_PART.match(self.title))

    @property
    def is_general(self) -> bool:
        return not self.is_journey and bool(_GENERAL.match(self.title))


class _Label(NamedTuple):
    """One whose value may stand further down."""

    kind: LabelKind
    line: Line
    is_owed: bool  # "Overall assessment" may well be prose, but a "verdict" has a value


def read(lines: Sequence[Line], journeys: Journeys) -> Results:
    """With no journeys given, they are those that the report lists."""
    reader = _Reader(journeys, lines)
    for at in range(len(lines)):
        reader.take(at)
    return reader.finish()


class _Reader:
    def __init__(self, journeys: Journeys, lines: Sequence[Line]) -> None:
        self._lines = [*lines, Line("", 0)]
        self._texts = [clean(with_code_quoted(e.title if e.level else e.text)) for e in self._lines]
        self._journeys = journeys
        self._ledger = Ledger(journeys.topics)
        self._closing: Entry | None = None  # an overall line below an aside counts if it is last
        self._sections = [_Section(0, "")]
        self._label: _Label | None = None
        self._after_aside = False  # in the list or table that "The last run gave:" introduces
        self._head: list[str] = []  # of the table that is being read
        self._table = Table([], frozenset())
        self._row_journey: str | None = None
        self._group: Group | None = None

    def take(self, at: int) -> None:
        line, following, text = self._lines[at], self._lines[at + 1], self._texts[at]
        is_head = is_rule(cells(following.text))
        is_row = not line.level and (text.startswith("|") or is_head or self._head)
        row = cells(text) if is_row else []
        if not row:
            self._head, self._row_journey = [], None
        if not is_head:
            self._totals(line, text, row)
        if text and not is_head and self._grouped(line, text):
            return
        if is_break(line):
            self._sections = [each for each in self._sections if not each.journey]
        elif line.level:
            self._heading(line, text)
        elif text and not is_rule(row):
            if self._section.indent >= line.indent:
                self._sections.pop()
            self._after_aside &= bool(row or item(line) or line.text.lstrip().startswith(">"))
            if row:
                self._row(at, row, is_head)
            else:
                self._line(line, with_next(text, following))

    def finish(self) -> Results:
        self._close_label()
        if self._closing:
            self._ledger.add(None, self._closing)
        return self._ledger.results()

    def _totals(self, line: Line, text: str, row: list[str]) -> None:
        if (
            row and all(cell.isdigit() for cell in row[1:]) and any(map(spelling, self._head))
        ):  # under `| Passed | Failed |`
            text = ", ".join(map(": ".join, zip(self._head, row, strict=False)))
        journeys, is_in_journey = len(self._journeys.topics), bool(self._section.journey)
        value = result_totals.read(text, journeys, is_in_journey)
        if value and not (
            _ASIDE.search(text)
            or re.match(r"(?i)\W*+upstream", text)
            or self._journeys.mention(text)
        ):
            self._add(None, value, line)

    # Under a title that is a result

    def _grouped(self, line: Line, text: str) -> bool:
        """Reads `Skipped: Login` and the lines below `## Skipped`. True if that is all there is."""
        if self._group and not self._group.holds(line, text):
            self._group = None
        title, rest = result_groups.title_and_rest(line, text)
        value = result_groups.titled(title) if title else None
        if not value or self._journeys.mention(text) or self._is_verdict(line, text):
            if self._group:
                self._list(self._group.value, line, text, bool(item(line)))
            return False
        if line.level:
            self._close_label()
            self._open(line, text)
        if rest:
            return self._list(value, line, rest, True) or bool(line.level)
        self._group = Group(value, line)
        return True

    def _is_verdict(self, line: Line, text: str) -> bool:
        """`**FAILED**` and `### Passed` may be the value of a label, or of a journey's heading."""
        if ":" in text or not is_bare(text):
            return False
        is_inside = self._section.journey and line.level > self._section.level
        return bool(not line.level or self._label or is_inside)

    def _list(self, value: Stated, line: Line, text: str, is_entry: bool) -> bool:
        """Gives the value to each journey that the text names. True if there is one."""
        entries = result_groups.entries(text)
        named = {found.journey: found.after for found in map(self._mention, entries) if found}
        for journey, after in named.items():
            if value != "PASS" or notes.is_description(after, self._topic(journey)):
                self._add(journey, value, line)
            else:  # a bracket qualifies it, but a sentence may only tell what was seen
                self._add(journey, "RESERVED", line, "own" if after[0] == "(" else "guess")
        if is_entry and entries and not named and value != "PASS":
            self._list_other(value, line, text)
        return bool(named)

    def _mention(self, text: str) -> Mention | None:
        """Of a journey of the manifest, or of one that the report has listed."""
        name, after = next(splits(text), (text, ""))
        if self._ledger.has_listed(name):
            return Mention(self._listed(name), "", after)
        return self._journeys.mention(text)

    def _list_other(self, value: Stated, line: Line, text: str) -> None:
        """An entry that names no journey is a part of one, or one journey more."""
        if text[0].isdigit() or not re.search(r"\w", text):
            return
        if journey := self._section.journey:
            is_seen = value == "BLOCKED" and notes.is_description(text, self._topic(journey))
            if not is_seen and not (value == "FAIL" and INTENDED.search(text)):
                self._add(journey, value, line, "part")
        elif value != "CONDITIONAL":
            self._add(self._listed(next(splits(text), (text, ""))[0]), value, line)

    # Headings

    @property
    def _section(self) -> _Section:
        return self._sections[-1]

    @property
    def _is_aside(self) -> bool:
        return self._section.is_aside or self._after_aside

    def _open(self, line: Line, title: str) -> _Section:
        is_item = not line.level and item(line)
        level = line.level or (_ITEM_LEVEL if is_item else _LINE_LEVEL)
        while self._section.level >= level:
            self._sections.pop()
        outer, indent = self._section, line.indent if is_item else -1
        section = _Section(level, title, outer.journey, outer.is_aside, outer.is_reserved, indent)
        self._sections.append(section)
        return section

    def _heading(self, line: Line, text: str) -> None:
        self._after_aside, self._closing = False, None
        if is_bare(text) and (self._label or self._section.journey) and line.level > 1:
            self._state(self._label.kind if self._label else "verdict", line, "", text)
            return
        if not (self._label and 0 < self._label.line.level < line.level):
            self._close_label()
        section = self._open(line, text)
        if mention := self._journeys.mention(text):
            self._mentioned(line, mention, section)
        elif line.level > 1 and _ASIDE.search(text):
            section.is_aside = True
        elif not self._labelled(line, text):
            self._other_heading(line, text)

    def _other_heading(self, line: Line, text: str) -> None:
        """It may be that of a step, of the whole report, or of a journey that no manifest has."""
        subject, value = subject_and_verdict(text, self._journeys.whole) or (text, None)
        outer = self._sections[-2]
        is_numbered = journey_names.is_numbered(subject)
        is_among_journeys = _OVER_JOURNEYS.search(outer.title) and not _GENERAL.match(subject)
        if line.level == 1 and not is_numbered:
            self._add(None, value, line)
        elif outer.journey and not is_numbered:
            if not _is_field(subject):
                self._add(outer.journey, value, line, "part")
        elif is_numbered or (value and not _is_field(subject)) or is_among_journeys:
            self._add(self._list_section(subject), value, line)

    def _list_section(self, name: str) -> str:
        """Makes it that of a journey which the report lists."""
        section = self._section
        section.journey = self._listed(name, self._heading_group)
        section.is_journey, section.is_reserved = True, not is_plain_name(name)
        return section.journey

    @property
    def _heading_group(self) -> Hashable:
        """This heading and the others of its level in one section."""
        return self._sections[-2], "#" * self._section.level

    # Lines

    def _line(self, line: Line, text: str) -> None:
        subject, rest = next(splits(text), (text, ""))
        mention = self._journeys.mention(text)
        self._compare(line, subject, rest)
        if mention:
            is_title = item(line) or not mention.after or line.text.lstrip().startswith("**")
            self._mentioned(line, mention, self._open(line, text) if is_title else None)
        elif self._label and self._is_answer(self._label, text):
            self._state(self._label.kind, line, clean(self._label.line.title), text)
        elif _ASIDE.search(subject) or re.match(r"(?i)expected\b", subject):
            self._after_aside |= not rest and bool(_ASIDE.search(subject)) and text.endswith(":")
        elif not self._labelled(line, text):
            self._unlabelled(line, text)

    def _compare(self, line: Line, label: str, text: str) -> None:
        section = self._section
        if EXPECTED.match(label):
            section.expected = text
        elif section.journey and section.expected and ACTUAL.match(label):
            value = compare(section.expected, text, self._topic(section.journey))
            self._add(section.journey, value, line, "part")
            section.expected = ""

    def _is_answer(self, label: _Label, text: str) -> bool:
        """Below a heading, "Both journeys passed on my laptop" is prose and not its value."""
        value = None if is_count(text) else spelt(text, self._journeys.whole)
        is_sentence = label.line.level and re.match(r"(?i)(?:all|both|\d+) ", text)
        return bool(value) and not (value == "RESERVED" and is_sentence and not has_doubt(text))

    def _mentioned(self, line: Line, mention: Mention, section: _Section | None) -> None:
        """A line or a heading that starts with a journey's name. It may open a section."""
        journey, before, after = mention
        topic = self._topic(journey)
        value, role = after_name(after, topic)
        is_plain = bool(value) or notes.is_description(ATTEMPT.sub("", after), topic)
        is_aside = bool(_ASIDE.search(after)) and value not in ("PASS", "RESERVED")
        if section:
            section.journey, section.is_reserved = journey, not is_plain and bool(line.level)
            section.is_journey = True
            section.is_aside |= is_aside
        mark = "UNFILLED" if before.startswith(("[ ]", "☐")) else spelt(before, sure=True)
        if mark == "PASS" and any(_TO_DO.search(s.title) for s in self._sections[:-1][-1:]):
            mark = None
        self._add(journey, "RESERVED" if mark == "PASS" and not is_plain else mark, line)
        if not is_aside or (role == "own" and is_bare(after.partition("(")[0])):
            self._add(journey, value, line, role, after)

    def _labelled(self, line: Line, text: str) -> bool:
        """Reads `Verdict: PASS`, also as one field of several, or waits for a label's value."""
        kind = None if spelling(text) or re.search(MARK, text) else kind_of(text)
        if kind and not subject_and_verdict(text, Topic()):
            outer = self._label
            is_inner = outer and outer.kind == "overall"
            self._label = _Label("overall" if is_inner else kind, line, "verdict" in text.lower())
            return True
        text = re.sub(r"(?i)^((?:the )?(?:\w+ )?verdict) is ", r"\1: ", text)
        for subject, rest in splits(text):
            label = re.split(r"[|·•;]|\. |,(?![^(]*\))", subject)[-1]
            kind = None if spelling(label) else kind_of(label)
            is_quoted = len(subject.split()) > 3 and not re.search("[|·•]|[(]", subject)
            if kind and not is_quoted and not re.match(r"\([^()]*+\):", rest):
                if not _ASIDE.search(subject):
                    self._state(kind, line, label, re.split(r" [|·•] (?=[\w ]+:)", rest)[0])
                return True
        return False

    def _state(self, kind: LabelKind, line: Line, label: str, text: str) -> None:
        """A labelled value is the journey's in its section, and otherwise the platform's."""
        if self._label and self._label.kind == "overall":
            kind = "overall"
        self._label, section = None, self._section
        last = self._ledger.last(section.journey)
        is_final = re.match(r"(?i)\W*+final", label) and last and last.attempt
        journey = section.journey if kind != "overall" or is_final else None
        value = after_label(label, text, self._topic(journey or section.title))
        is_nameless = section.level < 2 or section.is_general or kind_of(section.title)
        if value and not (journey or kind == "overall" or is_nameless):
            journey = self._list_section(section.title)
        # "Status: failed", or a status below the verdict, may be that of an order or a job.
        is_below_verdict = last and last.section is section and last.role == "own"
        is_others = not journey or text[:1].islower() or is_below_verdict
        role: Role = (
            "status" if kind == "status" and is_others and not is_loud_word(text) else "own"
        )
        if value == "UNFILLED" and label.lower() == "overall" and not text.isupper():
            role = "guess"  # "Overall: quick and tidy" may be a remark beside the real line
        if kind == "status" and journey and _is_products(line, text, value, self._topic(journey)):
            role = "guess"
        if _PART.match(label) or (section.is_part and re.search(r"\d", section.title)):
            role = "part"
        if value and self._is_aside and kind == "overall":
            self._closing = Entry(Result(value, line), role, section)
        self._add(journey, value, line, role)

    def _close_label(self) -> None:
        if self._label and self._label.is_owed:
            self._state(self._label.kind, self._label.line, "verdict", "")
        self._label = None

    def _unlabelled(self, line: Line, text: str) -> None:
        section = self._section
        if self._label and (spelling(text) or notes.is_harmless(text, self._journeys.whole)):
            self._label = self._label._replace(is_owed=False)  # "Everything works."
        if self._label and not (self._label.line.level and self._label.kind != "status"):
            self._close_label()
        is_bold = re.fullmatch(r"[\s\d.-]*+\*\*[^*]++\*\*:?\s*+", line.text)
        may_open = not section.journey or section.level >= _LINE_LEVEL
        is_verdict = is_bare(re.split(r"[(—–]| - |[.:] ", text)[0]) and not item(line)
        # "N/A" is also what a heading such as "Remediation" gets when there is nothing to say.
        is_filler = text.upper().startswith("N/A") and not section.is_journey
        if is_verdict and not is_filler and not is_count(text):
            self._state("verdict", line, "", text)
        elif result_totals.is_totals(text):
            return
        elif may_open and not _GENERAL.match(text) and (is_bold or journey_names.is_numbered(text)):
            self._note_sibling(line, text)
            self._open(line, text)
            self._other_heading(line, text)
        elif section.journey:
            self._in_journey(section.journey, line, text)
        else:
            self._outside_journeys(line, text)

    def _outside_journeys(self, line: Line, text: str) -> None:
        """The line may list a journey that no manifest has."""
        stated = subject_and_verdict(text, self._journeys.whole)
        if stated and self._is_listing(text, stated[0]):
            journey = self._listed(stated[0], (self._section, line.indent))
            self._add(journey, stated[1], line, subject=stated[0])
        else:
            self._note_sibling(line, text)

    def _note_sibling(self, line: Line, text: str) -> None:
        """Among journeys, an item with a name or a section that cites a step is one too."""
        section = self._section
        if self._journeys.topics or self._is_aside:
            return
        name = next(splits(text), ("", ""))[0]
        if item(line) and name and len(name.split()) < 5 and not _GENERAL.match(name):
            self._ledger.sibling(name, (section, line.indent))
        is_named = section.level > 1 and not section.is_general and not kind_of(section.title)
        if is_named and re.search(r"(?i)\bstep-\d", text):
            self._ledger.sibling(section.title, self._heading_group)

    def _is_listing(self, text: str, subject: str) -> bool:
        section, is_loud = self._section, bool(_LOUD.search(text))
        if _is_field(subject) or ATTEMPT.fullmatch(subject) or _NO_JOURNEY.match(subject):
            return False
        if not is_loud and re.search(r"(?i) (?:level|state|status)$", subject):
            return False  # "Payment status: failed"
        if re.search(r"(?i)\b(?:journey|result|verdict|scenario|summary)", section.title):
            return is_loud or not self._journeys.topics
        if self._journeys.topics:
            return is_loud and not section.is_general
        return is_loud or not section.is_general

    def _in_journey(self, journey: str, line: Line, text: str) -> None:
        """The result of a criterion or an attempt, or a reservation that calls itself one."""
        section, topic = self._section, self._topic(journey)
        label, rest = next(splits(text), (text, ""))
        is_criterion = _PART.match(text) or section.is_part
        is_short = re.match(r"(?i)criteria\b[\w ]*: ?\d", text) and notes.has_short_tally(text)
        if is_short or text.lower().startswith("confidence: low"):
            self._add(journey, "CONDITIONAL", line, "part")
        elif text.endswith(".") and result_groups.titled(text) == "SKIPPED" and section.is_journey:
            self._add(journey, "SKIPPED", line, "part")  # "Not tested."
        elif text.startswith(("[ ]", "☐")):
            if is_criterion or not section.is_general:
                self._add(journey, "SKIPPED", line, "part")
        elif section.has_passes and item(line) and is_alone(rest) and not is_remark(rest, topic):
            self._add(journey, spelt(rest), line, "part", label)  # "Safari: timed out"
        elif stated := subject_and_verdict(text, topic):
            subject, value = stated
            is_marked = (
                _LOUD.search(text) or text.startswith(("❌", "✗", "✘")) or value == "SKIPPED"
            )
            section.has_passes |= value == "PASS" and bool(item(line) and is_bare(rest))
            is_marked = is_marked and not re.search(r"(?i)\w (?:status|state)$", subject)
            is_checked = is_marked and not section.is_general and not INTENDED.search(text)
            if is_criterion or is_checked or ATTEMPT.search(subject):
                self._add(journey, value, line, "part", subject)

    # Tables

    def _row(self, at: int, row: list[str], is_head: bool) -> None:
        line, is_first = self._lines[at], not self._head
        is_head = is_head or not (self._head or any(map(spelling, row[1:])))
        self._head = row if is_head else self._head or [""] * len(row)
        if is_head or is_first:
            self._table = Table.of(self._head, self._rows_from(at + is_head))
        kind = None if spelling(row[0]) or self._journeys.named(row[0]) else kind_of(row[0])
        verdicts = [cell for cell in row[1:] if spelling(cell)]
        if kind and len(row) > 1 and (not is_head or (len(row) == 2 and verdicts)):
            self._state(kind, line, row[0], (verdicts or row[1:])[0])
        elif len(row) == 2 and row[0].lower() == "journey" and not is_head:
            self._line(line._replace(text=row[1]), f"Journey: {row[1]}")
        elif not is_head and not is_count(" ".join(row)):
            self._result_row(line, row)

    def _rows_from(self, at: int) -> list[list[str]]:
        """As far as the table's end, or the head of the next."""
        rows = []
        while (row := cells(self._texts[at])) and not is_rule(cells(self._texts[at + 1])):
            if self._lines[at].level:
                break
            if not is_rule(row):
                rows.append(row)
            at += 1
        return rows

    def _result_row(self, line: Line, row: list[str]) -> None:
        titled = [at for at, title in enumerate(self._head[: len(row)]) if _JOURNEYS.search(title)]
        titled = [at for at in titled if not kind_of(self._head[at]) and not row[at].isdigit()]
        worded = [at for at, cell in enumerate(row) if _may_be_a_name(cell)]
        for at in dict.fromkeys([*titled, *worded[:1], 0]):
            if mention := self._journeys.mention(row[at]):
                self._journey_row(line, row, at, mention)
                return
        if not titled + worded:
            return
        at = (titled + worded)[0]
        has_column = any(map(result_rows.is_verdict_column, self._head))
        is_result = any(map(_LOUD.match, row)) or "verdict" in map(kind_of, self._head)
        is_result |= any(_PART.match(title) or title.lower() == "expected" for title in self._head)
        is_result |= bool(titled and has_column)
        is_result |= bool(self._section.journey) and self._table.has_verdicts
        owner = self._row_journey if not (row[at] and row[0]) else None
        if (owner := owner or self._section.journey) and is_result:
            found = result_rows.read(self._table, row, at, self._topic(owner))
            is_owed = found and found.value == "UNFILLED" and self._table.has_verdicts
            value = "INCOMPLETE" if is_owed else found and found.value
            self._add(owner, value, line, "part", row[at])
        elif not owner and (is_result or self._row_journey) and not _is_field(row[at]):
            if not titled and not result_rows.read(self._table, row, at, self._journeys.whole):
                return  # a measurement, such as `| Console errors | 0 |`
            name, bracket, note = row[at].partition("(")
            note = "" if is_plain_name(row[at]) else bracket + note
            self._journey_row(line, row, at, Mention(self._listed(name), "", note))

    def _journey_row(self, line: Line, row: list[str], at: int, mention: Mention) -> None:
        journey, before, after = mention
        self._row_journey, topic = journey, self._topic(journey)
        found = result_rows.read(self._table, row, at, topic)
        if self._label and found:
            self._label = self._label._replace(is_owed=False)  # a table is its value
        if _ASIDE.search(after):
            return
        beside = spelt(before, sure=True) or spelt(after, topic)
        self._add(journey, beside, line, subject=after)
        if found:
            is_plain = beside or notes.is_description(ATTEMPT.sub("", after), topic)
            value = "RESERVED" if found.value == "PASS" and not is_plain else found.value
            self._add(journey, value, line, "guess" if found.is_guess else "own", after)

    # What was found

    def _topic(self, journey: str | None) -> Topic:
        if journey and journey in self._journeys.topics:
            return self._journeys.topics[journey]
        return self._journeys.whole if self._journeys.topics else Topic([journey or ""])

    def _listed(self, name: str, group: Hashable = None) -> str:
        return name if self._is_aside else self._ledger.listed(name, group)

    def _add(
        self,
        journey: str | None,
        value: Stated | None,
        line: Line,
        role: Role = "own",
        subject: str = "",
    ) -> None:
        """With no journey, it is the platform's."""
        section = self._section
        if not value or self._is_aside:
            return
        if value == "PASS" and section.is_reserved and section.journey == journey:
            value = "RESERVED"
        attempt = ATTEMPT.search(subject) or ATTEMPT.search(section.title)
        self._ledger.add(journey, Entry(Result(value, line), role, section, attempt))


def _is_products(line: Line, text: str, value: Stated | None, topic: Topic) -> bool:
    """Whether a status is no result by itself, as that of an order is not: "Pending shipment"."""
    if value == "UNFILLED":
        is_own_word = notes.stem(text.rpartition(" ")[2].lower()) in topic.stems
        is_result = is_alone(text) or (result_groups.titled(text) and not is_own_word)
        return not is_result and not re.search(r"(?i)test|verif|validat|run\b", text)
    if text == "failed" and topic.is_refusal:
        return True
    is_shown = line.text.lstrip().startswith(">") and not is_alone(text)
    return value not in ("PASS", "RESERVED") and (is_shown or is_remark(text, topic))


def _is_field(name: str) -> bool:
    """ "Summary" is one. With a verdict of its own, "Order summary" is a journey."""
    found = _GENERAL.match(name)
    return bool(found and not found["words"])


def _may_be_a_name(cell: str) -> bool:
    return bool(re.search(r"[^\W\d](?![\d\W]*\d)", cell)) and not is_loud_word(cell)
