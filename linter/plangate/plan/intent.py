"""What a task's prose wants done with a file that it names, judged by the words around the name."""

import re
from functools import cache
from typing import Literal

from plangate.plan import cues

# changed: an order to change it. placed: where the task's work seems to go, with no such order.
# named: nothing shows why. cited: a source, a model, a command's argument, or not to be touched.
Intent = Literal["changed", "placed", "named", "cited"]

_REACH = 400
_FILE, _CODE = "<file>", "<code>"
_VERBS = cues.CHANGES | cues.PUTS | cues.READS
_ITEMS = cues.JOINS | cues.FILLERS | {_FILE}
_CITED_AFTER = (
    r"['’]s\b|\s(?:patterns?|conventions?|style|as (?:an? |the )?(?:model|ref|templ|exam|guide))\b"
    r"|[\s(—–:-]+(?:(?:is|are|stays|remains|must|be)\s+){0,2}"
    r"(?:unchanged|untouched|read-only|not (?:be )?(?:changed|modified|touched|edited))"
)
_CHANGED_AFTER = (
    r"\s+(?:(?:must|should|will|needs to|has to) be|needs)\s+(?:also )?"
    r"(?:updat|modif|extend|chang|edit|rewrit)|\s\((?:new|modif|updat|edit)\w*(?: file)?\)"
)


def intent(text: str, start: int, end: int) -> Intent:
    before = text[max(0, start - _REACH) : start].removesuffix("`")
    after = text[end : end + 60].lstrip('`*"')
    if re.search(r"(?<![^\s(])`[^`\n]+$", before[-120:]) or re.match(_CITED_AFTER, after):
        return "cited"
    words, aside = _sentence(before)
    found = _judge(words, _is_test(text[start:end]))
    if aside is not None:
        return _in_brackets(found, words, aside)
    if found in ("placed", "named") and re.match(_CHANGED_AFTER, after):
        return "changed"
    return "placed" if found == "named" and re.match(r"\s?[にへ에]", after) else found


def _judge(words: list[str], is_test: bool) -> Intent:
    """`words` are those of the sentence, up to the file."""
    end = len(words)
    # A file in a list shares the lot of the first one.
    while end and words[end - 1] in _ITEMS:
        end -= 1
    skipped, words = words[end:], words[:end]
    if not words:
        return "placed" if skipped[:1] != ["test"] else "named"
    last = words[-1]
    if _FILE not in skipped and cues.JOINS.intersection(skipped):
        return "named"
    if last in cues.PLACES or last == "from":
        return _place(words[:-1], last, is_test)
    if last in (":", "-", "→"):
        return _labelled(words[:-1], is_test)
    if last in cues.SOURCES or cues.MODELS.intersection(words[-3:]) or _is_forbidden(words):
        return "cited"
    if verb := _order(words, len(words) - 1):
        return "changed" if verb in cues.CHANGES else "cited" if verb in cues.READS else "named"
    if last in cues.CHANGED and (len(words) == 1 or words[-2] in cues.LEADS):
        return "changed"
    # "Create the user model src/user.py"
    is_near = len(words) < 6 and _order(words, 0) in cues.CHANGES
    is_object = is_near and cues.SOURCES.isdisjoint(words) and _FILE not in words
    return "placed" if is_object or last in cues.CHANGES else "named"


def _place(words: list[str], preposition: str, is_test: bool) -> Intent:
    """For "… in FILE": what stands between the last order and the file decides."""
    at = next((at for at in reversed(range(len(words))) if _order(words, at)), -1)
    verb, between = _order(words, at) if at >= 0 else "", words[at + 1 :]
    if preposition == "from":
        is_cut = verb in cues.REMOVES and not _is_forbidden(words[: at + 1])
        is_plain = _FILE not in between and cues.PLACES.isdisjoint(between)
        return "changed" if is_cut and is_plain and verb != "extract" else "cited"
    if _is_forbidden(words[: at + 1]) or _is_forbidden(words[-2:], 2):
        return "cited"
    phrase = _since(between, {_FILE, ",", ":", "-"})[-7:]
    if (words and words[-1] in cues.EXISTING) or cues.MODELS.intersection(phrase):
        is_object = verb in cues.CHANGES and len(between) < 4 and cues.MODELS.isdisjoint(phrase)
        return "placed" if is_test or is_object else "cited"
    if verb in cues.READS:
        return _read(words, at, is_test)
    if cues.SOURCES.intersection(phrase) - {"for", "of", "on", "with"}:
        return "named" if {"the", "existing"} & set(_since(phrase, cues.SOURCES)) else "placed"
    if not verb or cues.CLAUSES.intersection(between):
        return "placed"
    return "placed" if _has_its_file(words[at:]) else "changed"


def _read(words: list[str], at: int, is_test: bool) -> Intent:
    """A check is written in a test file. Elsewhere it may only look."""
    if words[at] in ("run", "re-run", "rerun", "execute", "read", "see", "follow", "review"):
        return "cited"
    began_as_work = _order(words, 0) in cues.CHANGES or _order(words, 0) in cues.PUTS
    return "placed" if is_test or began_as_work else "named"


def _has_its_file(words: list[str]) -> bool:
    """Whether the order already has its place, so that a second one may be only a remark."""
    if _FILE not in words:
        return False
    since = _since(words, {_FILE})
    source = len(words) - len(since) - 2
    return words[source] not in cues.SOURCES and not (since and since[0] in cues.JOINS)


def _labelled(words: list[str], is_test: bool) -> Intent:
    """For "Files: FILE" and "Add the route - FILE"."""
    label = set(words) if len(words) < 4 else set()
    if label & (cues.MODELS | cues.SOURCES | cues.READS - {"test"} | cues.EXISTING | cues.FORBIDS):
        return "cited"
    if label & cues.LABELS or (label and label <= cues.CHANGES | cues.CHANGED):
        return "changed"
    found = _place(words, ":", is_test)
    return "placed" if found == "changed" else found


def _in_brackets(found: Intent, words: list[str], outside: list[str]) -> Intent:
    """A remark in brackets is weaker than the sentence around it."""
    if found == "placed" and set(words) <= _ITEMS | {"in"}:
        return "placed" if _place(outside, "(", False) == "changed" else "named"
    return "placed" if found == "changed" else "named" if found == "placed" else found


def _order(words: list[str], at: int) -> str:
    """The verb at a position, if it gives an order: "add", "this task adds", "by adding"."""
    word, previous = words[at], words[at - 1] if at else ","
    if word in _VERBS:
        is_noun = (word in cues.FILLERS and at > 0) or words[at + 1 : at + 2] in (["of"], [","])
        is_led = previous in cues.LEADS or previous in cues.FORBIDS or previous.endswith("ly")
        return word if (is_led or not word.isascii()) and not is_noun else ""
    if previous == "by" or previous in cues.FORBIDS:
        return _inflections().get(word, "")
    is_ours = not at or words[at - 2 : at] in (["this", "task"], ["this", "plan"])
    return _inflections().get(word, "") if word.endswith("s") and is_ours else ""


@cache
def _inflections() -> dict[str, str]:
    return {
        form: verb
        for verb in cues.CHANGES
        for form in (f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{verb.removesuffix('e')}ing")
    }


def _is_forbidden(words: list[str], reach: int = 3) -> bool:
    # "no" is also a Portuguese preposition, and never last in English.
    return not cues.FORBIDS.isdisjoint(_since(words[-reach:], {",", ":", "-", "and", "but"}))


def _since(words: list[str], marks: frozenset[str] | set[str]) -> list[str]:
    for at in reversed(range(len(words))):
        if words[at] in marks:
            return words[at + 1 :]
    return words


def _is_test(path: str) -> bool:
    return bool(re.search(r"(?:\b|_)(?:tests?|e2e)(?:\b|_)|[._]spec\.|Tests?\b", path))


def _sentence(before: str) -> tuple[list[str], list[str] | None]:
    """The sentence's words so far, less closed brackets. In open ones, also the words outside."""
    if len(before) >= _REACH - 1 and before.count("`") % 2:
        before = before.partition("`")[2]
    # The address of a link stands for the same file as its text.
    before = re.sub(r"\[`?[^\[\]\s]*\]\($|\]\([^()\s]*\)", "", before) if "](" in before else before
    levels: list[list[str]] = [[]]
    for token in _tokens().findall(before.lower().replace("’", "'")):
        if token.isalpha() and token.isascii():
            levels[-1].append(token)
        elif token in "(（":
            levels.append([])
        elif token in ")）":
            levels = levels[:-1] or levels
        elif token[0] == "\n":
            levels = [[]]
        elif token in ".;!?。；|":
            levels[-1] = []
        else:
            levels[-1].append(_word(token))
    return levels[-1], levels[-2] if len(levels) > 1 else None


def _word(token: str) -> str:
    if token in ("e.g.", "i.e.", "cf."):
        return "e.g"
    if re.search(r"\.[a-z]\w*(?::[\w:,-]+)?`?$|\w/[\w.-]*/|/`?$|(?:docker|make)file", token):
        return _FILE if token != "/" else token
    return _CODE if token[0] == "`" else _MARKS.get(token, token)


_MARKS = {"—": "-", "–": "-", "--": "-", "->": "→", "：": ":", "，": ",", "、": ","}


@cache
def _tokens() -> re.Pattern[str]:
    """A new paragraph, item or label ends a sentence. A wrapped line does not."""
    ideographs = "|".join(
        sorted(
            w for w in _VERBS | cues.SOURCES | cues.PLACES | _ITEMS | cues.MODELS if w > "\u2e80"
        )
    )
    letter = r"[^\W\u2e80-\u9fff]"
    return re.compile(
        r"\n[ \t\r]*+(?:(?=\n)|(?:[-*+]|\d+[.)])\s(?:\[.\])?|(?=\*\*|#|\w+:\s))|`[^`]*+`"
        rf"|e\.g\.|i\.e\.|cf\.|file\(s\)|{ideographs}|文件|[\u2e80-\u2fff\u3040-\u9fff]"
        rf"|{letter}++(?:[-./\\':]++{letter}++)*+/?|--|->|[.!?](?!\w)|[-,;:()+&/|→—–（）。；：，、]"
    )
