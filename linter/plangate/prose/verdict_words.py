"""Reads the words, marks and labels with which a verdict is written."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, cast, get_args

from plangate.prose import measures, notes
from plangate.prose.notes import ANYTHING, Topic
from plangate.syntax.markdown import BULLET
from plangate.syntax.text import composed

# From best to worst. RESERVED is a PASS with a note that is not known to be harmless.
# SKIPPED is a check left out. UNFILLED is a template's choice, a placeholder or an unknown word.
Stated = Literal[
    "PASS", "RESERVED", "SKIPPED", "CONDITIONAL", "UNFILLED", "INCOMPLETE", "BLOCKED", "FAIL"
]
# What follows a label: the whole report's verdict, any verdict, or a value that may be a verdict.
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
          (?:run|tested|checked|verified|executed|exercised|attempted|applicable|completed) )
    | (?P<UNFILLED> tbd | todo | pending | unknown | in[ -]progress )
    )(?![\w'])""",
    re.IGNORECASE | re.VERBOSE,
)
# What may follow the word. "Failed with a 500" is a verdict, and "Failed logins" is not.
_ENDS = re.compile(
    r"\s*+(?:$|[^\w\s'\"-]|-+\s)"
    r"|(?<=ed) (?:with|because|due|on|at|in|to|after|for|by|as|until|but|except|when)\b"
    r"|(?<=passed) all\b"
)
_CHOICE = r"(?i)\s*+(?:\\?[|/]|or\b|,(?=\s*+[A-Z]{4}))"
_ARROW = r"\s*+(?:→|-+>|=>)"
TALLY = re.compile(
    r"""\W*+ (?: \d{1,6} \ ?(?:/|of)\ ? \d{1,6} | (?:all|both)(?:\ \d{1,6})? | [1-9]\d{0,5} )
        (?:\ (?!not|but|except)[a-z]{1,20}){0,2}?                       # 3 of 4 user journeys
        \ pass(?:ed)?\b""",
    re.IGNORECASE | re.VERBOSE,
)
# A second verdict in the note on a PASS: "on desktop, FAIL on mobile", "(2 failed)"
_ADMITS_FAILURE = r"(?<!was )(?<!the )(?<!0 )\bFAIL(?:ED)?\b|\b[1-9]\d* failed(?! \w)"
_MARKS: dict[str, Stated] = {
    **dict.fromkeys("✅✓✔🟢", "PASS"),
    **dict.fromkeys("❌✗✘✖🔴", "FAIL"),
    **dict.fromkeys("⚠🟡🟠", "CONDITIONAL"),
    "⏭": "SKIPPED",
}
MARK = f"[{''.join(_MARKS)}]"
# "could not be tested", "assumed"
NOT_CHECKED = re.compile(
    r"""(?: (?:\bcould|\bcan|\bdid|\bwas|\bwere|\bhave)\ ?n[o'’]?t
          | \bunable\ to | (?<!does\ )(?<!must\ )(?<!will\ )\bnot | \bwithout )
        \ (?:(?:be|able\ to|actually)\ )? (?:run|test|check|verif|execut|confirm)
      | \b(?:untested|unverified|assum(?:ed|ing))\b""",
    re.IGNORECASE | re.VERBOSE,
)


class ParsedVerdict(NamedTuple):
    value: Stated
    note: str = ""  # all that stands beside the word
    is_upper: bool = False  # the word is in capitals


def verdict_of(text: str, topic: Topic = ANYTHING, sure: bool = False) -> Stated | None:
    """The verdict that the text starts with. A PASS with a doubtful note is RESERVED or FAIL.

    `sure` says that the text follows a verdict label, so a word counts even if a sentence goes on.
    """
    found = parse_verdict(text, sure)
    if found and found.value == "PASS" and not notes.is_harmless(found.note, topic):
        return "FAIL" if re.search(_ADMITS_FAILURE, found.note) else "RESERVED"
    return found.value if found else None


def parse_verdict(text: str, sure: bool = False) -> ParsedVerdict | None:
    """Splits off the verdict's word or mark that the text starts with. The note is not judged."""
    found = _WORD.match(text)
    if not found:
        return _without_word(text)
    value = cast(Stated, found.lastgroup)
    word, rest = found[value], text[found.end() :]
    choice, arrow = re.match(_CHOICE, rest), re.match(_ARROW, rest)
    if choice and _is_alternative(rest[choice.end() :]):
        return ParsedVerdict("UNFILLED", rest, word.isupper())
    later = _WORD.match(rest, arrow.end()) if arrow else None
    if later and later[0].isupper():  # "FAIL → PASS"
        return parse_verdict(rest[later.start() :][:400], sure)
    if not (sure or word.isupper() or _ENDS.match(text, found.end())):
        return _without_word(text)
    return ParsedVerdict(value, f"{found['signs']} {rest}", word.isupper())


def is_upper_verdict(text: str) -> bool:
    """Whether the text starts with a verdict in capitals."""
    found = parse_verdict(text)
    return bool(found and found.is_upper)


def is_alone(text: str) -> bool:
    """Whether the text is a result, perhaps with a reason, and not the start of a sentence."""
    found = _WORD.match(text)
    if not found:
        return bool(re.match(MARK, text))
    return bool(re.match(r"\s*+(?:$|[^\w\s'\"-]|-+\s|because\b|due\b)", text[found.end() :]))


def is_bare(text: str) -> bool:
    """Whether the text is a verdict and nothing else: `PASS`, `✅ Passed`."""
    found = parse_verdict(text)
    is_word = found and (found.is_upper or re.search(r"(?i)pass|fail", text))
    return bool(found and is_word and not re.search(r"\w", found.note))


def worst(values: Iterable[Stated]) -> Stated:
    return max(values, key=get_args(Stated).index)


def _is_alternative(text: str) -> bool:
    """Whether the text is a second choice: the end of `PASS | FAIL`, not of `PASS | Failed: 0`."""
    found = _WORD.match(text)
    return bool(found and not re.match(r":? ?\d", text[found.end() :]))


def _without_word(text: str) -> ParsedVerdict | None:
    """Reads a verdict that is a tally, a placeholder or a mark."""
    if tally := TALLY.match(text):
        return ParsedVerdict("FAIL" if measures.has_short_tally(tally[0]) else "PASS", text)
    if re.match(r"\s*+(?:\{[^\"']*\}|<[^>]*>|\.\.\.|…|\?+)\s*$", text):
        return ParsedVerdict("UNFILLED")
    text = text.strip()
    return ParsedVerdict(_MARKS[text[0]], text[1:]) if text[:1] in _MARKS else None


# Labels

_NOUN = "(?:verdict|result|status|outcome|decision|assessment)"
_LABEL = rf"""(?x)
      (?P<overall>
          (?:[a-z]+\ )? overall                                              # API overall
        | (?:[a-z]+\ )? (?:overall|final|platform|ship)\ (?:\w+\ )? {_NOUN}s? )  # final result
    | (?P<verdict> (?:\w+\ ){{0,3}} verdict )                                # login verdict
    | (?P<status>
          (?:(?:journey|test|validation|check)\ )? (?:results?|status|outcome)
        | pass(?:ed)? | pass\ ?/\ ?fail | conclusion | recommendation | decision )"""
# A verdict whose box is not ticked was not chosen.
_UNCHOSEN = r"(?i)(?:\[ ?\]|☐) ?(?:pass|conditional|partial|fail)(?:ed)?\b[ /|,]*"
_EMPHASIS = r"(?<![\w*\\])(\*{1,3})(?=[^\s*])(.{1,400}?)(?<![\s\\])\1"
_TAGS = r"</?(?:b|i|strong|em|span|p|h\d|summary|details|code|li|ul)\b[^<>]*+>"
# Where a verdict may start: after a colon, a dash or a leader, or at a bracket, a mark or capitals.
_SEPARATOR = rf"""(?x)
      : (?:\s|$|(?=[A-Z]{{4}})) | \s[-=]+>?\s | [—–→] | \.{{3,}} | …
    | (?=[(\[†‡]) | (?={MARK})
    | (?<=[\w)\]])\s (?=(?:PASS|FAIL|CONDITIONAL|PARTIAL|SKIP|BLOCK|NOT\ )[A-Z]*\b)"""


def clean(text: str) -> str:
    """The text without emphasis, tags, struck-out words, or a leading quote sign or bullet."""
    text = re.sub(r"\x1b\[[0-9;]*m", "", text if text.isascii() else composed(text))
    text = re.sub(rf"^[>\s]*+(?:{BULLET})?", "", text)
    text = re.sub(_EMPHASIS, r"\2", re.sub(_EMPHASIS, r"\2", text))  # twice, for one inside another
    text = re.sub(r"(?<=[\w✅)])\\?\*++(?![\w.*])|(?<=PASS) \*$", "†", text)  # a footnote's star
    text = re.sub(rf"~~[^~]*+~~|{_TAGS}|[*`]|(?<![^\W_])_++|_++(?![^\W_])", "", text)
    text = re.sub(_UNCHOSEN, "", text)
    text = re.sub(r"\[[xX]\](?!\()|[☑☒]|:(?:white|heavy)_check_mark:", "✓", text)
    text = re.sub(r"(?<=[A-Z]{2})_(?=[A-Z]{2})|<br ?/?>|&nbsp;", " ", text)
    return " ".join(text.replace("：", ":").split())


def label_kind(label: str) -> LabelKind | None:
    if len(label) > 80:
        return None
    label = re.sub(r"\([^()]*+\)", "", label.lower())
    found = re.fullmatch(
        _LABEL, " ".join(re.findall(r"(?:[^\W_]|/)+", label)).lstrip("0123456789 ")
    )
    return cast(LabelKind, found.lastgroup) if found else None


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Each way to read the text as a subject and what is said of it, shortest subject first."""
    for number, found in enumerate(re.finditer(_SEPARATOR, text)):
        if number == _MOST_PARTS:
            return
        if found.start():
            yield text[: found.start()].strip(), text[found.end() :].strip()
