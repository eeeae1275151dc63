"""What every workspace takes from the checkout besides its snapshot: history and ignored files."""

import os
import time

from plangate.project import git, repository
from plangate.project.files import bytes_or_nothing
from plangate.runner.trees.checkout import Checkout
from plangate.runner.trees.snapshot import LARGE
from plangate.runner.trees.store import BRANCH

INCLUDE = ".worktreeinclude"
_AUTHOR = "plangate <plangate@localhost>"
# A worker's commits are thrown away, so they need no real author and no signature.
_CONFIG = "[user]\nname = plangate\nemail = plangate@localhost\n[commit]\ngpgSign = false\n"
_EXCLUDE = "__pycache__/\nnode_modules/\n.venv/\n**/.plangate/runs/\n"


class Origin:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._head = ""
        self._ignored: list[str] | None = None
        objects = [f"{checkout.store.folder}/objects"]
        self._files = {"config": _CONFIG, "info/exclude": _EXCLUDE}
        own = repository.checkout_at(checkout.top)
        head = git.ask(checkout.top, "rev-parse", "--quiet", "--verify", "HEAD") if own else None
        if own and head and len(head) == 40:  # the store cannot share a history in SHA-256
            self._head = head
            objects.append(f"{own.common}/objects")
            refs = "refs/heads", "refs/tags", "refs/remotes"
            listed = git.git(
                checkout.top, "for-each-ref", "--format=%(objectname) %(refname)", *refs
            )
            excludes = b"\n".join(map(bytes_or_nothing, reversed(own.exclude_files)))
            self._files["info/exclude"] += os.fsdecode(excludes)
            self._files["packed-refs"] = f"{listed}\n".lstrip()
            if os.path.exists(f"{own.common}/shallow"):
                self._files["shallow"] = bytes_or_nothing(f"{own.common}/shallow").decode()
        self._files["objects/info/alternates"] = "".join(f"{each}\n" for each in objects)

    def repository_files(self, tree: str) -> dict[str, str]:
        """The files of a `.git` in which the tree is committed on top of the project's history."""
        parent = f"parent {self._head}\n" if self._head else ""
        who = f"{_AUTHOR} {int(time.time())} +0000"
        text = f"tree {tree}\n{parent}author {who}\ncommitter {who}\n\nThe files before the task\n"
        commit = self._checkout.store.put(text.encode(), "commit")
        return self._files | {BRANCH: f"{commit}\n"}

    def ignored(self, index: str) -> list[str]:
        """The ignored paths to copy into a workspace. `index` is a git index of a snapshot."""
        if self._ignored is None:
            self._ignored = self._find_ignored(index)
        return self._ignored

    def _find_ignored(self, index: str) -> list[str]:
        checkout = self._checkout
        if os.path.isfile(f"{checkout.top}/{INCLUDE}"):
            options = "-z", "--others", "--ignored", "--directory", f"--exclude-from={INCLUDE}"
            listed = checkout.store.git("ls-files", *options, index=index, tree=checkout.top)
            paths = [path.removesuffix("/") for path in os.fsdecode(listed).split("\0")[:-1]]
            return [path for path in paths if not checkout.selection.is_ours(path)]
        paths = [path.removesuffix("/") for path in checkout.scanner.left_out]
        return [path for path in paths if _is_needed(f"{checkout.top}/{path}")]


def _is_needed(path: str) -> bool:
    """Whether workers need an ignored path: `.env` and packages, say, but not build output."""
    if os.path.isfile(path):
        return os.path.getsize(path) <= LARGE
    return os.path.basename(path) == "node_modules"
