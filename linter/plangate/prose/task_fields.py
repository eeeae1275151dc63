"""What the labelled fields of a Markdown task say: its files and its dependencies."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.prose import duties, paths, unwritten
from plangate.prose.task_files import TaskFile

NUMBER = r"\d{1,6}+(?>(?:\.\d{1,4}){0,4})[a-z]?+"  # 3, 3.1 or 3a

_KNOWN = re.compile(
    r"""(?xi) [^\w`"|]*+ (?:\d+\.[ ])? [*_]*+ (?:
        (?P<files> files?(?:\(s\))? (?:[ ](?:to[ ]\w+|changed|touched|modified))? )
        | (?P<needs> depends(?:\W{0,2}on)? | dependenc(?:y|ies) | blocked[ ]by )
        | (?P<criteria> acceptance(?:\W{1,2}criteria)? | done[ ]when )
        | (?P<verify> verify ) | (?P<verification> verification )
    ) (?: [*_]*+ [ ]?[:：=] (?:[*_]++(?![/.]))? | \.?\*\* | \s*+$ ) \s*+"""
)
# `**Approach:**`, but not the `**Modify:**` of a list of files.
_OTHER = re.compile(
    r"\W*?(?:\*\*|__)(?!(?:Create|Modify|Test|Delete|Move|Add|New)\W*[:*])\w[^*`\n]{0,80}"
    r"(?::\*\*|\*\*:|\*\*\s*$)|\s*(?:Run|Expected|Goal|Approach):"
)
_ID = rf"(?:(?:Units?|Tasks?)[ ]?|\#|U)?({NUMBER})(?!-[a-z]{{2}}|[^\W_])"
_ITEM = re.compile(rf"(?ix) {_ID} (?: [ ]?(?:[-–—]|\.\.|through|to)[ ]? {_ID} )?")
_BETWEEN = re.compile(r"(?i)(?>(?:[\s,;/+&*`\[\]\"\u200b]|and\b|then\b)*)")
_NONE = re.compile(r"(?i)[\s*_`\"]*+(none|nothing|n/a|no(?: \w+)?|\[\]|[-–—](?=\s*$))(?!\w)")
_ALL = r"(?i)\W*(?:all|every(?:thing)?)\b(?! of\W+(?:U|Unit|Task)s? ?\d)"
_APART = r"(?i)parallel|independent|\bnot?\b|\bplan\b"
_NOT_WRITTEN = r"""(?xi) \W*+ (?:
    read | reference | keep | inspect | verify | review | check | see | run | consumes | existing
    | unchanged | no[ ] | none | \w+[ ]outside )\b (?![./-]\w|_)"""
_UNTOUCHED = r"(?i)`\W*(?:read[- ]only|reference|verify(?: only|\))|no (?:change|edit)|unchanged)"
_HEDGED = r"(?i)\b(?:if|optional(?:ly)?|possibly|maybe|may|as needed|likely|or)\b"
_SENTENCE = re.compile(r" (?:is|may|can|might|could|does)\b")  # "U1 may refine it"
_CHECKPOINT = r"(?i)check ?point|校验|验证|[检檢]查|検証|검증|체크포인트|チェックポイント"
_PASSES = r"(?i)\W*(?:(?:all|both)\b[^.,;]{0,40}? |tests? |build )?(?:pass(?:es)?|successful)\b"


class Need(NamedTuple):
    first: str  # its number
    last: str  # of a range, and otherwise empty
    span: Span
    is_listed: bool  # in the list that opens the value, and not in the words after it


class Needs(NamedTuple):
    named: list[Need]
    none: Span | None  # the word that says so
    is_all: bool
    is_bare: bool  # the value has ids and nothing else


def label_of(line: str, known: bool = False) -> tuple[str, int] | None:
    """The field that a line starts, and the column of its value. Others have an empty name."""
    if found := _KNOWN.match(line):
        return str(found.lastgroup), found.end()
    other = None if known else _OTHER.match(line)
    return ("", other.end()) if other else None


def needs(value: str) -> Needs:
    """Nothing after "None" is a dependency, and nor is anything in round brackets."""
    if none := _NONE.match(value):
        return Needs([], none.span(1), False, True)
    text = _without_remarks(value)
    named, end, is_listed = [], 0, True
    for found in _ITEM.finditer(text):
        is_listed = is_listed and bool(_BETWEEN.fullmatch(text, end, found.start()))
        end = found.end()
        is_listed = is_listed and not _SENTENCE.match(text, end)
        clause = re.split(r"[.;]\s", text[max(0, found.start() - 80) : found.start()])[-1]
        is_named = found[0][0].isalpha() and not clause[-1:].isalnum()
        if is_listed or (is_named and not re.search(_APART, clause)):
            named.append(Need(found[1], found[2] or "", found.span(), is_listed))
    is_bare = is_listed and not value[end:].strip(' \t\n.*_`]"') and text == value
    return Needs(named, None, bool(re.match(_ALL, text)), is_bare)


def written(entry: str) -> Iterator[TaskFile]:
    """The paths in one entry of a list of files, such as "Modify: `a.py:3-9` (the parser)"."""
    if re.match(_NOT_WRITTEN, entry) or unwritten.is_no_file(entry.strip()):
        return
    text = _without_remarks(re.sub(r"^[\s>*+–-]+ ", lambda lead: " " * len(lead[0]), entry))
    text = re.split(r"(?:[—–]| --?) (?!\w+: `)|(?<=`)[:.] ", text)[0]
    is_sure = not re.search(_HEDGED, re.sub(r"`[^`]*`", "", entry))
    for found in re.finditer(r"`([^`]++)`|(?>(?:\{[^{}]*+\}|[^\s,;`])+)", text):
        start, end = found.span(1 if found[1] else 0)
        word = text[start:end]
        if ":" in word or "#" in word or word.rstrip().endswith("."):
            word = re.sub(r"(?::L?\d[\d,:+ –-]*|#L\d.*|::.*|(?<=\w)[.:])$", "", word)
        path = paths.slashed(word.strip("\"'\u200b\ufeff"))
        is_alone = bool(found[1]) or len(text.split()) <= text.count(",") + 2
        if _is_path(path, is_alone) and not re.match(_UNTOUCHED, entry[end : end + 30]):
            yield TaskFile(path, (start, start + len(word)), is_sure)


def only_checks(title: str) -> bool:
    is_named_so = re.search(_CHECKPOINT, title) or unwritten.may_only_look(title)
    return bool(is_named_so) or duties.duty(title) != "work"


def expects_a_pass(expected: str) -> bool:
    """For the words after "Expected:"."""
    is_qualified = re.search(r"(?i)fail|except|\bbut\b|\bor\b|\bif\b", expected)
    return bool(re.match(_PASSES, expected)) and not is_qualified


def _is_path(path: str, is_alone: bool) -> bool:
    """Among words, `and/or` is none."""
    if not paths.is_token(path.replace(" ", "_") if "/" in path.partition(" ")[0] else path):
        return False
    if paths.is_file(path) or path in ("LICENSE", "Gemfile", "Justfile", "justfile"):
        return True
    is_folder = "/" in path and bool(re.search(r"\w", path))
    return is_folder and (is_alone or path.endswith(("/", "*")))


def _without_remarks(text: str) -> str:
    """Blanks out round brackets, apart from those in a path such as `app/(shop)/page.tsx`."""
    if "(" not in text:
        return text
    remark = r"(?<![/\w])\((?>(?:`[^`]*+`|\([^()]*+\)|[^()])*)(?:\)(?!/)|$)"
    return re.sub(remark, lambda found: " " * len(found[0]), text)
