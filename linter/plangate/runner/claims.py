"""Sets a task's change against its scope: what is proof, what is only named, what holds it."""

import json
import os
import posixpath
import re
import shlex
from collections.abc import Collection, Iterator
from itertools import dropwhile
from typing import NamedTuple

from plangate.core.model import Node, Plan
from plangate.core.resources import LOCK_NAMES, is_lock_of
from plangate.core.scopes import Area, owners
from plangate.journal.history import Change
from plangate.project import config
from plangate.project.files import within
from plangate.project.gitignore import matcher
from plangate.project.project import Project
from plangate.prose import removals
from plangate.runner import changed_tests
from plangate.runner.commands import RUNS_FILES
from plangate.runner.partial_paths import may_stand_for
from plangate.runner.process import shown
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.snapshot import LARGE, names_files
from plangate.runner.trees.store import Snapshot
from plangate.syntax.text import fold

_PLACEHOLDERS = (".gitkeep", ".keep")
_UNASKED = "deletes {}, which its text does not ask for"
_OWN_FOLDER = re.compile(r"\$\{?(?:PLANGATE_CHECKOUT|PWD)\}?\"?/")
_RUNS_SCRIPTS = re.compile(r"\b(?:npm|pnpm|yarn|bun)\b")
_LEADING = re.compile(
    r"\w+=.*|\d+[smh]?|[!{]|do|elif|else|env|exec|if|then|time|timeout|until|while"
)
# Their arguments are patterns and data, even one that reads `sh` or `node`.
_ONLY_READS = re.compile(r"[ef]?grep|rg|ag|test|\[\[?|cmp|diff|echo|printf|ls|wc|jq")


class Claimed(NamedTuple):
    inside: list[str]
    outside: list[str]
    hold: str  # why the change may not land unless a person accepts it
    tests: list[str]  # those that it changes outside its scope, so that a check proves nothing


class Claims:
    def __init__(self, project: Project, plan: Plan, checkout: Checkout) -> None:
        self._checkout = checkout
        self._selection = checkout.selection
        self._prefix = prefix = checkout.selection.prefix
        self._is_prose = plan.format.scope_is_prose
        self._task_files = {prefix + node.path for node in plan.nodes}
        table = project.config.run
        exempt = [fold(line.replace("\\", "/")) for line in table.get("exempt", ())]
        self._exempt = matcher(exempt) if exempt else None
        checks = {shown(table.get("verify", "")), *(node.verify for node in plan.nodes)}
        self._scripts = {self._key(word) for check in checks for word in _scripts(check)}
        self._script_names = {
            word for check in checks if _RUNS_SCRIPTS.search(check) for word in _words(check)
        }
        briefs = [table[key] for key in ("worker_brief", "validator_brief") if key in table]
        self._settings = [self._key(path) for path in (os.path.dirname(config.PATH), *briefs)]
        self._areas: dict[str, list[Area]] = {}
        for area in self._selection.scopes.areas.values():
            for name in owners(area.claims):
                self._areas.setdefault(name, []).append(area)

    def without_plan(self, node: Node, change: Change) -> Change:
        """The plan's files never land, but a note beside it does where the scope names it."""
        return {
            path: step
            for path, step in change.items()
            if not self._selection.is_plan(path)
            or (path not in self._task_files and any(map(names_files, self._own(node, path))))
        }

    def in_checkout(self, node: Node, whole: Change) -> Change:
        """With no workspace, a plan's file that was deleted counts too, so `undo` restores it."""
        deleted = {path: step for path, step in whole.items() if not step[1]}
        return self.without_plan(node, whole) | deleted

    def sort(self, node: Node, change: Change, large: Collection[str] = ()) -> Claimed:
        """A task that lists no files may add and edit any, except those that judge it."""
        covered = [path for path in change if self.covers(node, path)]
        claimed = covered + [self._prefix + area.real for area in self._areas.get(node.id, ())]
        unclaimed = sorted(change.keys() - set(covered))
        inside = [path for path in covered if self._is_proof(node, path)]
        outside = [
            path
            for path in unclaimed
            if not self._is_exempt(path) and not any(is_lock_of(path, each) for each in claimed)
        ]
        tests = [path for path in outside if self._touches_tests(path, *change[path])]
        if lists_files(node):
            deleted = [path for path in outside if not change[path][1]]
        else:
            deleted = self._unasked_deletions(node, change, {*inside, *outside})
            weakened = [path for path in tests if self._weakens_test(*change[path])]
            inside, outside = inside + outside, weakened
        hold = self._overreach(node, change, unclaimed, deleted) or self._unfit(change, large)
        return Claimed(inside, outside, hold, tests)

    def _unasked_deletions(self, node: Node, change: Change, counted: set[str]) -> list[str]:
        """Of the counted paths, those that go although the task's words do not ask for it."""
        deleted = [path for path in self._checkout.store.deleted(change) if path in counted]
        lost = [path for path in deleted if not path.endswith(_PLACEHOLDERS)]
        text = "\n".join([node.title, node.text or node.description, *node.criteria])
        return removals.unasked(text, lost) if lost else []

    def _touches_tests(self, path: str, before: str, after: str) -> bool:
        read = self._checkout.store.read
        old = read(before) if before else None
        return changed_tests.touches(path, old, read(after) if after else b"")

    def _weakens_test(self, before: str, after: str) -> bool:
        read = self._checkout.store.read
        return bool(before and after) and changed_tests.weakens(read(before), read(after))

    def _overreach(
        self, node: Node, change: Change, unclaimed: list[str], deleted: list[str]
    ) -> str:
        """Why the change is held for what it does beyond the task's scope, if it is."""
        settings = [p for p in change if self._is_setting(p) and not self._own(node, p)]
        reasons = {
            "deletes {}" if lists_files(node) else _UNASKED: deleted,
            "changes plangate's configuration, {}": settings,
            "changes {}, which a check runs": [p for p in unclaimed if self._is_check(p, change)],
        }
        found = [text.format(self._named(paths)) for text, paths in reasons.items() if paths]
        if not found:
            return ""
        where = "outside its scope, " if lists_files(node) else ""
        return f"{where}it {' and '.join(found)}"

    def _unfit(self, change: Change, large: Collection[str]) -> str:
        """Why the change is held wherever its files are, if it is."""
        marked = [path for path, step in change.items() if self._gains_markers(*step)]
        if marked:
            return f"it leaves conflict markers in {self._named(marked)}"
        too_large = [path for path in large if path in change]
        if too_large:
            return f"it creates {self._named(too_large)}, which is over {LARGE >> 20} MiB"
        return ""

    def covers(self, node: Node, path: str) -> bool:
        if self._own(node, path):
            return True
        areas = self._areas.get(node.id, ()) if self._is_prose else ()
        # A path that has a folder, and was there at the start, is whole.
        partial = [a for a in areas if not a.exists or "/" not in a.path or a.kind == "glob"]
        return any(may_stand_for(area.path, path.removeprefix(self._prefix)) for area in partial)

    def edited_in_checkout(self, node: Node, base: Snapshot) -> list[str]:
        """The files of its scope that have changed in the checkout since a snapshot."""
        paths = [self._prefix + a.real for a in self._areas.get(node.id, ()) if a.kind == "file"]
        return [path for path in paths if self._checkout.current(path) != base.get(path, "")]

    def _own(self, node: Node, path: str) -> list[Area]:
        own = self._areas.get(node.id, ())
        return [area for area in self._selection.areas(path) if area in own]

    def _gains_markers(self, before: str, after: str) -> bool:
        read = self._checkout.store.read
        if not after or not _has_markers(read(after)):
            return False
        return not before or not _has_markers(read(before))

    def _is_setting(self, path: str) -> bool:
        return any(within(fold(path), own) for own in self._settings)

    def _is_check(self, path: str, change: Change) -> bool:
        """In a `package.json`, only the scripts that a check names count."""
        if path.rpartition("/")[2] == "package.json" and self._script_names:
            before, after = map(self._package_scripts, change[path])
            return any(before[name] != after.get(name) for name in self._script_names & set(before))
        return fold(path) in self._scripts

    def _package_scripts(self, entry: str) -> dict[str, object]:
        try:
            return dict(json.loads(self._checkout.store.read(entry))["scripts"]) if entry else {}
        except (ValueError, LookupError, TypeError, RecursionError):
            return {}

    def _is_proof(self, node: Node, path: str) -> bool:
        is_by_product = self._is_exempt(path) or fold(path.rpartition("/")[2]) in LOCK_NAMES
        return not is_by_product or any(map(names_files, self._own(node, path)))

    def _is_exempt(self, path: str) -> bool:
        return bool(self._exempt and self._exempt(fold(path.removeprefix(self._prefix))))

    def _key(self, path: str) -> str:
        return fold(posixpath.normpath(self._prefix + path.replace("\\", "/")))

    def _named(self, paths: list[str]) -> str:
        return self._checkout.named(paths, 4)


def lists_files(node: Node) -> bool:
    """Whether the task states its files, where prose might only hint at them."""
    stated = (path for at, path in enumerate(node.scope) if at not in node.guessed)
    return any(stated) or bool(node.new_files)


def _has_markers(data: bytes) -> bool:
    text = b"\n" + data
    return b"\n<<<<<<< " in text and b"\n>>>>>>> " in text


def _scripts(command: str) -> Iterator[str]:
    """The files that a command runs by name. It only reads those of `grep -q ok a.txt`."""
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


def _run_by(words: list[str]) -> list[str]:
    """The words of one simple command that may name a file which it runs."""
    program = words[0] if words else ""
    if program == "make":
        return [*words, "Makefile", "GNUmakefile"]
    if RUNS_FILES.fullmatch(program):
        return words
    if not _ONLY_READS.fullmatch(program):
        for at, word in enumerate(words):  # as in `uv run pytest`; a dot is only a folder there
            if word not in (".", "source") and RUNS_FILES.fullmatch(word):
                return [program, *words[at:]]
    return words[:1]


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:  # it was cut inside quotes
        return re.findall(r"[^\s'\"]+", command)
