"""The results in a platform's report: each journey's own, and the overall one.

`report_outline` makes a tree of the report. `_Reader.block` then sorts each line: it starts with a
journey's name, is about another run (an aside), heads a list such as "Skipped", has a verdict
label, or is prose, which changes nothing.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from plangate.prose import expectations, notes, result_lines, result_titles, result_totals
from plangate.prose.journey_names import Journeys, Mention, is_numbered
from plangate.prose.notes import Topic
from plangate.prose.report_outline import Block, outline
from plangate.prose.result_lines import ATTEMPT, Labelled, Weight
from plangate.prose.result_tables import Table
from plangate.prose.result_titles import PART, is_aside, is_field, is_general, is_platform
from plangate.prose.verdict_words import Stated, is_bare, is_upper_verdict, label_kind, verdict_of
from plangate.syntax.markdown import Line

_AGAINST = ("FAIL", "CONDITIONAL", "SKIPPED", "BLOCKED", "INCOMPLETE")
# Under such a heading, a tick says that a journey was chosen, and not that it passed.
_TO_DO = r"(?i)\W*+(?:(?:\w+ )?plan(?:ned)?|scope|to[ -]?do|not \w+)\W*+$"
# Under such a heading, each subheading is a journey.
_OVER_JOURNEYS = r"(?i)\bjourneys\W*+$|^journey (?:results|verdicts)$"


class Result(NamedTuple):
    value: Stated
    line: Line
    weight: Weight = "own"
    attempt: re.Match[str] | None = None  # of `ATTEMPT`


class Results(NamedTuple):
    journeys: dict[str, list[Result]]  # a journey with no result has an empty list
    overall: list[Result]


class _Scope(NamedTuple):
    """What the headings and items around a line say of it."""

    title: str = ""  # the nearest one, unless that is the journey's own
    journey: str | None = None
    is_reserved: bool = False  # the journey's heading has a note beside the name
    listed_as: Stated | None = None  # SKIPPED under "## Skipped"
    attempt: str = ""  # the title of a section such as "Attempt 2"
    siblings: result_lines.Siblings = result_lines.Siblings()


def read(lines: Sequence[Line], journeys: Journeys, others: Collection[str] = ()) -> Results:
    """Reads a report. With no journeys given, it finds them. `others` names the other platforms."""
    reader = _Reader(journeys, others, lines)
    reader.blocks(outline(lines, journeys), _Scope())
    found = {name: _counted(results) for name, results in reader.found.items() if name}
    if journeys.topics:  # a journey that the manifest lacks counts only if it fails
        for name in found.keys() - journeys.topics.keys():
            found[name] = [each for each in found[name] if each.value == "FAIL"]
        found = {name: own for name, own in found.items() if own or name in journeys.topics}
    return Results(found, _counted(reader.found[None]))


def _counted(results: list[Result]) -> list[Result]:
    """The results that count: those of the last attempt, and a guess only if there is no other."""
    attempts = [each.attempt for each in results if each.attempt]
    if attempts and any(each.value == "PASS" for each in results):
        results = [each for each in results if not _is_superseded(each, attempts[-1])]
    own = [each for each in results if each.weight == "own"]
    own = own or [each for each in results if each.weight == "guess"]
    against = _AGAINST if own else ("FAIL",)
    return own + [each for each in results if each.weight == "part" and each.value in against]


def _is_superseded(result: Result, last: re.Match[str]) -> bool:
    """Whether a later attempt replaces the result. A failed first attempt is always replaced."""
    if not result.attempt:
        return False
    return result.attempt[0] != last[0] or bool(last["first"] and result.value != "PASS")


class _Reader:
    def __init__(self, journeys: Journeys, others: Collection[str], lines: Sequence[Line]) -> None:
        self.found: dict[str | None, list[Result]] = {name: [] for name in (None, *journeys.topics)}
        self._manifest = journeys
        self._listed = Journeys({})  # the journeys that only the report names
        self._others = others
        self._last_heading = max((line.start for line in lines if line.level), default=0)

    def blocks(self, blocks: Sequence[Block], scope: _Scope) -> None:
        scope = scope._replace(siblings=result_lines.siblings(blocks))
        for block in blocks:
            self.block(block, scope)
        if scope.journey:
            for line, value in expectations.in_lines(blocks, self._topic(scope.journey)):
                self._add(scope, value, line, "part")
        elif not self._manifest.topics:
            self._add_journeys_without_result(blocks, scope)

    def block(self, block: Block, scope: _Scope) -> None:
        if block.cells:
            self._table(block, scope)
            return
        if scope.listed_as:
            self._entry(block.text, block.line, scope, block.is_item)
        if mention := self._mention(block.text):
            self._journey(block, mention, scope)
        elif self._is_aside(block, scope):
            self._overall_below_aside(block)
        else:
            self._totals(block.text, block.line, scope)
            for name, value in result_lines.corrections(block.text):
                if journey := self._manifest.named(name):
                    self._add(_Scope(journey=journey), value, block.line)
            if not self._list_under_result(block, scope) and not self._label(block, scope):
                self._unlabelled(block, scope)

    # Each kind of line

    def _journey(self, block: Block, mention: Mention, scope: _Scope) -> None:
        """A line that starts with a journey's name."""
        journey, before, after = mention
        topic = self._topic(journey)
        value, weight = result_lines.after_name(after, topic)
        is_plain = bool(value) or result_lines.is_plain(after, topic)
        inner = _Scope("", journey, not is_plain and bool(block.line.level), None, scope.attempt)
        mark = "UNFILLED" if before.startswith(("[ ]", "☐")) else verdict_of(before, sure=True)
        if mark == "PASS" and re.match(_TO_DO, scope.title):
            mark = None
        is_earlier = is_aside(after) and value not in ("PASS", "RESERVED")
        if is_earlier and not is_bare(after.partition("(")[0]):
            return
        self._add(inner, "RESERVED" if mark == "PASS" and not is_plain else mark, block.line)
        self._add(inner, value, block.line, weight, after)
        if ATTEMPT.search(after):
            inner = inner._replace(attempt=after)
        self.blocks(block.below, inner)

    def _is_aside(self, block: Block, scope: _Scope) -> bool:
        if block.line.level:
            return block.line.level > 1 and is_aside(block.text)
        subject = result_lines.subject_of(block.text)
        if not (scope.journey or block.below) and is_platform(subject, self._others):
            return True
        return is_aside(subject) or bool(re.match(r"(?i)expected\b", subject))

    def _overall_below_aside(self, aside: Block) -> None:
        """Reads an overall verdict under the report's last heading, though that is an aside."""
        if aside.line.level and aside.line.start == self._last_heading:
            for block in aside.below:
                label = result_lines.labelled(block.text)
                if label and label.kind == "overall":
                    self.block(block, _Scope())

    def _totals(self, text: str, line: Line, scope: _Scope) -> None:
        may_fail = self._topic(scope.journey).may_fail if scope.journey else False
        value = result_totals.read(text, len(self._manifest.topics), bool(scope.journey), may_fail)
        self._add(_Scope(), value, line)

    def _list_under_result(self, block: Block, scope: _Scope) -> bool:
        """Reads `Skipped: Login`, or `## Skipped` and its list. False for any other line."""
        value, rest = result_titles.result_and_rest(block.line, block.text)
        is_verdict = is_bare(block.text) and ":" not in block.text
        if not value or (is_verdict and (scope.journey or not block.line.level)):
            return False
        inner = scope._replace(title=block.text, listed_as=value)
        if rest and not self._entry(rest, block.line, inner, True) and not block.line.level:
            return False
        if rest or (block.below and result_titles.is_none(block.below[0].text)):
            inner = inner._replace(listed_as=None)
        self.blocks(block.below, inner)
        return True

    def _entry(self, text: str, line: Line, scope: _Scope, is_item: bool) -> bool:
        """Gives the list's result to each journey that the entry names. False if it names none."""
        value, pieces = scope.listed_as, result_titles.possible_names(text)
        named = {found.journey: found.after for found in map(self._mention, pieces) if found}
        for journey, after in named.items():
            if result_titles.is_none(after):  # "Issues", and below it "Login: none"
                continue
            if value != "PASS" or notes.is_description(after, self._topic(journey)):
                self._add(_Scope(journey=journey), value, line)
            else:  # a bracket qualifies the pass, but a sentence may only tell what was seen
                weight: Weight = "own" if after.startswith("(") else "guess"
                self._add(_Scope(journey=journey), "RESERVED", line, weight)
        if named or value == "PASS" or not (is_item and pieces and re.match(r"\W*+[^\W\d]", text)):
            return bool(named)
        if scope.journey:
            if not result_lines.is_intended_refusal(value, text, self._topic(scope.journey)):
                self._add(scope, value, line, "part")
        elif value != "CONDITIONAL":
            self._add(self._scope_of(result_lines.subject_of(text)), value, line)
        return False

    def _label(self, block: Block, scope: _Scope) -> bool:
        """Reads `Verdict: PASS`, or `## Verdict` and its value. False for any other line."""
        label = result_lines.labelled(block.text)
        if not label:
            return False
        earlier = self.found[scope.journey]
        is_last_try = label.name.lower().startswith("final") and earlier and earlier[-1].attempt
        if label.kind == "overall" and not is_last_try:
            scope = _Scope(siblings=scope.siblings)
        line, below = block.line, block.below
        if not label.text:
            answer = result_lines.value_below(label, below, self._manifest)
            if answer:
                label, line = label._replace(text=answer.text), answer.line
                below = [*answer.below, *(each for each in below if each is not answer)]
            elif result_lines.is_left_open(label, below, self._manifest):
                self._add(scope, "UNFILLED", line)
        if label.text:
            self._labelled_value(label, line, scope)
        self.blocks(below, scope._replace(title=block.text))
        return True

    def _labelled_value(self, label: Labelled, line: Line, scope: _Scope) -> None:
        """Records a label's value for the journey whose section it is in, or for the platform."""
        topic = self._topic(scope.journey)
        value, weight = result_lines.after_label(label, line, topic)
        if label.kind == "status" and not is_upper_verdict(label.text):
            # Beside a verdict, "Status: failed" may be that of an order or a job.
            verdict = scope.siblings.verdict
            is_lower = label.text[:1].islower()
            if verdict and (verdict.start < line.start or is_lower or not scope.journey):
                weight = "guess"
        if PART.match(label.name) or (PART.match(scope.title) and re.search(r"\d", scope.title)):
            weight = "part"
        self._add(scope, value, line, weight)

    def _unlabelled(self, block: Block, scope: _Scope) -> None:
        """A verdict alone, the result of a step, a journey that no manifest has, or prose."""
        text, line = block.text, block.line
        inner = scope._replace(title=text) if block.is_title or block.below else scope
        if block.below and ATTEMPT.search(text):
            inner = inner._replace(attempt=text)
        # "N/A" is also what a heading such as "Remediation" gets when there is nothing to say.
        is_filler = text.upper().startswith("N/A") and bool(scope.title or not scope.journey)
        if result_lines.is_verdict(block) and not is_filler:
            self._labelled_value(Labelled("verdict", "", text), line, scope)
        elif result_totals.is_totals(text):
            pass
        elif scope.journey and not (block.is_title and is_numbered(text)):
            topic = self._topic(scope.journey)
            value = result_lines.of_part(block, scope.title, scope.siblings, topic)
            self._add(scope, value, line, "part", result_lines.subject_of(text))
        elif self._manifest.topics and "criteri" in scope.title.lower() and not block.is_title:
            value = result_lines.of_part(block, scope.title, scope.siblings, self._manifest.whole)
            self._against_platform(value, line)
        else:
            inner = self._new_journey(block, scope) or inner
        self.blocks(block.below, inner)

    def _new_journey(self, block: Block, scope: _Scope) -> _Scope | None:
        """Adds the journey that the line is about, if any, and returns the scope under the line."""
        stated = result_lines.subject_and_verdict(block.text, self._manifest.whole)
        name, value = stated or (block.text, None)
        if block.line.level == 1 and not is_numbered(name):
            self._add(_Scope(), value, block.line)
            return None
        if block.is_title:
            is_listed = re.search(_OVER_JOURNEYS, scope.title) and not is_general(name)
            is_journey = is_listed or is_numbered(name) or (value and not is_field(name))
        else:
            has_manifest = bool(self._manifest.topics)
            is_journey = value and result_lines.is_about_a_journey(
                block.text, name, scope.title, has_manifest
            )
        is_name = block.is_title or block.is_bold
        if not (is_journey or (is_name and not is_general(name) and _has_verdict(block))):
            return None
        inner = self._scope_of(name)._replace(is_reserved=not result_lines.is_plain_name(name))
        self._add(inner, value, block.line, subject=name)
        return inner

    def _add_journeys_without_result(self, blocks: Sequence[Block], scope: _Scope) -> None:
        """Beside known journeys, an item with a name or a section that cites a step is one too."""
        kinds = {(b.line.level, b.is_item) for b in blocks if self._listed.mention(b.text)}
        for block in blocks:
            if (block.line.level, block.is_item) not in kinds or self._is_aside(block, scope):
                continue
            name = result_lines.subject_of(block.text)
            if block.is_item:
                is_similar = name != block.text and len(name.split()) < 5
            else:
                is_similar = any(re.search(r"(?i)\bstep-\d", each.text) for each in block.below)
            if is_similar and not (
                self._mention(block.text) or is_general(name) or label_kind(name)
            ):
                self._add_journey(name)

    # Tables

    def _table(self, block: Block, scope: _Scope) -> None:
        table = Table(block.cells, [row.cells for row in block.below])
        above = None  # the journey of the row above, which a row with no name carries on
        for row in block.below:
            if scope.listed_as:
                self._entry(", ".join(row.cells[:2]), row.line, scope, False)
            above = self._row(table, row, scope, above) or above

    def _row(self, table: Table, row: Block, scope: _Scope, above: str | None) -> str | None:
        """Records the row's result, and returns the journey that it names."""
        cells, columns = row.cells, table.name_columns(row.cells)
        for at in (*columns, 0):
            if mention := self._mention(cells[at]):
                return self._journey_row(table, row, at, mention, scope)
        name = cells[columns[0]] if columns else ""
        if is_aside(name) or (not scope.journey and is_platform(name, self._others)):
            return None
        self._totals(table.as_totals(cells) or row.text, row.line, scope)
        if not columns or result_lines.is_count(" ".join(cells)):
            return None
        at = columns[0]
        owner = above if above and not (cells[at] and cells[0]) else scope.journey
        found = table.result(cells, at, self._topic(owner))
        if owner:
            if found and (table.lists_results(cells) or table.has_verdicts):
                is_missing = found.value == "UNFILLED" and table.has_verdicts
                value = "INCOMPLETE" if is_missing else found.value
                self._add(scope._replace(journey=owner), value, row.line, "part", cells[at])
            return None
        if table.contradicts(cells, self._manifest.whole):
            self._against_platform("CONDITIONAL", row.line)
        if found and self._manifest.topics and table.is_of_criteria:
            self._against_platform(found.value, row.line)
            return None
        is_result = above or table.lists_results(cells)
        if not is_result or is_field(cells[at]) or not (found or at in table.journey_columns):
            return None
        name, bracket, note = cells[at].partition("(")
        note = "" if result_lines.is_plain_name(cells[at]) else bracket + note
        return self._journey_row(table, row, at, Mention(self._add_journey(name), "", note), scope)

    def _journey_row(
        self, table: Table, row: Block, at: int, mention: Mention, scope: _Scope
    ) -> str:
        journey, before, after = mention
        if is_aside(after):
            return journey
        topic = self._topic(journey)
        if scope.journey != journey:
            scope = _Scope(journey=journey, attempt=scope.attempt)
        beside = verdict_of(before, sure=True) or verdict_of(after, topic)
        self._add(scope, beside, row.line, subject=after)
        if found := table.result(row.cells, at, topic):
            is_plain = beside or result_lines.is_plain(after, topic)
            value = "RESERVED" if found.value == "PASS" and not is_plain else found.value
            self._add(scope, value, row.line, found.weight, after)
        return journey

    # What was found

    def _mention(self, text: str) -> Mention | None:
        return self._manifest.mention(text) or self._listed.mention(text)

    def _topic(self, journey: str | None) -> Topic:
        if journey is None:
            return self._manifest.whole
        return self._manifest.topics.get(journey) or self._listed.topics[journey]

    def _add_journey(self, written: str) -> str:
        """Adds a journey, unless it is known already, and returns its name."""
        name = self._manifest.named(written) or self._listed.add(written)
        self.found.setdefault(name, [])
        return name

    def _scope_of(self, written: str) -> _Scope:
        return _Scope(journey=self._add_journey(written))

    def _against_platform(self, value: Stated | None, line: Line) -> None:
        """Counts a failed criterion that is in no journey's section against the platform."""
        if value in _AGAINST:
            self._add(_Scope(), "FAIL" if value == "FAIL" else "CONDITIONAL", line)

    def _add(
        self,
        scope: _Scope,
        value: Stated | None,
        line: Line,
        weight: Weight = "own",
        subject: str = "",
    ) -> None:
        """Records a result for the scope's journey or, if it has none, for the platform."""
        if value:
            value = "RESERVED" if value == "PASS" and scope.is_reserved else value
            attempt = ATTEMPT.search(subject) or ATTEMPT.search(scope.attempt)
            self.found[scope.journey].append(Result(value, line, weight, attempt))


def _has_verdict(section: Block) -> bool:
    """Whether the section states a verdict of its own."""
    for block in section.below:
        label = result_lines.labelled(block.text)
        if not label:
            is_stated = result_lines.is_verdict(block) and not block.text.upper().startswith("N/A")
        elif label.text:
            value, _ = result_lines.after_label(label, block.line, notes.ANYTHING)
            is_stated = label.kind != "overall" and value is not None
        else:
            is_stated = label.kind == "verdict" and not block.line.level
        if is_stated:
            return True
    return False
