"""The one reader of verdicts: in a platform's report, and in what a task's validator prints.

`statements` finds the lines that state one, `spelt` reads the words, and `in_output` gives all
that a validator's output states.
"""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple, cast

from plangate.prose import failure_words
from plangate.syntax.markdown import BULLET, Line, cells, item, prose, tables

# UNFILLED is a template's choice, a placeholder or an unknown word. SKIPPED is a check left out.
Stated = Literal["PASS", "CONDITIONAL", "BLOCKED", "FAIL", "INCOMPLETE", "SKIPPED", "UNFILLED"]
# What a label promises: the verdict of the whole, some verdict, or a value that may be one.
LabelKind = Literal["overall", "verdict", "status"]

_LONGEST = 400  # of a line's part or a cell; a verdict stands near its start


class Statement(NamedTuple):
    value: Stated
    line: Line
    overall: bool = False
    loose: bool = False  # has no label, so it may count against a pass but cannot give one
    prose: bool = False  # has a label, but words in place of a verdict


# A validator's output

# "result": "Two criteria are unmet.\nVERDICT: FAIL"
_JSON_MEMBER = re.compile(r'"([\w -]+)"\s*:\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')
# `Verdict: x`, `verdict = x`, `the verdict is REJECTED`
_VERDICT_LABEL = re.compile(r"""(?i:\bverdict)["']?(?: ?[:=—–] ?| - | (?:is )?(?=[A-Z_]{4}))""")


def in_output(text: str) -> list[Stated]:
    """Every verdict in what an agent printed, as Markdown or inside JSON, in order.

    The output is a pass only if the set of them is exactly `{"PASS"}`.
    """
    # Unlike a report, an answer may well give its verdict in a code fence.
    lines = prose(re.sub(r"`{3,}|~{3,}|<!--", "", _without_json(text)))
    by_line: dict[Line, list[Stated]] = {}
    for each in statements(lines):
        is_remark = each.prose and not re.search(r"(?i)verdict|\|", each.line.text)
        if not is_remark and not (each.loose and each.value == "PASS"):
            by_line.setdefault(each.line, []).append(each.value)
    found: list[Stated] = []
    for line in lines:
        found += dict.fromkeys([*by_line.get(line, ()), *_after_labels(clean(line.title))])
    return found


def _without_json(text: str) -> str:
    """With each string of a JSON object as a paragraph, under its key if that is a label."""

    def paragraph(member: re.Match[str]) -> str:
        value = _without_json(json.loads(member[2], strict=False))
        if _kind_of(member[1]) in ("overall", "verdict"):
            return f"\n\n{member[1]}: {value}\n\n"
        return f"\n\n{value}\n\n"

    return _JSON_MEMBER.sub(paragraph, text)


def _after_labels(text: str) -> Iterator[Stated]:
    """Whatever follows the word "verdict" is one, even in the middle of a sentence."""
    for label in _VERDICT_LABEL.finditer(text):
        rest = text[label.end() : label.end() + _LONGEST]
        if re.search(r"\w", rest):
            value = spelt(rest, sure=True) or "UNFILLED"
            sentence = re.split(r"[.!:|{]", text[max(0, label.start() - 80) : label.start()])[-1]
            # "My final verdict: PASS" gives one. "I cannot give VERDICT: PASS" only speaks of it.
            is_spoken_of = len(re.findall(r"\w+", sentence)) > 2
            yield "UNFILLED" if value == "PASS" and is_spoken_of else value


# The words of a verdict

# Each group is named for its verdict. Longer phrases come before the words that start them.
_WORD = re.compile(
    r"""\W*+(?:
      (?P<CONDITIONAL>
          (?:conditional|partial)(?:ly)? (?:[ -](?:pass(?:ed)?|ship|success))?  # partial pass
        | (?:pass(?:ed)?|ship) [ -](?:with|w/)[ -]                              # PASS with notes
          (?!(?:no|zero|0|all|full|evidence|screenshots?)\b) \w+
        | pass(?:ed)? \W{1,3} (?:conditional\w*|partial\w*|except|but)          # PASS, but
        | warn(?:ing)? )
    | (?P<FAIL>
          fail(?:ed|s|ing|ure)?
        | (?:no|not|do\ not|don't|did\ not|does\ not) [ -]                      # DO NOT SHIP
          (?:ship|go|pass(?:ed)?|ok|met|validated)
        | invalidated | rejected | unmet | error(?!\ \d) )
    | (?P<PASS> pass(?:ed|es|ing)? | ship | success(?:ful)? | validated )
    | (?P<BLOCKED> blocked )
    | (?P<INCOMPLETE> incomplete|inconclusive|unresolved|timed\ out|timeout|crashed|aborted )
    | (?P<SKIPPED> skip(?:ped)? | not[ -](?:run|tested|checked|verified) | untested | unverified )
    | (?P<UNFILLED> tbd | todo | pending | unknown | in[ -]progress )
    )(?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
_ENDS = re.compile(r"\s*+(?:$|[^\w\s'\"-]|-+\s)")
_CHOICE = re.compile(r"\s*+(?:\\?[|/]|or\b|,(?=\s*+[A-Z]{4}))", re.IGNORECASE)
_ARROW = re.compile(r"\s*+(?:→|-+>|=>)")
_HEDGE = re.compile(
    r"""  \s*+\?                                                       # PASS?
        | \W*+(?:if|once(?!\ again)|when|unless|pending|assum\w+)\b    # PASS if it starts
        | \ (?:criteria|rate)\b                                        # PASS criteria""",
    re.IGNORECASE | re.VERBOSE,
)
_TALLY = re.compile(
    r"""\W*+ (?: (?P<passed>\d{1,6}) \ ?(?:/|of)\ ? (?P<total>\d{1,6})  # 3 of 4
               | all(?:\ \d{1,6})? )                                    # all 4
        (?:\ (?!not|but|except)[a-z]{1,20}){0,2}?                       # user journeys
        \ pass(?:ed)?\b (?!\ ?\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKS: dict[str, Stated] = {
    **dict.fromkeys("✅✓✔", "PASS"),
    **dict.fromkeys("❌✗✘", "FAIL"),
    "⚠": "CONDITIONAL",
}


def spelt(text: str, sure: bool = False) -> Stated | None:
    """The verdict that the text starts with. `sure` means that its label promises one.

    Otherwise a word must be in capitals or stand alone: "Failed logins are refused" is none.
    """
    found = _WORD.match(text)
    if not found:
        return _wordless(text)
    value = cast(Stated, found.lastgroup)
    word, rest = found[value], text[found.end() :]
    choice, arrow = _CHOICE.match(rest), _ARROW.match(rest)
    if choice and _is_alternative(rest[choice.end() :]):
        return "UNFILLED"
    if arrow and (later := spelt(rest[arrow.end() :], sure)):
        return later
    if not sure and not (word.isupper() or (_ENDS.match(rest) and _is_common(word))):
        return None
    if value == "PASS" and failure_words.in_note(rest):
        return "FAIL"
    return "UNFILLED" if value == "PASS" and _HEDGE.match(rest) else value


def _is_bare(text: str) -> bool:
    """Whether the text is a verdict in capitals, with at most a note after it."""
    found = _WORD.match(text)
    word = found[found.lastgroup or 0] if found else ""
    return bool(found and word[:4].isupper() and _ENDS.match(text, found.end()))


def _is_alternative(text: str) -> bool:
    """`FAIL` in `PASS | FAIL`, but not in `PASS | Failed: 0`."""
    found = _WORD.match(text)
    return bool(found and not re.match(r":? ?\d", text[found.end() :]))


def _is_common(word: str) -> bool:
    """`Status: rejected` is more likely an order's than a journey's."""
    return word.lower().startswith(("pass", "fail", "conditional", "partial", "not ", "skip"))


def _wordless(text: str) -> Stated | None:
    if tally := _TALLY.match(text):
        whole = tally["passed"] == tally["total"] != "0" and not failure_words.SOME_FAILED.search(
            text
        )
        return "PASS" if whole else "FAIL"
    if counts := re.fullmatch(r"(?i)\W*+[1-9]\d* passed\W++(\d+) failed\W*+", text):
        return "PASS" if counts[1] == "0" else "FAIL"
    if re.match(r"\s*+(?:\{[^\"']*\}|<[^>]*>|\.\.\.|…|\?+)\s*$", text):
        return "UNFILLED"
    mark = text.strip(" \ufe0f")
    return "FAIL" if _MARKS.get(mark[:1]) == "FAIL" else _MARKS.get(mark)


# Labels and headings

_NOUN = "(?:verdict|result|status|outcome|decision|assessment)"
_LABEL = re.compile(
    rf"""(?P<overall>
             (?:[a-z]+\ )? overall                                              # API overall
           | (?:[a-z]+\ )? (?:overall|final|platform|ship)\ (?:\w+\ )? {_NOUN}s? )  # final result
       | (?P<verdict> (?:.*\ )? verdict )                                       # login verdict
       | (?P<status>
             (?:(?:journey|test|validation|check|step)(?:\ \w+)?\ )?            # step 2 status
             (?:results?|status|outcome)
           | pass\ ?/\ ?fail | conclusion )""",
    re.VERBOSE,
)
# These speak of another platform, another run or the rules.
_ASIDE = re.compile(
    rf"""(?P<upstream> upstream | dependency\ context )
       | verdict\ (?:rules|legend|key) | legend$
       | (?:previous|prior|earlier|last|first|initial)                 # previous run's verdict
         (?:\ (?: (?:runs?|attempts?)(?:\ s)? | {_NOUN}s? | [\d ]+ ))+$
       | (?:before|previously|was) (?:\ (?:the\ )?fix)?$               # before the fix""",
    re.VERBOSE,
)
_EXPECTED = rf"expected(?: (?:{_NOUN}|behaviou?r|value|response|output))?"
# A verdict whose box is not ticked was not chosen.
_BOX = r"(?i)(?:\[ ?\]|☐) ?(?:pass|conditional|partial|fail)(?:ed)?\b[ /|,]*|(?:\[[ x]\]|[☐☑☒]) ?"


def clean(text: str) -> str:
    """Without emphasis, tags, struck-out words, and the marks that start a quote or an item."""
    text = re.sub(r"~~[^~]*+~~|</?(?:b|strong|em|span|p|h\d|summary)\b[^<>]*+>|[*`]", "", text)
    text = re.sub(rf"^[>\s]*+(?:{BULLET})?", "", text)
    text = re.sub(_BOX, "", text)
    return " ".join(text.replace("_", " ").replace("：", ":").split())


def _kind_of(label: str) -> LabelKind | None:
    found = _LABEL.fullmatch(_words(label)) if len(label) < 80 else None
    return cast(LabelKind, found.lastgroup) if found else None


def _is_aside(label: str, text: str) -> bool:
    aside = _ASIDE.match(_words(label))
    if aside and aside["upstream"]:
        return "FAIL" not in text
    return bool(aside or re.fullmatch(_EXPECTED, _words(label)))


def _aside_lines(lines: Sequence[Line]) -> Iterator[tuple[int, re.Match[str]]]:
    aside, level = None, 0
    for line in lines:
        if line.level and (not aside or line.level <= level):
            aside, level = line.level > 1 and _ASIDE.match(_words(line.title)), line.level
        if aside:
            yield line.start, aside


def _words(label: str) -> str:
    label = re.sub(r"\([^()]*+\)", "", clean(label[:_LONGEST]).lower())
    return " ".join(re.findall(r"[\w/]+", label)).lstrip("0123456789 ")


# The lines of a report

_NO_COLON = r"^((?i:(?:the )?(?:\w+ )?verdict)) (?:is )?(?=[✅❌⚠️ ]*+(?:PASS|FAIL|CONDITIONAL))"
_SEPARATOR = re.compile(r":|\s[-=]+>?\s|[—–→]")
_FIELD = re.compile(r"[|·•;,]|\. ")  # one line may hold several: "Date: today | Verdict: PASS"
_MARKED = re.compile(r"^\W{0,4}\[\w+\]|[(\[]\w+[)\]]\W{0,4}$|[✅❌⚠✓✗✔✘].{0,40}")


def statements(lines: Sequence[Line]) -> Iterator[Statement]:
    """The verdicts that the lines state about this validation, in order."""
    asides = dict(_aside_lines(lines))
    last_heading = max((line.start for line in lines if line.level), default=0)
    for each in _concluded(list(_by_line(lines))):
        aside = asides.get(each.line.start)
        closes = each.overall and each.line.start > last_heading
        # Had an upstream platform failed, this one would not have run.
        if not aside or closes or (aside["upstream"] and each.value == "FAIL"):
            yield each


def _by_line(lines: Sequence[Line]) -> Iterator[tuple[Line, str, list[Statement]]]:
    """Each line with its clean text. A label with no value takes it from the next line."""
    texts = [clean(line.title if line.level else line.text) for line in lines]
    texts = [re.sub(_NO_COLON, r"\1: ", text) for text in texts]
    heads: dict[int, list[str]] = {}  # the names of the columns, by the start of a row
    wide_heads = set()  # a head with two cells may be a label and its value
    for table in tables([Line(text, line.start) for line, text in zip(lines, texts, strict=True)]):
        heads[table.head.line.start] = []
        heads |= {row.line.start: table.head.cells for row in table.rows}
        if len(table.head.cells) > 2:
            wide_heads.add(table.head.line.start)
    waiting: LabelKind | None = None
    for line, text in zip(lines, texts, strict=True):
        row = cells(text) if text.startswith("|") or line.start in heads else []
        if row:
            found = _in_row(line, row, heads.get(line.start, []))
            yield line, text, [] if line.start in wide_heads else found
            waiting = None
        elif text:
            found = _in_line(line, text, waiting)
            yield line, text, found
            waiting = None if found else _kind_of(text)


def _concluded(lines: list[tuple[Line, str, list[Statement]]]) -> Iterator[Statement]:
    """The verdict may stand anywhere under an overall heading. A label with none is unfilled."""
    section: Line | None = None
    for at, (line, text, found) in enumerate(lines):
        if section and not found and _is_bare(text):
            found = _in_line(line, text, "overall")
        if section and not found and 0 < line.level <= section.level:
            yield from _unanswered(section)
        yield from found
        kind = None if found else _kind_of(text)
        if found or (section and 0 < line.level <= section.level):
            section = None
        section = line if line.level and kind == "overall" else section
        answered = any(later for _, _, later in lines[at + 1 : at + 2])
        if kind in ("overall", "verdict") and text.endswith(":") and not answered:
            yield from _unanswered(line)
    if section:
        yield from _unanswered(section)


def _unanswered(label: Line) -> list[Statement]:
    """An "Overall assessment" may well be prose."""
    return [Statement("UNFILLED", label, prose=True)] if "verdict" in label.text.lower() else []


def _in_line(line: Line, text: str, waiting: LabelKind | None) -> list[Statement]:
    parts = [part[:_LONGEST] for part in _SEPARATOR.split(text, 20)]
    if len(parts) > 1 and _is_aside(parts[0], text):
        return []
    # A heading such as "Failed journeys" is no value for the label above it.
    may_answer = waiting and (not line.level or _is_bare(text))
    sure = waiting != "status" and len(text.split()) < 4
    if may_answer and (value := spelt(text[:_LONGEST], sure)):
        return [Statement(value, line, waiting == "overall")]
    return list(_labelled(line, text, parts)) or _unlabelled(line, text, parts)


def _labelled(line: Line, text: str, parts: list[str]) -> Iterator[Statement]:
    for at, (label, mark) in enumerate(zip(parts[:-1], _SEPARATOR.finditer(text), strict=False)):
        kind, rest = _kind_of(_FIELD.split(label)[-1]), text[mark.end() : mark.end() + _LONGEST]
        if kind and (value := spelt(rest, kind != "status")):
            yield Statement(value, line, kind == "overall" and not at)
        elif kind in ("overall", "verdict") and rest and not line.level and not at:
            yield Statement("UNFILLED", line, prose=True)


def _unlabelled(line: Line, text: str, parts: list[str]) -> list[Statement]:
    """`Login — FAIL`, `Login (FAIL)`, `[FAIL] Login`, `Login ❌ FAILED` and the like."""
    if failure_words.in_line(text[:_LONGEST], bool(line.level)):
        return [Statement("FAIL", line)]
    if value := _alone(line, parts):
        return [Statement(value, line)]
    if len(parts) == 2 and re.search("(?i) stat(?:us|e)$", parts[0]) and parts[1].islower():
        return []  # of something else, such as a payment
    leading = parts[:1] if line.level and len(parts) > 1 else []
    for part in (*parts[1:], *_MARKED.findall(text[-_LONGEST:]), *leading):
        counted = re.search(rf"(?i){re.escape(part.strip())}: ?(?:\d|none)", text[: 4 * _LONGEST])
        plain = re.fullmatch(r"(?i)\W*+(?:pass|fail)(?:ed)?\W*+(?:\(.*\))?", part)
        if (plain or _is_bare(part)) and not counted and "ERROR" not in part:
            value = spelt(part)
            if value and not (value == "UNFILLED" and re.search("(?i)verdicts|results", text)):
                return [Statement(value, line, loose=not line.level)]
    return []


def _alone(line: Line, parts: list[str]) -> Stated | None:
    """A paragraph or a title that starts with one of the protocol's three words, and stops."""
    started = item(line)
    is_paragraph = line.level < 2 and not (started and not started.marker[0].isdigit())
    is_word = re.fullmatch(r"\W*+(?:PASS(?:ED)?|CONDITIONAL|FAIL(?:ED)?)\W*+", parts[0])
    is_total = len(parts) > 1 and re.match(r"(?i)\s*+(?:\d|none|n/a|any|if)", parts[1])
    return spelt(parts[0]) if is_paragraph and is_word and not is_total else None


def _head(row: list[str]) -> list[LabelKind | None]:
    """Beside a verdict column, a status is that of something else, such as an order."""
    kinds = [_kind_of(cell) for cell in row]
    return [None if kind == "status" and "verdict" in kinds else kind for kind in kinds]


def _in_row(line: Line, row: list[str], names: list[str]) -> list[Statement]:
    row = [cell[:_LONGEST] for cell in row[:40]]
    if _is_aside(row[0], line.text):
        return []
    if failure_words.in_row(row, names):
        return [Statement("FAIL", line)]
    return [] if _is_count(row) else _in_columns(line, row, _head(names[:40]))


def _in_columns(line: Line, row: list[str], head: list[LabelKind | None]) -> list[Statement]:
    label = _kind_of(row[0])
    kinds = [None, label] if label else head
    # The bars of a template's `PASS | FAIL` make more cells than the table has columns.
    texts = [" | ".join(row[at:]) for at in range(len(row))] if len(row) > len(head) else row
    values = [kind and spelt(t, kind != "status") for kind, t in zip(kinds, texts, strict=False)]
    if not any(values) and _owes_a_verdict(row, head):
        return [Statement("UNFILLED", line, prose=True)]
    # Where no column is named for it, a lone verdict in a row is that row's.
    bare = [spelt(cell) for cell in row[1:] if _is_bare(cell)]
    if not any(kinds) and len(bare) == 1 and bare[0]:
        return [Statement(bare[0], line, loose=True)]
    return [Statement(value, line, label == "overall") for value in values if value]


def _owes_a_verdict(row: list[str], head: list[LabelKind | None]) -> bool:
    owed = [cell for kind, cell in zip(head[1:], row[1:], strict=False) if kind == "verdict"]
    return any(not re.match(r"(?i)n/?a\b|[-—–:\d]", cell) for cell in owed)


def _is_count(row: list[str]) -> bool:
    """`| FAIL | 0 |` in a table of totals."""
    totals = all(re.fullmatch(r"[\d\s%()./-]*+", cell) for cell in row[1:])
    return totals and spelt(row[0], sure=True) is not None
