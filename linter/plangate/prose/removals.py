"""Whether a task's words ask for a file to be taken away."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import pairwise

_REMOVES = r"""(?xi) (?<![\w/.-]) (?:  # a whole word, so not "dropdown" or "merge.py"
    delet | remov | renam | mov | dropp? | retir | replac | migrat | convert | splitt? | merg
  | consolidat | get\ rid\ of | rm | mv ) (?: e | e?s | ed | ing | (?:al|ion)\ of )? (?![./-]?\w)
"""
_FORBIDS = r"(?i)\b(?:not|never|without|keep|except)\b|n['’]t\b"
# Where the thing to remove ends: "Remove the flag from a.py", "Delete a.py and update b.py".
_OBJECT_END = r"""(?x)
    (?<!files) (?<!everything) (?<!migrate) (?<!rid) (?<!removal) (?<!deletion)
    [\s(] (?:
        from | in | inside | into | to | with | under | for | by | of | across | using | see
      | which | so | then | add | create | update | edit | fix | use ) \s
"""
_PASSIVE = r"\s(?:is|are|be)\s(?:\w+\s)?$"
_SENTENCE_END = r"[.;!?]\s"
_LIST_ITEM = r"\s*(?:[-*+]|\d+[.)])\s"
_WORD = r"[\w@.*/-]*[\w*/]"
_FOLDER_WORD = r"(?i)\W+(?:folder|directory|package|module)\b"
# A part that is named without its file. Not "Remove the Header component from the home page".
_WHOLE_PART = r"""(?x)  # delete the unused `header` component and its tests
    # Where an order starts, so not "add a delete button component".
    (?: ^[\W\d]* | [,:\]] \s | \b (?: then | also ) \s | (?<!drag) \s and \s )
    (?: delete | remove | drop | retire ) \s (?: the\s )?
    (?: (?: old | unused | legacy | deprecated ) \s )?
    [`<"']* (?P<name> \w[\w-]* ) [`>"'/\s]+ (?P<kind> component | module | script )
    (?= [\s.]*$ | , | \s and \s ) (?! .{0,200} \s (?: from | in | on ) \s )
"""


def may_remove(text: str, name: str) -> bool:
    """Whether a line that names the file also has a verb of removal."""
    return any(name in line and re.search(_REMOVES, line) for line in text.splitlines())


def unasked(text: str, paths: Iterable[str]) -> list[str]:
    """The paths whose removal the text does not ask for, by their name or by a folder's."""
    names = set(_names(text.lower().replace("\\", "/")))
    return [path for path in paths if not any(_covers(name, path.lower()) for name in names)]


def _covers(name: str, path: str) -> bool:
    """Whether a name from the text means the path, or a folder above it.

    Neither "tests" nor a route such as "/users" is a folder, and a lone star names nothing.
    """
    pattern = "*/" + name.strip("/")
    is_folder = "/" in name and not name.startswith("/") and fnmatchcase(f"/{path}", f"{pattern}/*")
    return bool(name.strip("*./")) and (is_folder or fnmatchcase(f"/{path}", pattern))


def _names(text: str) -> Iterator[str]:
    """The words that may name something to be removed."""
    for sentence in re.split(f"{_SENTENCE_END}|\n", text.replace("**", "")):
        part = re.search(_WHOLE_PART, sentence)
        if part and not re.search(_FORBIDS, sentence):
            yield f"{part['name']}.*"
            if part["kind"] != "script":  # "the test script" is not the folder test/
                yield f"{part['name']}/"
    for phrase in _objects(text):
        for word in re.finditer(_WORD, phrase):
            name, after = word[0].removeprefix("./"), phrase[word.end() : word.end() + 20]
            yield f"{name}/" if re.match(_FOLDER_WORD, after) else name


def _objects(text: str) -> Iterator[str]:
    """What each verb of removal acts on, and the items of a list under "Delete these:"."""
    is_in_list = False
    for line in filter(str.strip, text.replace("**", "").splitlines()):
        is_in_list = is_in_list and bool(re.match(_LIST_ITEM, line))
        for sentence in re.split(_SENTENCE_END, line):
            allowed = re.split(_FORBIDS, sentence, maxsplit=1)[0]
            verbs = list(re.finditer(_REMOVES, allowed))
            starts = [verb.start() for verb in verbs]
            if is_in_list or (verbs and _comes_last(verbs[0])):
                starts.insert(0, 0)
            for start, end in pairwise([*starts, len(allowed)]):
                yield re.split(_OBJECT_END, allowed[start:end], maxsplit=1)[0]
            is_in_list = is_in_list or (bool(verbs) and allowed.rstrip().endswith(":"))


def _comes_last(verb: re.Match[str]) -> bool:
    """Whether the verb follows its object: "a.py is deleted", not "a.py: delete the flag"."""
    before, after = verb.string[: verb.start()], verb.string[verb.end() :]
    return bool(re.search(_PASSIVE, before)) or not re.search(r"\w", after)
