"""What a task's prose wants done with a file that it names, judged by the words around the name."""

import re
from typing import Literal

from plangate.prose import intent_words as cues
from plangate.prose.imperatives import (
    is_described,
    is_forbidden,
    is_not_ours,
    is_required,
    order_at,
    since,
)
from plangate.prose.intent_words import FILE, ITEMS
from plangate.prose.sentence import REACH, sentence

# changed: an order to change it. placed: where the task's work seems to go, with no such order.
# named: nothing shows why. cited: a source, a model, a command's argument, or not to be touched.
Intent = Literal["changed", "placed", "named", "cited"]

_CITED_AFTER = (
    r"['’]s\b|\s(?:patterns?|conventions?|style|as (?:an? |the )?(?:model|ref|templ|exam|guide))\b"
    r"|[\s(—–:-]+(?:(?:is|are|stays|remains|must|be)\s+){0,2}"
    r"(?:unchanged|untouched|read-only|not (?:be )?(?:changed|modified|touched|edited))"
)
_SCRATCH = r"\bit\(['\"]|\btest_\w+`?:|\btmp_path|\btemp(?:orary)? dir|^\s*\w+ = "
_BANS = (
    r"(?i)(?:\bnot|n't|never|out of scope|off.limits)(?: (?:do|touch|modify|change|edit))?[*:]+$"
)
_CHANGED_AFTER = (
    r"\s+(?:(?:must|should|will|needs to|has to) be|needs)\s+(?:also )?"
    r"(?:updat|modif|extend|chang|edit|rewrit|a new )|\s\((?:new|modif|updat|edit)\w*(?: file)?\)"
)


def intent(text: str, start: int, end: int) -> Intent:
    before = text[max(0, start - REACH) : start].removesuffix("`")
    after = text[end : end + 100].lstrip('`*"')
    if re.search(r"(?<![^\s(])`[^`\n]+$", before[-120:]) or re.match(_CITED_AFTER, after):
        return "cited"
    words, aside = sentence(before)
    found = _judge(words, _is_test(text[start:end]))
    if is_not_ours(words):
        return "named" if found == "changed" else found
    if aside is not None:
        return _in_brackets(found, words, aside)
    if (found == "changed" and _is_entry(words, after)) or _is_set_aside(text, start):
        return "cited"
    if _heads(words, after) or (found != "cited" and re.match(_CHANGED_AFTER, after)):
        return "changed"
    is_alone = re.match(r"[ \r]*(?:\n|$)", after) and before.rstrip(" \t").endswith("\n")
    return "placed" if found == "named" and (is_alone or re.match(r"\s?[にへ에]", after)) else found


def _heads(words: list[str], after: str) -> bool:
    """For "In FILE, add …", "FILE: add …" and "Open FILE and add …"."""
    opening = [word for word in words if word not in ("then", "next", "also", "finally", ",")]
    joint = r"\sand" if opening in (["open"], ["go", "to"]) else r"\s?[,:—–-]"
    following = re.match(rf"[:\d-]*`?{joint}\s(\w+)", after)
    verb = following[1].lower() if following else ""
    is_head = opening in ([], ["in"], ["open"], ["go", "to"])
    return is_head and (verb in cues.CHANGES or verb in cues.PUTS - cues.TAKES)


def _is_set_aside(text: str, start: int) -> bool:
    """In a list of what not to do, in a line of code, or among a test's scratch files."""
    above, newline, line = text[max(0, start - 4 * REACH) : start].rpartition("\n")
    if not newline:
        return False
    paragraph = re.split(r"\n\s*\n", above.rstrip())[-1].split("\n")
    label = next((each for each in reversed(paragraph) if each.rstrip("* \r").endswith(":")), "")
    # After a blank line, only the first item still belongs to the label.
    is_apart = not above.rpartition("\n")[2].strip() and label != paragraph[-1]
    label = label.rstrip() if not is_apart and re.match(r"\s|[-*+] |\d+[.)] ", line) else ""
    return bool(re.search(_BANS, label) or re.search(_SCRATCH, line) or re.search(_SCRATCH, label))


def _is_entry(words: list[str], after: str) -> bool:
    """In "add .env to .gitignore", the first name is only text to be written."""
    verb = next((word for word in reversed(words) if word not in ITEMS), "")
    target = (
        r"(?:(?:,|\sand)\s\S+){0,9}\s(?:to|into|from)\s(?!\S*/`?(?:\s|$))(?:\S+\s){0,4}?\S*\.[a-z]"
    )
    return verb in ("add", "append", "insert", "remove") and bool(re.match(target, after))


def _judge(words: list[str], is_test: bool) -> Intent:
    """`words` are those of the sentence, up to the file."""
    end = len(words)
    # A file in a list shares the lot of the first one.
    while end and words[end - 1] in ITEMS:
        end -= 1
    skipped, words = words[end:], words[:end]
    if not words:
        return "placed" if skipped[:1] != ["test"] else "named"
    last = words[-1]
    if FILE not in skipped and cues.JOINS.intersection(skipped):
        return "named"
    if last == "of" and cues.PARTS.intersection(words[-2:]):
        return _place(words[:-1], "to", is_test)
    if last in cues.PLACES and is_required(words[:-1]):
        return "changed"
    if last in cues.PLACES or last == "from":
        return _place(words[:-1], last, is_test)
    if last in (":", "-", "→"):
        return _labelled(words[:-1], is_test)
    if last in cues.SOURCES or cues.MODELS.intersection(words[-3:]) or is_forbidden(words):
        return "cited"
    if verb := order_at(words, len(words) - 1):
        if verb in cues.READS or verb in cues.TAKES:
            return "cited"
        return "changed" if verb in cues.CHANGES and not is_described(words[:-1]) else "named"
    if last in cues.CHANGED and (len(words) == 1 or words[-2] in cues.LEADS):
        return "changed"
    # "Create the user model src/user.py"
    is_near = len(words) < 6 and order_at(words, 0) in cues.CHANGES
    is_object = is_near and cues.SOURCES.isdisjoint(words) and FILE not in words
    if is_object and "file" in skipped:
        return "changed"
    return "placed" if is_object or last in cues.CHANGES else "named"


def _place(words: list[str], preposition: str, is_test: bool) -> Intent:
    """For "… in FILE": what stands between the last order and the file decides."""
    at = next((at for at in reversed(range(len(words))) if order_at(words, at)), -1)
    verb, between = order_at(words, at) if at >= 0 else "", words[at + 1 :]
    if preposition == "from":
        is_cut = verb in cues.REMOVES and between != ["all"] and not is_forbidden(words[: at + 1])
        is_plain = not _has_its_file(words[max(at, 0) :]) and cues.PLACES.isdisjoint(between)
        if is_cut and is_plain:
            return "named" if verb == "extract" or is_described(words[:at]) else "changed"
        return "cited"
    is_denied = is_forbidden(words, 2 if words[-1:] in (["change"], ["changes"], ["edits"]) else 1)
    if is_denied or is_forbidden(words[: at + 1]):
        return "cited"
    phrase = since(between, {FILE, ",", ":", "-"})[-7:]
    if _has_model(phrase):
        return (
            "placed"
            if is_test and "as" not in phrase and words[-1] not in cues.EXISTING
            else "cited"
        )
    if cues.EXISTING.intersection(words[-1:]) and words[-2:] != ["not", "found"]:
        # "add examples in", but not "add the fields shown in"
        is_object = verb in cues.CHANGES and len(between) < 4 and words[-1].endswith("s")
        return "placed" if is_test or is_object else "cited"
    if verb in cues.READS:
        return _read(words, at, is_test)
    if verb in ("call", "document") and preposition == "in" and between[:1] == ["the"]:
        return "placed"  # the file may be where the object is
    is_aimed = verb and preposition in ("to", "into")
    if not is_aimed and cues.SOURCES.intersection(phrase) - {"for", "of", "on", "with"}:
        return "named" if {"the", "existing"} & set(since(phrase, cues.SOURCES)) else "placed"
    if not verb or cues.CLAUSES.intersection(between) or is_described(words[:at]):
        return "placed"
    is_tested = not is_test and not is_aimed and {"tests", "for"} <= set(between)
    return "placed" if is_tested or _has_its_file(words[at:]) else "changed"


def _has_model(phrase: list[str]) -> bool:
    points = not (cues.POINTERS.isdisjoint(phrase) and cues.EXISTING.isdisjoint(phrase[-1:]))
    return any(word in cues.MODELS and (points or word not in cues.TOPICS) for word in phrase)


def _read(words: list[str], at: int, is_test: bool) -> Intent:
    """A check is written in a test file. Elsewhere it may only look."""
    opening = order_at(words, 0)
    if words[at] in ("see", "follow") or opening in cues.READS - cues.ENSURES - {"verify"}:
        return "cited"
    if opening in cues.CHANGES or opening in cues.PUTS:
        return "cited" if words[at] == "run" else "placed"
    if is_test:
        return "placed" if opening != "verify" and words[at] != "run" else "named"
    return "named" if words[at] in cues.ENSURES or not opening else "cited"


def _has_its_file(words: list[str]) -> bool:
    """Whether the order already has its place, so that a second one may be only a remark."""
    if FILE not in words:
        return False
    rest = since(words, {FILE})
    source = len(words) - len(rest) - 2
    is_object = ITEMS.issuperset(words[1 : source + 1])
    return not (is_object or words[source] in cues.SOURCES or cues.JOINS.intersection(rest[:1]))


def _labelled(words: list[str], is_test: bool) -> Intent:
    """For "Files: FILE" and "Add the route - FILE"."""
    label = set(words) if len(words) < 4 else set()
    if label & (cues.MODELS | cues.SOURCES | cues.READS - {"test"} | cues.EXISTING | cues.FORBIDS):
        return "cited"
    is_verb = label and label <= cues.CHANGES | cues.CHANGED | ({"test"} if is_test else set())
    if label & cues.LABELS or is_verb:
        return "changed"
    found = _place(words, ":", is_test)
    return "placed" if found == "changed" else found


def _in_brackets(found: Intent, words: list[str], outside: list[str]) -> Intent:
    """A remark in brackets is weaker than the sentence around it."""
    if found == "placed" and set(words) <= ITEMS | {"in"}:
        if _place(outside, "(", False) != "changed":
            return "named"
        # "Update the router (FILE)"
        is_object = len(outside) < 5 and outside[0] in cues.CHANGES and outside[1:2] == ["the"]
        return "changed" if is_object else "placed"
    return "placed" if found == "changed" else "named" if found == "placed" else found


def _is_test(path: str) -> bool:
    return bool(re.search(r"(?:\b|_)(?:tests?|e2e)(?:\b|_)|[._]spec\.|Tests?\b", path))
