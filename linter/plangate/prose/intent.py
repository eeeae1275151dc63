"""What a task's prose wants done with a file that it names, judged by the words around the name.

`_sentence` gives the words that lead up to the name. The last of them picks the kind of phrase,
and the nearest order decides. An order is a verb that instructs, such as "add" or "review".
In the examples, FILE is the name that is judged.
"""

import re
from functools import cache
from typing import Literal

from plangate.prose import intent_words as vocab
from plangate.prose.intent_words import FILE
from plangate.syntax.markdown import BULLET, MARKER

# changed: an order to change it. placed: where the task's work seems to go, with no such order.
# named: nothing shows why. cited: a source, a model, a command's argument, or not to be touched.
Intent = Literal["changed", "placed", "named", "cited"]

_REACH = 400  # characters
_MARKS = {"—": "-", "–": "-", "--": "-", "->": "→", "：": ":", "，": ",", "、": ","}
_IN_A_COMMAND = r"(?<![^\s(])`[^`\n]+$"  # `python FILE`
_PAUSES = {",", ":", "-"}
# Looser than `paths.names`, since a folder stands in a list as a file does: a.py:10, src/ui/
_OTHER_PATH = r"\.[a-z]\w*(?::[\w:,-]+)?`?$|\w/[\w.-]*/|/`?$|(?:docker|make)file"


def intent(text: str, start: int, end: int) -> Intent:
    before = text[max(0, start - _REACH) : start].removesuffix("`")
    after = text[end : end + 100].lstrip('`*"')
    is_argument = "`" in before and re.search(_IN_A_COMMAND, before[-120:])
    if is_argument or re.match(vocab.CITED_AFTER, after):
        return "cited"
    words, outside = _sentence(before)
    found = _judge(words, is_test=bool(re.search(vocab.TEST_PATH, text[start:end])))
    if "will" in words and re.search(vocab.ANOTHER_TASK, " ".join(words)):
        return "named" if found == "changed" else found
    if outside is not None:
        return _in_brackets(found, words, outside)
    if (found == "changed" and _is_only_text(words, after)) or _is_set_aside(text, start):
        return "cited"
    if _order_follows(words, after) or (found != "cited" and re.match(vocab.CHANGED_AFTER, after)):
        return "changed"
    if found != "named":
        return found
    is_alone = before.rstrip(" \t").endswith("\n") and re.match(r"[ \r]*(?:\n|$)", after)
    # Japanese and Korean put "in" after the name.
    is_place = after.lstrip(" ").startswith(("に", "へ", "에"))
    return "placed" if is_alone or is_place else "named"


def _judge(words: list[str], is_test: bool) -> Intent:
    # A file in a list is judged as the first one of the list is.
    end = len(words)
    while end and words[end - 1] in vocab.ITEMS:
        end -= 1
    words, skipped = words[:end], words[end:]
    if not words:
        return "named" if skipped[:1] == ["test"] else "placed"
    if FILE not in skipped and vocab.JOINS.intersection(skipped):  # "Add a flag and FILE"
        return "named"
    *earlier, last = words
    if last == "of" and vocab.PARTS.intersection(words[-2:]):  # "the top of FILE"
        return _after_place(earlier, "to", is_test)
    if last in vocab.PLACES:
        return "changed" if _is_required(earlier) else _after_place(earlier, last, is_test)
    if last == "from":
        return _after_from(earlier)
    if last in (":", "-", "→"):
        return _after_label(earlier, is_test)
    if last in vocab.SOURCES or vocab.MODELS.intersection(words[-3:]) or _is_forbidden(words):
        return "cited"
    return _as_object(words, is_called_file="file" in skipped)


def _as_object(words: list[str], is_called_file: bool) -> Intent:
    """Judges a verb's object: "Update FILE", "Modified FILE", "Create the user model FILE"."""
    if verb := _order_at(words, len(words) - 1):
        if verb in vocab.READS or verb in vocab.TAKES:
            return "cited"
        return "changed" if verb in vocab.CHANGES and not _is_described(words[:-1]) else "named"
    if words[-1] in vocab.CHANGED and (len(words) == 1 or words[-2] in vocab.LEADS):
        return "changed"
    is_near = len(words) < 6 and _order_at(words, 0) in vocab.CHANGES
    if is_near and vocab.SOURCES.isdisjoint(words) and FILE not in words:
        return "changed" if is_called_file else "placed"
    return "placed" if words[-1] in vocab.CHANGES else "named"


def _after_from(words: list[str]) -> Intent:
    """Judges "… from FILE". Only a removal changes the file: "Remove the flag from FILE"."""
    lead, verb, between = _last_order(words)
    if verb not in vocab.REMOVES or between == ["all"] or _is_forbidden([*lead, verb]):
        return "cited"
    if _has_its_file(between) or vocab.PLACES.intersection(between):
        return "cited"
    return "named" if verb == "extract" or _is_described(lead) else "changed"


def _after_place(words: list[str], preposition: str, is_test: bool) -> Intent:
    """Judges "… in FILE" by the words between the last order and the file."""
    lead, verb, between = _last_order(words)
    last = words[-1] if words else ""
    reach = 2 if last in ("change", "changes", "edits") else 1  # "no changes to FILE"
    if _is_forbidden(words, reach) or (verb and _is_forbidden([*lead, verb])):
        return "cited"
    phrase = _since(between, _PAUSES | {FILE})[-7:]
    if _has_model(phrase):  # "like the one in FILE"
        may_be_target = is_test and "as" not in phrase and last not in vocab.EXISTING
        return "placed" if may_be_target else "cited"
    if last in vocab.EXISTING and words[-2:] != ["not", "found"]:
        # "add examples in", but not "add the fields shown in"
        is_object = verb in vocab.CHANGES and len(between) < 4 and last.endswith("s")
        return "placed" if is_test or is_object else "cited"
    if verb in vocab.READS:
        return _after_reading(verb, _order_at(words, 0), is_test)
    if verb in ("call", "document") and preposition == "in" and between[:1] == ["the"]:
        return "placed"  # the file may be where the object is
    is_aimed = verb and preposition in ("to", "into")
    if not is_aimed and vocab.SOURCES.intersection(phrase) - {"for", "of", "on", "with"}:
        source = _since(phrase, vocab.SOURCES)  # "using the helper in FILE"
        return "named" if "the" in source or "existing" in source else "placed"
    if not verb or vocab.CLAUSES.intersection(between) or _is_described(lead):
        return "placed"
    is_only_tested = not is_test and not is_aimed and "tests" in between and "for" in between
    return "placed" if is_only_tested or _has_its_file(between) else "changed"


def _after_reading(verb: str, first_verb: str, is_test: bool) -> Intent:
    """Judges "Check the total in FILE". In a test file, a check is code to be written."""
    if verb in ("see", "follow") or first_verb in vocab.READS - vocab.ENSURES - {"verify"}:
        return "cited"
    if first_verb in vocab.CHANGES or first_verb in vocab.PUTS:
        return "cited" if verb == "run" else "placed"
    if is_test:
        return "named" if first_verb == "verify" or verb == "run" else "placed"
    return "named" if verb in vocab.ENSURES or not first_verb else "cited"


def _after_label(words: list[str], is_test: bool) -> Intent:
    """Judges "Files: FILE" and "Add the route - FILE"."""
    label = set(words) if len(words) < 4 else set()
    citing = (vocab.MODELS, vocab.SOURCES, vocab.READS, vocab.EXISTING, vocab.FORBIDS)
    if any(word in each for word in label - {"test"} for each in citing):
        return "cited"
    verbs = vocab.CHANGES | vocab.CHANGED
    if is_test:
        verbs |= {"test"}
    if label & vocab.LABELS or (label and label <= verbs):
        return "changed"
    found = _after_place(words, ":", is_test)
    return "placed" if found == "changed" else found


def _in_brackets(found: Intent, words: list[str], outside: list[str]) -> Intent:
    """Judges a name in brackets, which counts for less than one in the sentence around them."""
    if found != "placed":
        return "placed" if found == "changed" else found
    is_bare = set(words) <= vocab.ITEMS | {"in"}
    if not is_bare or _after_place(outside, "(", is_test=False) != "changed":
        return "named"
    # "Update the router (FILE)"
    is_object = len(outside) < 5 and outside[0] in vocab.CHANGES and outside[1:2] == ["the"]
    return "changed" if is_object else "placed"


def _order_follows(words: list[str], after: str) -> bool:
    """Whether the order comes last: "In FILE, add …", "FILE: add …", "Open FILE and add …"."""
    opening = " ".join(word for word in words if word not in vocab.SEQUENCE)
    if opening not in ("", "in", "open", "go to"):
        return False
    joint = r"\s?[,:—–-]" if opening in ("", "in") else r"\sand"
    following = re.match(rf"[:\d-]*`?{joint}\s(\w+)", after)
    verb = following[1].lower() if following else ""
    return verb in vocab.CHANGES or verb in vocab.PUTS - vocab.TAKES


def _is_set_aside(text: str, start: int) -> bool:
    """Whether a name is in a list of what not to do, in code, or a test's scratch file."""
    above, newline, line = text[max(0, start - 4 * _REACH) : start].rpartition("\n")
    if not newline:
        return False
    if re.search(vocab.SCRATCH, line):
        return True
    paragraph = re.split(r"\n\s*\n", above.rstrip())[-1].split("\n")
    # After a blank line, only the first item still belongs to the label.
    if not above.rpartition("\n")[2].strip():
        paragraph = paragraph[-1:]
    labels = [each.rstrip() for each in paragraph if each.rstrip("* \r").endswith(":")]
    if not labels or not re.match(rf"\s|{BULLET}", line):
        return False
    return bool(re.search(vocab.BAN_LABEL, labels[-1]) or re.search(vocab.SCRATCH, labels[-1]))


def _is_only_text(words: list[str], after: str) -> bool:
    """Whether the name is only text to be written, as the first in "add .env to .gitignore"."""
    verb = next((word for word in reversed(words) if word not in vocab.ITEMS), "")
    return verb in ("add", "append", "insert", "remove") and bool(re.match(vocab.TARGET, after))


def _has_model(phrase: list[str]) -> bool:
    """Whether the phrase offers the file as a model: "like the one in FILE"."""
    has_pointer = vocab.POINTERS.intersection(phrase) or vocab.EXISTING.intersection(phrase[-1:])
    models = vocab.MODELS if has_pointer else vocab.MODELS - vocab.TOPICS
    return not models.isdisjoint(phrase)


def _has_its_file(between: list[str]) -> bool:
    """Whether the order already names its file, so that a second file may be only a remark."""
    if FILE not in between:
        return False
    rest = _since(between, {FILE})
    before = between[: -len(rest) - 1]
    if vocab.ITEMS.issuperset(before):  # that file is the object: "Add FILE to the list in"
        return False
    return before[-1] not in vocab.SOURCES and vocab.JOINS.isdisjoint(rest[:1])


def _last_order(words: list[str]) -> tuple[list[str], str, list[str]]:
    """The words before the last verb that gives an order, that verb, and the words after it."""
    for at in reversed(range(len(words))):
        if verb := _order_at(words, at):
            return words[:at], verb, words[at + 1 :]
    return [], "", words


def _order_at(words: list[str], at: int) -> str:
    """The verb at a position, if it gives an order: "add", "this task adds", "by adding"."""
    word = words[at]
    previous = words[at - 1] if at else ","
    if word in vocab.VERBS:
        following = words[at + 1] if at + 1 < len(words) else ""
        is_noun = (word in vocab.FILLERS and at > 0) or following in ("of", ",", ":")
        starts_clause = (
            previous in vocab.LEADS or previous in vocab.FORBIDS or previous.endswith("ly")
        )
        return word if (starts_clause or not word.isascii()) and not is_noun else ""
    if previous == "by" or previous in vocab.FORBIDS:
        return _inflections().get(word, "")
    is_task_subject = not at or words[at - 2 : at] in (["this", "task"], ["this", "plan"])
    if previous in ("and", "also"):  # "Adds a route and updates …"
        is_task_subject = at == 1 or _order_at(words, 0) not in ("", words[0])
    return _inflections().get(word, "") if word.endswith("s") and is_task_subject else ""


@cache
def _inflections() -> dict[str, str]:
    return {
        form: verb
        for verb in vocab.CHANGES
        for form in (f"{verb}s", f"{verb}es", f"{verb[:-1]}ies", f"{verb.removesuffix('e')}ing")
    }


def _is_forbidden(words: list[str], reach: int = 3) -> bool:
    """Whether one of the last few words says no."""
    if words[-3:-1] == ["forget", "to"]:
        return False
    if words[-3:-1] == ["need", "to"]:  # "no need to update"
        reach += 1
    return not vocab.FORBIDS.isdisjoint(_since(words[-reach:], _PAUSES | {"and", "but"}))


def _is_described(lead: list[str]) -> bool:
    """Whether the verb after these words tells what the product or its user will do."""
    is_purpose = len(lead) > 1 and lead[-1] == "to" and lead[-2] not in vocab.URGES
    is_relative = not {"that", "which", "so"}.isdisjoint(_since(lead, _PAUSES))
    return is_purpose or is_relative or not vocab.MAY.isdisjoint(lead)


def _is_required(words: list[str]) -> bool:
    """Whether the words read as "This requires a change in" or "It must be registered in"."""
    if words[-3:-1] in (["must", "be"], ["should", "be"]):
        return words[-1] in vocab.DONE_IN
    is_needed = not {"requires", "needs", "involves"}.isdisjoint(words[-4:])
    return is_needed and words[-1] in vocab.EDITS and not _is_forbidden(words, 5)


def _since(words: list[str], marks: frozenset[str] | set[str]) -> list[str]:
    """The words after the last of the marks."""
    for at in reversed(range(len(words))):
        if words[at] in marks:
            return words[at + 1 :]
    return words


def _sentence(before: str) -> tuple[list[str], list[str] | None]:
    """The words of the sentence so far, without any closed brackets.

    Inside an open bracket, it returns the words in the bracket and then those outside it.
    """
    if len(before) >= _REACH - 1 and before.count("`") % 2:  # it was cut inside code
        before = before.partition("`")[2]
    if "](" in before:  # the address of a link stands for the same file as its text
        before = re.sub(r"\[`?[^\[\]\s]*\]\($|\]\([^()\s]*\)", "", before)
    levels: list[list[str]] = [[]]
    heading: list[str] = []  # of the list that is open
    pattern = _token_pattern(has_ideographs=max(before, default="") >= "\u2e80")
    for token in pattern.findall(before.lower().replace("’", "'")):
        if token.isalpha() and token.isascii():
            levels[-1].append(token)
        elif token in "(（":
            levels.append([])
        elif token in ")）":
            levels = levels[:-1] or levels
        elif token[0] == "\n":
            if levels[0][-1:] == [":"]:
                heading = levels[0]
            elif levels[0] and not token.strip():
                heading = []
            levels = [[]]
        elif token in ".;!?。；|":
            levels[-1] = []
        else:
            levels[-1].append(_word(token))
    if len(levels) > 1:
        return levels[-1], levels[-2]
    is_bare_item = vocab.ITEMS.issuperset(levels[0])
    return (heading + levels[0] if is_bare_item else levels[0]), None


def _word(token: str) -> str:
    if token in ("e.g.", "i.e.", "cf."):
        return "e.g"
    if token != "/" and re.search(_OTHER_PATH, token):
        return FILE
    return "<code>" if token[0] == "`" else _MARKS.get(token, token)


@cache
def _token_pattern(has_ideographs: bool) -> re.Pattern[str]:
    """The pattern of one token. Ideographs are slow to compile, so they are added if needed."""
    known = vocab.VERBS | vocab.SOURCES | vocab.PLACES | vocab.ITEMS | vocab.MODELS | vocab.LABELS
    compounds = "|".join(sorted(re.escape(word) for word in known if " " in word))
    letter, ideographs = r"\w", ""
    if has_ideographs:
        words = "|".join(sorted(word for word in known if word > "\u2e80"))
        letter, ideographs = r"[^\W\u2e80-\u9fff]", rf"| {words} | [\u2e80-\u2fff\u3040-\u9fff]"
    return re.compile(
        rf"""
        # A new paragraph, item or label ends a sentence. A wrapped line does not.
        \n[ \t\r]*+ (?: (?=\n) | {MARKER}\s(?:\[.\])? | (?=\*\*|\#|\w+:\s) )
        | `[^`]*+`
        | e\.g\. | i\.e\. | cf\. | file\(s\) | (?:{compounds})\b
        {ideographs}
        | {letter}++ (?>(?:[-./\\':]++{letter}++)*) /?  # don't, src/a.py
        | -- | -> | [.!?](?!\w) | [-,;:()+&/|→—–（）。；：，、]
        """,
        re.VERBOSE,
    )
