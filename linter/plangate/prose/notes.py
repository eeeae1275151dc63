"""Whether the words beside a PASS leave it unqualified.

A note is harmless only if it tells what was seen. File names, quotations, full tallies and stock
phrases are first masked. What remains must have no word of doubt, and must mostly be words of
`note_words.py` or of the journey itself. Any other note is a reservation: the PASS does not count.
"""

import re
from collections.abc import Iterable
from functools import cached_property

from plangate.prose import measures
from plangate.prose.note_words import CONFIRMED, FAULTS, HEDGES, PLACES, SEEN, SMALL, THINGS

_LONGEST = 2000
_VALUE = " 1 "  # replaces what is masked

_FILE = r"""(?x)
      \]\([^()]*+\)                                     # the target of a link
    | (?<![\w./@$~-])
      (?: (?:https?:/|~)? /[\w./{}:?=&%-]*+             # /users/7
        | [\w@./\\*-]+ \.[a-z][a-z0-9]{1,4} \b          # shots/home.png, ada@example.com
        | [\w./-]+ / (?!\S)                             # e2e-evidence/login/
        | steps?-\d[\w-]*+                              # step-01
        | \w++=[\w.-]++                                 # limit=2
        | \d++\.x\b | [A-Z]++-?\d++ | [a-z]++_[a-z_]++  # 1.x, SKU-12, cart_items
        | (?:X|Retry|Content|Set|Cache)-[A-Z][\w-]++ )  # Retry-After"""
_QUOTED = r"""(?<!\w)(?:"[^"]*+"|“[^”]*+”|'[^']*+'|\{[^{}]*+\})(?!\w)"""
_TROUBLE = r"""(?:
      (?: error | warning | issue | failure | fail | problem | defect | bug | skip | regression
        | mock | stub | caveat | concern | blocker | exception | violation | deviation | finding
        | duplicate | overflow | overlap | leak | gap | orphan | reservation | diff | difference
        | deadlock | conflict | timeout | shift | leftover | repeat | hang | delay | side\ effect
      )s?
    | failed | skipped | rejected | mocked | stubbed | blocked | deferred | clipped | truncated
    | leaked | lost | orphaned | dropped | broken | missing | stale | unexpected | partial | double
    | dangling | left(?!\ (?:to|for))(?:\ behind)? | mocking | clipping | truncation | flicker
    | loss | corruption | drift | jank | lag | retries | crash(?:es)? | glitch(?:es)?
    | discrepanc(?:y|ies) | scroll(?:ing|bar)? | trace(?:back)? )"""
# Harmless phrases that hold a word of doubt: they deny it, or it is the point of the check.
_STOCK = rf"""
    # No trouble: "no console errors or warnings", "failed: 0"
      (?:no|zero|0|nothing|none|without(?:\ any)?) (?:\ (?!but|and)[a-z]+){{0,2}}?\ {_TROUBLE}
        (?:(?:,\ |,?\ (?:or|and)\ ){_TROUBLE}(?!\ \d))*
        (?: (?:\ [a-z]+){{0,2}} \ (?:found|seen|needed|used|remain(?:s|ed)?) )?
        (?![a-z\ ]*\ available)
    | {_TROUBLE} \ ?[:=]\ ? (?:0|none)
    | nothing\ (?:to\ (?:report|note)|unusual|on\ std(?:out|err)) | no\ [a-z]+\ remain(?:s|ed)?
    | (?:diff|stderr)\ is\ empty | empty\ (?:stderr|diff|database|db)
    # What was expected: "expected 3, got 3", "wrong password refused"
    | expected:?\ (?P<same>\w+) [\w\ ]{{0,20}} [,;/]\ ? (?:got|actual|saw|found):?\ (?P=same)
    | (?: (?:rejected|refused|denied|blocked|fails|failed|raised|pending) [\w\ ]{{0,40}} ,?\  )?
        as\ (?:expected|specified|designed|required|intended|described|the\ criteri\w+\ \w+)
    | (?:the|all|with|match\w*|\d+(?=\ expected\ [a-z]))\ expected(?!\ fail|\ but)
    | (?: wrong|bad|invalid|incorrect|expired|duplicate|empty|old|stale|reused|unknown|short|weak
        | blank|missing|malformed|oversized?|non-\w+|afterwards ) (?:\ [\w-]+){{0,4}}?
        \ (?: rejected|refused|denied|blocked | no\ longer\ works | (?:returns|gets|gives)\ 4\d\d )
    | correctly\ (?:rejected|rejects|refused|refuses|denied|blocked)
    # How it was checked: "on the first try", "was FAIL yesterday"
    | (?:on\ the\ )?first\ (?:try|attempt)(?!\ \w) | (?:ran|run|tried|sent)\ twice
    | (?:was|previously|from)\ fail(?:ed|ing)? (?: \ before | \ yesterday | (?=[,;)]|$) )
    | after\ (?:the\ |a\ )?fix | re-(?:run|ran|test\w*) | end[ -]to[ -]end
    | (?:verified|checked|tested)\ manually | manually\ (?:verified|checked|tested)
    | looks\ (?:good|right|correct) | evidence\ (?:below|above) | backed\ by\ evidence
    | (?:can|may)\ proceed | 100\ ?%
    # What the product did: "still signed in", "sent once"
    | still\ (?:there|present|intact|readable|listed|works|selected|(?:signed|logged)\ in)
    | no\ longer\ (?:listed|appears|shown|visible|present|in\ the)
    | left\ (?:untouched|intact|unchanged) | user\ (?:can|could)(?=\ (?:sign|log|see|open)\b)
    | without\ (?:a\ )?(?:(?:full\ )?page\ )?(?:reload|refresh)(?:ing)?
    | (?:exactly|appears|shown|sent|delivered|charged)\ once | once(?=\ [a-z]+ed\b)
    | at\ least(?=\ \d) | drops\ (?:from|to|by)(?=\ \d) | (?<=[\d%]\ )off(?!\ by)
    # Names of things: "exit code", "Skip button"
    | (?:status|exit|error|qr|promo|coupon|\d-digit)\ code | (?:read|http)-only | no-op
    | (?:skip|retry|review|issues?|block)\ (?:button|link|tab|page|screen|list)
    | drag[ -]and[ -]drop | empty[ -]state | case-insensitive(?:ly)? | inline\ errors?
"""
# In a journey about a refusal or a removal, these say that it happened: "no order was created"
_ABSENCE = r"""
      (?: not | never | nothing(?:\ was)? | no(?:\ [a-z]+){1,3} )
        \ (?: applied | created | saved | charged | redirect(?:ed)? | changed? | set | issued
            | added | stored | written | modified | touched | restore | inserted | leak(?:ed)? )
    | no\ (?:session|redirect|charge|token|cookie|changes|writes) | (?:is|now)\ empty
    | no\ (?:second|new|extra|other)\ [a-z]+
    | fail(?:s|ed)(?=\ (?:with\ (?:the\ expected|4\d\d|exit)|as\ expected))
    | reject(?:s|ed)? | refuse[sd]? | denied
"""
_REFUSED = "error | invalid | wrong | blocked | aborted | blank | empty | unknown"
_ABOUT_REFUSAL = r"""(?x)
    \b(?: reject | refus | den[iy] | declin | block | invalid | wrong | bad\b | expir | forbid
        | unauthori | error | fail | missing | not\ found | 4(?:0[0-9]|1[035]|2[239])\b
        | validation | unique | constraint | foreign\ key | rate\ limit | roll\ ?back )"""
_ABOUT_REMOVAL = (
    r"\b(?:delet|remov|clear|cancel|dry.run|uninstall|revok|(?:log|sign).?out|idempot|empty)"
)
_ABOUT_SELECTION = r"\b(?:search|filter|role|permission|only|updat|patch)"
_SELECTED = r"only(?=\ (?:\w+\ ){0,2}matching) | (?:returns|shows|lists|changes)\ only(?!\ \d)"
# What an expected refusal may bring with it.
_WITH_REFUSAL = "no not none nothing error fail invalid wrong bad missing block limit empty"
_ALARM = r"(?i)error|exception|fail|crash|wrong"
# Phrases that are a reservation, though each of their words is harmless.
_RESERVATION = r"""(?ix)
    # Not done, or not yet: "1 test to run", "up to the payment page"
      \b to\ (?:be|run|check|confirm|test|verify|follow|finish|complete)\b
    | \b (?:for\ now|(?:a|for)\ follow-?up(?!\ \w)|is\ next|expected\ to|out\ of\ scope)\b
    | \b (?<!add\ )(?<!adds\ )(?:up\ to|as\ far\ as)\ the\b
    | \b one\ (?:\w+\ )?(?:verified|checked|tested|works)\b | \b 0\ (?:test|check|byte)
    # Not at once, or not now: "after 3 reloads", "on the second try"
    | ^\W*+ (?:(?:succeeded|passed|works|worked)\ )? after\b | \b before \W*+$
    | \b (?:second|third|\d\w\w)\ (?:try|attempt|go|time|click|tap)\b
    | \b (?:on\ the\ second\ run|the\ first\ time|time[sd]?\ out|(?:is|was|are|were)\ down)\b
    # Not seen at first hand: "verified by the owner"
    | \b (?:same\ as|by\ reading|in\ (?:place|lieu)\ of|for\ th(?:e|is)\ (?:test|run))\b
    | \b (?:verified|confirmed|checked|tested|covered|run|done)\ (?:by|from)
      \ (?!\ ?\d|(?:the\ |a\ )?(?:screenshot|re-|query|api|db|database|browser))"""
# A success that is said to hold somewhere or for something: "works for admins"
_NARROWED = r"""(?x)
    \b (?:work(?:s|ed|ing)?|pass(?:es|ed|ing)?|fine|ok|succeed(?:s|ed))
    \ (?:in|on|for|with|when|via|using|under|from|against) \ (?P<where>.*)"""
_EVERYWHERE = {"all", "both", "every", "each", "and", "real", "live", "evidence", "running"}
_CLAUSE_END = r"[;,()\[\]|—–]|\.(?!\d)|\s-\s"
# Any other sign may be a footnote's mark or a warning.
_ODD_SIGN = (
    r"""[^\w\s.,;:()\[\]|/\\'"“”’!=+#$€£%&@<>{}×≤≥~→—–·•✅✓✔☑🟢🎉👍\ufe0f-]|[¹²³]|[(\[]\d[)\]]"""
)
_WORD = r"[^\W_]+(?:['’][a-z]+)?"


def stem(word: str) -> str:
    """The word without its ending: the same for `save`, `saves`, `saved` and `saving`."""
    if len(word) > 4 and word.endswith(("ies", "ied")):
        word = word[:-3] + "y"
    for ending in ("ings", "ing", "ed", "s"):
        if word.endswith(ending) and len(word) - len(ending) > 2 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            break
    word = word.removesuffix("e")
    return word[:-1] if len(word) > 1 and word[-1] == word[-2] else word


_KNOWN = {stem(word) for word in SEEN | CONFIRMED | THINGS | PLACES}
_FAULTS = {stem(word) for word in FAULTS}


def is_refusal(text: str) -> bool:
    """Whether the text is about something that the product refuses. "No errors" is not."""
    affirmed = re.sub(r"\b(?:no|not(?! found)|never|without|0|zero)(?: \w+){1,2}", "", text.lower())
    return bool(re.search(_ABOUT_REFUSAL, affirmed))


def is_mock_or_crash(text: str) -> bool:
    """Whether the text mentions a mock, a stub or a server error such as 500."""
    return bool(re.search(r"(?i)mock|stub|\b50[0234]\b(?! ?(?:ms|rows|px|[a-z]+s\b))", text))


class Topic:
    """What a journey is about. A note may repeat its texts, and use their words."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.texts = list(texts)
        self._plain = [" ".join(t.lower().replace("`", "").split()).rstrip(".") for t in self.texts]
        self.sentences = [text for text in self._plain if text.count(" ") > 1]

    @cached_property
    def stems(self) -> set[str]:
        # A criterion of "0 console errors" must not make "2 console errors" harmless.
        affirmed = _mask(_STOCK, "; ".join(self._plain))
        return {stem(word) for word in re.findall(_WORD, affirmed)}

    @cached_property
    def is_refusal(self) -> bool:
        return any(map(is_refusal, self._plain))

    @cached_property
    def may_fail(self) -> bool:
        words = {word for text in self._plain for word in re.findall(_WORD, text)} - SMALL
        return self.is_refusal or not _FAULTS.isdisjoint(self.stems.intersection(map(stem, words)))

    @cached_property
    def bounds(self) -> list[measures.Bound]:
        return [bound for text in self._plain for bound in measures.bounds(text)[0]]

    def is_about(self, pattern: str) -> bool:
        return any(re.search(pattern, text) for text in self._plain)


ANYTHING = Topic()


def is_harmless(note: str, topic: Topic = ANYTHING) -> bool:
    """Whether the note on a PASS tells what was seen, and confirms it. "(API)" does not."""
    first, _, later = note.partition(". ")
    clauses = _clauses(first, topic)
    if clauses is None or not _is_known(clauses, topic):
        return False
    words = [word.lower() for clause in clauses for word in clause]
    places = PLACES.intersection(words)
    names_one_place = len(places) == 1 and stem(*places) not in topic.stems
    if names_one_place and not re.search(r"\d", "".join(words)):
        return False  # "opens in Chrome", but not a measurement such as "0.9 s on iPhone"
    return (_confirms(words) or not words) and is_description(later, topic)


def is_description(text: str, topic: Topic = ANYTHING) -> bool:
    """Whether the text only tells what was seen. Unlike `is_harmless`, bare names will do."""
    clauses = _clauses(text, topic)
    if clauses is None or not _is_known(clauses, topic):
        return False
    only_names = all(len(clause) < 3 for clause in clauses)  # "cart, order page"
    return only_names or _confirms([word.lower() for clause in clauses for word in clause])


def _confirms(words: list[str]) -> bool:
    """Whether a word says that something was seen, or was right."""
    return any(
        _is_observation(word) or word in CONFIRMED or word in ("is", "are") for word in words
    )


def has_doubt(text: str, topic: Topic = ANYTHING) -> bool:
    """Whether a word or a sign raises a doubt. Unknown words do not, so this suits names."""
    return _clauses(text, topic) is None


def adds_doubt(seen: str, expected: str, topic: Topic) -> bool:
    """Whether what was seen has a word of doubt that the expectation does not account for."""
    is_nonzero = re.fullmatch(r"(?:exit\w* )?(?:code |status )?[1-9]", expected)
    is_adverse = is_refusal(expected) or bool(is_nonzero)
    if is_adverse:
        expected = f"{expected} {_WITH_REFUSAL}"
    own = {stem(word) for word in re.findall(_WORD, expected)}
    words = re.findall(_WORD, _mask(_STOCK, _unquoted(seen, is_adverse or topic.may_fail)))
    is_short = measures.has_short_tally(seen) and not measures.has_short_tally(expected)
    doubts = (_is_doubt(word, topic) for word in words if stem(word) not in own)
    return is_short or any(doubts) or bool(re.search("[†‡⚠❌✗✘]", seen))


def _clauses(text: str, topic: Topic) -> list[list[str]] | None:
    """The words of each clause, or None if something in the text raises a doubt."""
    if len(text) > _LONGEST:
        return None
    if not text.strip(" ."):
        return []
    lowered = text.lower()
    for sentence in (each for each in topic.sentences if each in lowered):
        text = re.sub(rf"(?i)(?<!\w){re.escape(sentence)}(?!\w)", " shown ", text)
    text = re.sub(_FILE, _VALUE, text)
    if not re.search(r"[^\W1]", text):  # only files, as most cells have
        return None if re.search(_ODD_SIGN, text) else [re.findall(_WORD, text)]
    if measures.has_short_tally(text) or measures.breaks_limit(text, topic.bounds):
        return None
    text = _mask(_STOCK, _unquoted(text, topic.may_fail))
    if topic.is_refusal or topic.is_about(_ABOUT_REMOVAL):
        text = _mask(f"{_ABSENCE} | {_REFUSED}" if topic.is_refusal else _ABSENCE, text)
    if topic.is_about(_ABOUT_SELECTION):
        text = _mask(_SELECTED, text)
    clauses = [re.findall(_WORD, clause) for clause in re.split(_CLAUSE_END, text)]
    doubts = (_is_doubt(word.lower(), topic) for clause in clauses for word in clause)
    if re.search(_ODD_SIGN, text) or re.search(_RESERVATION, text) or any(doubts):
        return None
    return clauses


def _unquoted(text: str, may_fail: bool) -> str:
    """Masks quotations, except those of a mock, a crash or an error that was not expected."""

    def value(quotation: re.Match[str]) -> str:
        if re.search(_ALARM, quotation[0]) and not may_fail:
            return " failure "
        return quotation[0] if is_mock_or_crash(quotation[0]) else _VALUE

    return re.sub(_QUOTED, value, text)


def _mask(phrases: str, text: str) -> str:
    """Masks each match of `phrases`, a verbose pattern."""
    return re.sub(rf"(?ix)\b(?:{phrases})(?![a-z])", _VALUE.rstrip(), text)


def _is_doubt(word: str, topic: Topic) -> bool:
    if word in HEDGES or word.endswith(("n't", "n’t")):
        return True
    # "of" and "issued" have the stems of "off" and "issue".
    is_fault = stem(word) in _FAULTS and word not in SMALL and word not in SEEN
    return (is_fault or is_mock_or_crash(word)) and stem(word) not in topic.stems


def _is_narrowed(words: list[str], topic: Topic) -> bool:
    """Whether a clause limits the pass to something that is not the journey's own."""
    places = {stem(word) for word in PLACES.intersection(words)}
    if places and places < topic.stems.intersection(map(stem, PLACES)):
        is_confirmed = not CONFIRMED.isdisjoint(words) or "works" in words
        if is_confirmed and "and" not in words:
            return True  # "checked in Chrome", where the journey also asks for Safari
    found = re.search(_NARROWED, " ".join(words))
    where = found["where"].split() if found else []
    others = [word for word in where if word not in SMALL and not word[0].isdigit()]
    return _EVERYWHERE.isdisjoint(where) and any(stem(word) not in topic.stems for word in others)


def _is_known(clauses: list[list[str]], topic: Topic) -> bool:
    """Whether each clause has enough known words for its unknown ones.

    An unknown word needs three known ones, or only one if the clause has a word of `SEEN`.
    """
    for clause in clauses:
        unknown, words = _unknown(clause, topic), [word.lower() for word in clause]
        known = sum(word not in SMALL for word in words) - len(unknown)
        is_odd = any(word.startswith(("un", "mis")) or word.endswith("ly") for word in unknown)
        # In "the page shows gibberish", the unknown word is all that was seen.
        ends_unknown = len(words) > 1 and words[-1] in unknown and words[-2] in SEEN
        # In "Stopped at 600 records", the unknown word tells how the check went.
        starts_unknown = words and words[0] in unknown and words[0].endswith(("ed", "ing"))
        needed = len(unknown) * (3 if SEEN.isdisjoint(words) else 1)
        if is_odd or ends_unknown or starts_unknown or known < needed or _is_narrowed(words, topic):
            return False
    return True


def _is_observation(word: str) -> bool:
    """Whether the word is a number, or a verb for what was seen."""
    return word.lower() in SEEN or word[0].isdigit() or word in measures.NUMBER_WORDS[2:]


def _unknown(clause: list[str], topic: Topic) -> list[str]:
    """The clause's unlisted words, except numbers, abbreviations and names: "shows Ada"."""
    has_names = any(word.lower() in SEEN for word in clause)
    unknown = []
    for at, written in enumerate(clause):
        word = re.sub(r"['’]s$", "", written.lower())
        is_name = has_names and at > 0 and re.fullmatch(r"(?:[A-Z][a-z]*)+", written)
        is_name = is_name or re.fullmatch(r"[A-Z]{2,8}s?", written)
        is_value = re.fullmatch(r"[a-z]{0,2}\d+(?:[a-z]{1,2}|x\d+)?|[mkg][sb]|px|s", word)
        is_listed = word in SMALL or stem(word) in _KNOWN
        if not (is_name or is_value or is_listed or stem(word) in topic.stems):
            unknown.append(word)
    return unknown
