"""Find a criterion inside the list markup that it was copied with."""

import re

# Bullets, tick boxes, emphasis and labels such as "AC-2:".
_LEAD = re.compile(r"""(?:[^\w`"“'/.-]|- |(?<=\[)[xX]\]|\d+[.)] |[A-Z]{1,4}-?\d+[:.)]|#\d+ )*""")
_TRAIL = " \t\r\n.!?*_…。！✓✅"
_QUOTED = re.compile(r'["“][^"“”]*["”]')


def bounds(text: str) -> tuple[int, int]:
    """Leave out list markup, closing punctuation and quotation marks around the whole."""
    lead = _LEAD.match(text)
    start, end = lead.end() if lead else 0, len(text.rstrip(_TRAIL))
    if _QUOTED.fullmatch(text, start, end):
        return start + 1, len(text[: end - 1].rstrip(_TRAIL))
    return start, end
