"""Which journey a report means, however it numbers, capitalises or punctuates the name."""

import re
from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from plangate.prose.notes import Topic, stem
from plangate.prose.verdict_words import MARK, clean, splits
from plangate.syntax.text import fold

# "Journey 2:", "J2 -", "2.", "#2" or "Scenario:"
_NUMBERING = r"""(?ix)
    \W*+ (?: (?P<word> (?:user\ )?journey | scenario | flow | test(?:\ case)? | name )
             (?: \ ?\#?[a-z]?\d[\d.]*+ | (?:\ [a-z])?(?=\ ?[:—–]|\ -|\ ["“]) )
           | (?P<code> (?:j|uj|tc)-?\d++ )
           | \d[\d.]*+ (?=[):]|\ ?[—–]|\ -) | \d[\d.]*\. | (?<=\#)\d++ | \d\d(?=[-_ ]) )
    (?!\w) \W*+"""
_FILLERS = {"a", "an", "the", "and", "to", "for", "of", "with", "user"}
_FILLERS |= {"journey", "flow", "scenario", "test", "verdict", "result", "status"}
# "✅ Login", "[ ] Login" or "[PASS] Login"
_LEAD = rf"(?>(?:{MARK}\ufe0f?|\[ \]|☐|[\[(]?(?:PASS|FAIL|SKIP)(?:P?ED)?\b[\])]?:?|[\s—–-])*)"
# "Login passed." or "Login was skipped because …". Any other sentence is prose.
_ENDING = r"""(?ix)
    \ (?:was\ )? ( (?:pass|fail)ed (?: \.?$ | \ \(.* )
                 | (?: skipped | deferred | (?:not|could\ not\ be)\ (?:run|tested|verified) )
                   (?: \.?$ | [,:;]\ .* | \ (?:\(|because\b|due\b).* ) )"""
_LONGEST = 400


class Mention(NamedTuple):
    """A text that starts with a journey's name."""

    journey: str
    before: str  # a mark or a verdict
    after: str


def is_numbered(name: str) -> bool:
    """Whether the name starts as "Journey 2" or "J2" does."""
    found = re.match(_NUMBERING, name)
    return bool(found and (found["word"] or found["code"]))


def _number(name: str) -> str:
    """The 2 of "Journey 2" or "J2", or else empty."""
    found = re.match(_NUMBERING, name)
    return re.sub(r"\D", "", found[0]) if found and is_numbered(name) else ""


def _unnumbered(name: str) -> str:
    found = re.match(_NUMBERING, name)
    return name[found.end() :] if found else name


def _exact(name: str) -> str:
    return fold(name).replace("\\", "").strip(" :")


def _letters(name: str) -> str:
    """The name's letters and digits, so that `Log in`, `log-in` and `Login` are equal."""
    return "".join(re.findall(r"[^\W_]+", fold(name)))


def _stems(name: str) -> frozenset[str]:
    words = re.findall(r"[^\W_]+", fold(_unnumbered(name)))
    return frozenset(stem(word) for word in words if word not in _FILLERS)


# The ways to compare names, strictest first. The first that finds a journey decides.
_KEYS: tuple[Callable[[str], Hashable], ...] = (
    _exact,
    _letters,
    lambda name: _letters(_unnumbered(name)),
    _stems,
)


class Journeys:
    """The journeys that a report must give a result for, each with what it is about."""

    def __init__(self, topics: Mapping[str, Topic]) -> None:
        self.topics = dict(topics)
        self.whole = Topic(text for topic in topics.values() for text in topic.texts)
        self.whole.is_refusal = False  # or one such journey would excuse an error in any
        self.whole.bounds = []  # and one journey's limit would hold for all
        self._tables: list[dict[Hashable, list[str]]] = [{} for _ in _KEYS]
        self._by_number: dict[str, str] = {}
        for name in topics:
            self._index(name, name)

    def _index(self, written: str, name: str) -> None:
        for key, table in zip(_KEYS, self._tables, strict=True):
            table.setdefault(key(clean(written)), []).append(name)

    def add(self, written: str) -> str:
        """Adds a journey from a report, and returns its name. Equal numbers are one journey."""
        written = re.sub(rf"^(?:{MARK}|[\ufe0f\s])+", "", written).rstrip(" :") or "?"
        if known := self.named(written):
            return known
        number = _number(written)
        name = self._by_number.setdefault(number, written) if number else written
        self.topics.setdefault(name, Topic([name]))
        self._index(written, name)
        return name

    def mention(self, text: str) -> Mention | None:
        """The longest name that the text starts with."""
        if not self.topics:
            return None
        if whole := self._tables[0].get(_exact(text)):
            return Mention(whole[0], "", "")
        lead = re.match(_LEAD, text)
        start = lead.end() if lead else 0
        rest = text[start:]
        ways = list(splits(rest))
        if ending := re.search(_ENDING, rest[:_LONGEST]):
            ways.insert(0, (rest[: ending.start()], rest[ending.start(1) :]))
        for name, after in [(rest, ""), *reversed(ways)]:
            journey = self.named(name)
            # Names are compared without their signs, and a mark must not get lost among those.
            if journey and not set(re.findall(f"{MARK}|[†‡]", name)) - set(journey):
                return Mention(journey, text[:start].strip(), after)
        return None

    def named(self, text: str) -> str | None:
        """The one journey that the whole text names."""
        if not self.topics or len(text) > _LONGEST:
            return None
        for key, table in zip(_KEYS, self._tables, strict=True):
            sought = key(text)
            found = table.get(sought) if sought else None
            if found:
                return found[0] if len(found) == 1 else None
        return self._with_one_more_word(text)

    def _with_one_more_word(self, text: str) -> str | None:
        """The journey named with one extra word of its own text: `CSV export` for Export."""
        if re.search(r"[:(—–]", _unnumbered(text)):
            return None
        stems = _stems(text)
        found = [
            name
            for extra in stems
            for name in self._tables[-1].get(stems - {extra}, ())
            if len(stems) > 1 and extra in self.topics[name].stems
        ]
        return found[0] if len(found) == 1 else None
