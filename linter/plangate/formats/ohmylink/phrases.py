"""How planning notes say that something is open or settled. All but `said` take its result."""

import re
from typing import Literal

from plangate.syntax.markdown import plain
from plangate.syntax.text import fold

# What a heading says of its entries. In a mixed list, only those that ask are open.
Section = Literal["open", "mixed", "settled"]

BOX = r"\[[ x]\]|\[\](?= \w)|[☐☑☒]"
ID = r"[qd]-?\d+\b"
ANSWERS = r"answer|decision|resolution|trả lời|quyết định"

_TBD = (
    r"(?:tb[dca]|t\.b\.d|to be (?:decided|determined|confirmed)|undecided|needs clarification"
    r"|not (?:yet )?(?:decided|determined|answered)|chưa (?:quyết định|xác định|chốt|rõ))\b"
)
_WAITING = (
    r"(?:todo|pending|open|unresolved|unanswered|unknown)\s*(?:$|[^\w\s:-]|- )"
    r"|(?:pending|awaiting|waiting (?:for|on)) (?:\S+ ){0,2}"
    r"(?:input|confirmation|answer|decision|approval|review|feedback|reply)\W*$"
)
_BLANK = " -–—_?.…[]()❓❔⏳"
_DONE = r"(?:resolved|answered|decided|closed|settled|đã (?:chốt|giải quyết|trả lời|quyết định))"
_OPEN = r"(?:open|unresolved|unanswered|undecided|outstanding|pending|remaining)"
_OPEN_HEADING = (
    rf"(?:\w+ (?:and|&|/) )?(?:still )?(?:{_OPEN}(?: ?/ ?| or | and | & ))?"
    rf"(?:{_OPEN}[ -](?:\w+ )?(?:decisions?|issues?|items?|points?)(?: (?:and|&|/|for|from) .*)?"
    rf"|open|unresolved|unanswered|{_TBD}|(?:decisions?|answers?) (?:needed|required|pending))"
    r"|(?:câu hỏi|vấn đề) (?:mở|chưa|còn|cần).*"
    rf"|.*\b{_OPEN}[ -](?:\w+ )?questions?\b.*|questions (?:still open|not yet \w+|to resolve)"
)
_SETTLED_HEADING = (
    rf"(?:\w+ )?(?:{_DONE}|locked|deferred)(?: (?:questions|decisions|items|ideas))?"
    r"|(?:key |final )?decisions(?: made)?|assumptions|constraints|notes|out of scope"
)
# In a heading that speaks of open questions.
_BOTH = (
    rf"(?:^|[^\w\s] |\d )(?:decisions?|{_DONE})(?: and | & | ?/|,)"
    rf"|questions (?:and|&|/) (?:decisions|answers|{_DONE})|\d {_DONE}"
)
_OVER = (
    r"\b(?:no|none|previously|formerly|answers to|decisions on"
    rf"|(?<!be )(?<!not )(?<!yet )(?<!until ){_DONE})\b"
)
_NOTHING = (
    r"(?:none|n/?a|nothing)(?:$|\s*+[^\w\s]| (?:at|for|so|yet|left|open|\w+(?:ing|ly|ed|ain))\b)"
    r"|(?:there are )?(?:currently )?no (?:\w+ ){0,2}(?:questions|items|issues|blockers)\b"
    rf"|(?:all|everything) (?:\w+ ){{0,4}}(?<!be )(?<!not )(?!closed){_DONE}|không (?:có|còn)\b"
)


def said(text: str) -> str:
    """Folded and without emphasis. In backticks, `/` and `pending` are values."""
    if "`" in text:
        text = re.sub(r"`(?:[^\w\s`]++|pending|open|todo|unknown)`", "code", text)
    return fold(plain(text))


def is_undecided(answer: str) -> bool:
    opening = rf"[\W_]*+(?:{_TBD}|{_WAITING})"
    return not answer.strip(_BLANK) or answer.endswith("(tbd)") or bool(re.match(opening, answer))


def is_nothing(words: str) -> bool:
    """What stands in a list that has no entries."""
    is_blank = not re.search(r"\w", words)
    return is_blank or ("?" not in words and bool(re.match(rf"\W*+(?:{_NOTHING})", words)))


def is_marked_settled(words: str) -> bool:
    """The word must stand as a mark, and not as in "Closed accounts: what of them?"."""
    mark = rf"(?:^|[(\[]|[?:|—–→>-] ){_DONE}(?:$|\s?[^\w\s?]| (?:in|by|as|with|on)\b)"
    return words != "closed" and bool(re.search(mark, words[max(0, words.rfind("?")) :]))


def is_marked_open(words: str, asks: bool) -> bool:
    """A TBD counts where it stands as an answer or a tag, not where prose mentions it."""
    if re.match(r"(?:was|previously|owner|date|due|deadline|eta):", words):
        return False
    tag = rf"(?:{_TBD}{'|unresolved|open|pending|todo' * asks})"
    return bool(
        re.search(rf"(?:[:?=|→—–]| ->?| --) ?{_TBD}(?! ?(?:→|->))", words)
        or re.search(rf" (?:is|are|still|remains) {_TBD}(?! \w)", words)
        or re.search(rf"^{tag}(?:\W*+$| ?[:—–]| - )|[(\[]{tag}[:)\]]", words)
        or (asks and re.search(rf"(?:^status: |\| )\W*+{_OPEN}\s*+(?:$|[^\w\s])", words))
    )


def wonders(words: str) -> bool:
    """Whether a sentence asks, with or without a question mark."""
    doubt = r"\?|\b(?:whether|(?:needs?|have|yet) to (?:decide|pick|choose|confirm))\b"
    return bool(re.search(doubt, words))


def section(title: str) -> Section | None:
    """None for a heading that only names a subject, as "Pending items in the cart" does."""
    if len(title) > 200 or re.match(ID, title):
        return None
    parts = [re.sub(r"^[\W\d]+|\W+$", "", part) for part in re.split(r"[:(—–]| - ", title)]
    if not any(re.fullmatch(_OPEN_HEADING, part) for part in parts):
        if parts[0] in ("pending", "outstanding"):
            return "mixed"
        return "settled" if re.fullmatch(_SETTLED_HEADING, parts[0]) else None
    if re.search(_BOTH, title):
        return "mixed"
    return "settled" if re.search(_OVER, title) else "open"
