"""How planning notes say that a question is open or settled. The text is `normalised` first."""

import re
from typing import Literal

from plangate.syntax.markdown import plain
from plangate.syntax.text import fold

# What a heading says of its entries. In a mixed list, only the questions are open.
ListKind = Literal["open", "mixed", "settled"]

ID = r"[qd]-?\d+\b"
UNTICKED = r"(?:\[ \]|\[\](?= \w)|☐)"
TICKED = r"(?:\[x\]|[☑☒])"
BOX = rf"(?:{UNTICKED}|{TICKED})"
ANSWER = r"(?:answer|decision|resolution|trả lời|quyết định)"
ANSWER_HEAD = rf"(?:\S+ )?{ANSWER}(?: made| taken| ?[(/].*)?"  # final decision (v2)
CHOICE = r"(?:answer|choice|chosen|value|resolution)"
ANSWER_LABEL = rf"(?:{ANSWER}|resolved|answered|decided)"
OPEN_LABEL = r"(?:(?:open|unresolved) questions?|unresolved|unanswered):"
FIELD = rf"(?:a\d*|{ANSWER}|options|status)(?: \([^()]*+\))? ?:"
OTHER_FIELD = r"(?:rationale|reason|why|owner|date|due|status|notes?|options|lý do):"
ASKS = r"\?|\b(?:whether|(?:needs?|have|yet) to (?:decide|pick|choose|confirm))\b"

_OPEN = r"(?:open|unresolved|unanswered|undecided|outstanding|pending|remaining)"
_DONE = r"""(?x:resolved|answered|decided|closed|settled
    |đã\ (?:chốt|giải\ quyết|trả\ lời|quyết\ định))"""
_TBD = r"""(?x:tb[dca]|t\.b\.d|undecided|needs\ clarification
    |to\ be\ (?:decided|determined|confirmed)|not\ (?:yet\ )?(?:decided|determined|answered)
    |chưa\ (?:quyết\ định|xác\ định|chốt|rõ))\b"""
_UNDECIDED = rf"""(?x)[\W_]*+(?:{_TBD}
    | (?:todo|pending|open|unresolved|unanswered|unknown)\s*(?:$|[^\w\s:-]|-\ )  # not "open source"
    | (?:pending|awaiting|waiting\ (?:for|on))\ (?:\S+\ ){{0,2}}  # awaiting legal review
      (?:input|confirmation|answer|decision|approval|review|feedback|reply)\W*$)"""
_BLANK = " -–—_?.…[]()❓❔⏳"
_VALUE = r"`(?:[^\w\s`]++|pending|open|todo|unknown)`"
_NOTHING = rf"""(?x)\W*+(?:
    (?:none|n/?a|nothing)  # none at present, nothing remaining
    (?:$|\s*+[^\w\s]|\ (?:at|for|so|yet|left|open|\w+(?:ing|ly|ed|ain))\b)
    | (?:there\ are\ )?(?:currently\ )?no\ (?:\w+\ ){{0,2}}(?:questions|items|issues|blockers)\b
    | (?:all|everything)\ (?:\w+\ ){{0,4}}(?<!be\ )(?<!not\ )(?!closed){_DONE}  # all are resolved
    | không\ (?:có|còn)\b)"""
_SETTLED_MARK = rf"(?:^|[(\[]|[?:|—–→>-] ){_DONE}(?:$|\s?[^\w\s?]| (?:in|by|as|with|on)\b)"
_NO_ANSWER_FIELD = r"(?:was|previously|owner|date|due|deadline|eta):"
_TBD_ANSWER = rf"""(?x)
    (?:[:?=|→—–]|\ ->?|\ --)\ ?{_TBD}(?!\ ?(?:→|->))  # "store: TBD", but not "TBD → Redis"
    | \ (?:is|are|still|remains)\ {_TBD}(?!\ \w)"""
_OPEN_TAG = r"(?:unresolved|open|pending|todo)"

_OPEN_HEADING = rf"""(?x)
    (?:\w+\ (?:and|&|/)\ )?(?:still\ )?(?:{_OPEN}(?:\ ?/\ ?|\ or\ |\ and\ |\ &\ ))?  # risks and …
    (?: {_OPEN}[ -](?:\w+\ )?(?:decisions?|issues?|items?|points?)(?:\ (?:and|&|/|for|from)\ .*)?
      | open | unresolved | unanswered | {_TBD}
      | (?:decisions?|answers?)\ (?:needed|required|pending))
    | .*\b{_OPEN}[ -](?:\w+\ )?questions?\b.*  # our open design questions
    | questions\ (?:still\ open|not\ yet\ \w+|to\ resolve)
    | (?:câu\ hỏi|vấn\ đề)\ (?:mở|chưa|còn|cần).*"""
_SETTLED_HEADING = rf"""(?x)
    (?:\w+\ )?(?:{_DONE}|locked|deferred)(?:\ (?:questions|decisions|items|ideas))?  # locked items
    | (?:key\ |final\ )?decisions(?:\ made)? | assumptions | constraints | notes | out\ of\ scope"""
# A heading about open questions may also say that some of them are settled, or that all are.
_SOME_SETTLED = rf"""(?x)
    (?:^|[^\w\s]\ |\d\ )(?:decisions?|{_DONE})(?:\ and\ |\ &\ |\ ?/|,)  # decisions and …
    | questions\ (?:and|&|/)\ (?:decisions|answers|{_DONE})
    | \d\ {_DONE}  # (2 resolved)"""
_ALL_SETTLED = rf"""(?x)\b(?:no|none|previously|formerly|answers\ to|decisions\ on
    | (?<!be\ )(?<!not\ )(?<!yet\ )(?<!until\ ){_DONE})\b  # (all resolved)"""


def normalised(text: str) -> str:
    """The text folded and without emphasis. A code span such as `pending` becomes "code"."""
    if "`" in text:
        text = re.sub(_VALUE, "code", text)
    return fold(plain(text))


def is_undecided(answer: str) -> bool:
    is_blank = not answer.strip(_BLANK)
    return is_blank or answer.endswith("(tbd)") or bool(re.match(_UNDECIDED, answer))


def is_nothing(words: str) -> bool:
    """Whether the words say that a list has no entries."""
    is_blank = not re.search(r"\w", words)
    return is_blank or ("?" not in words and bool(re.match(_NOTHING, words)))


def is_marked_settled(words: str) -> bool:
    """Whether a word such as "resolved" is a tag, unlike in "Closed accounts: keep them?"."""
    return words != "closed" and bool(re.search(_SETTLED_MARK, words[max(0, words.rfind("?")) :]))


def is_marked_open(words: str, asks: bool) -> bool:
    """Whether TBD is the answer or a tag. A tag such as "open" counts only if the entry `asks`."""
    if re.match(_NO_ANSWER_FIELD, words):
        return False
    if asks and re.search(rf"(?:^status: |\| )\W*+{_OPEN}\s*+(?:$|[^\w\s])", words):
        return True
    tag = rf"(?:{_TBD}|{_OPEN_TAG})" if asks else _TBD
    if not re.search(tag, words):  # most notes then never compile the two longer patterns
        return False
    tagged = rf"^{tag}(?:\W*+$| ?[:—–]| - )|[(\[]{tag}[:)\]]"  # "TBD: store", "store (TBD)"
    return bool(re.search(_TBD_ANSWER, words) or re.search(tagged, words))


def list_kind(title: str) -> ListKind | None:
    """What a heading says of its list. None for a mere subject: "Pending items in the cart"."""
    if len(title) > 200 or re.match(ID, title):
        return None
    parts = [re.sub(r"^[\W\d]+|\W+$", "", part) for part in re.split(r"[:(—–]| - ", title)]
    if not any(re.fullmatch(_OPEN_HEADING, part) for part in parts):
        if parts[0] in ("pending", "outstanding"):
            return "mixed"
        return "settled" if re.fullmatch(_SETTLED_HEADING, parts[0]) else None
    if re.search(_SOME_SETTLED, title):
        return "mixed"
    return "settled" if re.search(_ALL_SETTLED, title) else "open"
