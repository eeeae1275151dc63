"""What the labelled fields of a Markdown task say: its files and its dependencies."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.prose import file_lists, paths, unwritten
from plangate.prose.task_files import TaskFile

NUMBER = r"\d{1,6}+(?>(?:\.\d{1,4}){0,4})[a-z]?+"  # 3, 3.1 or 3a

_KNOWN = re.compile(
    r"""(?xi) [^\w`"|]*+ (?:\d+\.[ ])? [*_]*+ (?:
        (?P<files> (?:(?:affected|changed|modified|touched|target|new)[ ])? files?(?:\(s\))?
                (?:[ ](?:to[ ]\w+(?:(?:/|[ ]or[ ])\w+)?|affected|changed|touched|modified))?
            | (?:creates?|modify|modifies|touches) (?= \**:\**[ ]*+ (?:$|`|[\w-]*+[./]\w) ) )
        | (?P<needs> depends(?:\W{0,2}on)? | dependenc(?:y|ies) | blocked[ ]by )
        | (?P<criteria> acceptance(?:\W{1,2}criteria)? | done[ ]when )
        | (?P<verify> verify ) | (?P<verification> verification )
    ) (?: [*_]*+ [ ]?[:：=] (?:[*_]++(?![/.]))? | \.?\*\* | \s*+$ ) \s*+"""
)
# `**Approach:**`, but not the `**Modify:**` of a list of files.
_OTHER = (
    r"\W*?(?:\*\*|__)(?!(?:Create|Modify|Test|Delete|Move|Add|New)\W*[:*])\w[^*`\n]{0,80}"
    r"(?::\*\*|\*\*:|\*\*\s*$)|\s*(?:Run|Expected|Goal|Approach):"
)
_ID = rf"(?:(?:Units?|Tasks?|Steps?)[ ]?|\#|U)?({NUMBER})(?!-[a-z]{{2}}|[^\W_])"
_ITEM = rf"(?ix) {_ID} (?: [ ]?(?:[-–—]|\.\.|through|to)[ ]? {_ID} )?"
_BETWEEN = r"(?i)(?>(?:[\s,;/+&*`\[\]\"\u200b]|and\b|then\b)*)"
_NONE = r"(?i)[\s*_`\"]*+(none|nothing|n/a|no(?: \w+)?|\[\]|[-–—](?=\s*$))(?!\w)"
# "None, except Task 1"
_NONE_BUT = r"""(?xi) ^[\s*_]*+ (?: none | nothing | no(?:[ ]\w+)? ) [\s*_,(]++
    (?: except(?:[ ]for)? | (?:other[ ]than|apart[ ]from|besides|beyond) | but(?=[ ]\w*[ ]?\d) )"""
_ALL = r"(?i)\W*(?:all|every(?:thing)?)\b(?! of\W+(?:U|Unit|Task)s? ?\d)"
_APART = r"(?i)parallel|independent|\bnot?\b|\bplan\b"
# Nearly every entry: "a.py, src/b.py" or "Create: `src/a.py`"
_PLAIN_ENTRY = r"""(?x) \s*+ (?:(?:Create|Modify|Test):[ ])?
    (?P<paths> (?>(?: (`?) \w[\w./-]*+(?<=\w) \2 (?:,[ ]|\s*+$) )+) )"""
_NOT_WRITTEN = r"""(?xi) \W*+ (?:
    read | reference | keep | inspect | verify | review | check | see | run | consumes | existing
    | unchanged | no[ ] | none | \w+[ ]outside )\b (?![./-]\w|_)"""
_READ_NOTE = r"""(?:
    read[- ]only | reference | verify(?:[ ]only|\)) | no[ ](?:change|edit)s? | unchanged
    | for[ ](?:reference|context) (?![ ](?!only)\w)
    | (?:do[ ]not|don['’]t)[ ](?:touch|modify|edit|change) (?![ ][\w`]) )"""
# After a path with no backticks, the note must be the whole remark.
_UNTOUCHED = rf"(?xi) (?:`|[ ]*\|) \W* {_READ_NOTE} | [ ][(—–-][ ]? {_READ_NOTE} (?![ ]?\w)"
# "Do not modify: `a.py`", up to the end of its clause
_FORBIDDEN = rf"""(?xi) ^\W*+ (?: do[ ]? | must[ ] | (?=never) ) {file_lists.FORBIDS}
    (?> (?: (?! ; | \.[ ] | ,[ ](?:but|only)\b ) . )* )"""
# The "Frontend:" or "Update" before an entry's files
_LEAD = r"(?i)[^\w`]*+(?:\w[\w -]{0,40}+[*_]*+:[*_]*+|create|modify|update|edit|delete) ++"
_WRITES = r"""(?xi)  # "Read and modify: ", or "(also update "
    (?<!not[ ]) (?<!n't[ ]) (?<!never[ ]) (?<![\w/`-]) (?P<also>also[ ])?
    (?:modify|update|edit|create|write|change|extend) \**:?\**[ ]"""
_NO_CHANGE = r"""(?xi) \W*+ (?:\w+\**:\**[ ])?  # "None (checks only)", but not "None yet"
    (?: none | n/a | no(?:[ ](?:file|code|source))?[ ](?:changes|files) ) \W*?
    (?: $ | [(—–;,.-] (?! .* (?:tbd|yet|later|except|new) ) )"""
_LINK = r"\[`?([^\[\]`]*+)`?\]\(([^()\s]++)\)"
_TOKEN = r"`([^`]++)`|(?>(?:\{[^{}]*+\}|[^\s,;`|])+)"
_HEDGED = r"(?i)\b(?:if|optional(?:ly)?|possibly|maybe|may|as needed|likely|or)\b"
_SENTENCE = r" (?:is|may|can|might|could|does)\b"  # "U1 may refine it"
_CHECKPOINT = r"(?i)check ?point|校验|验证|[检檢]查|検証|검증|체크포인트|チェックポイント"
_PASSES = r"""(?xi) \W* (?:
    (?: (?:all|both)\b[^.,;]{0,40}?[ ] | (?:[1-9]\d*[ ])? (?:tests?[ ])? | build[ ] )
        (?: pass(?:e[sd])? | successful )
    | exits?[ ](?:code[ ]|status[ ])?0 )\b"""


class Need(NamedTuple):
    first: str  # its number
    last: str  # of a range, and otherwise empty
    span: Span
    is_listed: bool  # in the list that opens the value, and not in the words after it


class Needs(NamedTuple):
    named: list[Need]
    none: Span | None  # of a word such as "None"
    is_all: bool  # the value starts with "all" or "every"
    is_bare: bool  # the value has ids and nothing else


def label_of(line: str) -> tuple[str, int] | None:
    """The field that a line starts, and the column of its value."""
    found = _KNOWN.match(line)
    if found and " to " in found[0].lower() and file_lists.rules_out(found[0]):  # "Files to read"
        return None
    return (str(found.lastgroup), found.end()) if found else None


def is_other_label(line: str) -> bool:
    """Whether a line starts a field that is not read, such as `**Approach:**`."""
    return bool(re.match(_OTHER, line))


def needs(value: str) -> Needs:
    """What a field of dependencies says. Nothing after "None" or in round brackets counts."""
    if re.fullmatch(r"\s*+U?\d{1,6}+(?>(?:, U?\d{1,6}+)*)\s*+", value):  # as in "2, 3"
        numbers = re.finditer(r"U?(\d+)", value)
        return Needs([Need(each[1], "", each.span(), True) for each in numbers], None, False, True)
    if len(value.split()) > 2:
        value = re.sub(_NONE_BUT, _blank, value)
    if none := re.match(_NONE, value):
        return Needs([], none.span(1), False, True)
    text = _without_remarks(value)
    named, end, is_listed = [], 0, True
    for found in re.finditer(_ITEM, text):
        is_listed = is_listed and bool(re.compile(_BETWEEN).fullmatch(text, end, found.start()))
        end = found.end()
        is_listed = is_listed and not re.compile(_SENTENCE).match(text, end)
        if is_listed or _is_named_in_words(found):
            named.append(Need(found[1], found[2] or "", found.span(), is_listed))
    is_bare = is_listed and not value[end:].strip(' \t\n.*_`])"') and text == value
    return Needs(named, None, bool(re.match(_ALL, text)), is_bare)


def _is_named_in_words(item: re.Match[str]) -> bool:
    """Whether prose needs the task: "uses the parser of Task 2", not "parallel with Task 2"."""
    before = item.string[max(0, item.start() - 80) : item.start()]
    clause = re.split(r"[.;]\s", before)[-1]
    return item[0][0].isalpha() and not clause[-1:].isalnum() and not re.search(_APART, clause)


def written(entry: str, exists: Callable[[str], bool] = lambda path: False) -> list[TaskFile]:
    """The paths in one entry of a list of files, such as "Modify: `a.py:3-9` (the parser)"."""
    return _plainly_listed(entry) or list(_among_words(entry, exists))


def _plainly_listed(entry: str) -> list[TaskFile]:
    """The files of an entry that has nothing else, and otherwise none. This is the fast path."""
    plain = re.fullmatch(_PLAIN_ENTRY, entry)
    if not plain:
        return []
    words = re.compile(r"[^\s,`]+").finditer(entry, *plain.span("paths"))
    files = [TaskFile(word[0], word.span(), True) for word in words]
    return files if all(paths.is_file(file.text) for file in files) else []


def _among_words(entry: str, exists: Callable[[str], bool]) -> Iterator[TaskFile]:
    entry = re.sub(_FORBIDDEN, _blank, _without_links(entry))
    is_tree = "├" in entry or "└" in entry or "│" in entry  # its lines omit their folders
    if is_tree or unwritten.is_no_file(entry.strip()):
        return
    text = _listing(entry)
    is_sure = not re.search(_HEDGED, re.sub(r"`[^`]*`", "", entry))
    is_bare = len(text.split()) <= text.count(",") + 2
    for found in re.finditer(_TOKEN, text):
        path, span = _path(found)
        is_alone = bool(found[1]) or is_bare
        may_be_folder = is_alone and path.isidentifier() and (found[1] or "`" not in text)
        is_path = _is_path(path, is_alone) or (may_be_folder and exists(path))
        end = found.end(1 if found[1] else 0)
        if is_path and not re.match(_UNTOUCHED, entry[end : end + 30]):
            yield TaskFile(path, span, is_sure)
    for verb in re.finditer(_WRITES, entry):  # a remark may name one more
        more = re.compile(r"`([^`]++)`|[^\s,;`)]++").match(entry, verb.end())
        if more and not text[slice(*more.span())].strip() and paths.is_file(_path(more)[0]):
            yield TaskFile(*_path(more), is_sure and bool(verb["also"]))


def is_only_files(entry: str) -> bool:
    """Whether an entry has only files, apart from a lead such as "Test:" and a closing remark."""
    entry = _without_links(entry)
    lead = _lead(entry)
    listing = _listing(entry[len(lead) :]).partition(": ")[0]
    words = [_path(token)[0] for token in re.finditer(_TOKEN, listing) if token[0] != "and"]
    # A branch, a route or a package looks like a folder: "Branch: fix/form", "/api/users".
    may_be_folder = not lead and not any(word.startswith(("/", "@")) for word in words)
    return bool(words) and all(_is_path(word, may_be_folder) for word in words)


def _lead(entry: str) -> str:
    """The label or verb that an entry starts with, if more follows it."""
    found = re.match(_LEAD, entry.rstrip())
    return found[0] if found else ""


def _starts_unwritten(entry: str) -> bool:
    """Whether an entry starts with a word such as "Keep", or a label such as "Read-only:"."""
    return bool(re.match(_NOT_WRITTEN, entry)) or file_lists.rules_out(_lead(entry))


def unread(entry: str, listed: Callable[[str], list[TaskFile]]) -> str:
    """The first part of an entry that should name a file and does not, or else empty.

    `listed` gives the files of a text, as `written` does.
    """
    files = listed(entry)
    is_whole = len(files) > entry.count(",") and re.fullmatch(_PLAIN_ENTRY, entry)
    if is_whole or lists_no_change(entry):
        return ""
    if not files:
        if re.match(_FORBIDDEN, entry) or entry.rstrip("*_ ").endswith(":"):  # or heads a group
            return ""
        is_only_read = _starts_unwritten(entry) or re.search(_UNTOUCHED, entry)
        return "" if is_only_read and not unwritten.is_no_file(entry.strip()) else entry.strip()
    text = _listing(re.sub(_FORBIDDEN, _blank, _without_links(entry)))
    is_row = "|" in text  # of a table, whose other cells are words
    for part in re.finditer(r"(?>(?:`[^`]*+`|\{[^{}]*+\}|[^,;])+)", text):
        is_remark = is_row or re.search(f"{_HEDGED}|read|reference", entry[slice(*part.span())])
        if part[0].strip(" .") and not is_remark and not listed(part[0]):
            return part[0].strip()
    return ""


def lists_no_change(entry: str) -> bool:
    return bool(re.match(_NO_CHANGE, entry)) and not re.search(_WRITES, entry.partition(":")[2])


def may_only_check(title: str) -> bool:
    """Whether a task looks like a check. This only spares it a warning; `duties.duty` is strict."""
    from plangate.prose import duties  # few plans need it

    is_named_so = re.search(_CHECKPOINT, title) or unwritten.may_only_look(title)
    return bool(is_named_so) or duties.may_check(title)


def expects_a_pass(expected: str) -> bool:
    """Whether the words after "Expected:" say that the command passes."""
    is_qualified = re.search(r"(?i)fail|except|\bbut\b|\bor\b|\bif\b", expected)
    return bool(re.match(_PASSES, expected)) and not is_qualified


def _listing(entry: str) -> str:
    """The part of an entry that lists what is written. The rest is blanked out or cut off."""
    text = _without_remarks(re.sub(r"^[\s>*+–-]+ ", _blank, entry))
    text = re.split(r"(?:[—–]| --?) (?!\w+: `)|(?<=`)[:.] ", text)[0]
    if not _starts_unwritten(entry):
        return text
    verb = re.search(_WRITES, text)
    return text[verb.end() :].rjust(len(text)) if verb else ""


def _path(token: re.Match[str]) -> tuple[str, Span]:
    word = re.sub(r"(?::L?\d[\d,:+ –-]*|#L\d.*|::.*|(?<=\w)[.:])$", "", token[1] or token[0])
    start = token.start(1 if token[1] else 0)
    return paths.slashed(word.strip("\"'\u200b\ufeff")), (start, start + len(word))


def _without_links(entry: str) -> str:
    return re.sub(_LINK, _linked_path, entry) if "](" in entry else entry


def _linked_path(link: re.Match[str]) -> str:
    """The link's path in backticks, at the same offset. Its text is preferred to its target."""
    group = 1 if "/" in link[1] and paths.is_token(link[1]) else 2
    return f"{' ' * (link.start(group) - link.start() - 1)}`{link[group]}`".ljust(len(link[0]))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _is_path(path: str, is_alone: bool) -> bool:
    """Whether a word is a file or a folder. One like `and/or` is a folder only if it is alone."""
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
    return re.sub(remark, _blank, text)
