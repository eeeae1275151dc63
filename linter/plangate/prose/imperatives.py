"""Which words of a sentence give the task an order, and which forbid or only describe."""

import re
from functools import cache

from plangate.prose import intent_words as cues
from plangate.prose.intent_words import VERBS


def order_at(words: list[str], at: int) -> str:
    """The verb at a position, if it gives an order: "add", "this task adds", "by adding"."""
    word, previous = words[at], words[at - 1] if at else ","
    if word in VERBS:
        following = "".join(words[at + 1 : at + 2])
        is_noun = (word in cues.FILLERS and at > 0) or following in ("of", ",", ":")
        is_led = previous in cues.LEADS or previous in cues.FORBIDS or previous.endswith("ly")
        return word if (is_led or not word.isascii()) and not is_noun else ""
    if previous == "by" or previous in cues.FORBIDS:
        return _inflections().get(word, "")
    is_ours = not at or words[at - 2 : at] in (["this", "task"], ["this", "plan"])
    if previous in ("and", "also"):  # "Adds a route and updates …"
        is_ours = at == 1 or order_at(words, 0) not in ("", words[0])
    return _inflections().get(word, "") if word.endswith("s") and is_ours else ""


@cache
def _inflections() -> dict[str, str]:
    return {
        form: verb
        for verb in cues.CHANGES
        for form in (f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{verb.removesuffix('e')}ing")
    }


def is_forbidden(words: list[str], reach: int = 3) -> bool:
    # "no" is also a Portuguese preposition, and never last in English.
    if words[-3:-1] == ["forget", "to"]:
        return False
    reach += words[-3:-1] == ["need", "to"]
    return not cues.FORBIDS.isdisjoint(since(words[-reach:], {",", ":", "-", "and", "but"}))


def is_described(before: list[str]) -> bool:
    """Whether the verb after these words tells what the product or its user will do."""
    is_purpose = before[-1:] == ["to"] and cues.URGES.isdisjoint(before[-2:])
    is_relative = not {"that", "which", "so"}.isdisjoint(since(before, {",", ":", "-"}))
    return (is_purpose and len(before) > 1) or is_relative or not cues.MAY.isdisjoint(before)


def is_required(words: list[str]) -> bool:
    """For "This requires a small change in FILE" and "It must be registered in FILE"."""
    if words[-3:-1] in (["must", "be"], ["should", "be"]):
        return words[-1] in cues.DONE_IN
    is_needed = not {"requires", "needs", "involves"}.isdisjoint(words[-4:])
    return is_needed and words[-1] in cues.EDITS and not is_forbidden(words, 5)


def is_not_ours(words: list[str]) -> bool:
    """For "Task 4 will update FILE"."""
    other = r"(?<!this )\b(?:task|plan|link|phase)\b\S*(?: \S+)? will [^,]*$"
    return "will" in words and bool(re.search(other, " ".join(words)))


def since(words: list[str], marks: frozenset[str] | set[str]) -> list[str]:
    for at in reversed(range(len(words))):
        if words[at] in marks:
            return words[at + 1 :]
    return words
