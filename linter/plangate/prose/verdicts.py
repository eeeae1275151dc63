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
    ParsedVerdict,
    Stated,
    clean,
    label_kind,
    parse_verdict,
    splits,
    verdict_of,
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
_BEFORE_OWN_VERDICT = r"""(?ix)
    (?> (?: [^\w"'“‘>+|] | \d+[.)] )* )             # no sign of a quotation or a diff
    (?: (?:so|my|the|final|overall|task|review|validator|validation|conclusion|answer|result)
        \W++ ){0,3}"""
# A diff's hunk, a quoted line, or a line that is indented as code.
_QUOTED = r"(?m)^@@ .*(?:\n[ +\\-].*)*|^(?: *[>+]| *-(?![ -])|    |\t).*"
# A fence around the whole answer, or around only its closing verdict.
_OWN_FENCE = r"\A\s*```\w*\n(?P<all>(?:(?!```).*\n)*)```\s*\Z|```\w*\n(?P<end>.*\n)```\s*\Z"


def in_output(text: str, criteria: Iterable[str] = ()) -> list[Stated]:
    """Every verdict in what an agent printed, as Markdown or inside JSON, in order.

    The output is a pass only if every verdict is PASS. Only a line with a verdict label gives PASS,
    and not if it is in a diff, a quotation or a code fence. A line about one criterion can count
    against the pass. A test runner's own lines cannot.
    """
    text = re.sub(r"\r\n?", "\n", text).replace("<!--", "")
    text = re.sub(_OWN_FENCE, lambda fence: fence["all"] or fence["end"] or "", text)
    text = re.sub(r"(?m)^```json\n([^`]*)^```", r"\1", text)
    text = _without_json(_without_quoted_pass(text))
    text = _without_quoted_pass(text)  # again, for what the strings of JSON held
    unfenced = {line.text for line in prose(text)}
    written = [line for line in text.splitlines() if line.strip(" \t`~")]
    lines = [clean(line.strip("# \t")) for line in written]
    labelled = [at for at, line in enumerate(lines) if re.search(_VERDICT_LABEL, line)]
    topic, last = Topic(criteria), max(labelled, default=len(lines))
    found: list[Stated] = []
    for at, line in enumerate(lines):
        following = lines[at + 1] if at + 1 < len(lines) else "?"
        is_final = at == last or bool(re.search(r"VERDICT|(?i:overall|final)", line))
        if at < last and not parse_verdict(following):
            following = ""  # this label only heads some prose; the verdict comes further down
        stated = list(_after_labels(line, following, topic if is_final else None))
        if written[at] not in unfenced:
            stated = [each for each in stated if each != "PASS"]
        follows_last_label = at == last + 1
        if not stated and written[at] in unfenced and not follows_last_label:
            stated = _failed_criterion(line)
        if at > last and _qualifies_verdict(line, follows_last_label):
            stated.append("RESERVED")
        found += dict.fromkeys("CONDITIONAL" if each == "RESERVED" else each for each in stated)
    return found


def _without_quoted_pass(text: str) -> str:
    """Drops a PASS that stands in a diff, a quotation or code. Indented JSON is not code."""
    stating = re.compile(r"""(?im)^(?!\s*+["{]).*\bverdict\W*+pass.*""")
    return re.sub(_QUOTED, lambda quoted: stating.sub("", quoted[0]), text)


def _without_json(text: str) -> str:
    """Turns each string member of a JSON object into a paragraph. A verdict keeps a label."""

    def paragraph(member: re.Match[str]) -> str:
        value = _without_json(json.loads(member[2], strict=False))
        if label_kind(member[1]) in ("overall", "verdict"):
            return f"\n\nverdict: {value}\n\n"
        return f"\n\n{value}\n\n"

    return re.sub(_JSON_MEMBER, paragraph, text)


def _after_labels(line: str, following: str, topic: Topic | None) -> Iterator[Stated]:
    """The verdict after each label. With no topic, the note beside a PASS is not judged."""
    for label in re.finditer(_VERDICT_LABEL, line):
        rest = line[label.end() : label.end() + 4000].strip("= ")
        rest = rest or following
        if not rest:
            continue
        found = parse_verdict(rest, sure=True) or ParsedVerdict("UNFILLED")
        before = line[max(0, label.start() - 200) : label.start()]
        sentence = re.split(r"[.!] |(?<=[.!])$", before)[-1]
        if found.value != "PASS":
            yield found.value
        elif NOT_CHECKED.search(before + found.note):
            yield "RESERVED"
        elif re.search(r"(?i)\bcriteri\w+ #?\d", sentence):
            continue
        elif not re.fullmatch(_BEFORE_OWN_VERDICT, sentence):
            yield "UNFILLED"  # "I cannot give VERDICT: PASS" only mentions a pass
        elif not topic:
            yield "PASS"
        else:
            yield verdict_of(rest, topic, sure=True) or "UNFILLED"


def _failed_criterion(line: str) -> list[Stated]:
    """The result of an unlabelled line that counts against a pass, or an empty list.

    Examples are `Criterion 2: FAIL`, `❌ The list is sorted`, an unticked box and such a table row.
    """
    if line.startswith(("[ ]", "☐")):
        return ["SKIPPED"]
    if re.search(r"\S::\S|^(?:ok|not ok|test|#) |^\W*+(?:SKIP|ERROR|WARN)", line):
        return []  # a test runner's own line
    is_criterion = re.search(r"(?i)\bcriteri|\bAC-?\d", line)
    if is_criterion and NOT_CHECKED.search(line):
        return ["SKIPPED"]
    for part in cells(line) or [line, *(rest for _, rest in splits(line))]:
        found = parse_verdict(part)
        if not found or re.match(r"\W*+(?:0|none)\b", found.note) or TALLY.match(part):
            continue
        if found.value == "PASS":
            return ["RESERVED"] if NOT_CHECKED.search(found.note) else []
        has_no_note = not re.search(r"\w", found.note) and found.value in ("FAIL", "CONDITIONAL")
        is_upper = found.is_upper and found.value != "UNFILLED"  # an order may be PENDING
        is_clear_miss = found.value == "SKIPPED" or re.match(r"(?i)fail|not |unmet|partial", part)
        if is_upper or (is_criterion and is_clear_miss) or has_no_note or re.match(MARK, part):
            return [found.value]
    return []


def _qualifies_verdict(line: str, is_next: bool) -> bool:
    """Whether a line below the last verdict qualifies it."""
    first = re.sub(r"^\W+|(?<=\w)\W.*", "", line).lower()
    is_hedge = first in HEDGES - {"no", "none", "nothing"} or first.startswith("caveat")
    # Codex prints "tokens used" below its answer.
    continues_verdict = is_next and re.match(r"\(|(?!tokens used)[a-z][^:]*+$", line)
    if NOT_CHECKED.search(line):
        return True
    return bool(is_hedge or continues_verdict) and not notes.is_description(line)
