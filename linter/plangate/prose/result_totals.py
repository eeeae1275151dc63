"""A line of totals, such as `Totals: 4 passed, 1 skipped`, which must agree with the journeys."""

import re

from plangate.prose import notes
from plangate.prose.verdicts import Stated, spelt, worst

_NUMBERS = "zero one two three four five six seven eight nine ten".split()
_RESULT = r"""(?: pass(?:ed)? | fail(?:ed|ures?)? | skip(?:ped)? | blocked | deferred | pending
                | conditional | partial | incomplete | timed\ out | untested
                | not\ (?:run|tested|checked|verified) )"""
# The start of a line, as far as it has only counts. "3 jobs, 1 failed" counts something else.
_COUNTS = re.compile(
    rf"""(?: [^\w"“'] | \d++\b
           | (?: {_RESULT} | totals? | summary | results? | score | tally | overall | journeys?
               | all | of | out | the | and | was | were ) \b )*
         (?: $ | [,;.(—–] )""",
    re.VERBOSE,
)
_WORD_FIRST = re.compile(  # Failed: 1
    rf"(?P<word>{_RESULT})[\s:=|]++(?P<number>\d{{1,6}})\b", re.VERBOSE
)
_NUMBER_FIRST = re.compile(  # 1 journey was skipped
    rf"\b(?P<number>\d{{1,6}})\ (?:journeys?\ )?(?:was\ |were\ )?(?P<word>{_RESULT})", re.VERBOSE
)


def read(text: str, journeys: int, is_in_journey: bool) -> Stated | None:
    """What the line owns up to. In one journey's section, counts may be of anything."""
    text = re.sub(r"[a-z]+", _as_digits, text[:200].lower())
    start = _COUNTS.match(text)
    if not start or (text.startswith("|") and start[0] != text):
        return None
    line = start[0]
    if is_in_journey and not re.search(r"journey|total.*pass", line):
        return None
    is_word_first = len(_WORD_FIRST.findall(line)) == len(re.findall(_RESULT, line, re.VERBOSE))
    counts = (_WORD_FIRST if is_word_first else _NUMBER_FIRST).finditer(line)
    found = [_against(count["word"], int(count["number"]), journeys) for count in counts]
    if notes.has_short_tally(line) and re.search(r"pass|total", line):
        found.append("FAIL")
    return worst(filter(None, found)) if any(found) else None


def counts_journeys(text: str) -> bool:
    """`Score: 4/4 journeys PASS` is no journey with a PASS."""
    start = _COUNTS.match(text[:200].lower())
    return bool(start and re.search(r"\d journeys", start[0]))


def _as_digits(word: re.Match[str]) -> str:
    return str(_NUMBERS.index(word[0])) if word[0] in _NUMBERS else word[0]


def _against(word: str, number: int, journeys: int) -> Stated | None:
    value = spelt(word.replace("failures", "failure"), sure=True)
    if value == "PASS":
        return "CONDITIONAL" if number < journeys else None
    if not number:
        return None
    return "CONDITIONAL" if value == "SKIPPED" else value
