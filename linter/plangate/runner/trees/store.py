"""The private git store, which holds the raw bytes of every snapshot and change."""

import hashlib
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from threading import get_ident

from plangate import journal
from plangate.diagnostic import UserError
from plangate.journal.history import Change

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
[gc]
    auto = 0
"""
_RAW = "* -text -filter -ident !eol !working-tree-encoding\n"


class Store:
    """One serves all the plans of a project. Nothing in it is ever pruned or packed."""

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

    def create(self, journal_folder: str) -> None:
        """`git clean` and `git stash` spare a repository, so the journal's folder becomes one."""
        if not all(os.path.exists(f"{self.folder}/{name}") for name in ("HEAD", "refs", "objects")):
            make_repository(self.folder, {})
        if not os.path.exists(f"{journal_folder}/.git"):
            with open(f"{journal_folder}/.git", "w") as file:
                file.write("gitdir: ../store/.git\n")

    def put(self, data: bytes, kind: str = "blob") -> str:
        """Writes a loose object itself, since starting git would cost fifty times as much."""
        content = f"{kind} {len(data)}\0".encode() + data
        name = hashlib.sha1(content, usedforsecurity=False).hexdigest()
        path = self._object(name)
        if not os.path.exists(path):
            os.makedirs(os.path.dirname(path), exist_ok=True)
            temporary = f"{self.folder}/objects/tmp_obj_{os.getpid()}_{get_ident()}"
            with open(temporary, "wb") as file:
                file.write(zlib.compress(content, 1))
            os.replace(temporary, path)
        return name

    def read(self, entry: str) -> bytes:
        try:
            with open(self._object(entry[7:]), "rb") as file:
                return zlib.decompress(file.read()).partition(b"\0")[2]
        except (FileNotFoundError, zlib.error):
            message = f"a file that the journal names is missing or damaged in {self.folder}"
            help = f"delete {journal.RUNS}/ to start its records afresh"
            raise UserError(message, help) from None

    def mark_private(self, entry: str) -> None:
        """Git's modes cannot say that only the owner may read a file, so the object's own does."""
        os.chmod(self._object(entry[7:]), 0o600)

    def is_private(self, entry: str) -> bool:
        return not os.stat(self._object(entry[7:])).st_mode & 0o044

    def git(self, *arguments: str, index: str = "", tree: str = "", given: bytes = b"") -> bytes:
        """`index` and `tree` are the index file and the working tree to use."""
        done = self._run(arguments, index, tree, given)
        if done.returncode:
            reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
            raise UserError(f"git {arguments[0]} failed in plangate's own store: {reason}")
        return done.stdout

    def write_tree(self, index: str, entries: Iterable[tuple[str, str]]) -> str:
        """Sets these entries in an index, and gives the tree that it then holds."""
        removal = f"0 {'0' * 40}"
        listed = "".join(f"{entry or removal}\t{path}\0" for path, entry in entries)
        self.git("update-index", "-z", "--index-info", index=index, given=os.fsencode(listed))
        return self.git("write-tree", index=index).decode().strip()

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
        mode = theirs[:6] if ours[:6] == base[:6] else ours[:6]
        return None if done.returncode else f"{mode} {self.put(done.stdout)}"

    def diff(self, change: Change, *options: str) -> str:
        return self._compare(change, "--patch", *options).decode(errors="surrogateescape")

    def deleted(self, change: Change) -> list[str]:
        """The files that it deletes, less those that git finds again under another name."""
        if all(after for _, after in change.values()):
            return []
        listed = self._compare(change, "-r", "-z", "--name-only", "--diff-filter=D")
        return os.fsdecode(listed).split("\0")[:-1]

    def _compare(self, change: Change, *options: str) -> bytes:
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            before = self.write_tree(f"{folder}/a", ((p, old) for p, (old, _) in change.items()))
            after = self.write_tree(f"{folder}/b", ((p, new) for p, (_, new) in change.items()))
        return self.git("diff-tree", "--find-renames", *options, before, after)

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


def make_repository(folder: str, files: dict[str, str]) -> None:
    """What `git init` makes, without the user's templates. `files` add to its own."""
    for name in ("objects/info", "refs/heads", "info"):
        os.makedirs(f"{folder}/{name}", exist_ok=True)
    own = {"config": _CONFIG, "info/attributes": _RAW, "HEAD": f"ref: {BRANCH}\n"}
    for name in (*files, *own):  # HEAD comes last, and shows that all is there
        with open(f"{folder}/{name}", "wb") as file:
            file.write(os.fsencode(own.get(name, "") + files.get(name, "")))


def without_git_variables() -> dict[str, str]:
    """Our environment, less what would point git at the user's repository, as a hook's does."""
    pointers = ("DIR", "WORK_TREE", "INDEX_FILE", "COMMON_DIR", "OBJECT_DIRECTORY", "NAMESPACE")
    dropped = {f"GIT_{name}" for name in pointers}
    return {name: value for name, value in os.environ.items() if name not in dropped}


def difference(before: Snapshot, after: Snapshot) -> Change:
    paths = sorted({path for path, _ in before.items() ^ after.items()})
    return {path: (before.get(path, ""), after.get(path, "")) for path in paths}
