"""The ways in which a verdict is spelt, in text that has lost its Markdown marks."""

import re
from typing import Literal

from plangate.validation.evidence.verdicts import Verdict

# UNFILLED is a template's choice or placeholder. SKIPPED is a check that was left out.
Value = Verdict | Literal["UNFILLED", "SKIPPED"]

# Longer phrases come before the words that start them.
_SPELLINGS: dict[Value, str] = {
    "CONDITIONAL": r"(?:conditional|partial)(?:ly)?(?:[ -](?:pass(?:ed)?|ship|success))?"
    r"|(?:pass(?:ed)?|ship)[ -](?:with|w/)[ -](?!(?:no|zero|0|all|full|evidence|screenshots?)\b)\w+"
    r"|pass(?:ed)?\W{1,3}(?:conditional\w*|partial\w*|except|but)|warn(?:ing)?",
    "FAIL": r"fail(?:ed|s|ing|ure)?|(?:no|not|do not|don't|did not|does not)[ -]"
    r"(?:ship|go|pass(?:ed)?|ok|met|validated)|invalidated|rejected|unmet|error(?! \d)",
    "PASS": r"pass(?:ed|es|ing)?|ship|success(?:ful)?|validated",
    "BLOCKED": r"blocked",
    "INCOMPLETE": r"incomplete|inconclusive|unresolved|timed out|timeout|crashed|aborted",
    "SKIPPED": r"skip(?:ped)?|not[ -](?:run|tested|checked|verified)|untested|unverified",
    "UNFILLED": r"tbd|todo|pending|unknown|in[ -]progress",
}
_ANY = "|".join(f"(?P<{value}>{words})" for value, words in _SPELLINGS.items())
_WORD = re.compile(rf"\W*+(?:{_ANY})(?![\w'])", re.IGNORECASE)
_ENDS = re.compile(r"\s*+(?:$|[^\w\s'\"-]|-+\s)")
_CHOICE = re.compile(r"\s*+(?:\\?[|/]|or\b|,(?=\s*+[A-Z]{4}))", re.IGNORECASE)
_ARROW = re.compile(r"\s*+(?:→|-+>|=>)")
_HEDGE = re.compile(
    r"\s*+\?|\W*+(?:if|once(?! again)|when|unless|pending|assum\w+)\b| (?:criteria|rate)\b", re.I
)
_SOME_FAILED = re.compile(r"\b[1-9]\d{0,5} (?:(?:journey|check|test)s? )?fail\w*+(?! ?\w)", re.I)
_EXCUSED = (
    r"(?i)\b(?:0|no|zero|none|not|was|expected|previously|from)\W(?:\w+ )?fail"
    r"|fail\w*(?:\W+0| (?:was |now )?(?:resolved|fixed))"
)
_TALLY = re.compile(
    r"\W*+(?:(\d{1,6}) ?(?:/|of) ?(\d{1,6})|all(?: \d{1,6})?)"
    r"(?: (?!not|but|except)[a-z]{1,20}){0,2}? pass(?:ed)?\b(?! ?\w)",
    re.IGNORECASE,
)
_MARKS: dict[str, Value] = {
    **dict.fromkeys("✅✓✔", "PASS"),
    **dict.fromkeys("❌✗✘", "FAIL"),
    "⚠": "CONDITIONAL",
}


def read(text: str, sure: bool = False) -> Value | None:
    """The verdict that the text starts with. `sure` means that its label promises one.

    Otherwise a word must be in capitals or stand alone: "Failed logins are refused" is none.
    """
    found = _WORD.match(text)
    if not found:
        return _wordless(text)
    value: Value = found.lastgroup  # type: ignore[assignment]
    word, rest = found[value], text[found.end() :]
    if (choice := _CHOICE.match(rest)) and _is_alternative(rest[choice.end() :]):
        return "UNFILLED"
    if (arrow := _ARROW.match(rest)) and (later := read(rest[arrow.end() :], sure)):
        return later
    if not sure and not (word.isupper() or (_ENDS.match(rest) and _is_common(word))):
        return None
    if value == "PASS" and _admits_failure(rest):
        return "FAIL"
    return "UNFILLED" if value == "PASS" and _HEDGE.match(rest) else value


def is_bare(text: str) -> bool:
    """Whether the text is a verdict in capitals, with at most a note after it."""
    found = _WORD.match(text)
    word = found[found.lastgroup or 0] if found else ""
    return bool(found and word[:4].isupper() and _ENDS.match(text, found.end()))


def _admits_failure(note: str) -> bool:
    """The note after a PASS: `(2 failed)`, `(2/3 journeys)`, `on desktop, FAIL on mobile`."""
    shares = re.findall(r"\b(\d+) ?(?:/|of) ?(\d+) (?:journeys|criteria|passed)", note)
    plain = re.sub(_EXCUSED, "", note)
    named = re.search(r"\bFAIL(?:ED|S)?\b", plain)
    return bool(named or _SOME_FAILED.search(note) or any(a != b for a, b in shares))


def _is_alternative(text: str) -> bool:
    """`FAIL` in `PASS | FAIL`, but not in `PASS | Failed: 0`."""
    found = _WORD.match(text)
    return bool(found and not re.match(r":? ?\d", text[found.end() :]))


def _is_common(word: str) -> bool:
    """`Status: rejected` is more likely an order's than a journey's."""
    return word.lower().startswith(("pass", "fail", "conditional", "partial", "not ", "skip"))


def _wordless(text: str) -> Value | None:
    if tally := _TALLY.match(text):
        whole = tally[1] == tally[2] != "0" and not _SOME_FAILED.search(text)
        return "PASS" if whole else "FAIL"
    if counts := re.fullmatch(r"(?i)\W*+[1-9]\d* passed\W++(\d+) failed\W*+", text):
        return "PASS" if counts[1] == "0" else "FAIL"
    if re.match(r"\s*+(?:\{[^\"']*\}|<[^>]*>|\.\.\.|…|\?+)\s*$", text):
        return "UNFILLED"
    mark = text.strip(" \ufe0f")
    return "FAIL" if _MARKS.get(mark[:1]) == "FAIL" else _MARKS.get(mark)
