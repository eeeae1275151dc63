"""Separates the paths of a scope entry from the words that people write around them."""

import re

_MOST_NOTES = 8  # after one path
_EXTENSION = r"(?:\.[A-Za-z]\w*+|Dockerfile|Makefile)"
_QUOTES = "`\"'“”‘’ \t\u200b\ufeff"
_OPENING = r"""(?x)
    [-+•]\s++  # not every list marker, since `*` is a glob and `1. Intro.md` a name
    | (?:\([\w ]++\) | \[[\w ]++\] | \w[\w ]{1,20}:(?=\s++\S*[/.]))\s++  # (new) a.py, Test: a.py
    # "edit a.py". `Create Account/View.swift` is a path, so no capital may follow.
    | (?i:new|create|add|modify|edit|update|delete|remove|rename|move|all\ files\ in|everything\ in)
      \ (?=[a-z`.]\S*[/.])
    | (?:NEW|CREATE|MODIFY|EDIT|UPDATE|DELETE)[ ]"""
# In each, the group is the note.
_CLOSINGS = (
    r"(?<!\s)(\s++(?:\((?>(?:[^()]|\([^()]*+\))*)\)|\[[^\[\]]*+\]))$",  # a.py (new)
    # `Part 1 - Intro.md` is a name; `intro.md - rewrite` is a name and a note.
    rf"(?:{_EXTENSION}|[/*`)])((?::|\s++(?:[-–—#]|--|//))\s.*)",
    rf"""(?x){_EXTENSION}(
        [:\#—（][^/]*+$ | \([^/.]*+$ | [.,;]$  # a.py:main, a.py(new)
        | \s(?!.*(?:/|{_EXTENSION}$)).*  # words that lead to no further name
    )""",
    r"(?<=\w)(:\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?)$",  # bin/run:10-20
)
_BETWEEN = r"[,;]\s*+|\s(?:and|to|[+&|→]|[-=]>)\s|\s(?=[a-z.][\w.-]*+/)"
_WHOLE = rf"\S*(?:{_EXTENSION}|[/*}}])"  # unlike the `ios/My` of `ios/My App/Main.swift`
_NEW = r"""(?xi)\W*+(?:
    (?:(?:to\ )?(?:be\ )?created?|tạo|(?:tạo\ |file\ |tệp\ )?mới)(?:\ if\ \w+)?  # create if missing
    | new(?:\ (?:file|folder|dir|directory|module|component|test|page|migration)s?)?
    )(?!\ ?\w)  # but not "new endpoint", which goes in an old file"""


def parted(text: str) -> list[tuple[str, bool]]:
    """Each path, with forward slashes and no quotes, and whether its note calls it new.

    Several paths in one entry each count, or the later ones would go unguarded.
    """
    text = text.strip()
    if usual := re.fullmatch(r"([\w*/.-]*[\w*/])( \([\w ]++\))", text):  # src/a.py (edit)
        return [(usual[1], _says_new(usual[2]))]
    opening = re.match(_OPENING, text)
    label = opening[0] if opening else ""
    rest = re.sub(r"^\[[^\[\]]*+\]\(([^()\s]++)\)", r"\1", text[len(label) :])  # a link
    parts = _listed(rest) or [_split(rest)]
    return [(path, _says_new(label) or _says_new(note)) for path, note in parts]


def _says_new(note: str) -> bool:
    return bool(re.match(_NEW, note))


def _listed(text: str) -> list[tuple[str, str]]:
    """The path and note of each item, if the text lists several paths, and otherwise nothing.

    After a comma, a folder with no closing slash counts as a path too.
    """
    for between, whole in ((r"[,;]\s++", r"\S*(?:\.\w+|/\S*)"), (_BETWEEN, _WHOLE)):
        pieces = re.split(rf"(?:{between})(?![^(){{}}]*+[)}}])", text)
        parts = [_split(piece) for piece in pieces if piece.strip()]
        if len(parts) > 1 and all(re.fullmatch(whole, path) for path, _ in parts):
            return parts
    return []


def _split(text: str) -> tuple[str, str]:
    """One path, and the notes that follow it."""
    path, note = text.strip(), ""
    if path.startswith("`") and path.count("`") == 2:
        _, path, note = path.split("`")
    path = re.sub(r"\\(?=[\[(][^\\/]*\\[\])])|\\(?=[\])])", "", path)  # a glob-escaped bracket
    path = path.replace("\\", "/")
    for _ in range(_MOST_NOTES):
        found = next(filter(None, (re.search(closing, path) for closing in _CLOSINGS)), None)
        if not found:
            break
        path, note = path[: found.start(1)], found[1] + note
    return path.strip(_QUOTES), note
