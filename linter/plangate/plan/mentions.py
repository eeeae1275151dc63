"""Files that a task's prose tells it to change, as opposed to those that it only cites."""

import re
from collections.abc import Iterator

_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{0,9}+(?![\w(/-]|\.\w)")
_NAME_REVERSED = r"[\w@$+./\\\[\]-]{1,300}+"
_REACH = 160  # how far back a verb may stand

_CHANGES = frozenset(
    """add adding adjust amend append bump change changing create creating delete document edit
    editing expose extend extending fix implement insert migrate modify modifying mount move patch
    refactor register registering remove rename replace rewrite set split touch update updating wire
    wiring write writing sửa thêm tạo xóa nhật""".split()
)
_CHANGED = r"[`\"')]*\s+(?:(?:is|be|gets|must be|should be)\s+)?(?:updated|modified|extended)\b"
# Between the verb and the file, these turn the file into a source or a model.
_CITES = frozenset(
    """against alongside analogous as based call calling calls cf compare consume consumes defined
    described documented eg example follow following follows from import imported importing imports
    like match matches matching mirror mirroring mirrors modeled pattern per read reading reads ref
    refer reference referencing reuse reuses reusing run running same see similar style that theo
    use used uses using via which with xem""".split()
)
_FORBIDS = frozenset(["avoid", "dont", "never", "no", "not", "without", "không", "đừng"])
_INTO = frozenset(["in", "inside", "into", "to", "vào", "trong"])


def written_files(text: str) -> Iterator[str]:
    for extension in _EXTENSION.finditer(text):
        dot, end = extension.span()
        before = text[max(0, dot - 300) : dot]
        if (name := re.match(_NAME_REVERSED, before[::-1])) and "//" not in name[0]:
            start = dot - name.end()
            if _is_changed(text[max(0, start - _REACH) : start], text[end : end + 40]):
                yield text[start:end]


def _is_changed(before: str, after: str) -> bool:
    clause = re.split(r"[.;!?]\s|\n|\s[—–]\s", before)[-1]
    words = re.findall(r"[^\W\d]+(?![\w./-])", clause.lower().replace("'", "").replace(".g.", "g"))
    if _FORBIDS.intersection(words) or re.match(r"[`\"']*(?:'s| pattern| style| as )", after):
        return False
    if re.match(_CHANGED, after):
        return True
    for distance, word in enumerate(reversed(words)):
        if word in _CHANGES:
            # The file is the verb's object, or the place where the work goes.
            return distance <= 2 or bool(_INTO.intersection(words[-2:])) or words[-1] == "and"
        if word in _CITES and not (word == "from" and _removes(words)):
            return False
    return False


def _removes(words: list[str]) -> bool:
    return words[-1] == "from" and not {"remove", "delete", "export"}.isdisjoint(words)
