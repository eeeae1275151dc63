"""What one line of a report states, whichever journey it is about."""

import re
from typing import Literal

from plangate.prose import notes
from plangate.prose.notes import Topic
from plangate.prose.verdicts import (
    MARK,
    Stated,
    clean,
    is_alone,
    is_loud_word,
    kind_of,
    spelling,
    spelt,
    splits,
)
from plangate.syntax.markdown import Line

# "Attempt 2", "(second try)", "Re-run"
ATTEMPT = re.compile(
    r"""\b (?: (?P<first> (?:attempt|try|run)\ \#?1 | (?:first|initial)\ (?:attempt|try|run) )
             | (?:attempt|try|run)\ \#?\d+ | (?:second|third)\ (?:attempt|try|run)
             | re-?(?:run|test) ) (?= $ | \W\W | [:)] )""",
    re.IGNORECASE | re.VERBOSE,
)
# What stands before FAIL in "No journey ended in FAIL", and not in "Export FAILED".
_SENTENCE = re.compile(r"(?i)\b(?:an?|the|in|to|as|is|was|or|not|no|any|said|says|would|will)$")
# "✅ Login", "[FAIL] Login", "PASS: Login" or "FAIL Login"
_LEADING = re.compile(
    rf"{MARK}\ufe0f?|[\[(]?(?:PASS|FAIL|CONDITIONAL)(?:ED)?(?:[\]):]| [—–-]|(?= [A-Z][a-z]))"
)
# The next line, where it carries on the sentence of a verdict.
_GOES_ON = re.compile(
    r"\s*+(?:\(|[a-z](?!.*(?::|(?i:pass))))|[\s*_>-]*+(?i:but|however|except|although)\b"
)
# A refusal that the journey was to show: "❌ A guest cannot export, as designed"
INTENDED = re.compile(
    r"""as\ (?:expected|designed|specified|intended|required|it\ should) | correctly
      | denied | refused | ^\W*+no\ """,
    re.IGNORECASE | re.VERBOSE,
)

# `own` gives a journey its result. `part` is that of a criterion, and can only count against it.
# `status` yields to a verdict in its section, and `guess` to any other result.
Role = Literal["own", "part", "status", "guess"]


def with_code_quoted(text: str) -> str:
    """Code is what the product printed, so it is read as a quotation. A result in it stays one."""

    def quoted(code: re.Match[str]) -> str:
        is_first = not re.search(r"[^\W\d]", text[max(0, code.start() - 200) : code.start()])
        is_name = is_first and not code[1][0].isdigit()
        if is_name or is_loud_word(code[1]) or is_bare(code[1]) or notes.is_description(code[1]):
            return code[0]
        return code[0] if is_alone(code[1]) and len(code[1].split()) < 3 else f"“{code[1]}”"

    return re.sub(r"`([^`|]++)`", quoted, text)


def with_next(text: str, following: Line) -> str:
    """A note may wrap onto the next line."""
    if _GOES_ON.match(following.text) and re.search(r"(?i)\bpass|✅", text) and not following.level:
        return f"{text} {clean(following.text)}"
    return text


def is_bare(text: str) -> bool:
    """Whether the text is a verdict and nothing else: `PASS`, `✅ Passed`."""
    found = spelling(text)
    is_word = found and (found.is_loud or re.search(r"(?i)pass|fail", text))
    return bool(found and is_word and not re.search(r"\w", found.note))


def is_count(text: str) -> bool:
    """`FAIL: 0` or `Passed 4 (100%)`, among totals."""
    found = spelling(text, sure=True)
    return bool(found and re.match(r"[\s:=|]*+(?:\d|none\b)", found.note) and text[0].isalpha())


def is_plain_name(name: str) -> bool:
    """With no manifest a name may be anything, but a doubt in brackets after it is a note."""
    return not notes.has_doubt("".join(re.findall(r"\([^()]*+\)|[†‡]", name)))


def subject_and_verdict(text: str, topic: Topic) -> tuple[str, Stated] | None:
    """Of `Login — PASS`, `Login (FAIL)` or `✅ Login`, where the subject may be anything."""
    if is_count(text):
        return None
    for number, (subject, rest) in enumerate(splits(text)):
        value = spelt(rest, topic) if _is_sure(rest) or re.match(MARK, rest) else None
        is_spaced = rest[:1].isalpha() and text.startswith(f"{subject} {rest}")
        is_sentence = is_spaced and (_SENTENCE.search(subject) or re.match(r"\w+ [a-z]", rest))
        is_spoken_of = is_sentence or re.search("(?i)verdicts?$", subject) or "FAIL only" in rest
        if value and not (is_spoken_of or spelling(subject) or is_count(rest)):
            # In "Login — probably PASS", a word stands between the subject and its verdict.
            is_plain = is_plain_name(subject) and not (is_spaced and number)
            return subject, "RESERVED" if value == "PASS" and not is_plain else value
    lead = _LEADING.match(text)
    subject = text[lead.end() :].strip() if lead else ""
    value = spelt(lead[0]) if lead and subject and not is_count(subject) else None
    return (subject, value) if value else None


def _is_sure(text: str) -> bool:
    """Whether it starts with a word that is a verdict even with no label: not "rejected"."""
    found = spelling(text)
    if not found:
        return False
    return (
        found.is_loud or found.value == "SKIPPED" or bool(re.match(r"(?i)\W*+(?:pass|fail)", text))
    )


def is_remark(text: str, topic: Topic) -> bool:
    """Whether a text that starts with a word of failure tells what the product did.

    A quotation does, and so does a sentence about a failure that the journey was to show.
    """
    if text.startswith(('"', "“", "'")):
        return True
    found = spelling(text)
    if not found or found.is_loud or found.value == "PASS" or notes.is_never_meant(text):
        return False
    if re.match(r"(?i)\w+[ ,(—–-]++as (?:expected|designed|intended|required)", text):
        return True
    if is_alone(text):
        return topic.is_refusal and bool(re.match(r"(?i)rejected|error", text))
    if found.value not in ("FAIL", "BLOCKED"):
        return notes.stem(text.partition(" ")[0].lower()) in topic.stems
    is_refusal = topic.is_refusal and re.match(r"\w+ (?:with|after) ", text)  # not "on Safari"
    return bool(is_refusal or INTENDED.search(text))


def after_name(after: str, topic: Topic) -> tuple[Stated | None, Role]:
    """The verdict that follows a journey's name, perhaps after a label or a subtitle."""
    for between, rest in [("", after), *splits(after)]:
        value = spelt(rest, topic)
        is_sure = _is_sure(rest) or value == "PASS" or not re.search(r"\w", rest)
        if value and (is_sure or not between or kind_of(between)):
            is_plain = notes.is_description(ATTEMPT.sub("", between), topic)
            if (
                value == "PASS"
                and not kind_of(between)
                and (not is_plain or _SENTENCE.search(between))
            ):
                value = "RESERVED"
            is_sure |= is_alone(rest)
            return value, "own" if is_sure and not is_remark(rest, topic) else "guess"
    return None, "own"


def after_label(label: str, text: str, topic: Topic) -> Stated | None:
    """What cannot be read after a label is UNFILLED, unless it only tells what was seen."""
    name = label.lower()
    value = spelt(text, topic, sure="verdict" in name)
    if value:
        is_hedged = notes.has_doubt(re.sub(r"^\W+", "", label))  # "Provisional verdict"
        return "RESERVED" if value == "PASS" and is_hedged else value
    if "verdict" in name:
        return None if text and notes.is_harmless(text, topic) else "UNFILLED"
    is_promised = (
        re.search(r"status|overall$|(?:overall|final) (?:result|outcome)", name) or text.isupper()
    )
    is_seen = text[:1].isdigit() or notes.is_description(text, topic)
    return "UNFILLED" if is_promised and not is_seen else None
