"""What a task's prose wants done with a file that it names, judged by the words around the name."""

import re
from functools import cache
from typing import Literal

from plangate.plan import cues
from plangate.plan.cues import FILE, ITEMS, VERBS
from plangate.plan.sentence import REACH, sentence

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
    r"(?:updat|modif|extend|chang|edit|rewrit)|\s\((?:new|modif|updat|edit)\w*(?: file)?\)"
)


def intent(text: str, start: int, end: int) -> Intent:
    before = text[max(0, start - REACH) : start].removesuffix("`")
    after = text[end : end + 100].lstrip('`*"')
    if re.search(r"(?<![^\s(])`[^`\n]+$", before[-120:]) or re.match(_CITED_AFTER, after):
        return "cited"
    words, aside = sentence(before)
    found = _judge(words, _is_test(text[start:end]))
    if aside is not None:
        return _in_brackets(found, words, aside)
    if (found == "changed" and _is_entry(words, after)) or _is_set_aside(text, start):
        return "cited"
    if found in ("placed", "named") and (re.match(_CHANGED_AFTER, after) or _heads(words, after)):
        return "changed"
    is_alone = re.match(r"[ \r]*(?:\n|$)", after) and before.rstrip(" \t").endswith("\n")
    return "placed" if found == "named" and (is_alone or re.match(r"\s?[にへ에]", after)) else found


def _heads(words: list[str], after: str) -> bool:
    """For "In FILE, add …" and "FILE: add …"."""
    following = re.match(r"[:\d-]*`?\s?[,:—–-]\s(\w+)", after)
    verb = following[1].lower() if following else ""
    return words in ([], ["in"]) and (verb in cues.CHANGES or verb in cues.PUTS - cues.TAKES)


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
    if last in cues.PLACES or last == "from":
        return _place(words[:-1], last, is_test)
    if last in (":", "-", "→"):
        return _labelled(words[:-1], is_test)
    if last in cues.SOURCES or cues.MODELS.intersection(words[-3:]) or _is_forbidden(words):
        return "cited"
    if verb := _order(words, len(words) - 1):
        if verb in cues.READS or verb in cues.TAKES:
            return "cited"
        return "changed" if verb in cues.CHANGES and not _is_described(words[:-1]) else "named"
    if last in cues.CHANGED and (len(words) == 1 or words[-2] in cues.LEADS):
        return "changed"
    # "Create the user model src/user.py"
    is_near = len(words) < 6 and _order(words, 0) in cues.CHANGES
    is_object = is_near and cues.SOURCES.isdisjoint(words) and FILE not in words
    return "placed" if is_object or last in cues.CHANGES else "named"


def _place(words: list[str], preposition: str, is_test: bool) -> Intent:
    """For "… in FILE": what stands between the last order and the file decides."""
    at = next((at for at in reversed(range(len(words))) if _order(words, at)), -1)
    verb, between = _order(words, at) if at >= 0 else "", words[at + 1 :]
    if preposition == "from":
        is_cut = verb in cues.REMOVES and between != ["all"] and not _is_forbidden(words[: at + 1])
        is_plain = not _has_its_file(words[max(at, 0) :]) and cues.PLACES.isdisjoint(between)
        if is_cut and is_plain:
            return "named" if verb == "extract" or _is_described(words[:at]) else "changed"
        return "cited"
    is_denied = _is_forbidden(words, 2 if words[-1:] in (["change"], ["changes"], ["edits"]) else 1)
    if is_denied or _is_forbidden(words[: at + 1]):
        return "cited"
    phrase = _since(between, {FILE, ",", ":", "-"})[-7:]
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
    is_aimed = verb and preposition in ("to", "into")
    if not is_aimed and cues.SOURCES.intersection(phrase) - {"for", "of", "on", "with"}:
        return "named" if {"the", "existing"} & set(_since(phrase, cues.SOURCES)) else "placed"
    if not verb or cues.CLAUSES.intersection(between) or _is_described(words[:at]):
        return "placed"
    return "placed" if _has_its_file(words[at:]) else "changed"


def _has_model(phrase: list[str]) -> bool:
    points = not (cues.POINTERS.isdisjoint(phrase) and cues.EXISTING.isdisjoint(phrase[-1:]))
    return any(word in cues.MODELS and (points or word not in cues.TOPICS) for word in phrase)


def _read(words: list[str], at: int, is_test: bool) -> Intent:
    """A check is written in a test file. Elsewhere it may only look."""
    opening = _order(words, 0)
    if words[at] in ("see", "follow") or opening in cues.READS - cues.ENSURES - {"verify"}:
        return "cited"
    if opening in cues.CHANGES or opening in cues.PUTS:
        return "cited" if words[at] == "run" else "placed"
    if is_test:
        return "placed" if opening != "verify" and words[at] != "run" else "named"
    return "named" if words[at] in cues.ENSURES or not opening else "cited"


def _is_described(before: list[str]) -> bool:
    """Whether the verb after these words tells what the product or its user will do."""
    is_purpose = before[-1:] == ["to"] and not {"need", "needs", "sure", "have"} & set(before[-2:])
    is_relative = not {"that", "which", "so"}.isdisjoint(_since(before, {",", ":", "-"}))
    return (is_purpose and len(before) > 1) or is_relative or not cues.MAY.isdisjoint(before)


def _has_its_file(words: list[str]) -> bool:
    """Whether the order already has its place, so that a second one may be only a remark."""
    if FILE not in words:
        return False
    since = _since(words, {FILE})
    source = len(words) - len(since) - 2
    is_object = ITEMS.issuperset(words[1 : source + 1])
    return not (is_object or words[source] in cues.SOURCES or cues.JOINS.intersection(since[:1]))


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
        return "placed" if _place(outside, "(", False) == "changed" else "named"
    return "placed" if found == "changed" else "named" if found == "placed" else found


def _order(words: list[str], at: int) -> str:
    """The verb at a position, if it gives an order: "add", "this task adds", "by adding"."""
    word, previous = words[at], words[at - 1] if at else ","
    if word in VERBS:
        is_noun = (word in cues.FILLERS and at > 0) or words[at + 1 : at + 2] in (
            ["of"],
            [","],
            [":"],
        )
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
