"""Plans whose format records no progress. An old one looks like a new one, except to git."""

from plangate.project import git, repository
from plangate.project.project import Project
from plangate.project.revision import Repository


def drafts(project: Project) -> list[str]:
    """Files such as PLAN.md, which no search finds: at the root or known to git, and not old."""
    changed = git.ask(project.root, "ls-files", "-zmo", "--exclude-standard", ":(icase)*plan.md")
    paths = dict.fromkeys([*project.files.names(""), *(changed or "").split("\0")])
    found = [p for p in paths if p.lower().endswith("plan.md") and project.files.exists(p)]
    old = among(project, found, has_others=False) if found else []
    return [path for path in found if path not in old]


def among(project: Project, paths: list[str], has_others: bool) -> list[str]:
    """Those that are as HEAD has them. Where git cannot tell, other plans come first."""
    if_unknown = paths if has_others else []
    top = repository.enclosing(project.root)
    if not top:
        return if_unknown
    history = Repository(top)
    try:
        head = history.at(history.commit("HEAD"))
        resting = []
        for path in paths:
            tracked = history.path(project.files.absolute(path))
            is_ignored = not head.has(tracked) and not head.lacks(tracked)
            if head.is_as_on_disk(tracked) or (is_ignored and if_unknown):
                resting.append(path)
    except git.GitError:
        return if_unknown
    return resting
