"""From a path to its project, and to the plans that the path means."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from plangate import formats
from plangate.core.model import Format, Plan
from plangate.diagnostic import UserError
from plangate.project.files import Files, relative, within
from plangate.project.project import Project
from plangate.syntax.text import join

View = Callable[[str], Project]  # the project that a folder would be the root of


class NoPlan(UserError):
    """No plan was found. That is an error for most commands, but not for a hook."""


class Found(NamedTuple):
    project: Project
    plans: list[Plan]
    whole: bool  # these are all of the project's plans


class Selection(NamedTuple):
    """The plans that a path means, before any is read."""

    project: Project
    chosen: list[tuple[str, Format]]
    whole: bool
    may_rest: list[str]  # unnamed plans that record no progress, and so may be old

    def resting(self) -> list[str]:
        """The old plans among `may_rest`, which are counted and not checked."""
        if not self.may_rest:
            return []
        from plangate.engine import resting  # it starts git

        return resting.among(self.project, self.may_rest, len(self.may_rest) < len(self.chosen))

    def load(self, without: Collection[str] = ()) -> Found:
        with _readable():
            loaded = _load(self.project, [each for each in self.chosen if each[0] not in without])
        if not loaded and not without:
            raise NoPlan("no plan found in this project", _advice(self.project.files))
        return Found(self.project, loaded, self.whole and not without)


def plans(path: str | None, unsaved: Mapping[str, str]) -> Found:
    """Loads the plans at a path, or the nearest project's. `unsaved` is by absolute path."""
    return select(path, _view_with(unsaved)).load()


def select(path: str | None, view: View | None = None) -> Selection:
    """The plans that a path means. A `view` replaces the files on disk, as the hook needs."""
    view = view or _view_with({})
    start = os.path.abspath(path or ".")
    if path and not os.path.lexists(start):
        folder, name = os.path.split(start)
        if not view(folder).files.exists(name):
            raise NoPlan(f"{path} does not exist", "name a project, or anything inside a plan")
    with _readable():
        project, inside, found = _nearest(start, view)
        if not inside or os.path.isdir(start):
            found += _loose(project.files, inside, found)
        inside = inside if start != os.getcwd() else ""
        wanted = _plans_near([each for each, _ in found], inside)
        chosen = [each for each in found if each[0] in wanted]
        if inside.lower().endswith(".md") and _stands_alone(inside, chosen):
            format = formats.of_named(project.files, inside)
            if not format:
                raise NoPlan(f"{path} has no numbered task", formats.TASK_FORM)
            return Selection(project, [(inside, format)], False, [])
    if found and not chosen:
        raise NoPlan(f"{path} is not part of a plan", f"the project's root is {project.root}")
    if not chosen:
        where = path or "this folder or above it"
        raise NoPlan(f"no plan found in {where}", _advice(project.files))
    unnamed = [(at, format) for at, format in chosen if not (inside and within(at, inside))]
    may_rest = [at for at, format in unnamed if not format.keeps_progress]
    return Selection(project, chosen, len(chosen) == len(found), may_rest)


def _loose(files: Files, folder: str, found: list[tuple[str, Format]]) -> list[tuple[str, Format]]:
    """Plans such as PLAN.md, at the root or in one folder.

    Where a tool keeps the project's tasks, such a file is likely the draft that they came from.
    """
    if any(format.keeps_progress and format.noun == "task" for _, format in found):
        return []
    paths = list(files.names(""))
    if folder:
        paths += [f"{folder}/{name}" for name in files.names(folder)]
    return _plans_among(files, filter(formats.is_called_a_plan, paths), found)


def _plans_among(
    files: Files, paths: Iterable[str], found: list[tuple[str, Format]]
) -> list[tuple[str, Format]]:
    """The files among `paths` that are plans by themselves, and are not `found` already."""
    known = {path for path, _ in found}
    alone = [path for path in paths if path not in known and _stands_alone(path, found)]
    return [(path, format) for path in alone if (format := formats.of_named(files, path))]


def _stands_alone(path: str, found: Iterable[tuple[str, Format]]) -> bool:
    """Whether a file is neither one of the `found` plans nor a document that goes with one."""
    return not any(
        within(path, at)
        or (format.keeps_progress and formats.is_in_folder_of(format, path))
        or (format.keeps_progress and os.path.dirname(at) == os.path.dirname(path) != "")
        for at, format in found
    )


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        message = f"{error.filename} cannot be read: {error.strerror}"
        raise UserError(message, "make it a readable folder, or delete it") from None


def near_miss(top: Files) -> str:
    """In a project with no plan, what is wrong with something that looks like one."""
    for format in formats.FORMATS:
        if format.empty_help and top.exists(format.markers[0]):
            return f"{top.absolute(format.markers[0])} holds no {format.noun}; {format.empty_help}"
    for name in filter(formats.is_called_a_plan, top.names("")):
        if not formats.of_named(top, name):
            return f"{top.absolute(name)} has no numbered task; {formats.TASK_FORM}"
    return ""


def _advice(top: Files) -> str:
    if problem := near_miss(top):
        return problem
    places = join(list(dict.fromkeys(each.markers[0] for each in formats.FORMATS)), limit=20)
    return f"plangate looks in {places}; name any other Markdown plan, or a project's folder"


def find(files: Files, named: Iterable[str]) -> list[tuple[str, Format]]:
    """The project's plans, plus each of the `named` files that is a plan by itself."""
    found = list(formats.find(files))
    found += _loose(files, "", found)
    return found + _plans_among(files, named, found)


def load(project: Project, paths: Collection[str]) -> list[Plan]:
    """The plans at these paths, as the project has them now."""
    return _load(project, [each for each in find(project.files, paths) if each[0] in paths])


def _load(project: Project, found: Iterable[tuple[str, Format]]) -> list[Plan]:
    loaded = [plan for at, format in found for plan in format.load(project.files, at)]
    if not project.files.exists(".plangate/runs"):
        return loaded
    return [_with_journal(project, plan) for plan in loaded]


def _with_journal(project: Project, plan: Plan) -> Plan:
    """Takes a task's status from the journal, where the plan's file cannot record it."""
    if all(node.is_recorded for node in plan.nodes):
        return plan
    from plangate.journal import Journal, history

    past = history.History(Journal(project.root, plan))
    nodes = [n if n.is_recorded else n.replace(status=past.status(n)) for n in plan.nodes]
    return plan._replace(nodes=nodes)


def root(path: str | None) -> str:
    """The nearest project above a path, whether or not it has a plan."""
    return _nearest(os.path.abspath(path or "."), _view_with({}))[0].root


def holds_plans(files: Files) -> bool:
    """Whether a folder has plans of its own, which make it a project's root.

    A plain name such as `specs` also turns up in a tool's hidden folder, as in `.kiro/specs`, and
    at the end of a longer marker. Such a plan belongs to the folder above.
    """
    name = os.path.basename(files.root)
    markers = formats.markers()
    for path, _ in formats.find(files):
        is_in_tool = name.startswith(".") and not path.startswith(".")
        is_marked_above = any(
            marker != name and within(f"{name}/{path}", marker) for marker in markers
        )
        if not is_in_tool and not is_marked_above:
            return True
    return False


def _nearest(start: str, view: View) -> tuple[Project, str, list[tuple[str, Format]]]:
    """The project, where the start lies in it, and its plans."""
    homes = [format.home for format in formats.FORMATS if format.home]
    for folder in _upwards(start):
        project = view(folder)
        files = project.files
        # Never climb out of a project into the plan of the one around it.
        if any(map(files.exists, (".git", *homes))) or holds_plans(files):
            for home in homes:
                files.names(home)  # raises if it is unreadable, where it would pass for empty
            inside = _as_stored(files, relative(start, folder))
            return project, inside, list(formats.find(files))
    real = os.path.realpath(start)
    if real != start and not os.path.islink(real):
        return _nearest(real, view)  # a link into a project
    folder, name = (start, "") if os.path.isdir(start) else os.path.split(start)
    return view(folder), name, []


def _as_stored(files: Files, path: str) -> str:
    """The path in the letter case that the disk has, since Windows and macOS accept any."""
    if not all(os.path.lexists(files.absolute(each)) for each in (path, path.swapcase())):
        return path
    stored: list[str] = []
    for part in path.split("/"):
        names = files.names("/".join(stored))
        alike = (name for name in names if name.lower() == part.lower())
        stored.append(part if part in names else next(alike, part))
    return "/".join(stored)


def _upwards(start: str) -> Iterator[str]:
    """The folders from a path up to the top. A path that is not on disk counts as a folder."""
    folder = os.path.dirname(start) if os.path.isfile(start) else start
    yield folder
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


def _view_with(unsaved: Mapping[str, str]) -> View:
    def view(folder: str) -> Project:
        texts = {relative(path, folder): text for path, text in unsaved.items()}
        inside = {path: text for path, text in texts.items() if not within(path, "..")}
        return Project(os.path.realpath(folder), inside)

    return view


def _plans_near(paths: list[str], inside: str) -> set[str]:
    """The plans around or below a path, or else those beside it, as for a plan's side file."""
    while True:
        chosen = {path for path in paths if within(path, inside) or within(inside, path)}
        if chosen or "/" not in inside:
            return chosen
        inside = inside.rpartition("/")[0]
