"""The paths that a commit changes, and the projects that they lie in."""

import os
from functools import cached_property

from plangate import formats
from plangate.engine import discover
from plangate.project import repository
from plangate.project.files import Files


class Changes:
    """Git is asked once, and only when there is a need. Paths start at the project's root."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._top = repository.top(root)

    def inside(self, root: str) -> list[str] | None:
        """Those of one project, old names too. None where there is no commit to judge."""
        return _below(self._changed, repository.prefix(root)) if self._changed else None

    def inner_projects(self) -> list[str]:
        """The roots further down that the commit reaches into. With no commit, all tracked ones."""
        paths = _below(self._changed or self._tracked_plans(), repository.prefix(self._root))
        folders = {folder for path in paths for folder in _folders(path)}
        roots = (os.path.join(self._root, folder) for folder in sorted(folders))
        return [root for root in roots if discover.holds_plans(Files(root, {}))]

    @cached_property
    def _changed(self) -> list[str]:
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        span = ["--end-of-options", f"{start}...{end}"] if start and end else ["--cached"]
        return self._listed("diff", "--name-only", "--no-renames", *span, "--")

    def _tracked_plans(self) -> list[str]:
        return self._listed("ls-files", "--", *(f"*/{marker}*" for marker in formats.markers()))

    def _listed(self, command: str, *arguments: str) -> list[str]:
        if not os.path.lexists(os.path.join(self._top, ".git")) and "GIT_DIR" not in os.environ:
            return []
        from plangate.project import git

        # In a linked work tree a hook has GIT_DIR set, and git takes any folder for the top.
        return (git.ask(self._top, command, "-z", *arguments) or "").split("\0")[:-1]


def _below(paths: list[str], prefix: str) -> list[str]:
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]


def _folders(path: str) -> list[str]:
    """Down to the first hidden one, which is some tool's own, as `.kiro` is with its `specs`."""
    names = f"/{path}".rpartition("/")[0].partition("/.")[0].split("/")[1:]
    return ["/".join(names[:depth]) for depth in range(1, len(names) + 1)]
