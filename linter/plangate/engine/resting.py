"""Tells old plans from new ones, by git, where the format records no progress.

An old plan is called resting: it is counted, and not checked.
"""

from plangate import formats
from plangate.project import repository
from plangate.project.files import within
from plangate.project.project import Project


def drafts(project: Project) -> list[str]:
    """New or changed files such as PLAN.md, which lie outside the folders that are searched."""
    from plangate.project import git

    changed = git.ask(project.root, "ls-files", "-zmo", "--exclude-standard", ":(icase)*plan.md")
    paths = dict.fromkeys([*project.files.names(""), *(changed or "").split("\0")])
    found = [p for p in paths if formats.is_called_a_plan(p) and project.files.exists(p)]
    old = among(project, found, has_others=False) if found else []
    return [path for path in found if path not in old]


def among(project: Project, paths: list[str], has_others: bool) -> list[str]:
    """The old plans among `paths`: those that are unchanged since HEAD.

    A plan that git knows nothing about counts as old only if the project `has_others` to check.
    """
    if_unknown = paths if has_others else []
    top = repository.enclosing(project.root)
    if not top:
        return if_unknown
    # These take a tenth of a small check to import.
    from plangate.project.git import GitError
    from plangate.project.revision import Repository

    history = Repository(top)
    tracked = {path: history.path(project.files.absolute(path)) for path in paths}
    inside = [path for path in tracked.values() if not within(path, "..")]
    try:
        head = history.head({path.partition("/")[0] for path in inside})
        resting = []
        for path, at in tracked.items():
            is_ignored = has_others and not head.has(at) and not head.lacks(at)
            if is_ignored or head.is_as_on_disk(at):
                resting.append(path)
    except GitError:
        return if_unknown
    return resting
