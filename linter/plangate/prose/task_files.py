"""The files that a task writes, in a plan that has only the task's words to tell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plangate.diagnostic import Span
from plangate.prose import paths
from plangate.prose.intent import Intent, intent
from plangate.prose.intent_words import ITEMS, PLACES, VERBS
from plangate.syntax.markdown import MARKER

# Where a task's opening words end: at a list, a blank line, a heading or a label.
_NOTES = rf"\n[ \t\r]*+(?:{MARKER}|[\n#]|\w+:)"
_FOLDER = r"""(?x)
    (?<![\w/.:-]) (\.?\w[\w.-]*+/ (?>(?:[\w.()\[\]-]++/)*))  # src/(shop)/
    (?![\w*{<(\[]|\.\w)  # with no file's name after it
"""
_WHERE = r"`?(?: \w+)? (?:at|in|inside|under) `?([^\s`/]*+/[^\s`]*+)"  # ` file in src/ui/`
_ONE_PART = r"""(?xi)
    \b(?:back-?end | front-?end | each)\b | ~/
    | \bfor[ ](?:the[ ])?[\w-]+[ ](?:service|package|app|module)\b  # for the billing service
"""
_FOR_A_PART = r"""(?xi) `?(?:[ ]files?)?[ ]for[ ] (?:
    the\b | \S++(?![ ]\w)  # for the worker, or for billing
    | (?:\S++[ ]){0,2}  # for all mobile clients
      (?:service|package|app|module|client|server|worker|api|web|mobile|project)s?\b
)"""
_SAME_FILE = r"""(?x)
    (?: \b(?:in|to)\s+(?:the\s+)?same\s+(?:test\s+)?file\b  # in the same test file
      | (?:\(same[ ]file | \bFiles?\**:\**[ ][Ss]ame) (?=[ ]as[ ][A-Z][A-Z-]*\d)  # as T012
    ) (?:[ ]as[ ](?P<id>[A-Z][A-Z-]*\d\w*))?
"""
_MAY_BE_A_FILE = r"""(?x) (?<![\w/.@-]) (?:
    @\.?\w[\w./\[\]-]*\.[A-Za-z]\w*+  # @src/a.py, as an agent is shown a file
    | (?:[\w.-]{1,60}+/){0,9}? (?:
        (?:bin|scripts|libexec|\.husky|\.githooks) / [\w-]{1,60}+  # bin/deploy
        | (?:Gem|Proc|Rake|Pod|[Jj]ust|Jenkins|Caddy|Vagrant)file | CODEOWNERS
    )
) (?![\w/*{<-]|\.\w)"""
_CUES = ("@", "bin/", "scripts/", "libexec/", ".husky/", ".githooks/", "file", "CODEOWNERS")
# In "Verify email on signup in", the product is to verify. A check of the work states a fact.
_VERIFIES = r"(?i)\W*+(?:verify|check|confirm) (?:[\w-]++ ){1,6}in `?$"
_STATES = r"(?i)\b(?:that|is|are|all|no|has|have|works?|pass(?:es)?|exists?|existing|\w+ly)\b"


class TaskFile(NamedTuple):
    text: str
    span: Span
    sure: bool


def written(text: str, references: str) -> Iterator[TaskFile]:
    """The files that a task may write. If none is plainly changed, the first "placed" is sure.

    A file that matches the pattern `references` counts only where it is plainly changed.
    """
    judged = [(span, _intent(text, span, references)) for span in _names(text)]
    lacks_file = all(wanted != "changed" for _, wanted in judged)
    notes = re.search(_NOTES, text) if "\n" in text else None
    last = len(text)  # the end of the last sure name
    for (start, end), wanted in judged:
        is_listed = 0 <= start - last < 40 and re.fullmatch(r"(?:[\W\d]|and)*", text[last:start])
        is_first = lacks_file and (not notes or start < notes.start() or _leads_line(text, start))
        sure = wanted == "changed" or (wanted == "placed" and bool(is_first or is_listed))
        if sure:
            lacks_file, last = False, end
        if wanted != "cited":
            yield TaskFile(paths.slashed(text[start:end]), (start, end), sure)


def same_file(text: str) -> tuple[Span, str] | None:
    """The span of words such as "in the same file as T012", and the id if they give one."""
    found = re.search(_SAME_FILE, text) if "same" in text.lower() else None
    return (found.span(), found["id"] or "") if found else None


def placed(text: str, file: TaskFile, is_at_root: bool) -> TaskFile | None:
    """Puts a bare file name in the folder that the task gives.

    The file is unsure if several may have its name. A pattern or an outside path gives None.
    """
    name, (start, end), _ = file
    before, after = text[max(0, start - 300) : start], text[end : end + 300]
    near = f"{before} {after}"
    where = re.match(_WHERE, after)
    if re.search(r"[*<{]", name) or (where and where[1].startswith(("~", "$"))):
        return None
    if where:
        folder = re.fullmatch(_FOLDER, where[1].removeprefix("./").rstrip("/.,") + "/")
        if folder and not paths.names(where[1]):
            return file._replace(text=folder[1] + name)
        return file._replace(sure=False)
    if is_setting(name) and re.search(_ONE_PART, near):
        return file._replace(sure=False)
    if is_at_root and (name == "README.md" or not paths.is_common(name)):
        return file
    is_one_of_many = paths.is_common(name) or (is_setting(name) and _is_qualified(before, after))
    return file._replace(sure=False) if is_one_of_many or re.search(_FOLDER, near) else file


def is_setting(name: str) -> bool:
    """Whether each package of a project may have its own file of this name."""
    return bool(re.search(r"^\.|file$|config\.|\.(?:json|toml|ya?ml|txt|mod|md)$", name))


def _names(text: str) -> list[Span]:
    """The names of files, with those such as `bin/deploy` that may be folders or packages."""
    spans = paths.names(text)
    for cue in _CUES:  # far quicker than the pattern, which few tasks need
        if cue in text:
            return sorted({*spans, *(found.span() for found in re.finditer(_MAY_BE_A_FILE, text))})
    return spans


def _intent(text: str, span: Span, references: str) -> Intent:
    wanted = intent(text, *span)
    if wanted == "cited" and span[0] < 200:
        before, name = text[: span[0]], text[span[0] : span[1]]
        if re.match(_VERIFIES, before) and not re.search(_STATES, before) and not is_setting(name):
            wanted = "named"
    is_reference = wanted != "changed" and re.search(references, text[span[0] : span[1]])
    return "cited" if is_reference else wanted


def _leads_line(text: str, start: int) -> bool:
    return bool(re.search(r"\n(?:\W|in\b)*$", text[max(0, start - 30) : start]))


def _is_qualified(before: str, after: str) -> bool:
    """Whether words say which such file is meant: "the worker Dockerfile", "… for the worker"."""
    word = re.search(r"(\w+) `?$", before[-30:])
    is_plain = not word or any(word[1].lower() in kind for kind in (VERBS, PLACES, ITEMS))
    if word and word[1].lower() in PLACES:  # "in vite.config.ts for smaller bundles" tells why
        return bool(re.match(_FOR_A_PART, after))
    return not is_plain or bool(re.match(r"`?(?: files?)? for ", after))
