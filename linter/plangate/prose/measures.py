"""The numbers in a report: tallies that must be full, and measurements that have a limit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

NUMBER_WORDS = "zero one two three four five six seven eight nine ten".split()
_NUMBER = r"(?<![\w.:])\d{1,15}(?:\.\d{1,15})?"
_AMOUNT = rf"(?P<number>{_NUMBER}) ?(?P<unit>%|:1\b|[a-z]*)"
_SCALES = {"s": 1000, "sec": 1000, "secs": 1000, "second": 1000, "seconds": 1000, "min": 60_000}
_SCALES |= {"mb": 1000, "gb": 1_000_000}
_SHARE = r"(?<![\w/.])(\d{1,6}) ?(?:/|of|out of)(?: the)? ?(\d{1,6})(?![\w/])"
_CHECKS = r"(?:pass\w*|success|criteria|checks|assertions|steps|tests|cases|journeys|complet\w+)"
_PERCENT = r"(?<![\w.])(\d{1,3})(?:\.\d+)?\ ?%"
# A percentage of what was to be checked. Any other, such as a discount, is a value.
_PERCENTAGE = rf"""(?ix)
      \b{_CHECKS} (?:[ -](?:rate|ratio|percentage|met|passed|%))? [\s:=|(]*+  # Pass rate: 75%
          (?:(?:of|is|was)\ )? {_PERCENT}
    | {_PERCENT} \ (?:of\ (?:the\ )?)? {_CHECKS}  # 75% passed
    | ^\W*+ {_PERCENT} \W*+$"""
# Words for a limit. Which way a target points depends on what is measured.
LIMIT = r"(?:budget|limit|max(?:imum)?|min(?:imum)?|threshold|target|required|sl[ao]|allowed)"
_BOUND = rf"""(?x)
      (?P<most> <=? | ≤ | \b(?:under|within|below|at\ most|less\ than|no\ more\ than) )
        (?:\ the|\ an?)? \ ?\$? {_NUMBER}                                      # under 2 s
    | (?P<least> (?<![-=])>=? | ≥ | \b(?:over|above|at\ least|more\ than) ) \ ?\$? {_NUMBER}
    | \b(?P<limit>{LIMIT}) (?:\ of|\ is|:)? \ \$? {_NUMBER}                       # budget 2 s
    | {_NUMBER} \ ?(?:%|:1|[a-z]{{0,3}}) \ (?P<named>{LIMIT})\b               # a 2 s budget"""


class Amount(NamedTuple):
    number: float
    unit: str  # times are in "ms" and sizes in "kb"


class Bound(NamedTuple):
    limit: Amount
    is_upper: bool

    def holds(self, number: float) -> bool:
        return number <= self.limit.number if self.is_upper else number >= self.limit.number


def with_digits(text: str) -> str:
    """The text with digits for the number words up to ten."""
    return re.sub(
        rf"(?ai)\b(?:{'|'.join(NUMBER_WORDS)})\b",
        lambda word: str(NUMBER_WORDS.index(word[0].casefold())),
        text,
    )


def has_short_tally(text: str) -> bool:
    """Whether the text counts less than all: `2/3`, `two of three`, `0/0` or `75% passed`."""
    text = with_digits(text)
    if any(int(part) < int(whole) or not int(whole) for part, whole in re.findall(_SHARE, text)):
        return True
    return any(int(found[found.lastindex or 0]) < 100 for found in re.finditer(_PERCENTAGE, text))


def counts_too_few_checks(line: str) -> bool:
    """Whether the line starts as `Criteria met: 2/3` or `4 of 5 assertions` does."""
    label, share = rf"(?:\w+ )?{_CHECKS}(?: \w+)?: ?", r"\d[\d.]* ?(?:%|(?:/|of) ?\d+)"
    found = re.match(rf"(?i)\W*+(?:{label}{share}|{share} (?:\w+ )?{_CHECKS})", line)
    return bool(found and has_short_tally(found[0]))


def is_amount(text: str) -> bool:
    """Whether the text is one number, perhaps with a unit, or a tally."""
    return bool(re.fullmatch(r"[~$]?\d[\d.,]*+(?: ?(?:/|of) ?\d+|:1| ?%| ?[A-Za-z/]{1,5})?", text))


def plain(text: str) -> str:
    """The text in lower case, with `1,000` as 1000 and a version as one number."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:2000].lower())
    return re.sub(r"\bv?(\d+)\.(\d+)\.(\d+)", r"\1.\g<2>000\3", text)


def amounts(text: str) -> Iterator[Amount]:
    """Each number with its unit, in a text that `plain` has prepared."""
    for found in re.finditer(_AMOUNT, text):
        number, unit = float(found["number"]), found["unit"]
        if unit in _SCALES:
            number, unit = round(number * _SCALES[unit], 6), "kb" if unit[-1] == "b" else "ms"
        yield Amount(number, unit)


def bounds(text: str) -> tuple[list[Bound], str]:
    """The limits that a `plain` text sets, and the text without them."""
    found = []
    for each in re.finditer(_BOUND, text):
        limit = next(amounts(text[each.start() : each.end() + 20]))
        word = each["limit"] or each["named"] or ""
        named = re.compile(rf" ?(?:%|:1|[a-z]{{0,3}}) ({LIMIT})").match(text, each.end())
        if named:
            word = named[1]  # in "below the 4.5:1 minimum", the noun says which way it points
        is_cost = limit.unit in ("ms", "kb") and not word.startswith("min")
        is_ceiling = word not in ("", "min", "minimum", "target", "required") and limit.unit != ":1"
        is_upper = (is_ceiling or is_cost) if word else bool(each["most"])
        found.append(Bound(limit, is_upper))
    return found, re.sub(_BOUND, " ", text)


def breaks_limit(text: str, criteria: list[Bound]) -> bool:
    """Whether a note has a time, size or ratio beyond its own limit, or beyond the criteria's."""
    own, rest = bounds(plain(text))
    measured = list(amounts(rest))
    for unit in ("ms", "kb", ":1"):
        limits = [bound for bound in own or criteria if bound.limit.unit == unit]
        numbers = [each.number for each in measured if each.unit == unit]
        if limits and numbers and not any(b.holds(n) for b in limits for n in numbers):
            return True
    return False
