"""The one reader of a verdict's words and labels, and of what a task's validator prints.

`results.py` finds where a platform's report states one, and whose it is.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, cast, get_args

from plangate.prose import notes
from plangate.prose.note_words import HEDGES
from plangate.prose.notes import ANYTHING, Topic
from plangate.syntax.markdown import BULLET, cells, prose
from plangate.syntax.text import composed

# From best to worst. RESERVED is a PASS with a note that is not known to be harmless.
# SKIPPED is a check left out. UNFILLED is a template's choice, a placeholder or an unknown word.
Stated = Literal[
    "PASS", "RESERVED", "SKIPPED", "CONDITIONAL", "UNFILLED", "INCOMPLETE", "BLOCKED", "FAIL"
]
# What a label promises: the verdict of the whole, some verdict, or a value that may be one.
LabelKind = Literal["overall", "verdict", "status"]

_MOST_PARTS = 12  # of a line; a verdict stands near its start


# The words of a verdict

# Each group is named for its verdict. Longer phrases come before the words that start them.
_WORD = re.compile(
    r"""(?P<signs>\W*+)(?:
      (?P<CONDITIONAL>
          (?:conditional|partial)(?:ly)? (?:[ -](?:pass(?:ed)?|ship|success|met))?
        | warn(?:ing)? )
    | (?P<FAIL>
          fail(?:ed|s|ing|ure)?
        | (?:no|not|do\ not|don't|did\ not|does\ not) [ -]                      # DO NOT SHIP
          (?:ship|go|pass(?:ed)?|ok|met|validated)
        | invalidated | rejected | unmet | broken | error(?!\ \d) )
    | (?P<PASS> pass(?:ed|es|ing)? | ship | success(?:ful)? | validated | verified | ok | met )
    | (?P<BLOCKED> blocked )
    | (?P<INCOMPLETE> incomplete|inconclusive|unresolved|timed\ out|timeout|crashed|aborted )
    | (?P<SKIPPED>
          skip(?:ped)? | deferred | postponed | n/a | untested | unverified
        | (?:not|could\ not\ be)[ -]
          (?:run|tested|checked|verified|executed|exercised|attempted|applicable) )
    | (?P<UNFILLED> tbd | todo | pending | unknown | in[ -]progress )
    )(?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
# "Failed with a 500" is a verdict, and "Failed logins are refused" is none.
_ENDS = re.compile(
    r"\s*+(?:$|[^\w\s'\"-]|-+\s)"
    r"|(?<=ed) (?:with|because|due|on|at|in|to|after|for|by|as|until|but|except|when)\b"
    r"|(?<=passed) all\b"
)
_CHOICE = re.compile(r"\s*+(?:\\?[|/]|or\b|,(?=\s*+[A-Z]{4}))", re.IGNORECASE)
_ARROW = re.compile(r"\s*+(?:→|-+>|=>)")
_TALLY = re.compile(
    r"""\W*+ (?: \d{1,6} \ ?(?:/|of)\ ? \d{1,6} | (?:all|both)(?:\ \d{1,6})? | [1-9]\d{0,5} )
        (?:\ (?!not|but|except)[a-z]{1,20}){0,2}?                       # 3 of 4 user journeys
        \ pass(?:ed)?\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A second verdict in the note on a PASS: "on desktop, FAIL on mobile", "(2 failed)"
_OWNS_UP = re.compile(r"(?<!was )(?<!the )(?<!0 )\bFAIL(?:ED)?\b|\b[1-9]\d* failed(?! \w)")
_MARKS: dict[str, Stated] = {
    **dict.fromkeys("✅✓✔🟢", "PASS"),
    **dict.fromkeys("❌✗✘✖🔴", "FAIL"),
    **dict.fromkeys("⚠🟡🟠", "CONDITIONAL"),
    "⏭": "SKIPPED",
}
MARK = f"[{''.join(_MARKS)}]"


class Spelling(NamedTuple):
    value: Stated
    note: str = ""  # all that stands beside the word
    is_loud: bool = False  # a word in capitals


def spelt(text: str, topic: Topic = ANYTHING, sure: bool = False) -> Stated | None:
    """The verdict that the text starts with. `sure` means that its label promises one."""
    found = spelling(text, sure)
    if found and found.value == "PASS" and not notes.is_harmless(found.note, topic):
        return "FAIL" if _OWNS_UP.search(found.note) else "RESERVED"
    return found.value if found else None


def spelling(text: str, sure: bool = False) -> Spelling | None:
    """The same, before a PASS is held to its note."""
    found = _WORD.match(text)
    if not found:
        return _wordless(text)
    value = cast(Stated, found.lastgroup)
    word, rest = found[value], text[found.end() :]
    choice, arrow = _CHOICE.match(rest), _ARROW.match(rest)
    if choice and _is_alternative(rest[choice.end() :]):
        return Spelling("UNFILLED", rest, word.isupper())
    if arrow and (later := _WORD.match(rest, arrow.end())) and later[0].isupper():
        return spelling(rest[arrow.end() :][:400], sure)
    if not (sure or word.isupper() or _ENDS.match(text, found.end())):
        return _wordless(text)
    return Spelling(value, f"{found['signs']} {rest}", word.isupper())


def is_loud_word(text: str) -> bool:
    """Whether the text starts with a verdict in capitals."""
    found = spelling(text)
    return bool(found and found.is_loud)


def is_alone(text: str) -> bool:
    """Whether it is a result by itself, perhaps with a reason, and not the start of a sentence."""
    found = _WORD.match(text)
    if not found:
        return bool(re.match(MARK, text))
    return bool(re.match(r"\s*+(?:$|[^\w\s'\"-]|-+\s|because\b|due\b)", text[found.end() :]))


def worst(values: Iterable[Stated]) -> Stated:
    return max(values, key=get_args(Stated).index)


def _is_alternative(text: str) -> bool:
    """`FAIL` in `PASS | FAIL`, but not in `PASS | Failed: 0`."""
    found = _WORD.match(text)
    return bool(found and not re.match(r":? ?\d", text[found.end() :]))


def _wordless(text: str) -> Spelling | None:
    if tally := _TALLY.match(text):
        return Spelling("FAIL" if notes.has_short_tally(tally[0]) else "PASS", text)
    if re.match(r"\s*+(?:\{[^\"']*\}|<[^>]*>|\.\.\.|…|\?+)\s*$", text):
        return Spelling("UNFILLED")
    text = text.strip()
    return Spelling(_MARKS[text[0]], text[1:]) if text[:1] in _MARKS else None


# Labels

_NOUN = "(?:verdict|result|status|outcome|decision|assessment)"
_LABEL = re.compile(
    rf"""(?P<overall>
             (?:[a-z]+\ )? overall                                              # API overall
           | (?:[a-z]+\ )? (?:overall|final|platform|ship)\ (?:\w+\ )? {_NOUN}s? )  # final result
       | (?P<verdict> (?:\w+\ ){{0,3}} verdict )                                # login verdict
       | (?P<status>
             (?:(?:journey|test|validation|check)\ )? (?:results?|status|outcome)
           | pass(?:ed)? | pass\ ?/\ ?fail | conclusion )""",
    re.VERBOSE,
)
# A verdict whose box is not ticked was not chosen.
_UNCHOSEN = r"(?i)(?:\[ ?\]|☐) ?(?:pass|conditional|partial|fail)(?:ed)?\b[ /|,]*"
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3})(?=[^\s*])(.{1,400}?)(?<![\s\\])\1")
_TAGS = r"</?(?:b|i|strong|em|span|p|h\d|summary|details|code|li|ul)\b[^<>]*+>"
# Where a verdict may start: after a colon, a dash or a leader, or at a bracket, a mark or capitals.
_SEPARATOR = re.compile(
    rf""": (?:\s|$|(?=[A-Z]{{4}})) | \s[-=]+>?\s | [—–→] | \.{{3,}} | …
       | (?=[(\[†‡]) | (?={MARK})
       | (?<=[\w)\]])\s (?=(?:PASS|FAIL|CONDITIONAL|PARTIAL|SKIP|BLOCK|NOT\ )[A-Z]*\b)""",
    re.VERBOSE,
)


def clean(text: str) -> str:
    """Without emphasis, tags, struck-out words, and the marks that start a quote or an item."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", text if text.isascii() else composed(text))
    text = re.sub(rf"^[>\s]*+(?:{BULLET})?", "", text)
    text = _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text))  # twice, for one inside another
    text = re.sub(r"(?<=[\w✅)])\\?\*++(?![\w.*])|(?<=PASS) \*$", "†", text)  # a footnote's star
    text = re.sub(rf"~~[^~]*+~~|{_TAGS}|[*`]|(?<![^\W_])_++|_++(?![^\W_])", "", text)
    text = re.sub(_UNCHOSEN, "", text)
    text = re.sub(r"\[[xX]\](?!\()|[☑☒]|:(?:white|heavy)_check_mark:", "✓", text)
    text = re.sub(r"(?<=[A-Z]{2})_(?=[A-Z]{2})|<br ?/?>|&nbsp;", " ", text)
    return " ".join(text.replace("：", ":").split())


def kind_of(label: str) -> LabelKind | None:
    if len(label) > 80:
        return None
    label = re.sub(r"\([^()]*+\)", "", label.lower())
    found = _LABEL.fullmatch(" ".join(re.findall(r"(?:[^\W_]|/)+", label)).lstrip("0123456789 "))
    return cast(LabelKind, found.lastgroup) if found else None


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read the text as a subject and what is said of it, shortest subject first."""
    for number, found in enumerate(_SEPARATOR.finditer(text)):
        if number == _MOST_PARTS:
            return
        if found.start():
            yield text[: found.start()].strip(), text[found.end() :].strip()


# A validator's output

# "result": "Two criteria are unmet.\nVERDICT: FAIL"
_JSON_MEMBER = re.compile(r'"([\w -]+)"\s*:\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")')
# `Verdict: x`, `verdict = x`, `the verdict is REJECTED`, or `Verdict` above the word
_VERDICT_LABEL = re.compile(
    r"""(?i:\bverdict|^\W*+(?:overall|final)\ (?:result|status))["']?
        (?: \ ?[:=—–]\ ? | \ -\  | \ (?:is\ )?(?=[A-Z]{4}) | (?<![a-z]\ [a-z]{7})$ )""",
    re.VERBOSE,
)
# What may stand before the label in its sentence.
_OWN_VERDICT = re.compile(
    r"""(?> (?: [^\w"'“‘>+|] | \d+[.)] )* )             # no sign of a quotation or a diff
        (?: (?:so|my|the|final|overall|task|review|validator|validation|conclusion|answer|result)
            \W++ ){0,3}""",
    re.IGNORECASE | re.VERBOSE,
)
# A diff's hunk, a quoted line, or a line that is indented as code.
_SHOWN = re.compile(r"(?m)^@@ .*(?:\n[ +\\-].*)*|^(?: *[>+]| *-(?![ -])|    |\t).*")
# A fence around the whole answer, or around only its closing verdict.
_OWN_FENCE = re.compile(
    r"\A\s*```\w*\n(?P<all>(?:(?!```).*\n)*)```\s*\Z|```\w*\n(?P<end>.*\n)```\s*\Z"
)
NOT_CHECKED = re.compile(
    r"""(?: (?:\bcould|\bcan|\bdid|\bwas|\bwere|\bhave)\ ?n[o'’]?t
          | \bunable\ to | (?<!does\ )(?<!must\ )(?<!will\ )\bnot | \bwithout )
        \ (?:(?:be|able\ to|actually)\ )? (?:run|test|check|verif|execut|confirm)
      | \b(?:untested|unverified|assum(?:ed|ing))\b""",
    re.IGNORECASE | re.VERBOSE,
)


def in_output(text: str, criteria: Iterable[str] = ()) -> list[Stated]:
    """Every verdict in what an agent printed, as Markdown or inside JSON, in order.

    The output is a pass only if the set of them is exactly `{"PASS"}`. Only a line with the label
    gives PASS. One about a criterion can count against it, and a test runner's own lines cannot.
    A PASS in a diff, a quotation or a fence is only shown, and is not the validator's own.
    """
    text = re.sub(r"\r\n?", "\n", text).replace("<!--", "")
    text = _OWN_FENCE.sub(lambda fence: fence["all"] or fence["end"] or "", text)
    text = _without_json(_without_shown_pass(re.sub(r"(?m)^```json\n([^`]*)^```", r"\1", text)))
    text = _without_shown_pass(text)  # again, for what the strings of JSON held
    unfenced = {line.text for line in prose(text)}
    written = [line for line in text.splitlines() if line.strip(" \t`~")]
    lines = [clean(line.strip("# \t")) for line in written]
    labelled = [at for at, line in enumerate(lines) if _VERDICT_LABEL.search(line)]
    topic, last = Topic(criteria), max(labelled, default=len(lines))
    found: list[Stated] = []
    for at, line in enumerate(lines):
        following = lines[at + 1] if at + 1 < len(lines) else "?"
        is_final = at == last or bool(re.search(r"VERDICT|(?i:overall|final)", line))
        if at < last and not spelling(following):
            following = ""  # a heading with prose below it, and the line itself further down
        stated = list(_after_labels(line, following, topic if is_final else None))
        if written[at] not in unfenced:
            stated = [each for each in stated if each != "PASS"]
        if not stated and written[at] in unfenced and at - 1 not in labelled[-1:]:
            stated = _against(line)
        if at > last and _takes_back(line, at == last + 1):
            stated.append("RESERVED")
        found += dict.fromkeys("CONDITIONAL" if each == "RESERVED" else each for each in stated)
    return found


def _without_shown_pass(text: str) -> str:
    """An indented member of a JSON object stays."""
    stating = re.compile(r"""(?im)^(?!\s*+["{]).*\bverdict\W*+pass.*""")
    return _SHOWN.sub(lambda shown: stating.sub("", shown[0]), text)


def _without_json(text: str) -> str:
    """With each string of a JSON object as a paragraph, under its key if that is a label."""

    def paragraph(member: re.Match[str]) -> str:
        value = _without_json(json.loads(member[2], strict=False))
        if kind_of(member[1]) in ("overall", "verdict"):
            return f"\n\nverdict: {value}\n\n"
        return f"\n\n{value}\n\n"

    return _JSON_MEMBER.sub(paragraph, text)


def _after_labels(line: str, following: str, topic: Topic | None) -> Iterator[Stated]:
    """Whatever follows the label is a verdict. With no topic, it is that of one criterion."""
    for label in _VERDICT_LABEL.finditer(line):
        rest = line[label.end() : label.end() + 4000].strip("= ")
        rest = rest or following
        if not rest:
            continue
        found = spelling(rest, sure=True) or Spelling("UNFILLED")
        before = line[max(0, label.start() - 200) : label.start()]
        sentence = re.split(r"[.!] |(?<=[.!])$", before)[-1]
        if found.value != "PASS":
            yield found.value
        elif NOT_CHECKED.search(before + found.note):
            yield "RESERVED"
        elif re.search(r"(?i)\bcriteri\w+ #?\d", sentence):
            continue
        elif not _OWN_VERDICT.fullmatch(sentence):
            yield "UNFILLED"  # "I cannot give VERDICT: PASS" only speaks of it
        else:
            yield (spelt(rest, topic, sure=True) or "UNFILLED") if topic else "PASS"


def _against(line: str) -> list[Stated]:
    """`Criterion 2: FAIL`, `❌ The list is sorted`, an unticked box, or a row with such a cell."""
    if line.startswith(("[ ]", "☐")):
        return ["SKIPPED"]
    if re.search(r"\S::\S|^(?:ok|not ok|test|#) |^\W*+(?:SKIP|ERROR|WARN)", line):
        return []  # a test runner's own line
    is_criterion = re.search(r"(?i)\bcriteri|\bAC-?\d", line)
    if is_criterion and NOT_CHECKED.search(line):
        return ["SKIPPED"]
    for part in cells(line) or [line, *(rest for _, rest in splits(line))]:
        found = spelling(part)
        if not found or re.match(r"\W*+(?:0|none)\b", found.note) or _TALLY.match(part):
            continue
        if found.value == "PASS":
            return ["RESERVED"] if NOT_CHECKED.search(found.note) else []
        is_only = not re.search(r"\w", found.note) and found.value in ("FAIL", "CONDITIONAL")
        is_loud = found.is_loud and found.value != "UNFILLED"  # an order may be PENDING
        is_plain = found.value == "SKIPPED" or re.match(r"(?i)fail|not |unmet|partial", part)
        if is_loud or (is_criterion and is_plain) or is_only or re.match(MARK, part):
            return [found.value]
    return []


def _takes_back(line: str, is_next: bool) -> bool:
    """Of a line below the last verdict."""
    first = re.sub(r"^\W+|(?<=\w)\W.*", "", line).lower()
    is_hedge = first in HEDGES - {"no", "none", "nothing"} or first.startswith("caveat")
    goes_on = is_next and re.match(r"\(|(?!tokens used)[a-z][^:]*+$", line)  # Codex adds that
    return bool(
        NOT_CHECKED.search(line) or ((is_hedge or goes_on) and not notes.is_description(line))
    )
