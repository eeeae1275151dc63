"""Whether what a report gives as Actual agrees with what it gives as Expected."""

import re
from collections.abc import Iterator, Sequence

from plangate.prose import measures, notes
from plangate.prose.note_words import CONFIRMED, SMALL
from plangate.prose.notes import Topic, stem
from plangate.prose.report_outline import Block
from plangate.prose.result_titles import is_aside
from plangate.prose.verdict_words import NOT_CHECKED, Stated
from plangate.syntax.markdown import Line

EXPECTED = re.compile(rf"(?i)\W*+(?:expect|want|(?:\w+ )?{measures.LIMIT}\W*+(?:$|ms\b|s\b|kb\b))")
ACTUAL = re.compile(r"(?i)\W*+(?:actual|observed|got|received|seen|measured)\b")

# A step that gives both: `GET /files/1 → 200 (should be 404)`
_BOTH = r"""(?ix) (?:→|->|=>|\breturned) \ ? (?:[a-z]+\ )?
    (?P<seen>\d++) (?!\ ?(?:ms|s|sec\w*|[km]b)\b) (?:\ [a-z]+){0,3}  # 200 OK, but not 200 ms
    (?:\ \(|,\ ) (?:expected:?|should\ be) \  (?:HTTP\ )?
    (?P<wanted> \d[\dx]*+ (?:(?:\ or\ |/)\d[\dx]*+)* )                # 401 or 403, 4xx
    (?-i: \ [A-Z][A-Za-z]+ ){0,3} (?=[;)]|\.?$)                      # Not Found"""
_DENIED = r"(?:\b(?:no|not|never|nothing|without|(?<!\.)0)|n['’]t) ((?:\w+ ?){1,3})"
# Words that name nothing: they say that it could be seen, that it was right, or that it was absent.
_SHOWN = "show shown display appear visible load open render return expect same match yes no none 0"
_EMPTY = {stem(word) for word in SMALL | CONFIRMED | set(_SHOWN.split())}


def in_lines(blocks: Sequence[Block], topic: Topic) -> Iterator[tuple[Line, Stated]]:
    """Compares each `Actual: …` with the `Expected: …` above it or before it on its line."""
    title, expected = "", ""
    for block in blocks:
        step = block.is_item and re.search(_BOTH, block.text)
        if step and not is_aside(block.text.partition(":")[0]):
            wanted = re.findall(r"[\dx]+", step["wanted"].lower())
            agrees = step["seen"] in wanted or f"{step['seen'][0]}xx" in wanted
            yield block.line, "PASS" if agrees else "CONDITIONAL"
        for field in re.split(r"[,;.|—–] (?=[A-Za-z]+: )", block.text):
            label, _, text = field.partition(": ")
            if EXPECTED.match(label):
                title, expected = label, text
            elif expected and ACTUAL.match(label):
                yield block.line, compare(expected, text, topic, title)
                expected = ""


def compare(expected: str, actual: str, topic: Topic, title: str) -> Stated:
    """PASS if the two agree, CONDITIONAL if they contradict each other, and otherwise RESERVED.

    `title` is the label of `expected`. Under a title such as "Budget", a number is a limit.
    """
    wanted, seen = measures.plain(expected), measures.plain(actual)
    if limit := re.search(measures.LIMIT, title.lower()):
        if not re.search(r"\d", wanted):  # no limit was set, or the target is an address
            return "RESERVED" if notes.has_doubt(actual, topic) else "PASS"
        if wanted[0].isdigit():
            wanted = f"{limit[0]} {wanted}"
    if family := re.search(r"\b([1-5])xx\b", wanted):
        seen = re.sub(rf"\b{family[1]}\d\d\b", f"{family[1]}00", seen)
        wanted = wanted.replace(family[0], f"{family[1]}00")
    if wanted == seen:
        return "PASS"
    unbounded = measures.bounds(wanted)[1]  # "no more than 3 rows" denies no rows
    numbers_agree = _numbers_agree(wanted, seen)
    is_denied = _denies(unbounded, seen) or _denies(seen, unbounded)
    if numbers_agree is False or is_denied or NOT_CHECKED.search(seen):
        return "CONDITIONAL"
    if seen == "none" and re.search(_DENIED, unbounded):
        return "PASS"
    if not re.search(r"[\w✅✓✔]", seen) or notes.adds_doubt(seen, wanted, topic):
        return "RESERVED"
    return "PASS" if numbers_agree or _words_agree(wanted, seen, topic) else "RESERVED"


def _words_agree(wanted: str, seen: str, topic: Topic) -> bool:
    wanted_words, seen_words = _words(wanted), _words(seen)
    is_refusal = notes.is_refusal(wanted)
    if not seen_words:  # "as expected"
        return not (is_refusal and re.search(r"\bok\b|succe", seen))
    if is_refusal or re.search(_DENIED, measures.bounds(wanted)[1]):
        return notes.is_refusal(seen) or bool(re.search(_DENIED, seen))
    if notes.is_refusal(seen) and not (topic.is_refusal and wanted_words):
        return False
    if not wanted_words:
        return True
    pairs = zip(wanted_words, seen_words, strict=False)
    changed = sum(one != other and not other.isdigit() for one, other in pairs)
    is_swap = changed == 1 and len(wanted_words) == len(seen_words)  # "sorted up", "sorted down"
    return bool(set(wanted_words) & set(seen_words)) and not is_swap


def _words(text: str) -> list[str]:
    return [each for each in map(stem, re.findall(r"[^\W_]+", text)) if each not in _EMPTY]


def _denies(one: str, other: str) -> bool:
    """Whether the first has "no rows" or "not saved" where the second has "rows" or "saved"."""
    denied = _denied(one) - _affirmed(one)
    return bool(denied) and denied <= _affirmed(other) - _denied(other)


def _denied(text: str) -> set[str]:
    return set(_words(" ".join(re.findall(_DENIED, text))))


def _affirmed(text: str) -> set[str]:
    return set(_words(re.sub(_DENIED, "", text)))


def _numbers_agree(wanted: str, seen: str) -> bool | None:
    """Whether the numbers agree, or None if there are none to compare. Their counts may differ."""
    bounds, unbounded = measures.bounds(wanted)
    exact = {each.number for each in measures.amounts(unbounded)}
    found = list(measures.amounts(seen))
    others = [each for each in found if each.number not in exact]
    if not found or not (exact or bounds):
        return None
    if others and not exact <= {each.number for each in found}:
        return False
    if not others:
        return True
    for bound in bounds:
        alike = [each for each in others if each.unit == bound.limit.unit]
        if not bound.holds((alike or others)[0].number):
            return False
    return True
