"""What git would pass over, rules from outside the project and tracked files included."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress

from plangate.project.files import Files
from plangate.project.git import ask
from plangate.project.ignore import Ignores


class Ignored:
    """git is asked once. Without it, the project's own ignore files decide."""

    def __init__(self, root: str) -> None:
        self._top, self._prefix, self._outer = root, "", {}
        self._tracked: set[str] = set()
        answer = ask(root, "rev-parse", "--show-toplevel", "--show-prefix", "--git-common-dir")
        # A repository that ignores the whole project, as one of dotfiles may, has no say in it.
        if answer and not (answer.split("\n")[1] and ask(root, "check-ignore", "--no-index", ".")):
            self._top, self._prefix, store = answer.split("\n")[:3]
            self._outer = {".git/info/exclude": _excludes(root, store)}
            listed = ask(root, "ls-files", "-z", "--cached", "--ignored", "--exclude-standard")
            for path in filter(None, (listed or "").split("\0")):
                self._tracked.update([path, *folders(path)])

    def now(self) -> Callable[[str], bool]:
        """By the ignore files as they stand, whether an entry of a visible folder is ignored."""
        ignores = Ignores(Files(self._top, self._outer))

        def hides(path: str) -> bool:
            above = [each for each in folders(path) if each in self._tracked]
            hidden = (ignores.hides(self._prefix + each) for each in (path, *above))
            return path not in self._tracked and any(hidden)

        return hides if self._tracked else lambda path: ignores.hides(self._prefix + path)


def folders(path: str) -> Iterator[str]:
    """Each with a slash at its end, nearest first."""
    while path := path.rpartition("/")[0]:
        yield f"{path}/"


def _excludes(root: str, store: str) -> str:
    """The user's patterns, and then the repository's, which outrank them."""
    home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    users = ask(root, "config", "--path", "core.excludesFile") or f"{home}/git/ignore"
    texts = []
    for path in (users, f"{store}/info/exclude"):
        with suppress(OSError), open(os.path.join(root, path), "rb") as file:
            texts.append(file.read().decode("utf-8-sig", "replace"))
    return "\n".join(texts)
