"""The words that lead up to a file's name, in lower case, with other files reduced to a mark."""

import re
from functools import cache

from plangate.prose import intent_words as cues
from plangate.prose.intent_words import FILE, ITEMS, VERBS

REACH = 400  # characters
_CODE = "<code>"
_MARKS = {"—": "-", "–": "-", "--": "-", "->": "→", "：": ":", "，": ",", "、": ","}


def sentence(before: str) -> tuple[list[str], list[str] | None]:
    """The sentence's words so far, less closed brackets. In open ones, also the words outside."""
    if len(before) >= REACH - 1 and before.count("`") % 2:
        before = before.partition("`")[2]
    # The address of a link stands for the same file as its text.
    before = re.sub(r"\[`?[^\[\]\s]*\]\($|\]\([^()\s]*\)", "", before) if "](" in before else before
    levels: list[list[str]] = [[]]
    heading: list[str] = []  # of the list that is open
    for token in _tokens().findall(before.lower().replace("’", "'")):
        if token.isalpha() and token.isascii():
            levels[-1].append(token)
        elif token in "(（":
            levels.append([])
        elif token in ")）":
            levels = levels[:-1] or levels
        elif token[0] == "\n":
            if levels[0][-1:] == [":"] or (levels[0] and not token.strip()):
                heading = levels[0] if levels[0][-1] == ":" else []
            levels = [[]]
        elif token in ".;!?。；|":
            levels[-1] = []
        else:
            levels[-1].append(_word(token))
    if len(levels) == 1 and ITEMS.issuperset(levels[0]):
        return heading + levels[0], None
    return levels[-1], levels[-2] if len(levels) > 1 else None


def _word(token: str) -> str:
    if token in ("e.g.", "i.e.", "cf."):
        return "e.g"
    if re.search(r"\.[a-z]\w*(?::[\w:,-]+)?`?$|\w/[\w.-]*/|/`?$|(?:docker|make)file", token):
        return FILE if token != "/" else token
    return _CODE if token[0] == "`" else _MARKS.get(token, token)


@cache
def _tokens() -> re.Pattern[str]:
    """A new paragraph, item or label ends a sentence. A wrapped line does not."""
    known = VERBS | cues.SOURCES | cues.PLACES | ITEMS | cues.MODELS | cues.LABELS
    ideographs = "|".join(sorted(word for word in known if word > "\u2e80"))
    compounds = "|".join(sorted(word for word in known if " " in word))
    letter = r"[^\W\u2e80-\u9fff]"
    return re.compile(
        r"\n[ \t\r]*+(?:(?=\n)|(?:[-*+]|\d+[.)])\s(?:\[.\])?|(?=\*\*|#|\w+:\s))|`[^`]*+`"
        rf"|e\.g\.|i\.e\.|cf\.|file\(s\)|(?:{compounds})\b"
        rf"|{ideographs}|[\u2e80-\u2fff\u3040-\u9fff]"
        rf"|{letter}++(?>(?:[-./\\':]++{letter}++)*)/?|--|->|[.!?](?!\w)|[-,;:()+&/|→—–（）。；：，、]"
    )
