"""Durations such as `90s`, `1h30m` and `2 min`."""

import re

_SECONDS = {"ms": 0.001, "s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = r"""
    \s* ([0-9]{1,9} (?:\.[0-9]{1,9})?)      # 1.5
    \s* (ms | s(?:ec(?:ond)?s?)? | m(?:in(?:ute)?s?)? | h(?:(?:ou)?rs?)? | d(?:ays?)?)
"""


def seconds(value: object) -> float | None:
    """A duration in seconds, or None if the value is not one. A bare number is seconds."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value) if 0 <= value < 1e9 else None
    if not isinstance(value, str):
        return None
    text = value.strip().lower()
    if text.replace(".", "", 1).isdecimal():
        text += "s"
    if not re.fullmatch(f"(?:{_PART}){{1,5}}", text, re.VERBOSE):
        return None
    parts = re.findall(_PART, text, re.VERBOSE)
    return sum(float(n) * _SECONDS.get(unit, _SECONDS[unit[0]]) for n, unit in parts)


def spoken(duration: float) -> str:
    if duration < 60:
        return f"{round(duration, 1):g} s"
    if duration < 5400:
        return f"{round(duration / 60, 1):g} min"
    return f"{round(duration / 3600, 1):g} h"
