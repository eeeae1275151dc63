"""The words by which a plan shows that it will not write a file, or mislabels a field."""

import re

# `depends-on`, `dependsOn` and the like, for a pattern that ignores letter case.
MEANS_DEPENDS_ON = r"\W?depend(?:s|[ae]n?c[eisy]{1,3})?[-_ ]?(?:on)?|deps|blocked[-_ ]?by"

_LEAD = r"\s*+(?:task[\s\w.]{0,8}[:.—–-]\s*+)?(?:re-?|final |full |manual )?"  # "Task 2: Re-"
_LOOKS = rf"(?i){_LEAD}(?:verify|run|confirm|audit)\s"
_MAY_LOOK = (
    rf"(?i){_LEAD}(?:validate|review|check|inspect|read|analy[sz]e|investigate|research|smoke)\b"
)
_ENDS_IN_A_CHECK = r"(?i)(?:verification|validation|review|audit|check)\s*+$"
_READ_NOTE = r"(?i)\b(?:read|reference|verif|no (?:change|edit|modif)|unchanged|inspect|review)"
_NO_FILE = r"""(?xi)
    [(\[<]? (?:none | n/a | tbd | no[ ]\w++) (?![\w./-])  # "None", "(no changes)"
    | \([^/]*+$  # "(decided later)"
"""


def only_looks(name: str) -> bool:
    """Whether a task of this name plainly changes nothing."""
    return bool(re.match(_LOOKS, name))


def may_only_look(name: str) -> bool:
    return bool(re.match(_MAY_LOOK, name) or re.search(_ENDS_IN_A_CHECK, name))


def is_read_note(note: str) -> bool:
    """For a remark after a path, such as "(read only)"."""
    return bool(re.search(_READ_NOTE, note))


def is_no_file(entry: str) -> bool:
    """For an entry of a list of files. Two plans that both change "none" share no file."""
    return bool(re.match(_NO_FILE, entry))
