"""How Spec Kit's tasks are written: as its template has them, or with ids of the author's own."""

import re

from plangate.formats.checklist import Dialect

# What follows the id in a note, such as "T003 and T004 can run together" or "T009 was dropped".
_NOTE = r"""(?x)\W*+ (?: T\d | → | (?i:
    and | can | depends? | must | blocks | requires | is | was | were
    | removed | dropped | merged | moved | skipped | deferred | reserved
)\b )"""
_PARALLEL = r"""
    (\*\*|`|) (?: \\?\[[ ]?[Pp][ ]?\\?\] | \(P\) ) \1  # **[P]**
    | (?<=\[)P,[ ]?(?=US\d)  # in [P, US1]
    | \[P(?=[ ](?:\[|[A-Z][a-z])) | (?<=\d[ ])P(?:\]|(?=[ ][A-Z\[]))  # a bracket is lost
"""

STANDARD = Dialect(
    id=r"""(?:T|t(?=\d{3})) -?\d{1,6}+ (?>(?:\.\d{1,4})*) (?>(?:[A-Za-z]\d?)?)  # T012, T1.2, T012a
        (?>(?:-[A-Z0-9]{1,12}\b | -[a-z]\b)?) (?!\w)  # T012-API
    """,
    tags=r"(?:\[(?:P|US\d++)\][ ]?+){0,2}",
    parallel=_PARALLEL,
    is_bare_task=lambda name, words: len(name) > 3 and not re.match(_NOTE, words),
)
OTHER_IDS = STANDARD._replace(
    id=r"""(?:
        (?!(?:US|N?FR|SC|P)-?\d++(?![-.]\w))  # a story, a requirement or a priority
        (?:[A-Z][A-Z0-9]{0,7}+-){0,3} [A-Z]{0,8}+ (?<=[A-Z-]) \d{1,6}+  # TASK-012, US1-T3, A1
        | (?<=Task[ ])\d{1,6}+
        | (?<!\#[ ]) (?:0\d{1,5}+ | \d{1,6}+(?=[.:)]))  # 012 or 1.2, unless it numbers a heading
    ) (?>(?:\.\d{1,4})*) [a-z]?+ (?!\w)""",
    is_bare_task=lambda name, words: "[P]" in words or name.startswith("TASK"),
    every_box=True,
)

# An id inside a sentence, where the `-T014` of `T012-T014` is no suffix.
REFERENCES = {
    STANDARD: r"""
        (?:T|t(?=\d{3})) -?\d{1,6}+ (?>(?:\.\d{1,4})*) [a-z]?+  # T012, T1.2 or T012a
        (?>(?:-(?!T\d)[A-Z]{1,12}\b)?) (?![A-Za-z0-9_])  # T012-API
    """,
    OTHER_IDS: r"""
        (?>(?:US\d{1,3}-)?) (?:[A-Z]{1,8}+-?){0,3} \d{1,6}+ (?>(?:\.\d{1,4})*) [a-z]?+
        (?![A-Za-z0-9_])
    """,
}
