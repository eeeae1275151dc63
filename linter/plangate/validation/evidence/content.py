"""The code that was validated, and whether it is still the same.

That is the whole repository, or the project if it is in none. Files are read here and not by git,
which would run the repository's filters.
"""

import hashlib
import json
import os
import stat
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from plangate import journal
from plangate.core.context import Context
from plangate.project import config, files, git
from plangate.project.ignore import Ignores
from plangate.syntax.text import join
from plangate.validation.evidence import listing
from plangate.validation.evidence.file_names import BACKLOG, EVIDENCE
from plangate.validation.evidence.stamp import Stamp
from plangate.validation.manifests import MANIFESTS, has_manifests

# The validated files' checksums, so that a message can name those that changed. Never shared.
_LISTING = f"{journal.RUNS}/validated.json"
_NOT_COVERED = (f"/{EVIDENCE}/", f"/{BACKLOG}/", f"/{journal.RUNS}/", "/__pycache__/")


class Content(NamedTuple):
    """What a stamp keeps. Paths are from the top of the repository."""

    digest: str
    untracked: Collection[str] = ()  # the untracked files that the digest covers
    outputs: Collection[str] = ()  # untracked files that the run made or changed; not covered
    scripts: Collection[str] = ()  # the executable scripts, which must stay executable


class Difference(NamedTuple):
    stale: str = ""  # why the evidence is stale; empty if it is not
    later: Collection[str] = ()  # untracked files that came after the run


class Tree:
    """The checksums of the repository's files, taken when the object is made."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.top = Ignores(root).top
        self.is_repository = os.path.lexists(f"{self.top}/.git")
        self.git_error = ""  # why git would not list the tracked files
        self.tracked: set[str] = set()
        try:
            if self.is_repository:
                self.tracked.update(git.paths(self.top, "ls-files", "--recurse-submodules"))
        except git.GitError as error:
            self.git_error = str(error)
        present = sorted(filter(_is_covered, self.tracked.union(self._walk())))
        found = ((path, _checksum(f"{self.top}/{path}")) for path in present)
        self.checksums = {path: checksum for path, checksum in found if checksum}
        self._scripts = {path for path in self.checksums if _is_script(f"{self.top}/{path}")}

    def content(self, outputs: Collection[str] = ()) -> Content:
        covered = self.checksums.keys() - outputs
        untracked, scripts = sorted(covered - self.tracked), sorted(covered & self._scripts)
        return Content(self._digest(covered), untracked, sorted(outputs), scripts)

    def outputs_since(self, before: "Tree") -> set[str]:
        return listing.changes(before.checksums, self.checksums).keys() - before.tracked

    def save_listing(self, content: Content) -> None:
        record = {content.digest: self.checksums}
        files.write(f"{self.root}/{_LISTING}", json.dumps(record).encode())

    def compared(self, content: Content, commit: str | None = None) -> Difference:
        """How the tree differs from `content`. The validated `commit` helps to say what changed."""
        present = self.checksums.keys() - content.outputs
        later = present - self.tracked - set(content.untracked)
        lost = sorted(present.intersection(content.scripts) - self._scripts)
        if lost and os.name != "nt":  # Windows has no such permission
            return Difference(f"{join(lost, 4)} can no longer be executed")
        # A file that was tracked then may be untracked now, and still the same.
        if later and self._digest(present) == content.digest:
            return Difference()
        if self._digest(present - later) == content.digest:
            return Difference(later=sorted(later))
        names = self._changed_names(content, later)
        return Difference(_changed_since(names) if names else self._guess(content, commit))

    def _guess(self, content: Content, commit: str | None) -> str:
        """What changed, on a machine that has no list of the files that were validated."""
        missing = sorted(set(content.untracked) - self.checksums.keys())
        if missing:
            return f"it was made with {join(missing, 4)}, which git did not track and is not here"
        by_commit = self.compared_with_commit(commit).stale if commit else ""
        return by_commit or _changed_since([])

    def compared_with_commit(self, commit: str) -> Difference:
        """How the tree differs from a commit, for a stamp that records no content."""
        try:
            then = _objects(git.paths(self.top, "ls-tree", "-r", commit), column=2)
        except git.GitError:
            return Difference(f"it is from commit {commit[:10]}, which this clone lacks")
        staged = _objects(git.paths(self.top, "ls-files", "--stage"), column=1)
        # What a filter stores, such as a pointer to a large file, cannot be worked out here.
        plain = git.paths(
            self.top, "ls-files", "--", ":(attr:!filter !ident !working-tree-encoding)"
        )
        changed = set(listing.changes(then, staged))
        changed.update(
            p for p in plain if _is_covered(p) and not _is_blob(f"{self.top}/{p}", staged[p])
        )
        names = sorted(filter(_is_covered, changed))
        if not names:
            return Difference()
        return Difference(f"it is from commit {commit[:10]}, and {_changed_since(names)}")

    def _digest(self, paths: Collection[str]) -> str:
        pairs = [pair for pair in self.checksums.items() if pair[0] in paths]
        return hashlib.sha256(json.dumps(pairs).encode()).hexdigest()

    def _changed_names(self, content: Content, later: set[str]) -> list[str]:
        with suppress(ValueError, KeyError, TypeError):
            then = json.loads(files.bytes_or_nothing(f"{self.root}/{_LISTING}"))[content.digest]
            changed = listing.changes(then, self.checksums).keys() - content.outputs
            return sorted(changed - later.difference(then))
        return []

    def _walk(self) -> Iterator[str]:
        """The files that are not ignored. A link to a folder is a file, as it is to git."""
        ignores, waiting = Ignores(self.top), [""]
        while waiting:
            folder = waiting.pop()
            with suppress(OSError), os.scandir(f"{self.top}/{folder}") as entries:
                for entry in entries:
                    path = folder + entry.name
                    if entry.is_dir(follow_symlinks=False):
                        if _is_covered(f"{path}/") and not ignores.hides(f"{path}/"):
                            waiting.append(f"{path}/")
                    elif path not in self.tracked and not ignores.hides(path):
                        yield path


class Comparison:
    """Compares stamps with the tree, each distinct content once. For `Context.once`."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._known: dict[str, Difference] = {}

    @cached_property
    def tree(self) -> Tree:
        return Tree(self._context.project.root)

    def refusal(self, stamp: Stamp | None) -> str:
        """Why the evidence cannot be compared, if git will not say which files are tracked."""
        if stamp and (stamp.content or stamp.commit) and self.tree.git_error:
            return f"the evidence cannot be compared with the code: {self.tree.git_error}"
        return ""

    def is_possible(self, stamp: Stamp) -> bool:
        """Whether the stamp can be compared. A copied evidence folder has no code beside it."""
        if not (stamp.content or stamp.commit) or self.tree.git_error:
            return False
        return self.tree.is_repository or bool(stamp.content and has_manifests(self._context.plan))

    def difference(self, stamp: Stamp) -> Difference:
        if not self.is_possible(stamp):
            return Difference()
        key = f"{stamp.run} {stamp.content and stamp.content['digest']} {stamp.commit}"
        if key not in self._known:
            if stamp.content:
                self._known[key] = self.tree.compared(of_record(stamp.content), stamp.commit)
            else:
                self._known[key] = self.tree.compared_with_commit(stamp.commit or "")
        return self._known[key]

    def uncovered(self, stamp: Stamp) -> list[str]:
        """The files that came or changed after validation began, without making it stale."""
        if not stamp.content or not self.is_possible(stamp):
            return []
        outputs = [path for path in stamp.content["outputs"] if path in self.tree.checksums]
        return sorted([*self.difference(stamp).later, *outputs])


def of_record(record: Mapping[str, Any]) -> Content:
    return Content(**{field: record[field] for field in Content._fields if field in record})


def _is_covered(path: str) -> bool:
    """Whether a change to the file makes evidence stale. Manifests have their own digest."""
    path = f"/{path}"
    folder, _, name = path.rpartition("/")
    if folder.endswith(f"/{MANIFESTS}") and name.lower().endswith((".yaml", ".yml")):
        return False
    return not path.endswith(f"/{config.PATH}") and not any(each in path for each in _NOT_COVERED)


def _checksum(path: str) -> str:
    """A file's checksum, or that of a link's target name. Empty for anything else."""
    if os.path.islink(path):
        return hashlib.sha256(os.fsencode(os.readlink(path))).hexdigest()
    return listing.checksum(path) if os.path.isfile(path) else ""


def _is_script(path: str) -> bool:
    """Whether the file is executable and has `#!`. On some disks every file is executable."""
    with suppress(OSError):
        mode = os.lstat(path).st_mode
        if stat.S_ISREG(mode) and mode & stat.S_IXUSR:
            with open(path, "rb") as file:
                return file.read(2) == b"#!"
    return False


def _changed_since(names: list[str]) -> str:
    return f"{join(names, 4) or 'the code'} changed since"


def _objects(entries: list[str], column: int) -> dict[str, str]:
    """The object name for each path, from entries such as `100644 blob 5d3f…<tab>app.py`."""
    parts = (entry.partition("\t") for entry in entries)
    return {path: about.split()[column] for about, _, path in parts}


def _is_blob(path: str, name: str) -> bool:
    """Whether the file is the git object `name`, whatever its line ends. A submodule passes."""
    try:
        if os.path.islink(path):
            data = os.fsencode(os.readlink(path))
        elif os.path.isfile(path):
            with open(path, "rb") as file:
                data = file.read()
        else:
            return os.path.isdir(path)
    except OSError:
        return False
    algorithm = "sha1" if len(name) == 40 else "sha256"
    blobs = (b"blob %d\0%b" % (len(form), form) for form in (data, data.replace(b"\r\n", b"\n")))
    return any(hashlib.new(algorithm, blob).hexdigest() == name for blob in blobs)
