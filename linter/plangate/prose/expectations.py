"""Whether what a report gives as Actual agrees with what it gives as Expected."""

import re

from plangate.prose import notes
from plangate.prose.note_words import CONFIRMED, SMALL
from plangate.prose.notes import Topic, stem
from plangate.prose.verdicts import NOT_CHECKED, Stated

EXPECTED = re.compile(r"(?i)\W*+(?:expect|want)")
ACTUAL = re.compile(r"(?i)\W*+(?:actual|observed|got|received|seen|measured)\b")

_NUMBER = r"(?<![\w.])\d{1,15}(?:\.\d{1,15})?"
# "under 2 s", "at least 1 hit"
_BOUND = re.compile(
    rf"""(?: (?P<most> <=? | ≤ | under | within | below | at\ most | less\ than | no\ more\ than )
           | >=? | ≥ | over | above | at\ least | more\ than ) \ ?\$? (?P<number>{_NUMBER})
        \ ?(?P<unit>[a-z%]*)""",
    re.VERBOSE,
)
_DENIED = re.compile(r"(?:\b(?:no|not|never|nothing|without|(?<!\.)0)|n['’]t) ((?:\w+ ?){1,3})")
# Words that name nothing: they say that it could be seen, that it was right, or that it was absent.
_SHOWN = "show shown display appear visible load open render return expect same match yes no none 0"
_EMPTY = {stem(word) for word in SMALL | CONFIRMED | set(_SHOWN.split())}


def compare(expected: str, actual: str, topic: Topic) -> Stated:
    """CONDITIONAL if they contradict each other, and RESERVED if they cannot be seen to agree."""
    wanted, seen = _plain(expected), _plain(actual)
    if family := re.search(r"\b([1-5])xx\b", wanted):
        seen = re.sub(rf"\b{family[1]}\d\d\b", f"{family[1]}00", seen)
        wanted = wanted.replace(family[0], f"{family[1]}00")
    if wanted == seen and re.search(r"\w", seen):
        return "PASS"
    unbounded = _BOUND.sub("", wanted)  # "no more than 3 rows" denies no rows
    numbers_agree = _numbers_agree(wanted, seen)
    is_denied = _denies(unbounded, seen) or _denies(seen, unbounded)
    if numbers_agree is False or is_denied or NOT_CHECKED.search(seen):
        return "CONDITIONAL"
    if seen == "none" and _DENIED.search(unbounded):
        return "PASS"
    if not re.search(r"[\w✅✓✔]", seen) or notes.adds_doubt(seen, wanted, topic):
        return "RESERVED"
    return "PASS" if numbers_agree or _words_agree(wanted, seen, topic) else "RESERVED"


def _words_agree(wanted: str, seen: str, topic: Topic) -> bool:
    wanted_words, seen_words = _words(wanted), _words(seen)
    is_refusal = notes.is_refusal(wanted)
    if not seen_words:  # "as expected"
        return not (is_refusal and re.search(r"\bok\b|succe", seen))
    if is_refusal or _DENIED.search(_BOUND.sub("", wanted)):
        return notes.is_refusal(seen) or bool(_DENIED.search(seen))
    if notes.is_refusal(seen) and not (topic.is_refusal and wanted_words):
        return False
    if not wanted_words:
        return True
    pairs = zip(wanted_words, seen_words, strict=False)
    changed = sum(one != other and not other.isdigit() for one, other in pairs)
    is_swap = changed == 1 and len(wanted_words) == len(seen_words)  # "sorted up", "sorted down"
    return bool(set(wanted_words) & set(seen_words)) and not is_swap


def _plain(text: str) -> str:
    """With `1,000` as 1000, and `2 s` as 2000 ms."""
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text[:2000].lower())
    text = re.sub(r"\bv?(\d+)\.(\d+)\.(\d+)", r"\1.\g<2>000\3", text)  # a version is one number
    return re.sub(
        rf"({_NUMBER}) ?s(?:ec(?:ond)?s?)?\b", lambda time: f"{float(time[1]) * 1000:.0f} ms", text
    )


def _words(text: str) -> list[str]:
    return [each for each in map(stem, re.findall(r"[^\W_]+", text)) if each not in _EMPTY]


def _denies(one: str, other: str) -> bool:
    """Whether the first has "no rows" or "not saved" where the second has "rows" or "saved"."""
    denied = _denied(one) - _affirmed(one)
    return bool(denied) and denied <= _affirmed(other) - _denied(other)


def _denied(text: str) -> set[str]:
    return set(_words(" ".join(_DENIED.findall(text))))


def _affirmed(text: str) -> set[str]:
    return set(_words(_DENIED.sub("", text)))


def _numbers_agree(wanted: str, seen: str) -> bool | None:
    """None if they have no numbers to compare. What was seen may have more of them, or fewer."""
    exact = {float(number) for number in re.findall(_NUMBER, _BOUND.sub("", wanted))}
    found = [float(number) for number in re.findall(_NUMBER, seen)]
    others = [number for number in found if number not in exact]
    bound = _BOUND.search(wanted)
    if not found or not (exact or bound):
        return None
    if others and not exact <= set(found):
        return False
    if bound and others:
        alike = re.findall(rf"({_NUMBER}) ?{bound['unit']}", seen) if bound["unit"] else []
        measured, limit = float((alike or others)[0]), float(bound["number"])
        return measured <= limit if bound["most"] else measured >= limit
    return True
