"""Whether the words beside a PASS leave it unqualified.

A note is harmless only if it is made of what is known to be: files, full tallies, stock phrases,
the words of `note_words.py` and those of the journey itself. Anything else is a reservation.
"""

import re
from collections.abc import Iterable

from plangate.prose.note_words import CONFIRMED, FAULTS, HEDGES, SEEN, SMALL, THINGS

_LONGEST = 2000
_THING = " 1 "  # stands for a file, an address or a value

_FILE = re.compile(
    r"""  \]\([^()]*+\)                                  # the target of a link
        | (?<![\w./@$-])
          (?: (?:https?:/)? /[\w./{}:?=&%-]*+            # /users/7
            | [\w@./\\*-]+ \.[a-z][a-z0-9]{1,4} \b       # shots/home.png, ada@example.com
            | [\w./-]+ / (?!\S)                          # e2e-evidence/login/
            | steps?-\d[\w-]*+                           # step-01
            | \w++=[\w.-]++                                # limit=2
            | [A-Z]++-?\d++ | [a-z]++_[a-z_]++           # SKU-12, cart_items
            | (?:X|Retry|Content|Set|Cache)-[A-Z][\w-]++ )  # Retry-After""",
    re.VERBOSE,
)
_QUOTED = re.compile(r"""(?<!\w)(?:"[^"]*+"|“[^”]*+”|'[^']*+'|\{[^{}]*+\})(?!\w)""")
_SHARE = re.compile(r"(?<![\w/.])(\d{1,6}) ?(?:/|of|out of)(?: the)? ?(\d{1,6})(?![\w/])")
_COMPARED = re.compile(r"expected:? (\w+)[\w ]{0,20}[,;/] ?(?:got|actual|saw|found):? \1\b")
_TROUBLE = r"""(?:errors?|warnings?|issues?|fail(?:ures?|ed|s)?|problems?|defects?|bugs?
    |skip(?:s|ped)|regressions?|crash(?:es)?|mock(?:s|ing)?|stubs?|retries|caveats?|reservations?
    |concerns?|blockers?|exceptions?|violations?|deviations?|findings?|duplicates?|discrepancies
    |overflows?|overlaps?|clipping|truncation|flicker|leaks?|loss|gaps?|orphans?|corruption
    |layout\ shifts?|horizontal\ scroll(?:ing|bar)?
    |(?:broken|missing|orphaned|stale|clipped|duplicate|unexpected)\ [a-z]+)"""
# They hold a word of doubt, and deny it or make it the point of the check.
_STOCK = re.compile(
    rf"""\b(?: (?:no|zero|0|without(?:\ any)?)\ (?:[a-z]+\ )? {_TROUBLE}    # no console errors
               (?:(?:,\ |,?\ (?:or|and)\ ){_TROUBLE}(?!\ \d))*
               (?:\ (?:found|seen|needed|remain))? (?![a-z\ ]*\ available)
             | {_TROUBLE} \ ?[:=]\ ? (?:0|none)                             # failed: 0
             | nothing\ (?:failed|to\ (?:report|note)|(?:was\ )?(?:skipped|mocked))
             | as\ (?:expected|specified|designed|required|intended)
             | (?:the|all|with|match\w*|\d+(?=\ expected\ [a-z]))\ expected(?!\ fail|\ but)
             | (?:on\ the\ )?first\ (?:try|attempt|time)(?!\ \w)
             | end[ -]to[ -]end | re-(?:run|ran|test\w*)
             | (?:wrong|bad|invalid|incorrect|expired|duplicate|empty)      # wrong password refused
               (?:\ [a-z]+){{1,3}}\ (?:rejected|refused|denied)
             | correctly\ (?:rejected|rejects|refused|refuses|denied|blocked)
             | (?:was|previously|from)\ fail(?:ed|ing)?(?=\ (?:before|yesterday)|[,;)]|$)
               (?:\ before|\ yesterday)?
             | after\ (?:the\ |a\ )?fix | (?:status|exit)\ code
             | still\ (?:there|present|(?:signed|logged)\ in)
             | no\ longer\ (?:listed|appears|shown|visible|present)
             | (?:verified|checked|tested)\ manually | manually\ (?:verified|checked|tested)
             | without\ (?:a\ )?(?:(?:full\ )?page\ )?(?:reload|refresh)
             | user\ (?:can|could)(?=\ (?:sign|log|see|open)\b)
             | looks\ (?:good|right|correct) | nothing\ unusual | evidence\ (?:below|above)
             | (?:no\ [a-z]+|nothing)\ (?:was\ |were\ )?(?:dropped|lost|leaked)
             | (?:ran|run|tried)\ twice
             | 100\ ?% | at\ least(?=\ \d) | empty\ stderr
             | no\ [a-z]+\ (?:left\ behind|remain(?:s|ed)?)
          )(?![a-z])""",
    re.VERBOSE,
)
# In a journey about a refusal, these say that it happened: "no order was created"
_REFUSAL = re.compile(
    r"""\b(?: (?:not|no(?:\ [a-z]+){1,3})
              \ (?:applied|created|saved|charged|redirect(?:ed)?|changed|set|issued|added|stored)
            | no\ (?:session|redirect|charge|token|cookie)
            | fail(?:s|ed)(?=\ (?:with\ (?:the\ expected|4\d\d)|as\ expected))
            | reject(?:s|ed)? | refuse[sd]? | denied | error | invalid | wrong )\b""",
    re.VERBOSE,
)
_ABOUT_REFUSAL = re.compile(
    r"""\b(?: reject | refus | den[iy] | declin | block | invalid | wrong | bad\b | expired | forbid
            | unauthori | error | fail | missing | not\ found | 4(?:0[0-9]|1[035]|2[239])\b )""",
    re.VERBOSE,
)
# What an expected refusal may bring with it.
_WITH_REFUSAL = "no not none nothing error fail invalid wrong bad missing block limit empty"
_ALARM = re.compile(r"(?i)error|exception|fail|crash|wrong")
# Known words that still hold something back: "after 3 reloads", "confirmed by the owner".
_HELD_BACK = re.compile(
    r"""  \b to\ (?:be|run|check|confirm|test|verify|follow|finish|complete)\b
        | \b0\ (?:test|check)     # 1 test to run
        | ^\W*+ after\b | \b (?:second|\d\w\w)\ (?:try|attempt|run|go)\b
        | \b (?:for\ now|follow-?up|is\ next|same\ as|expected\ to)\b
        | (?<!sorted\ )(?<!filtered\ ) \b by\ (?!\ ?\d|id\b|name\b|(?:the\ )?screenshot)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[;,()\[\]|—–]|\.(?!\d)|\s-\s")
# Any other sign may be a footnote's mark or a warning.
_ODD_SIGN = re.compile(
    r"""[^\w\s.,;:()\[\]|/\\'"“”’!=+#$€£%&@<>{}×≤≥→—–·•✅✓✔☑🟢🎉👍\ufe0f-]|[¹²³]|[(\[]\d[)\]]"""
)
_WORD = re.compile(r"[^\W_]+(?:['’][a-z]+)?")


def stem(word: str) -> str:
    """The same for `save`, `saves`, `saved` and `saving`. It need not be a word."""
    word = re.sub(r"(?<=..)ie[sd]$", "y", word)
    word = re.sub(r"(?<=...)(?:ings?|ed|(?<!s)s)$", "", word)
    return re.sub(r"(.)\1$", r"\1", word.removesuffix("e"))


_KNOWN = {stem(word) for word in SEEN | CONFIRMED | THINGS}
_SPELT_OUT = SMALL | SEEN  # "of" and "issued" have the stems of "off" and "issue"
_FAULTS = {stem(word) for word in FAULTS}


def is_refusal(text: str) -> bool:
    """Whether it speaks of something that the product turns down. "No errors" does not."""
    affirmed = re.sub(r"\b(?:no|not(?! found)|never|without|0|zero)(?: \w+){1,2}", "", text.lower())
    return bool(_ABOUT_REFUSAL.search(affirmed))


def is_never_meant(text: str) -> bool:
    """Whether it shows a stand-in or a server's crash, whoever said so."""
    return bool(re.search(r"(?i)mock|stub|\b50[0234]\b", text))


class Topic:
    """What a journey is about. A note may repeat its texts, and use their words."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.texts = list(texts)
        plain = [" ".join(text.lower().replace("`", "").split()).rstrip(".") for text in self.texts]
        self.sentences = [text for text in plain if text.count(" ") > 1]
        # A criterion of "0 console errors" must not make "2 console errors" harmless.
        self.stems = {stem(word) for text in plain for word in _WORD.findall(_STOCK.sub("", text))}
        self.is_refusal = any(map(is_refusal, plain))
        words = {stem(word) for text in plain for word in _WORD.findall(text) if word not in SMALL}
        self.may_fail = self.is_refusal or not _FAULTS.isdisjoint(words & self.stems)


ANYTHING = Topic()


def is_harmless(note: str, topic: Topic = ANYTHING) -> bool:
    """For the note on the verdict itself. Nearly all its words are known, and some confirm it."""
    first, _, later = note.partition(". ")
    clauses = _clauses(first, topic)
    if clauses is None or not all(_is_known(clause, topic, 3) for clause in clauses):
        return False
    words = [word.lower() for clause in clauses for word in clause]
    # "(desktop)" has only known words, and still narrows the pass.
    confirms = any(_tells(word) or word in CONFIRMED or word in ("is", "are") for word in words)
    return (confirms or not words) and is_description(later, topic)


def is_description(text: str, topic: Topic = ANYTHING) -> bool:
    """For another cell or a later sentence, which may have more new words."""
    clauses = _clauses(text, topic)
    return clauses is not None and all(
        _is_known(clause, topic, 1 if any(map(_tells, clause)) else 2) for clause in clauses
    )


def _is_known(clause: list[str], topic: Topic, price: int) -> bool:
    """`price` is the number of known words that each new one needs beside it."""
    unknown = _unknown(clause, topic)
    known = sum(word.lower() not in SMALL for word in clause) - len(unknown)
    is_odd = any(word.startswith(("un", "mis")) or word.endswith("ly") for word in unknown)
    return len(unknown) * price <= known and not is_odd


def _tells(word: str) -> bool:
    """Whether it tells what was seen."""
    return word.lower() in SEEN or word[0].isdigit()


def has_doubt(text: str) -> bool:
    """For a name, whose words may be any."""
    return _clauses(text, ANYTHING) is None


def adds_doubt(seen: str, expected: str, topic: Topic) -> bool:
    """Whether what was seen has a word of doubt that the expectation does not account for."""
    is_nonzero = re.fullmatch(r"(?:exit\w* )?(?:code |status )?[1-9]", expected)
    is_adverse = is_refusal(expected) or bool(is_nonzero)
    if is_adverse:
        expected = f"{expected} {_WITH_REFUSAL}"
    own = {stem(word) for word in _WORD.findall(expected)}
    words = _WORD.findall(_STOCK.sub(" ", _unquoted(seen, is_adverse or topic.may_fail)))
    is_held_back = has_short_tally(seen) and not has_short_tally(expected)
    doubts = (_is_doubt(word, topic) for word in words if stem(word) not in own)
    return is_held_back or any(doubts) or bool(re.search("[†‡⚠❌✗✘]", seen))


def has_short_tally(text: str) -> bool:
    """`2/3`, `2 of 3`, or `0/0`."""
    return any(int(part) < int(whole) or not int(whole) for part, whole in _SHARE.findall(text))


def _clauses(text: str, topic: Topic) -> list[list[str]] | None:
    """The words of each clause, or None if something in the text raises a doubt."""
    if len(text) > _LONGEST:
        return None
    lowered = text.lower()
    for sentence in (each for each in topic.sentences if each in lowered):
        text = re.sub(rf"(?i)(?<!\w){re.escape(sentence)}(?!\w)", " shown ", text)
    text = _FILE.sub(_THING, text)
    if has_short_tally(text):
        return None
    text = _without_stock(_unquoted(text, topic.may_fail), topic)
    clauses = [_WORD.findall(clause) for clause in _CLAUSE_END.split(text)]
    doubts = (_is_doubt(word.lower(), topic) for clause in clauses for word in clause)
    return None if _ODD_SIGN.search(text) or _HELD_BACK.search(text) or any(doubts) else clauses


def _unquoted(text: str, may_fail: bool) -> str:
    """What the product said is a value, unless it is an alarm where no failure was looked for."""

    def value(quotation: re.Match[str]) -> str:
        if _ALARM.search(quotation[0]) and not may_fail:
            return " failure "
        return quotation[0] if is_never_meant(quotation[0]) else _THING

    return _QUOTED.sub(value, text)


def _without_stock(text: str, topic: Topic) -> str:
    lowered = "".join(letter.lower()[0] for letter in text)  # of the same length
    for pattern in [_COMPARED, _STOCK, _REFUSAL] if topic.is_refusal else [_COMPARED, _STOCK]:
        for found in pattern.finditer(lowered):
            text = text[: found.start()] + " 1".ljust(len(found[0])) + text[found.end() :]
    return text


def _is_doubt(word: str, topic: Topic) -> bool:
    if word in HEDGES or word.endswith(("n't", "n’t")):
        return True
    is_fault = stem(word) in _FAULTS or is_never_meant(word)
    return bool(is_fault) and word not in _SPELT_OUT and stem(word) not in topic.stems


def _unknown(clause: list[str], topic: Topic) -> list[str]:
    """Numbers are known, and so is a name in what was seen: "shows Ada"."""
    has_names = any(word.lower() in SEEN for word in clause)
    unknown = []
    for at, written in enumerate(clause):
        word = re.sub(r"['’]s$", "", written.lower())
        is_name = has_names and at > 0 and re.fullmatch(r"(?:[A-Z][a-z]+)+", written)
        is_value = re.fullmatch(r"[a-z]{0,2}\d+(?:[a-z]|[mkg][sb]|px|x\d+)?|[mkg][sb]|s", word)
        is_listed = word in SMALL or stem(word) in _KNOWN or stem(word) in topic.stems
        if not (is_name or is_value or is_listed):
            unknown.append(word)
    return unknown
