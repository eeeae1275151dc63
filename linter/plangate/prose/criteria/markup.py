"""Find a criterion inside the list markup that it was copied with."""

import re

from plangate.syntax.markdown import BOX, BULLET

# All that stands before the words in "- [x] **AC-2:** Login works".
_LEAD = re.compile(
    rf"""(?: {BULLET} | {BOX}
           | [A-Z]{{1,4}} -? \d+ [:.)] | \# \d+ [ ]  # a label
           | [^\w`"“'/.-]                            # emphasis, spaces and pictures
         )*""",
    re.VERBOSE,
)
_TRAIL = " \t\r\n.!?*_…。！✓✅"
_QUOTED = re.compile(r'["“][^"“”]*["”]')


def bounds(text: str) -> tuple[int, int]:
    """Return the criterion's span, without list markup, closing punctuation or outer quotes."""
    lead = _LEAD.match(text)
    start, end = lead.end() if lead else 0, len(text.rstrip(_TRAIL))
    if _QUOTED.fullmatch(text, start, end):
        return start + 1, len(text[: end - 1].rstrip(_TRAIL))
    return start, end
