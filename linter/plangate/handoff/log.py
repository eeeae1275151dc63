"""The part of a job's log that shows why a step failed."""

import re

from plangate.syntax.redact import MASK, redact

_LINES = 30
_WIDTH = 300
_STAMP = re.compile(r"\ufeff?(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.\d+)?Z ?")
# A colour code such as `ESC [31m`, or a title or link such as `ESC ]0;build BEL`.
_ESCAPE = r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b\n]*+(?:\x07|\x1b\\))"
_WORD = r"""[^\s"'`()\[\]{}<>,;:=|]+"""
# What makes a word neither language nor a small number.
_OPAQUE = r"""(?x)
      \d{7}
    | [A-Za-z]{24}
    | (?<![^\W_]) (?=[^\W_]{7}) (?=[^\W\d_]*+\d) \d*+[^\W\d_]   # hunter2, 9f8e7d6c
    | (?:[A-Z]++[a-z]{1,2}+){3}                                 # qXvTzLmW
    | [^\W_] [!#$%^&*+~?] \w*\d | \d [!#$^&*] | \w@[A-Za-z]++\d   # Tr&b4, p@ss1
    | (?:[^\W_]{4}-){2} (?<!\D{10}) [^\W_]{4}                     # AB12-CD34-EF56"""
# DEPLOY_PIN=opal, but not RUST_BACKTRACE=1
_ASSIGNED = r"""\b([A-Z][A-Z0-9_]{2,}+=)(?![=\s]|[01](?![^\s`]))(?:"[^"]*+"|'[^']*+'|\S+)"""
_READABLE = r"(?i)[aeiouy]|html|http|xml|sql|csv|pdf|jwt|^db$"  # a word, or a common abbreviation
_FILE_OR_ERROR = r"(?:\.[a-z]{1,5}|Error|Exception)$"


def excerpt(log: str, step_end: str, token: str) -> list[str]:
    """The lines up to the step's last error. The log itself ends with the clean-up steps."""
    # Mask secrets before cutting the log, and after removing colour codes that could split them.
    lines = redact(re.sub(_ESCAPE, "", log), token).split("\n")
    stamped = [_split(line) for line in lines]
    errors = [at for at, (_, text) in enumerate(stamped) if text.startswith("##[error]")]
    end_time = step_end[: len("2024-01-31T12:00:00")]
    in_time = [at for at in errors if stamped[at][0] <= end_time]
    end = (in_time or errors or [len(lines)])[-1]
    texts = _after_header([text for _, text in stamped[: end + 1]])
    shown = [text for text in texts if text.strip() and text != "##[endgroup]"]
    return [_plain(text) for text in shown[-_LINES:]]


def for_issue(line: str) -> str:
    """The line with only plain words and small numbers, since a secret may have any shape.

    An issue is mailed, indexed and kept for good, which a job's log is not.
    """
    line = re.sub(_ASSIGNED, rf"\1{MASK}", line)
    return re.sub(_WORD, lambda word: _unless_opaque(word[0]), line)


def _unless_opaque(word: str) -> str:
    if re.search(_FILE_OR_ERROR, word):  # its other parts still say what failed, and where
        return re.sub(r"[^/.]+", lambda part: MASK if _is_opaque(part[0]) else part[0], word)
    return MASK if _is_opaque(word) else word


def _is_opaque(word: str) -> bool:
    """A name in camel case, such as a test's, is judged by each of the words that it joins."""
    for letters in re.findall(r"(?<![^\W_])[A-Za-z]{8,}+(?![^\W_])", word):
        parts = re.split(r"(?<=[a-z])(?=[A-Z])", letters)
        is_readable = all(re.search(_READABLE, part) for part in parts)
        has_few_capitals = 3 * sum(map(str.isupper, letters)) <= len(letters)
        if is_readable and has_few_capitals:
            word = word.replace(letters, " ".join(parts))
        elif not is_readable and not has_few_capitals and len(parts) > 1:
            return True  # random letters
    return bool(re.search(_OPAQUE, word))


def _split(line: str) -> tuple[str, str]:
    stamp = _STAMP.match(line)
    return (stamp[1], line[stamp.end() :].rstrip()) if stamp else ("", line.rstrip())


def _after_header(texts: list[str]) -> list[str]:
    """The lines after the step's opening group, which lists its environment."""
    starts = [at for at, text in enumerate(texts) if text.startswith("##[group]Run ")]
    if starts and "##[endgroup]" in texts[starts[-1] :]:
        return texts[texts.index("##[endgroup]", starts[-1]) + 1 :]
    return texts


def _plain(text: str) -> str:
    text = text.rpartition("\r")[2].expandtabs(4)  # a progress bar's last state
    text = re.sub(r"^##\[(error|warning)\]", r"\1: ", text).removeprefix("##[group]")
    return text if len(text) <= _WIDTH else text[: _WIDTH - 1] + "…"
