"""Code hosts name a file from the top of its repository, which may lie above the project."""

import os

from plangate.project.files import relative, within


def prefix(root: str) -> str:
    """What goes before a project's path: nothing, or folders that end in a slash."""
    inside = relative(root, top(root))
    return "" if not inside or within(inside, "..") else inside + "/"


def top(root: str) -> str:
    folder = root
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            # On a runner without git, the checkout action unpacks an archive.
            return os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or root)
        folder = os.path.dirname(folder)
    return folder
