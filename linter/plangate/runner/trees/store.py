"""The private git store, which holds the raw bytes of every snapshot and change."""

import hashlib
import os
import re
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from subprocess import PIPE
from threading import get_ident
from typing import IO

from plangate import journal
from plangate.diagnostic import UserError
from plangate.journal.history import Change
from plangate.runner.trees.git_tree import GitTree

# Paths start at the top of the repository. An entry is a mode and a blob's id, as in
# "100644 e69de29…", and is empty where there is no file.
Snapshot = dict[str, str]
FILE, PROGRAM, LINK = "100644", "100755", "120000"
BRANCH = "refs/heads/plangate-task"

_CONFIG = """\
[core]
    repositoryformatversion = 0
    protectNTFS = false
    quotePath = false
    excludesFile =
    compression = 1
[gc]
    auto = 0
"""
_RAW = "* -text -filter -ident !eol !working-tree-encoding\n"


class Store:
    """One store serves all the plans of a project. Nothing in it is ever pruned."""

    def __init__(self, root: str) -> None:
        if not shutil.which("git"):
            raise UserError("git is not installed, and tasks need it", "install git")
        self.folder = f"{root}/{journal.RUNS}/store/.git"
        self._environment = {
            **without_git_variables(),
            "GIT_DIR": self.folder,
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
        }
        self._pack: IO[bytes] | None = None  # the input of git, while it writes a pack
        self._packed: set[str] = set()

    def create(self, journal_folder: str) -> None:
        """Makes the store, and gives the journal's folder a `.git` so `git clean` skips it."""
        if not all(os.path.exists(f"{self.folder}/{name}") for name in ("HEAD", "refs", "objects")):
            make_repository(self.folder, {})
        if not os.path.exists(f"{journal_folder}/.git"):
            with open(f"{journal_folder}/.git", "w") as file:
                file.write("gitdir: ../store/.git\n")

    def put(self, data: bytes, kind: str = "blob", is_private: bool = False) -> str:
        """Stores an object and returns its id. Starting git for it would cost fifty times as much.

        Git's modes cannot say that only the owner may read a file, so the object's own mode does.
        """
        content = f"{kind} {len(data)}\0".encode() + data
        name = hashlib.sha1(content, usedforsecurity=False).hexdigest()
        if is_private:
            self._write_loose(name, content)
            os.chmod(self._object(name), 0o600)
        elif self._pack and kind == "blob":
            self._pack.write(b"blob\ndata %d\n%b\n" % (len(data), data))
            self._packed.add(name)
        elif name not in self._packed:
            self._write_loose(name, content)
        return name

    @contextmanager
    def packing(self) -> Iterator[None]:
        """Puts the block's blobs into one pack, which is far quicker than a file for each.

        They cannot be read until the end, and no other thread may use the store meanwhile.
        """
        command = ["git", "fast-import", "--quiet", "--depth=0"]
        # Without this, glibc shrinks and grows the heap for each blob, at six times the cost.
        environment = self._environment | {"MALLOC_TOP_PAD_": str(4 * 2**20)}
        with subprocess.Popen(
            command, env=environment, stdin=PIPE, stderr=PIPE, start_new_session=True
        ) as packer:
            self._pack = packer.stdin
            try:
                with suppress(BrokenPipeError):  # git has failed, and says why
                    yield
            finally:
                self._pack = None
                _, errors = packer.communicate()
        if packer.returncode:
            raise _failure("fast-import", errors)

    def read(self, entry: str) -> bytes:
        name = _id(entry)
        with suppress(FileNotFoundError, zlib.error), open(self._object(name), "rb") as file:
            return zlib.decompress(file.read()).partition(b"\0")[2]
        packed = self._run(("cat-file", "blob", name))
        if packed.returncode:
            message = f"a file that the journal names is missing or damaged in {self.folder}"
            raise UserError(message, f"delete {journal.RUNS}/ to start its records afresh")
        return packed.stdout

    def is_private(self, entry: str) -> bool:
        path = self._object(_id(entry))
        return os.path.exists(path) and not os.stat(path).st_mode & 0o044

    def git(self, *arguments: str, index: str = "", tree: str = "", given: bytes = b"") -> bytes:
        """Runs git on the store. `index` and `tree` are the index file and working tree to use."""
        done = self._run(arguments, index, tree, given)
        if done.returncode:
            raise _failure(arguments[0], done.stderr)
        return done.stdout

    def read_tree(self, tree: str) -> Snapshot:
        listed = os.fsdecode(self.git("ls-tree", "-r", "-z", "--end-of-options", tree))
        rows = (row.partition("\t") for row in listed.split("\0")[:-1])
        return {path: entry.replace(" blob", "") for entry, _, path in rows}

    def merge(self, base: str, ours: str, theirs: str, theirs_wins: bool = False) -> str | None:
        """The entry with both sides' edits to a file, or None if they conflict."""
        if ours in (base, theirs):
            return theirs
        entries = (ours, base, theirs)
        if not all(entry.startswith((FILE, PROGRAM)) for entry in entries):
            return None
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            paths = [f"{folder}/{number}" for number in range(3)]
            for path, entry in zip(paths, entries, strict=True):
                with open(path, "wb") as file:
                    file.write(self.read(entry))
            options = ["--theirs"] if theirs_wins else []
            done = self._run(("merge-file", "--stdout", *options, *paths))
        our_mode, base_mode, their_mode = (entry.partition(" ")[0] for entry in entries)
        mode = their_mode if our_mode == base_mode else our_mode
        return None if done.returncode else f"{mode} {self.put(done.stdout)}"

    def diffs(self, changes: Sequence[Change], *options: str) -> list[str]:
        """The patch of each change, from one call of git."""
        given = "".join(f"{before} {after}\n" for before, after in map(self._trees, changes))
        command = "diff-tree", "--stdin", "--patch", "--find-renames", *options
        output = self.git(*command, given=given.encode()).decode(errors="surrogateescape")
        # git repeats each pair of trees above its patch.
        return re.split(r"(?m)^[0-9a-f]{40} [0-9a-f]{40}\n", output)[1:]

    def deleted(self, change: Change) -> list[str]:
        """The files that a change deletes, except those that git sees as renamed."""
        if all(after for _, after in change.values()):
            return []
        options = "-r", "-z", "--find-renames", "--name-only", "--diff-filter=D"
        listed = self.git("diff-tree", *options, *self._trees(change))
        return os.fsdecode(listed).split("\0")[:-1]

    def _trees(self, change: Change) -> tuple[str, str]:
        """The ids of two trees that hold only the change's files, before it and after it."""
        before = GitTree(self.put).update((path, old) for path, (old, _) in change.items())
        after = GitTree(self.put).update((path, new) for path, (_, new) in change.items())
        return before, after

    def _write_loose(self, name: str, content: bytes) -> None:
        path = self._object(name)
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            temporary = f"{self.folder}/objects/tmp_obj_{os.getpid()}_{get_ident()}"
            with open(temporary, "wb") as file:
                file.write(zlib.compress(content, 1))
            os.replace(temporary, path)

    def _object(self, name: str) -> str:
        return f"{self.folder}/objects/{name[:2]}/{name[2:]}"

    def _run(
        self, arguments: tuple[str, ...], index: str = "", tree: str = "", given: bytes = b""
    ) -> subprocess.CompletedProcess[bytes]:
        tree = tree or os.path.dirname(self.folder)
        variables = {"GIT_WORK_TREE": tree, "GIT_INDEX_FILE": index or f"{self.folder}/index"}
        # In a session of its own, Ctrl-C cannot end git while it keeps a worker's change.
        return subprocess.run(
            ["git", *arguments],
            cwd=tree,
            env=self._environment | variables,
            input=given,
            capture_output=True,
            start_new_session=True,
        )


def _id(entry: str) -> str:
    return entry.partition(" ")[2]


def _failure(command: str, errors: bytes) -> UserError:
    reason = os.fsdecode(errors).strip().partition("\n")[0]
    return UserError(f"git {command} failed in plangate's own store: {reason}")


def make_repository(folder: str, files: dict[str, str]) -> None:
    """Does what `git init` does, without templates. `files` has more text, by file name."""
    for name in ("objects/info", "refs/heads", "info"):
        os.makedirs(f"{folder}/{name}", exist_ok=True)
    own = {"config": _CONFIG, "info/attributes": _RAW, "HEAD": f"ref: {BRANCH}\n"}
    for name in (*files, *own):  # HEAD comes last, and shows that all is there
        with open(f"{folder}/{name}", "wb") as file:
            file.write(os.fsencode(own.get(name, "") + files.get(name, "")))


def without_git_variables() -> dict[str, str]:
    """Our environment, without the variables that point git at a repository, as in a hook."""
    pointers = ("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE")
    dropped = {f"GIT_{name}" for name in pointers}
    return {name: value for name, value in os.environ.items() if name not in dropped}


def difference(before: Snapshot, after: Snapshot) -> Change:
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    return {path: (before.get(path, ""), after.get(path, "")) for path in paths}
