"""What one line of a report states, whichever journey it is about."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from plangate.prose import measures, notes, result_titles
from plangate.prose.journey_names import Journeys
from plangate.prose.notes import Topic
from plangate.prose.report_outline import Block
from plangate.prose.result_titles import PART, is_general
from plangate.prose.verdict_words import (
    MARK,
    NOT_CHECKED,
    LabelKind,
    Stated,
    is_alone,
    is_bare,
    label_kind,
    parse_verdict,
    splits,
    verdict_of,
)
from plangate.syntax.markdown import Line

UPPER_VERDICT = re.compile(r"\b(?:PASS|FAIL|SKIP|BLOCKED|CONDITIONAL|PARTIAL|NOT )")
# "Attempt 2", "(second try)", "Re-run"
ATTEMPT = re.compile(
    r"""\b (?: (?P<first> (?:attempt|try|run)\ \#?1 | (?:first|initial)\ (?:attempt|try|run) )
             | (?:attempt|try|run)\ \#?\d+ | (?:second|third)\ (?:attempt|try|run)
             | re-?(?:run|test) ) (?= $ | \W\W | [:)] )""",
    re.IGNORECASE | re.VERBOSE,
)
# What stands before FAIL in "No journey ended in FAIL", and not in "Export FAILED".
_SENTENCE = r"(?i)\b(?:an?|the|in|to|as|is|was|or|not|no|any|said|says|would|will|\d{3})$"
# "✅ Login", "[FAIL] Login", "PASS: Login" or "FAIL Login"
_LEADING = rf"{MARK}\ufe0f?|[\[(]?(?:PASS|FAIL|CONDITIONAL)(?:ED)?(?:[\]):]| [—–-]|(?= [A-Z][a-z]))"
# A refusal that the journey was to show: "❌ A guest cannot export, as designed"
_INTENDED = r"""(?ix)
      as\ (?:expected|designed|specified|intended|required|it\ should) | correctly
    | denied | refused | ^\W*+no\ """

# How much a result counts. `own` is the journey's result. A `guess` counts only if there is no
# `own`. A `part` is the result of a step or a criterion, and can only count against the journey.
Weight = Literal["own", "guess", "part"]


class Labelled(NamedTuple):
    kind: LabelKind
    name: str  # "Final verdict"
    text: str  # what follows it, or empty if that stands below


class Siblings(NamedTuple):
    """What the other lines of one section or list state."""

    verdict: Line | None = None  # the first with a label such as "Verdict"
    has_passes: bool = False  # one item reads `Chrome: PASS`, so the others are results too


def siblings(blocks: Sequence[Block]) -> Siblings:
    labels = ((block.line, labelled(block.text)) for block in blocks)
    verdict = next((line for line, label in labels if label and label.kind != "status"), None)
    items = (block.text for block in blocks if block.is_item and not labelled(block.text))
    return Siblings(verdict, any(map(_is_passed_item, items)))


def _is_passed_item(text: str) -> bool:
    result = text[0] if re.match(MARK, text) else _after_subject(text)
    return (len(result) == 1 or is_bare(result)) and verdict_of(result) == "PASS"


def subject_of(text: str) -> str:
    """What stands before the first colon, dash or bracket."""
    return next(splits(text), (text, ""))[0]


def _after_subject(text: str) -> str:
    return next(splits(text), (text, ""))[1]


def is_verdict(block: Block) -> bool:
    """Whether the block is a verdict with no label or subject: `**PASS** — it has 3 rows`."""
    start = re.split(r"[(—–]| - |[.:] ", block.text)[0]
    return is_bare(start) and not block.is_item and not is_count(block.text)


def is_plain(note: str, topic: Topic) -> bool:
    """Whether what stands beside a journey's name holds no reservation."""
    is_part = re.match(r"(?i)\W*+steps? \d", note)  # "Checkout (steps 1–3)"
    return not is_part and notes.is_description(ATTEMPT.sub("", note), topic)


def is_count(text: str) -> bool:
    """Whether the text is a count, such as `FAIL: 0` or `Passed 4 (100%)`."""
    found = parse_verdict(text, sure=True)
    return bool(found and re.match(r"[\s:=|]*+(?:\d|none\b)", found.note) and text[0].isalpha())


def is_plain_name(name: str) -> bool:
    """Whether a journey's name has no doubt in brackets and no footnote mark."""
    return not notes.has_doubt("".join(re.findall(r"\([^()]*+\)|[†‡]", name)))


def subject_and_verdict(text: str, topic: Topic) -> tuple[str, Stated] | None:
    """Splits `Login — PASS`, `Login (FAIL)` or `✅ Login`. The subject may be anything."""
    if is_count(text):
        return None
    for number, (subject, rest) in enumerate(splits(text)):
        value = verdict_of(rest, topic) if _is_sure(rest) or re.match(MARK, rest) else None
        after_space = rest[:1].isalpha() and text.startswith(f"{subject} {rest}")
        has_grammar = re.search(_SENTENCE, subject) or re.match(r"\w+ [a-z]", rest)
        is_sentence = after_space and has_grammar
        is_mentioned = is_sentence or re.search("(?i)verdicts?$", subject) or "FAIL only" in rest
        if value and not (is_mentioned or parse_verdict(subject) or is_count(rest)):
            # In "Login — probably PASS", a word stands between the subject and its verdict.
            is_qualified = (after_space and number) or not is_plain_name(subject)
            return subject, "RESERVED" if value == "PASS" and is_qualified else value
    lead = re.match(_LEADING, text)
    subject = text[lead.end() :].strip() if lead else ""
    value = verdict_of(lead[0]) if lead and subject and not is_count(subject) else None
    return (subject, value) if value else None


def _is_sure(text: str) -> bool:
    """Whether the first word is a verdict even with no label. "Failed" is; "rejected" is not."""
    found = parse_verdict(text)
    if not found:
        return False
    is_pass_or_fail = bool(re.match(r"(?i)\W*+(?:pass|fail)", text))
    return found.is_upper or found.value == "SKIPPED" or is_pass_or_fail


def _describes_product(text: str, topic: Topic) -> bool:
    """Whether a text that starts with a word of failure tells what the product did.

    A quotation does, and so does a sentence about a failure that the journey was to show.
    """
    if text.startswith(('"', "“", "'")):
        return True
    found = parse_verdict(text)
    if not found or found.is_upper or found.value == "PASS" or notes.is_mock_or_crash(text):
        return False
    if re.match(r"(?i)\w+[ ,(—–-]++as (?:expected|designed|intended|required)", text):
        return True
    if is_alone(text):
        return topic.is_refusal and bool(re.match(r"(?i)rejected|error", text))
    if found.value not in ("FAIL", "BLOCKED"):
        return notes.stem(text.partition(" ")[0].lower()) in topic.stems
    is_refusal = topic.is_refusal and re.match(r"\w+ (?:with|after) ", text)  # not "on Safari"
    return bool(is_refusal or re.search(_INTENDED, text))


def after_name(after: str, topic: Topic) -> tuple[Stated | None, Weight]:
    """The verdict that follows a journey's name, perhaps after a label or a subtitle."""
    for between, rest in [("", after), *splits(after)]:
        value = verdict_of(rest, topic)
        is_sure = _is_sure(rest) or value == "PASS" or not re.search(r"\w", rest)
        if value and (is_sure or not between or label_kind(between)):
            is_qualified = re.search(_SENTENCE, between) or not is_plain(between, topic)
            if value == "PASS" and is_qualified and not label_kind(between):
                value = "RESERVED"
            is_sure |= is_alone(rest)
            return value, "own" if is_sure and not _describes_product(rest, topic) else "guess"
    return None, "own"


def corrections(text: str) -> list[tuple[str, Stated | None]]:
    """The subject and the verdict of each clause such as `Export is now FAIL`."""
    pattern = r"(?:^|[:,.;] )([^:,.;]{1,80}) (?:is|is now|should be) (FAIL|CONDITIONAL|SKIPPED)\b"
    return [(name, verdict_of(word)) for name, word in re.findall(pattern, text)]


def is_intended_refusal(value: Stated | None, text: str, topic: Topic) -> bool:
    """Whether `Blocked: …` or `Failure: …` tells of a refusal that the journey was to show."""
    if value == "BLOCKED":
        return notes.is_description(text, topic)
    return value == "FAIL" and bool(re.search(_INTENDED, text))


def is_about_a_journey(text: str, subject: str, title: str, has_manifest: bool) -> bool:
    """Whether a line with a subject and a verdict, under this title, is about a journey."""
    is_other = re.match(r"(?i)\W*+(?:(?:upstream\W++)?(?:db|api)$|no )", subject)  # "❌ No mocks"
    if is_other or result_titles.is_field(subject) or ATTEMPT.fullmatch(subject):
        return False
    if UPPER_VERDICT.search(text):
        is_of_results = re.search(r"(?i)\b(?:journey|result|verdict|scenario|summary)", title)
        return bool(is_of_results) or not (has_manifest and is_general(title))
    if has_manifest or re.search(r"(?i) (?:level|state|status)$", subject):  # "Job status: failed"
        return False
    return bool(re.search(r"(?i)journey|result|verdict|summary", title)) or not is_general(title)


def of_part(block: Block, title: str, others: Siblings, topic: Topic) -> Stated | None:
    """The result of a step, a criterion or an attempt, in a journey's section under this title."""
    text, rest = block.text, _after_subject(block.text)
    is_criterion = PART.match(text) or PART.match(title)
    if text.lower().startswith("confidence: low"):
        return "CONDITIONAL"
    if measures.counts_too_few_checks(text):
        return "CONDITIONAL"
    if re.match(r"(?i)⚠|note:", text) and NOT_CHECKED.search(text):
        return "SKIPPED"
    if text.endswith(".") and not title and result_titles.result_of(text) == "SKIPPED":
        return "SKIPPED"  # "Not tested."
    if text.startswith(("[ ]", "☐")):
        return "SKIPPED" if is_criterion or not is_general(title) else None
    is_among_results = block.is_item and (others.has_passes or "criteri" in title.lower())
    if is_among_results and is_alone(rest) and not _describes_product(rest, topic):
        return verdict_of(rest)  # "Safari: timed out"
    if is_among_results and text.startswith("⚠"):
        return "CONDITIONAL"
    subject, value = subject_and_verdict(text, topic) or ("", None)
    if block.line.level:
        return None if result_titles.is_field(subject) else value
    if is_criterion or ATTEMPT.search(subject):
        return value
    is_skipped = value == "SKIPPED" and rest.lower() != "n/a"
    is_marked = is_skipped or UPPER_VERDICT.search(text) or text.startswith(("❌", "✗", "✘"))
    is_about_product = re.search(r"(?i)\w (?:status|state)$", subject) or re.search(_INTENDED, text)
    return value if is_marked and not is_about_product and not is_general(title) else None


# Labels


def labelled(text: str) -> Labelled | None:
    """Splits `Verdict: PASS`, which may be one field of several. A label alone has no text."""
    kind = None if parse_verdict(text) or re.search(MARK, text) else label_kind(text)
    if kind and not subject_and_verdict(text, notes.ANYTHING):
        return Labelled(kind, text, "")
    text = re.sub(r"(?i)^((?:the )?(?:\w+ )?verdict) is ", r"\1: ", text)
    for subject, rest in splits(text):
        name = re.split(r"[|·•;]|\. |,(?![^(]*\))", subject)[-1]
        kind = None if parse_verdict(name) else label_kind(name)
        is_quoted = len(subject.split()) > 3 and not re.search("[|·•(]", subject)
        if kind and not is_quoted and not re.match(r"\([^()]*+\):", rest):
            if result_titles.is_aside(subject):
                return None
            return Labelled(kind, name, re.split(r" [|·•] (?=[\w ]+:)", rest)[0])
    return None


def value_below(label: Labelled, below: Sequence[Block], journeys: Journeys) -> Block | None:
    """The line under a label that gives its value. Under "Results", only the first one may."""
    for block in below[:1] if label.kind == "status" else below:
        text = block.text
        is_ticked = block.is_item and re.match(rf"{MARK}\W*+\w", text)
        is_listing = is_ticked or block.line.level or journeys.mention(text)
        if block.cells or is_count(text) or (is_listing and not is_bare(text)):
            continue
        value = verdict_of(text, journeys.whole)
        # "Both journeys passed on my laptop" is prose, and no reservation.
        is_prose = re.match(r"(?i)(?:all|both|\d+) ", text) and not notes.has_doubt(text)
        if value and not (value == "RESERVED" and is_prose):
            return block
    return None


def is_left_open(label: Labelled, below: Sequence[Block], journeys: Journeys) -> bool:
    """Whether a verdict label has neither results nor words of success under it."""
    for block in below:
        if block.cells or block.line.level or labelled(block.text) or parse_verdict(block.text):
            return False
        if journeys.mention(block.text) or subject_and_verdict(block.text, journeys.whole):
            return False
        if notes.is_harmless(block.text, journeys.whole):
            return False
    return "verdict" in label.name.lower()


def after_label(label: Labelled, line: Line, topic: Topic) -> tuple[Stated | None, Weight]:
    """The verdict after a label. An unknown value is UNFILLED, unless it tells what was seen."""
    name, text = label.name.lower(), label.text
    value = verdict_of(text, topic, sure="verdict" in name)
    own_words = re.sub(r"^\W+|overall|final|verdict|result|status", "", name)
    if value == "PASS" and notes.has_doubt(own_words):  # "Provisional verdict"
        value = "RESERVED"
    elif not value and "verdict" in name:
        value = None if notes.is_harmless(text, topic) else "UNFILLED"
    elif not value and (re.search(r"status|overall|final", name) or text.isupper()):
        value = None if text[:1].isdigit() or notes.is_description(text, topic) else "UNFILLED"
    # "Overall: quick and tidy" may be a remark beside the real line.
    is_remark = value == "UNFILLED" and name == "overall" and not text.isupper()
    is_remark |= label.kind == "status" and _is_product_status(line, text, value, topic)
    return value, "guess" if is_remark else "own"


def _is_product_status(line: Line, text: str, value: Stated | None, topic: Topic) -> bool:
    """Whether a status is the product's own, as an order's "Pending shipment" is."""
    if value == "UNFILLED":
        is_own_word = notes.stem(text.rpartition(" ")[2].lower()) in topic.stems
        is_result = is_alone(text) or (result_titles.result_of(text) and not is_own_word)
        return not is_result and not re.search(r"(?i)test|verif|validat|run\b", text)
    if text == "failed" and topic.is_refusal:
        return True
    is_shown = line.text.lstrip().startswith(">") and not is_alone(text)
    return value not in ("PASS", "RESERVED") and (is_shown or _describes_product(text, topic))
