"""Matches the shortened paths of prose, such as `models/user.py` for `src/shop/models/user.py`."""

from fnmatch import fnmatchcase

from plangate.syntax.text import fold


def may_stand_for(written: str, path: str) -> bool:
    """Whether the parts of `written` occur in `path`, in order. `written` may name a folder."""
    names = iter(fold(path).split("/"))
    return all(
        any(name == part or fnmatchcase(name, part) for name in names)
        for part in fold(written).split("/")
        if part != "**"
    )
