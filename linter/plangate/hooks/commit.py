"""The commit hook. It refuses a commit that changes a BLOCKED plan's files, or causes an issue."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, takewhile

from plangate import engine, formats
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.report import Report
from plangate.hooks.recheck import check_commands
from plangate.output import text
from plangate.output.terminal import emit, paint_for
from plangate.project import config, repository
from plangate.project.files import relative
from plangate.project.project import Project
from plangate.project.recorded import project_at
from plangate.project.revision import Repository, Revision
from plangate.syntax.text import count, join, printable


class _Commit:
    """What is staged, or a range of commits. `paths` are those that it changes, from the top."""

    def __init__(self, history: Repository) -> None:
        self._history = history
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        self.is_range = bool(start and end)
        if start and end:
            self._parent = history.at(history.merge_base(start, end))
            self._content = history.at(end)
        else:
            self._parent = history.head()
            self._content = history.staged(self._parent)
        self.paths = self._content.changed_since(self._parent)

    def project(self, root: str) -> Project:
        return project_at(self._content, os.path.realpath(root))

    def blamed_part(self, report: Report, strict: bool) -> Report:
        """The part of a report that this commit is to blame for: what no parent commit had."""
        from plangate.engine import changes  # only a BLOCKED plan needs it

        for parent in self._parents():
            paths = self._content.changed_since(parent)
            # A file whose mode alone has changed keeps its id.
            changed = {path for path in paths if parent.id(path) != self._content.id(path)}
            report = changes.since(report, parent, changed.__contains__, strict)
        return report

    def _parents(self) -> Iterator[Revision]:
        yield self._parent
        # `git merge` runs its hook before it writes MERGE_HEAD, and has the ids in these names.
        merged = [key.removeprefix("GITHEAD_") for key in os.environ if key.startswith("GITHEAD_")]
        commits = map(self._history.commit, merged or ["MERGE_HEAD"])
        yield from map(self._history.at, filter(None, commits))


class _OnDisk:
    """With no commit, the files on disk: the plans that hold one of `paths`, or `everything`."""

    def __init__(self, paths: set[str], everything: bool = False) -> None:
        self.paths = paths
        self._everything = everything

    def project(self, root: str) -> Project:
        return Project(os.path.realpath(root))

    def blamed_part(self, report: Report, strict: bool) -> Report:
        named = _below(self.paths, repository.prefix(report.project.root))
        if self._everything or config.PATH in named:
            return report
        plans = [each for each in report.plans if any(map(each.plan.holds, named))]
        general = [finding for finding in report.findings if not finding.context]
        return Report(report.project, plans, general if plans else [])


def check(path: str | None, strict: bool, files: Sequence[str] | None) -> int:
    """The hook's exit status. With no path, changed subprojects and PLAN.md files count too."""
    root = discover.root(path)
    subject = _subject(repository.top(root), files)
    others = [] if path else [*_inner_projects(root, subject), *_loose_plans(root, subject)]
    seen: set[str] = set()
    return max([_check_project(each, strict, subject, seen) for each in (path, *others)])


def _subject(top: str, files: Sequence[str] | None) -> _Commit | _OnDisk:
    """What the hook is to judge. A hook manager passes `files`, by default the staged ones."""
    paths = (os.path.join(os.path.realpath(os.curdir), file) for file in files or ())
    named = {relative(path, top) for path in paths}
    if not os.path.lexists(os.path.join(top, ".git")) and "GIT_DIR" not in os.environ:
        return _OnDisk(named, everything=files is None)
    history = Repository(top)
    commit = _Commit(history)
    # git sets this variable for its hooks, even for an empty commit or an amended message.
    if commit.is_range or "GIT_INDEX_FILE" in os.environ:
        return commit
    if files is not None:
        return commit if named <= commit.paths else _OnDisk(named)
    if commit.paths:
        return commit
    patterns = (f"*/{marker}*" for marker in formats.markers())
    return _OnDisk(set(history.rows("ls-files", "--", *patterns)), everything=True)


def _inner_projects(root: str, subject: _Commit | _OnDisk) -> list[str]:
    paths = _below(subject.paths, repository.prefix(root))
    folders = {folder for path in paths for folder in _folders(path)}
    roots = (os.path.join(root, folder) for folder in sorted(folders))
    return [os.path.relpath(r) for r in roots if discover.holds_plans(subject.project(r).files)]


def _loose_plans(root: str, subject: _Commit | _OnDisk) -> list[str]:
    """The changed files called PLAN.md that have tasks, and lie in no tool's folder."""
    paths = [
        path
        for path in sorted(_below(subject.paths, repository.prefix(root)))
        if posixpath.basename(path).lower() == "plan.md"
        and not any(formats.is_in_folder_of(format, path) for format in formats.FORMATS)
    ]
    found = discover.find(subject.project(root).files, paths) if paths else []
    return [os.path.relpath(os.path.join(root, path)) for path, _ in found if path in paths]


def _check_project(
    path: str | None, strict: bool, subject: _Commit | _OnDisk, seen: set[str]
) -> int:
    """Checks one project, and adds its plans to `seen`, since a PLAN.md can be found twice."""
    try:
        selection = discover.select(path, subject.project)
        chosen = {selection.project.files.absolute(at) for at, _ in selection.chosen}
        if chosen <= seen:
            return 0
        seen |= chosen
        touched = _below(subject.paths, repository.prefix(selection.project.root))
        project, plans, whole = selection.load(without=set(selection.may_rest) - set(touched))
        report = engine.check_plans(project, plans, stage="running", strict=strict, whole=whole)
    except discover.NoPlan as absent:
        if path:  # a misspelt path would silently turn the hook off
            emit(f"nothing to check: {printable(str(absent))}\n")
        return 0
    except UserError as error:
        raise UserError(f"in {path}: {error}" if path else str(error), error.help) from None
    if report.verdict == "READY":
        return 0
    blamed = subject.blamed_part(report, strict)
    paint = paint_for()
    if blamed.verdict == "BLOCKED":
        if prefix := repository.prefix(report.project.root):
            emit(paint(f"In {prefix}", "bold") + "\n")
        emit(text.render(blamed, paint, gate=False))
        if isinstance(subject, _Commit) and not subject.is_range:
            emit("This is the plan as it is staged: `git add` what you mend.\n")
    else:
        recheck = check_commands(report.issues, path, os.curdir, strict)
        emit(f"{paint('warning:', 'yellow')} {paint(_note(report, recheck))}\n")
    return blamed.exit_status


def _note(report: Report, recheck: str) -> str:
    names = [each.plan.label for each in report.plans if each.verdict == "BLOCKED"] or [config.PATH]
    issues = count(len(report.issues), "issue")
    verb, them = ("is", "it") if len(names) == 1 else ("are", "them")
    return (
        f"{join(names, 3)} {verb} BLOCKED ({issues}), but this commit does not touch {them}; "
        f"see {recheck}"
    )


def _below(paths: Iterable[str], prefix: str) -> list[str]:
    return [path.removeprefix(prefix) for path in paths if path.startswith(prefix)]


def _folders(path: str) -> Iterator[str]:
    """The folders above a file, down to the first hidden one, which belongs to some tool."""
    names = takewhile(lambda name: not name.startswith("."), path.split("/")[:-1])
    return accumulate(names, posixpath.join)
