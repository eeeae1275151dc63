"""The requirement ids that a spec declares, and those that any text mentions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Place
from plangate.prose.note_words import SMALL
from plangate.prose.notes import stem
from plangate.syntax import markdown
from plangate.syntax.markdown import BOX, MARKER
from plangate.syntax.text import fold

# FR-001, PAY-02-CARD-001 or REQ-1.2a
_ID = r"[A-Z][A-Z0-9]*+(?>(?:[-_.][A-Z][A-Z0-9]*+|[-.][0-9]++[A-Za-z]?+(?![A-Za-z]))+)"
_DECLARATION = rf"""(?x)
    \s*+ (?:{MARKER}|\|)? \s*+ (?:{BOX}\s*+)?          # - [ ]
    (?P<mark>[*`_\[]*+) (?:Requirement[:\s*`]++)?      # **Requirement
    (?P<id>{_ID}) (?P<rest>.*)                         # FR-001**: Users can sign in"""

# Words that any requirement may have.
_FILLER = SMALL | frozenset(
    "able allow be can may must shall should system user users will".split()
)


class Requirement(NamedTuple):
    id: str
    wording: str  # the words of its first line, by which it is found under a new id
    place: Place


def mentioned(text: str) -> list[str]:
    found = re.findall(rf"(?<![A-Za-z0-9])(?<![A-Z0-9][-_.]){_ID}", text)
    return [name for name in dict.fromkeys(found) if _is_numbered(name)]


def declared(path: str, text: str) -> Iterator[Requirement]:
    lines = [line for line in markdown.prose(text) if line.text.strip()]
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        found = re.match(_DECLARATION, line.title if line.level else line.text)
        # An id must be set apart, or a sentence that starts with "UTF-8" would declare one.
        apart = found and (line.level or found["mark"] or re.match(r"\s*+[:|—–-]", found["rest"]))
        if found and apart and _is_numbered(found["id"]):
            wording = _words(found["rest"]) or _words(following.text if following else "")
            yield Requirement(found["id"], wording, Place(path, span=line.span, words=found["id"]))


def subject(wording: str) -> set[str]:
    """The stems of the words that say what a requirement is about."""
    return {stem(word) for word in wording.split() if word not in _FILLER}


def _is_numbered(name: str) -> bool:
    return bool(re.search(r"-[A-Z]?[0-9]", name))


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))
