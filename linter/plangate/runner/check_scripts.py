"""What a check does by name: the scripts that it runs, and whether it moves files."""

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from itertools import dropwhile

# Programs that run the files that they are given, as in `sh check.sh` and `pytest test_a.py`.
RUNS_FILES = re.compile(
    r"""(?x) (?:.*/)? (?: (?:ba|da|z)?sh | source | \. | python[\d.]* | node | deno | bun | tsx
    | ruby | perl | php | pytest | jest | vitest | mocha | playwright | bats | rspec )"""
)
_OWN_FOLDER = re.compile(r"\$\{?(?:PLANGATE_CHECKOUT|PWD)\}?\"?/")  # "$PWD"/
_PACKAGE_MANAGER = re.compile(r"\b(?:npm|pnpm|yarn|bun)\b")
# Words that may come before a program: `CI=1`, `timeout 60`, `if`.
_LEADING = re.compile(
    r"\w+=.*|\d+[smh]?|[!{]|do|elif|else|env|exec|if|then|time|timeout|until|while"
)
# Programs whose arguments are only patterns and data, even an argument like `sh` or `node`.
_ONLY_READS = re.compile(r"[ef]?grep|rg|ag|test|\[\[?|cmp|diff|echo|printf|ls|wc|jq")


def files(command: str) -> Iterator[str]:
    """The files that a command runs by name. `grep -q ok a.txt` runs none."""
    outer: list[str] = []  # the folders to go back to, as each subshell ends
    folder = ""
    for part in re.split(r"[;&|\n]+|([()])", _OWN_FOLDER.sub("", command)):
        if part == "(":
            outer.append(folder)
        elif part == ")" and outer:
            folder = outer.pop()
        # In `CI=1 timeout 60 ./check.sh`, the program is the last word.
        words = list(dropwhile(_LEADING.fullmatch, _words(part or "")))
        if words[:1] == ["cd"]:
            folder = posixpath.join(folder, *words[1:2])
        for word in _run_by(words):
            # A word may be a whole command, as in `sh -c 'sh check.sh'`.
            for name in (word, *word.split()):
                yield posixpath.join(folder, name.lstrip("<").partition("::")[0])


def moved(command: str) -> list[str]:
    """The arguments with which it moves, replaces or deletes files that may be the user's."""
    found = []
    for part in re.split(r"[;&|\n()]+|-c ['\"]", command):
        words = list(dropwhile(_LEADING.fullmatch, _words(re.sub(r"\d?>.*", "", part))))
        is_temporary = bool(words) and words[-1].startswith(("/tmp/", "$"))
        is_move = words[:1] in (["rm"], ["mv"], ["cp"]) and not is_temporary
        if is_move or words[:2] in (["git", "stash"], ["git", "checkout"], ["git", "restore"]):
            found += words[1:]
    return found


def package_scripts(command: str) -> list[str]:
    """The words that may name a script in `package.json`, as `test` does in `npm test`."""
    return _words(command) if _PACKAGE_MANAGER.search(command) else []


def defined_in(package_json: bytes) -> dict[str, object]:
    """The scripts of a `package.json`, or none if it cannot be read."""
    try:
        return dict(json.loads(package_json)["scripts"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return {}


def _run_by(words: list[str]) -> list[str]:
    """The words of one simple command that may name a file which it runs."""
    program = words[0] if words else ""
    if program == "make":
        return [*words, "Makefile", "GNUmakefile"]
    if RUNS_FILES.fullmatch(program):
        return words
    if not _ONLY_READS.fullmatch(program):
        for at, word in enumerate(words):  # as in `uv run pytest`; here `.` is only a folder
            if word not in (".", "source") and RUNS_FILES.fullmatch(word):
                return [program, *words[at:]]
    return words[:1]


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # the command was split inside quotes
        return re.findall(r"[^\s'\"]+", command)
