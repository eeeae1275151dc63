"""Code hosts name a file from the top of its repository, which may lie above the project."""

import os

from plangate.project.files import relative, within
from plangate.project.project import Project


def prefix(project: Project) -> str:
    """What goes before a project's path: nothing, or folders that end in a slash."""
    inside = relative(project.root, top(project))
    return "" if not inside or within(inside, "..") else inside + "/"


def top(project: Project) -> str:
    folder = project.root
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            # On a runner without git, the checkout action unpacks an archive.
            return os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or project.root)
        folder = os.path.dirname(folder)
    return folder
