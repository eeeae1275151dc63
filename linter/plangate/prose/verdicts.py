"""The verdicts in what a task's validator prints. `results.py` reads a platform's report."""

import json
import re
from collections.abc import Iterable, Iterator

from plangate.prose import notes
from plangate.prose.note_words import HEDGES
from plangate.prose.notes import Topic
from plangate.prose.verdict_words import (
    MARK,
    NOT_CHECKED,
    TALLY,
    Spelling,
    Stated,
    clean,
    kind_of,
    spelling,
    spelt,
    splits,
)
from plangate.syntax.markdown import cells, prose

__all__ = ["Stated", "in_output"]

# "result": "Two criteria are unmet.\nVERDICT: FAIL"
_JSON_MEMBER = r'"([\w -]+)"\s*:\s*("(?:[^"\\\n]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*")'
# `Verdict: x`, `verdict = x`, `the verdict is REJECTED`, or `Verdict` above the word
_VERDICT_LABEL = r"""(?x)
    (?i:\bverdict|^\W*+(?:overall|final)\ (?:result|status))["']?
    (?: \ ?[:=—–]\ ? | \ -\  | \ (?:is\ )?(?=[A-Z]{4}) | (?<![a-z]\ [a-z]{7})$ )"""
# What may stand before the label in its sentence.
_OWN_VERDICT = r"""(?ix)
    (?> (?: [^\w"'“‘>+|] | \d+[.)] )* )             # no sign of a quotation or a diff
    (?: (?:so|my|the|final|overall|task|review|validator|validation|conclusion|answer|result)
        \W++ ){0,3}"""
# A diff's hunk, a quoted line, or a line that is indented as code.
_SHOWN = r"(?m)^@@ .*(?:\n[ +\\-].*)*|^(?: *[>+]| *-(?![ -])|    |\t).*"
# A fence around the whole answer, or around only its closing verdict.
_OWN_FENCE = r"\A\s*```\w*\n(?P<all>(?:(?!```).*\n)*)```\s*\Z|```\w*\n(?P<end>.*\n)```\s*\Z"


def in_output(text: str, criteria: Iterable[str] = ()) -> list[Stated]:
    """Every verdict in what an agent printed, as Markdown or inside JSON, in order.

    The output is a pass only if the set of them is exactly `{"PASS"}`. Only a line with the label
    gives PASS. One about a criterion can count against it, and a test runner's own lines cannot.
    A PASS in a diff, a quotation or a fence is only shown, and is not the validator's own.
    """
    text = re.sub(r"\r\n?", "\n", text).replace("<!--", "")
    text = re.sub(_OWN_FENCE, lambda fence: fence["all"] or fence["end"] or "", text)
    text = _without_json(_without_shown_pass(re.sub(r"(?m)^```json\n([^`]*)^```", r"\1", text)))
    text = _without_shown_pass(text)  # again, for what the strings of JSON held
    unfenced = {line.text for line in prose(text)}
    written = [line for line in text.splitlines() if line.strip(" \t`~")]
    lines = [clean(line.strip("# \t")) for line in written]
    labelled = [at for at, line in enumerate(lines) if re.search(_VERDICT_LABEL, line)]
    topic, last = Topic(criteria), max(labelled, default=len(lines))
    found: list[Stated] = []
    for at, line in enumerate(lines):
        following = lines[at + 1] if at + 1 < len(lines) else "?"
        is_final = at == last or bool(re.search(r"VERDICT|(?i:overall|final)", line))
        if at < last and not spelling(following):
            following = ""  # a heading with prose below it, and the line itself further down
        stated = list(_after_labels(line, following, topic if is_final else None))
        if written[at] not in unfenced:
            stated = [each for each in stated if each != "PASS"]
        if not stated and written[at] in unfenced and at - 1 not in labelled[-1:]:
            stated = _against(line)
        if at > last and _takes_back(line, at == last + 1):
            stated.append("RESERVED")
        found += dict.fromkeys("CONDITIONAL" if each == "RESERVED" else each for each in stated)
    return found


def _without_shown_pass(text: str) -> str:
    """Drops a PASS that stands in a diff, a quotation or code. Indented JSON is not code."""
    stating = re.compile(r"""(?im)^(?!\s*+["{]).*\bverdict\W*+pass.*""")
    return re.sub(_SHOWN, lambda shown: stating.sub("", shown[0]), text)


def _without_json(text: str) -> str:
    """With each string of a JSON object as a paragraph, under its key if that is a label."""

    def paragraph(member: re.Match[str]) -> str:
        value = _without_json(json.loads(member[2], strict=False))
        if kind_of(member[1]) in ("overall", "verdict"):
            return f"\n\nverdict: {value}\n\n"
        return f"\n\n{value}\n\n"

    return re.sub(_JSON_MEMBER, paragraph, text)


def _after_labels(line: str, following: str, topic: Topic | None) -> Iterator[Stated]:
    """Whatever follows the label is a verdict. With no topic, it is that of one criterion."""
    for label in re.finditer(_VERDICT_LABEL, line):
        rest = line[label.end() : label.end() + 4000].strip("= ")
        rest = rest or following
        if not rest:
            continue
        found = spelling(rest, sure=True) or Spelling("UNFILLED")
        before = line[max(0, label.start() - 200) : label.start()]
        sentence = re.split(r"[.!] |(?<=[.!])$", before)[-1]
        if found.value != "PASS":
            yield found.value
        elif NOT_CHECKED.search(before + found.note):
            yield "RESERVED"
        elif re.search(r"(?i)\bcriteri\w+ #?\d", sentence):
            continue
        elif not re.fullmatch(_OWN_VERDICT, sentence):
            yield "UNFILLED"  # "I cannot give VERDICT: PASS" only speaks of it
        else:
            yield (spelt(rest, topic, sure=True) or "UNFILLED") if topic else "PASS"


def _against(line: str) -> list[Stated]:
    """`Criterion 2: FAIL`, `❌ The list is sorted`, an unticked box, or a row with such a cell."""
    if line.startswith(("[ ]", "☐")):
        return ["SKIPPED"]
    if re.search(r"\S::\S|^(?:ok|not ok|test|#) |^\W*+(?:SKIP|ERROR|WARN)", line):
        return []  # a test runner's own line
    is_criterion = re.search(r"(?i)\bcriteri|\bAC-?\d", line)
    if is_criterion and NOT_CHECKED.search(line):
        return ["SKIPPED"]
    for part in cells(line) or [line, *(rest for _, rest in splits(line))]:
        found = spelling(part)
        if not found or re.match(r"\W*+(?:0|none)\b", found.note) or TALLY.match(part):
            continue
        if found.value == "PASS":
            return ["RESERVED"] if NOT_CHECKED.search(found.note) else []
        is_only = not re.search(r"\w", found.note) and found.value in ("FAIL", "CONDITIONAL")
        is_loud = found.is_loud and found.value != "UNFILLED"  # an order may be PENDING
        is_plain = found.value == "SKIPPED" or re.match(r"(?i)fail|not |unmet|partial", part)
        if is_loud or (is_criterion and is_plain) or is_only or re.match(MARK, part):
            return [found.value]
    return []


def _takes_back(line: str, is_next: bool) -> bool:
    """Whether a line below the last verdict qualifies it."""
    first = re.sub(r"^\W+|(?<=\w)\W.*", "", line).lower()
    is_hedge = first in HEDGES - {"no", "none", "nothing"} or first.startswith("caveat")
    goes_on = is_next and re.match(r"\(|(?!tokens used)[a-z][^:]*+$", line)  # Codex adds that
    return bool(
        NOT_CHECKED.search(line) or ((is_hedge or goes_on) and not notes.is_description(line))
    )
