"""Lines and rows that admit a failure with no label: by a word in capitals, a cross or a total."""

import re
from collections.abc import Sequence

_EXPLAINED = re.compile(
    r"^\W*+FAIL(?:ED)?\s*+[:—–-]\s*+(?!(?i:\d|none|no\b|any\b|if\b|n/a))\w"
    r"|[:—–-] FAIL(?:ED)? (?:because|due|on|at|with|when|after|in)\b"
)
_CAPITALS = re.compile(r"^\W*+FAIL(?:ED)? [A-Z][a-z]|\S FAIL(?:ED)?$")
# With these, a line only speaks of failure.
_SPOKEN_OF = re.compile(
    r"(?i)\b(?:no|none|never|zero|0|any|if|or|was|should|must|means|expected|pass(?:ed)?)\b"
    r"|\b(?:not|in|to|an?|as|is|for|than|the) fail|^\W*+fail\w* (?:journey|test|check|crit|count)"
)
_CROSS = re.compile(r"(?:^|[:—–] ?)[❌✗✘]")
_WANTED = re.compile(r"(?i)^\W*+(?:no|none|0)\b|: (?:0|none)\b|(?:as |\()expected|correctly|✅")
_TOTALS = re.compile(
    r"(?i)(?>(?:[\W\d]|\b(?:totals?|summary|results?|score|of|and|journeys?|criteria|met"
    r"|pass(?:ed)?|fail(?:ed)?|skipped|conditional)\b)*)"
)
_FAILED = (
    r"(?i)(?<![\d/])(?<!: )[1-9]\d* (?:(?:journey|criteri)\w* )?fail(?!\w*(?::| \d))"
    r"|fail(?:ed)?(?: journeys)? ?[:|=] ?[1-9]"
)
_SHARE = r"(?i)(\d+) ?(?:/|of) ?(\d+) (?:\w+ )?pass|passed ?[:|] ?(\d+) ?(?:/|of) ?(\d+)"
_QUESTION = r"(?i)(?:pass(?:ed)?|met|ok)\??"
SOME_FAILED = re.compile(r"\b[1-9]\d{0,5} (?:(?:journey|check|test)s? )?fail\w*+(?! ?\w)", re.I)
_EXCUSED = (
    r"(?i)\b(?:0|no|zero|none|not|was|expected|previously|from)\W(?:\w+ )?fail"
    r"|fail\w*(?:\W+0| (?:was |now )?(?:resolved|fixed))"
)


def in_note(note: str) -> bool:
    """The note after a PASS: `(2 failed)`, `(2/3 journeys)`, `on desktop, FAIL on mobile`."""
    shares = re.findall(r"\b(\d+) ?(?:/|of) ?(\d+) (?:journeys|criteria|passed)", note)
    plain = re.sub(_EXCUSED, "", note)
    named = re.search(r"\bFAIL(?:ED|S)?\b", plain)
    return bool(named or SOME_FAILED.search(note) or any(a != b for a, b in shares))


def in_line(text: str, is_heading: bool) -> bool:
    """The text has lost its Markdown marks."""
    if is_heading and "❌" in text:
        return not re.search("(?i)fail|issue|error|problem", text)
    return bool(
        _EXPLAINED.search(text)
        or (_CROSS.search(text) and not _WANTED.search(text))
        or (len(text.split()) < 10 and _CAPITALS.search(text) and not _SPOKEN_OF.search(text))
        or _counts_one(text)
    )


def in_row(row: Sequence[str], head: Sequence[str]) -> bool:
    """A No under `Passed?`, or failures counted beside the passes."""
    pairs = list(zip(head, row, strict=False))
    answers = [cell for name, cell in pairs if re.fullmatch(_QUESTION, name)]
    if any(re.match(r"(?i)no$|[❌✗✘]", cell) for cell in answers):
        return True
    counted = ", ".join(f"{name}: {cell}" for name, cell in pairs if cell.isdecimal())
    return _counts_one(" | ".join(row)) or (bool(answers) and _counts_one(counted))


def _counts_one(text: str) -> bool:
    """Whether the text is only totals, and they count a failure."""
    if len(text) > 200 or not _TOTALS.fullmatch(text):
        return False
    shares = (filter(None, share) for share in re.findall(_SHARE, text))
    is_excused = re.search("(?i)skipped|conditional", text)  # the rest of a share
    return bool(re.search(_FAILED, text)) or (not is_excused and any(a != b for a, b in shares))
