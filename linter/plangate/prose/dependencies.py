"""The dependencies that a task states in words, such as "(depends on T012, T014-T016)"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.syntax.markdown import BULLET

_CUE = r"""(?i:
    (?: \b(?P<cue>
        depend(?:s|ent|ing)?[\s_-]++(?:up)?on | depends | dependenc(?:y|ies|ias?) | deps?
        | blocked\s+by | gated\s+on | requires | needs | prerequisites?
        | after | once | sequential\s+(?:to|with)
        | d[eé]pende?\s+de | después\s+de | após | зависит\s+от | после | phụ\s+thuộc
    ) | 依[赖賴存][于於]? )
    [\s:：*`\[-]*+ (?:tasks?\s)?
)"""
# After these words, a cue states no dependency.
_NO_ORDER = r"""(?xi) (?:
    (?: \b(?:not|no|never|without|nor) | n['’]t )  # "need not run after", "no longer needs"
    (?: [ ] (?:longer|needs?|have|to|be|run|come|done|hard|direct|real|\w+ly) )*
    | \b(?: (?:before|during|with|alongside) [ ]? (?:or|/) | before[ ]and )  # before or after
    | \b(?: was: | previously | formerly | originally | used[ ]to )
    | \b(?: modell?ed | patterned | named | styled | fashioned | shaped )  # modelled after
      (?:[ ]\w+ly)?
    | \b(?: model | pattern | name | style ) [ ] (?:it|them|this)
    | [不无]
) [ *_]*$"""
_STRUCK = r"~~[^~]++~~"
# Japanese, Korean and Chinese may put the cue after the id.
_TRAILING_CUE = r"[ ]?(?:に依存|完了後|の後|이후|완료[ ]후|之后|完成后)"
_RANGE = r"\s?(?:[-–—]|\.{2,3}|through|to)\s?"
_SEPARATOR = r"""(?>(?:
    [\s,/+&、，`*] | and\b
    | \([^()\n]{1,60}+\)  # a note on the id before
    | -[ ](?=\S++[ \r]*+(?:\n|$))  # the bullet of an id on a line of its own
)+)"""

_MAY_NOTE = re.compile(r" (?:depends? on|requires?|blocks?|before):? \W{0,2}[\w-]{0,12}\d")
_LONGEST_NOTE = 1000


class Dependency(NamedTuple):
    first: str
    last: str  # of a range, and otherwise empty
    span: Span
    plain: bool  # written as a dependency and nothing else, so that a wrong id in it blocks


def stated(text: str, id: str) -> Iterator[Dependency]:
    """The dependencies in a task's own words. `id` is the verbose pattern of a task's id."""
    phrases = rf"(?x){_CUE}(?P<ids>{id}(?>(?:(?:{_RANGE}|{_SEPARATOR}){id})*))"
    text = _unstruck(text)
    for phrase in re.finditer(phrases, text):
        if not _orders_nothing(phrase):
            plain = _is_plain(phrase)
            for first, last, span in listed(text, id, phrase.span("ids")):
                yield Dependency(first, last, span, plain)
    if not text.isascii():
        for found in re.finditer(rf"(?x)({id}){_TRAILING_CUE}", text):
            yield Dependency(found[1], "", found.span(1), False)


def noted(line: str, id: str) -> Iterator[tuple[Span, Span]]:
    """The spans of the waiting ids and the needed ids, in each sentence like "T4 blocks T6, T7"."""
    line = _unstruck(line)
    if _MAY_NOTE.search(line):
        for found in _note(id).finditer(line[:_LONGEST_NOTE]):
            left, right = found.span("left"), found.span("right")
            yield (right, left) if found["blocks"] else (left, right)


@cache
def _note(id: str) -> re.Pattern[str]:
    ids = rf"{id}(?>(?:(?:{_RANGE}|{_SEPARATOR}){id})*)"
    return re.compile(
        rf"""(?: ^\s*+(?:{BULLET})? | [.;][ ] ) [*`]*+ (?P<left>{ids}) [*`]*+
        (?:[ ]\([^()]{{1,60}}+\))? [*:]*+ [ ]  # a note on the id before
        (?: depends?[ ]on | requires? | (?P<blocks> blocks? | must[ ](?:be[ ])?\w+[ ]before) )
        :?[ ][*`]*+ (?P<right>{ids})""",
        re.VERBOSE,
    )


def listed(text: str, id: str, within: Span | None = None) -> Iterator[tuple[str, str, Span]]:
    """Each id or range of ids, as the first id, the last id (empty if no range) and the span."""
    entry = re.compile(rf"(?x)({id})(?:{_RANGE}({id}))?")
    for found in entry.finditer(text, *(within or (0, len(text)))):
        yield found[1], found[2] or "", found.span()


def _unstruck(text: str) -> str:
    """Blanks out struck-through words, keeping the offsets."""
    return re.sub(_STRUCK, lambda found: " " * len(found[0]), text) if "~~" in text else text


def _orders_nothing(phrase: re.Match[str]) -> bool:
    before = phrase.string[max(0, phrase.start() - 50) : phrase.start()]
    return not before.endswith("(") and bool(re.search(_NO_ORDER, before))


def _is_plain(phrase: re.Match[str]) -> bool:
    """Whether the phrase stands alone, unlike "depends on T012 of the login feature"."""
    text, (start, end) = phrase.string, phrase.span()
    opens = re.search(r"(?:[(\[;.,—–]|\n\s*[-*]?)[\s*]*$", text[max(0, start - 20) : start])
    closes = re.match(r"[ \t\r*`]*(?:[)\];.\n]|$)", text[end : end + 20])
    return bool(opens and closes) and (phrase["cue"] or "").lower().startswith(("dep", "block"))
