"""Compares a task's change with its scope, and decides whether to hold it for a person's review."""

import os
import posixpath
from collections.abc import Collection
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
from plangate.runner import changed_tests, check_scripts
from plangate.runner.partial_paths import may_stand_for
from plangate.runner.process import shown
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.snapshot import LARGE, names_files
from plangate.runner.trees.store import Snapshot
from plangate.syntax.text import fold

_PLACEHOLDERS = (".gitkeep", ".keep")
_UNASKED = "deletes {}, which its text does not ask for"


class ScopeResult(NamedTuple):
    inside: list[str]  # the paths that show that the task was worked on
    outside: list[str]
    hold: str  # why the change may not land unless a person accepts it
    tests: list[str]  # tests weakened, or changed outside the scope; a pass then proves nothing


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
        self._scripts = {self._key(word) for check in checks for word in check_scripts.files(check)}
        self._script_names = {
            name for check in checks for name in check_scripts.package_scripts(check)
        }
        briefs = [table[key] for key in ("worker_brief", "validator_brief") if key in table]
        self._settings = [self._key(path) for path in (os.path.dirname(config.PATH), *briefs)]
        self._areas: dict[str, list[Area]] = {}
        for area in self._selection.scopes.areas.values():
            for name in owners(area.claims):
                self._areas.setdefault(name, []).append(area)

    def without_plan(self, node: Node, change: Change) -> Change:
        """The change without the plan's files, except for notes that the task's scope names."""
        return {
            path: step
            for path, step in change.items()
            if not self._selection.is_plan(path)
            or (path not in self._task_files and any(map(names_files, self._covering(node, path))))
        }

    def in_checkout(self, node: Node, whole: Change) -> Change:
        """The task's change when it has no workspace. Deleted plan files count, for `undo`."""
        deleted = {path: step for path, step in whole.items() if not step[1]}
        return self.without_plan(node, whole) | deleted

    def judge(self, node: Node, change: Change, large: Collection[str] = ()) -> ScopeResult:
        """Sorts the changed paths by scope. With no file list, all but checks are in scope."""
        covered = [path for path in change if self.covers(node, path)]
        claimed = covered + [self._prefix + area.real for area in self._areas.get(node.id, ())]
        unclaimed = sorted(change.keys() - set(covered))
        inside = [path for path in covered if self._shows_work(node, path)]
        outside = [
            path
            for path in unclaimed
            if not self._is_exempt(path) and not any(is_lock_of(path, each) for each in claimed)
        ]
        weakened = [path for path in inside + outside if self._weakens_test(path, *change[path])]
        touched = [path for path in outside if self._touches_tests(path, *change[path])]
        tests = sorted({*weakened, *touched})
        if lists_files(node):
            deleted = [path for path in outside if not change[path][1]]
        else:
            inside += outside
            deleted = self._unasked_deletions(node, change, set(inside))
            gone = [path for path in weakened if not change[path][1]]
            asked_for = set(gone) - set(removals.unasked(_text(node), gone))
            outside = [path for path in weakened if path not in asked_for]
        hold = self._scope_problem(node, change, unclaimed, deleted)
        hold = hold or self._guess_problem(node, change, covered)
        return ScopeResult(inside, outside, hold or self._content_problem(change, large), tests)

    def _unasked_deletions(self, node: Node, change: Change, counted: set[str]) -> list[str]:
        """The paths in `counted` that are deleted although the task does not ask for it."""
        deleted = [path for path in self._checkout.store.deleted(change) if path in counted]
        lost = [path for path in deleted if not path.endswith(_PLACEHOLDERS)]
        return removals.unasked(_text(node), lost) if lost else []

    def _touches_tests(self, path: str, before: str, after: str) -> bool:
        old = self._read(before) if before else None
        return changed_tests.touches(path, old, self._read(after))

    def _weakens_test(self, path: str, before: str, after: str) -> bool:
        """Whether the edit weakens a test file, or deletes it or moves it, perhaps out of reach."""
        if path.endswith(_PLACEHOLDERS) or not self._touches_tests(path, before, after):
            return False
        return not after or changed_tests.weakens(self._read(before), self._read(after))

    def _scope_problem(
        self, node: Node, change: Change, unclaimed: list[str], deleted: list[str]
    ) -> str:
        """Why the change is held for going beyond the task's scope, or ""."""
        settings = [p for p in change if self._is_setting(p) and not self._covering(node, p)]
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

    def _guess_problem(self, node: Node, change: Change, covered: list[str]) -> str:
        """Why the change is held for deleting a file that is only guessed to be its own, or ""."""
        guessed = {p for p in covered if not change[p][1] and self._is_guessed(node, p)}
        guessed = {p for p in guessed if not removals.may_remove(_text(node), p.split("/")[-1])}
        deleted = self._unasked_deletions(node, change, guessed) if guessed else []
        return f"it {_UNASKED.format(self._named(deleted))}" if deleted else ""

    def _is_guessed(self, node: Node, path: str) -> bool:
        """Whether the task's scope covers the path, but only by entries that prose hints at."""
        claims = [claim for area in self._covering(node, path) for claim in area.claims]
        own = [(field, index) for owner, field, index in claims if owner.id == node.id]
        return bool(own) and all(field == "scope" and at in node.guessed for field, at in own)

    def _content_problem(self, change: Change, large: Collection[str]) -> str:
        """Why the change is held even inside the scope, or ""."""
        marked = [path for path, step in change.items() if self._gains_markers(*step)]
        if marked:
            return f"it leaves conflict markers in {self._named(marked)}"
        too_large = [path for path in large if path in change]
        if too_large:
            return f"it creates {self._named(too_large)}, which is over {LARGE >> 20} MiB"
        return ""

    def covers(self, node: Node, path: str) -> bool:
        if self._covering(node, path):
            return True
        areas = self._areas.get(node.id, ()) if self._is_prose else ()
        # Prose may shorten a path. One that has a folder and existed at the start is complete.
        partial = [a for a in areas if not a.exists or "/" not in a.path or a.kind == "glob"]
        return any(may_stand_for(area.path, path.removeprefix(self._prefix)) for area in partial)

    def covers_or_mentions(self, node: Node, path: str) -> bool:
        """Whether the scope covers the path or the task's text names it, as in "Create .env"."""
        name = path.removeprefix(self._prefix)
        return self.covers(node, path) or ("." in name and name in _text(node))

    def edited_in_checkout(self, node: Node, base: Snapshot) -> list[str]:
        """The files in the task's scope that have changed in the checkout since a snapshot."""
        paths = [self._prefix + a.real for a in self._areas.get(node.id, ()) if a.kind == "file"]
        return [path for path in paths if self._checkout.current(path) != base.get(path, "")]

    def _covering(self, node: Node, path: str) -> list[Area]:
        """The entries of the task's scope that cover the path."""
        own = self._areas.get(node.id, ())
        return [area for area in self._selection.areas(path) if area in own]

    def _read(self, entry: str) -> bytes:
        return self._checkout.store.read(entry) if entry else b""

    def _gains_markers(self, before: str, after: str) -> bool:
        return _has_markers(self._read(after)) and not _has_markers(self._read(before))

    def _is_setting(self, path: str) -> bool:
        return any(within(fold(path), own) for own in self._settings)

    def _is_check(self, path: str, change: Change) -> bool:
        """Whether the change edits a script that a check runs, or its entry in `package.json`."""
        if path.rpartition("/")[2] == "package.json" and self._script_names:
            before, after = (check_scripts.defined_in(self._read(each)) for each in change[path])
            return any(before[name] != after.get(name) for name in self._script_names & set(before))
        return fold(path) in self._scripts

    def _shows_work(self, node: Node, path: str) -> bool:
        """Whether the path counts as work. A lock or exempt file must be named in the scope."""
        is_by_product = self._is_exempt(path) or fold(path.rpartition("/")[2]) in LOCK_NAMES
        return not is_by_product or any(map(names_files, self._covering(node, path)))

    def _is_exempt(self, path: str) -> bool:
        return bool(self._exempt and self._exempt(fold(path.removeprefix(self._prefix))))

    def _key(self, path: str) -> str:
        return fold(posixpath.normpath(self._prefix + path.replace("\\", "/")))

    def _named(self, paths: list[str]) -> str:
        return self._checkout.named(paths, 4)


def lists_files(node: Node) -> bool:
    """Whether the task lists its files explicitly. Paths guessed from prose do not count."""
    stated = (path for at, path in enumerate(node.scope) if at not in node.guessed)
    return any(stated) or bool(node.new_files)


def _text(node: Node) -> str:
    return "\n".join([node.title, node.text or node.description, *node.criteria])


def _has_markers(data: bytes) -> bool:
    text = b"\n" + data
    return b"\n<<<<<<< " in text and b"\n>>>>>>> " in text
