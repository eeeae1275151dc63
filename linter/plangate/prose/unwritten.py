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
# The whole of a heading, since "Format dates" and "Deferred loading" are work.
_ASIDE_HEADING = r"""(?xi) [\W\d]*+ (?: (?:task|checklist)[ ] )? (?:
    removed | dropped | cancell?ed | obsolete | superseded | rejected | descoped | deferred
    | out[ -]of[ -]scope | not[ ]in[ ]scope | non-goals | won['’]t[ ](?:do|fix)
    | format | legend | template | examples?(?=[\W_]*+$)
) (?:[ ](?:tasks?|items|work))? [\W_]*? (?: $ | \( | :\W*+(?:ID|T\w{3})\b )"""
# "(removed, merged into T001)", "[CANCELLED]" or "DROPPED: add a cache"
_WITHDRAWN = r"""(?xi) (?: ^\W*+ | [(\[]\**+ | [ ][—–-][ ]\**+ ) (?:
    (?: removed | dropped | cancell?ed | obsolete | superseded | descoped | skipped )
    \**+ (?: [,;:)\]] | [ ][—–-] | \.?$ )
    | (?: merged[ ]into | superseded[ ]by | replaced[ ]by ) [ ] T\d
)"""


def is_aside(heading: str) -> bool:
    """Whether the lines under a heading only look like work to do."""
    is_phase = heading.lstrip("#* ").startswith("Phase")  # as most are, which saves compiling
    return not is_phase and bool(re.match(_ASIDE_HEADING, heading))


def is_withdrawn(line: str) -> bool:
    """Whether a task's first line says that it will not be done."""
    line = line[:1000].lower()
    # The pattern is slow, and each of its words but one is a participle.
    return ("ed" in line or "obsolete" in line) and bool(re.search(_WITHDRAWN, line))


def only_looks(name: str) -> bool:
    """Whether a task of this name plainly changes nothing."""
    return bool(re.match(_LOOKS, name))


def may_only_look(name: str) -> bool:
    return bool(re.match(_MAY_LOOK, name) or re.search(_ENDS_IN_A_CHECK, name))


def is_read_note(note: str) -> bool:
    """Whether a remark after a path says that it is not changed: "(read only)"."""
    return bool(re.search(_READ_NOTE, note))


def is_no_file(entry: str) -> bool:
    """Whether an entry in a list of files is a word such as "none" or "TBD"."""
    return bool(re.match(_NO_FILE, entry))
