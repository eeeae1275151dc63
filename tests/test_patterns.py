"""What holds for every regular expression in the source."""

import re

from tests.support import ROOT

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{+[\d,]+\}+)\+")


def test_the_search_sees_a_possessive_group():
    assert POSSESSIVE_GROUP.search("(?:ab?c)*+")
    assert not POSSESSIVE_GROUP.search(r"(?>(?:ab?c)*)[a-z]*+\)*+")


def test_no_group_is_possessive():
    """CPython before 3.11.5 matches `(?:x)*+` wrongly. `(?>(?:x)*)` is right everywhere."""
    found = [
        f"{path.relative_to(ROOT)}:{number}"
        for path in (ROOT / "linter").rglob("*.py")
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if POSSESSIVE_GROUP.search(line)
    ]
    assert found == []
