"""Whether a task's words ask for a file to be taken away."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

_REMOVES = r"""(?xi) \b (?:
    delet | remov | renam | mov(?:e|ing) | drop | retir | replac | migrat | convert | split
  | merg | consolidat | clean\ ?up | get\ rid | rm\b | mv\b )
"""
_FORBIDS = r"(?i)\b(?:not|never|without|keep|except)\b|n['’]t\b"
# The path only says where: "Remove the flag from a.py", but not "Delete all files in old/".
_PLACE = r"""(?xi)
    (?<!files\ ) (?<!everything\ ) (?<!migrate\ )
    \b (?: from | in | inside | into | to | with | under ) \ (?:the\ )? \W* $
"""
_SENTENCE_END = r"[.;!?]\s"
_LIST_ITEM = r"\s*(?:[-*+]|\d+[.)])\s"
_WORD = r"[\w@.*/-]*[\w*/]"
_FOLDER_WORD = r"(?i)\W+(?:folder|directory|package|module)\b"


def may_remove(text: str, name: str) -> bool:
    """Whether a line that names a file speaks of taking something away."""
    return any(name in line and re.search(_REMOVES, line) for line in text.splitlines())


def unasked(text: str, paths: Iterable[str]) -> list[str]:
    """The paths whose removal the text does not ask for, by their name or by a folder's."""
    names = set(_names(text.lower().replace("\\", "/")))
    return [path for path in paths if not any(_covers(name, path.lower()) for name in names)]


def _covers(name: str, path: str) -> bool:
    """A plain word such as "tests" is no folder, and a lone star names nothing."""
    pattern = "*/" + name.strip("/")
    is_folder = "/" in name and fnmatchcase(f"/{path}", f"{pattern}/*")
    return bool(name.strip("*./")) and (is_folder or fnmatchcase(f"/{path}", pattern))


def _names(text: str) -> Iterator[str]:
    """The words that may name what is to go."""
    for sentence in _removing_sentences(text):
        for word in re.finditer(_WORD, sentence):
            before = sentence[max(0, word.start() - 40) : word.start()]
            after = sentence[word.end() : word.end() + 20]
            if not re.search(_PLACE, before):
                name = word[0].removeprefix("./")
                yield f"{name}/" if re.match(_FOLDER_WORD, after) else name


def _removing_sentences(text: str) -> Iterator[str]:
    """Also the items of a list under a line such as "Delete these:"."""
    is_in_list = False
    for line in filter(str.strip, text.replace("**", "").splitlines()):
        is_in_list = is_in_list and bool(re.match(_LIST_ITEM, line))
        for sentence in re.split(_SENTENCE_END, line):
            allowed = re.split(_FORBIDS, sentence, maxsplit=1)[0]
            if is_in_list or re.search(_REMOVES, allowed):
                yield allowed
                is_in_list = is_in_list or allowed.rstrip().endswith(":")
