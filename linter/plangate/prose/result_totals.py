"""A line of totals, such as `Totals: 4 passed, 1 skipped`, which must agree with the journeys."""

import re

from plangate.prose import measures
from plangate.prose.verdict_words import Stated, verdict_of, worst

_RESULT = r"""(?: pass(?:ed)? | fail(?:ed|ures?)? | skip(?:ped)? | blocked | deferred | pending
                | conditional | partial | incomplete | timed\ out | untested
                | not\ (?:run|tested|checked|verified) )"""
# The start of a line, as far as it has only counts. "3 jobs, 1 failed" counts something else.
_COUNTS = rf"""(?x)
    (?: [^\w"“'] | \d++\b
      | (?: {_RESULT} | totals? | summary | results? | score | tally | overall | journeys?
          | rate | success | completed? | completion | passing
          | all | only | run | ran | executed | of | out | the | and | was | were ) \b )*
    (?: $ | [,;.(—–] )"""
_WORD_FIRST = re.compile(  # Failed: 1
    rf"(?P<word>{_RESULT})[\s:=|]++(?P<number>\d{{1,6}})\b", re.VERBOSE
)
_NUMBER_FIRST = re.compile(  # 1 journey was skipped
    rf"\b(?P<number>\d{{1,6}})\ (?:journeys?\ )?(?:was\ |were\ )?(?P<word>{_RESULT})", re.VERBOSE
)
_OF_ALL = r"\ ?(?:/|of|out\ of)(?:\ the)?\ ?\d+"
# Other ways to write a count, each with the plain way.
_SPELLINGS = (
    (r"(?<=\d),(?=\d{3}\b)", ""),  # 1,002 passed
    (rf"(?<=\d){_OF_ALL}(?= (?:journeys )?(?:were )?(?:failed|skipped|blocked))", ""),  # 0/4 failed
    (r"\bjourney \d+(?:/\d+)?(?= passed)", "journey"),  # Journey 1 passed
    (r"(passed, \d+) (?:errors?|failing)(?=$|[,.]| in \d)", r"\1 failed"),  # 4 passed, 1 error
)
_LABELLED_TALLY = rf"""(?x)  # Playwright: 3/4 passed
    (?! first | initial | original | baseline | (?:attempt|run|try)\ \d )  # not of an earlier run
    (?: [\w ]{{1,30}}: | in\ total,? ) \ \d+{_OF_ALL} \ (?:\w+\ )? passed"""
_BARE_TALLY = r"""(?x)  # Result: 3/4
    \W* (?: (?:final|overall|test)\ )? (?: results? | score | tally | summary | overall )
    [\s:=|—–-]+ (?P<part>\d+) \ ?(?:/|of|out\ of)\ ? (?P<whole>\d+) (?![\w/]) (?P<tests>\ tests)?"""
# "Tests run: 4, Errors: 1" has only counts. Three digits would be a status code.
_ONLY_COUNTS = rf"""(?x)
    (?> (?: [^\w(] | \d++
          | (?: {_RESULT} | errors? | warnings? | count | total | tests | run | result ) \b )* )
    (?: $ | \((?!expected) )"""
_SOME_ERRORS = r"\berror(?:s| count)[\s:=|]+[1-9]\d?\b|(?:^|, )[1-9]\d? errors?\b"


def read(text: str, journeys: int, is_in_journey: bool, may_fail: bool) -> Stated | None:
    """The worst result that the line counts. `journeys` is how many the manifest has.

    In a journey's section, a count of anything but journeys may be the product's own output. Failed
    checks there give CONDITIONAL, or nothing if the journey is about a failure (`may_fail`).
    """
    text = measures.with_digits(text[:200].lower())
    if not re.search(r"\d", text):
        return None
    for spelling, plain in _SPELLINGS:
        text = re.sub(spelling, plain, text)
    start = re.match(_COUNTS, text)
    line = start[0] if start and (start[0] == text or not text.startswith("|")) else ""
    counts = _counts(line)
    if not counts:  # under any other label, the counts are of journeys if their sum fits
        counts = _counts(re.sub(r'["“][^"”]*+["”]', "", text))
        if len(counts) < 2 or sum(number for _, number in counts) != journeys:
            # Otherwise they count tests, and only failures matter: "Jest: 18 passed, 2 failed"
            is_of_tests = any(word.startswith("pass") for word, _ in counts)
            counts = [each for each in counts if is_of_tests and each[0].startswith("fail")]
    if is_in_journey and not re.search(r"journey|total.*pass", line):
        has_failed = any(number for word, number in counts if word.startswith("fail"))
        return "CONDITIONAL" if has_failed and "passed" in text and not may_fail else None
    found = [_result_of_count(word, number, journeys) for word, number in counts]
    if measures.has_short_tally(line) and re.search(r"pass|total|journey|rate|compl", line):
        found.append("FAIL" if re.search(r"pass|total|success", line) else "CONDITIONAL")
    elif _counts_a_shortfall(text, journeys):
        found.append("CONDITIONAL")
    return worst(filter(None, found)) if any(found) else None


def _counts_a_shortfall(text: str, journeys: int) -> bool:
    if measures.counts_too_few_checks(text):
        return True
    if re.match(_ONLY_COUNTS, text) and re.search(_SOME_ERRORS, text.partition("(")[0]):
        return True
    bare = re.match(_BARE_TALLY, text)
    if bare and (bare["tests"] or int(bare["whole"]) == journeys):  # and not "Score: 98/100"
        return int(bare["part"]) < int(bare["whole"])
    tally = re.match(_LABELLED_TALLY, text)
    return bool(tally and measures.has_short_tally(tally[0]))


def _counts(line: str) -> list[tuple[str, int]]:
    is_word_first = len(_WORD_FIRST.findall(line)) == len(re.findall(_RESULT, line, re.VERBOSE))
    found = (_WORD_FIRST if is_word_first else _NUMBER_FIRST).finditer(line)
    return [(count["word"], int(count["number"])) for count in found]


def is_totals(text: str) -> bool:
    """Whether the text is a line of totals: `Score: 4/4 journeys PASS` names no journey."""
    start = re.match(_COUNTS, text[:200].lower())
    return bool(start and (_counts(start[0]) or re.search(r"\d journeys", start[0])))


def _result_of_count(word: str, number: int, journeys: int) -> Stated | None:
    value = verdict_of(word.replace("failures", "failure"), sure=True)
    if value == "PASS":
        return "CONDITIONAL" if number < journeys else None
    if not number:
        return None
    return "CONDITIONAL" if value == "SKIPPED" else value
