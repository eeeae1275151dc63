"""From a path to its project, and to the plans that the path means."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from plangate import formats
from plangate.core.model import Format, Plan
from plangate.diagnostic import UserError
from plangate.project.files import Files, relative, within
from plangate.project.project import Project
from plangate.syntax.text import join

View = Callable[[str], Project]  # the project that a folder would be the root of


class NoPlan(UserError):
    """An error for most commands, and nothing to do for a hook."""


class Found(NamedTuple):
    project: Project
    plans: list[Plan]
    whole: bool  # these are all of the project's plans


def plans(path: str | None, unsaved: Mapping[str, str]) -> Found:
    """With no path, all the plans of the nearest project. `unsaved` is by absolute path."""
    return plans_in(path, _with(unsaved))


def plans_in(path: str | None, view: View) -> Found:
    """The same, in projects as the view shows them."""
    start = os.path.abspath(path or ".")
    if path and not os.path.lexists(start):
        folder, name = os.path.split(start)
        if not view(folder).files.exists(name):
            raise NoPlan(f"{path} does not exist", "name a project, or anything inside a plan")
    try:
        project, inside, found = _nearest(start, view)
        top = project.files
        chosen = _choose([each for each, _ in found], inside if start != os.getcwd() else "")
        loaded = _load(project, found, chosen)
    except OSError as error:
        message = f"{error.filename} cannot be read: {error.strerror}"
        raise UserError(message, "make it a readable folder, or delete it") from None
    if not loaded and found and not chosen:
        raise NoPlan(f"{path} is not part of a plan", f"the project's root is {top.root}")
    if not loaded:
        raise NoPlan(f"no plan found in {path or 'this folder or above it'}", _advice(top))
    return Found(project, loaded, len(chosen) == len(found))


def _advice(top: Files) -> str:
    for format in formats.FORMATS:
        if format.empty_help and top.exists(format.markers[0]):
            return f"{top.absolute(format.markers[0])} holds no {format.noun}; {format.empty_help}"
    places = join([f"{each.markers[0]} ({each.title})" for each in formats.FORMATS], limit=20)
    return f"plangate looks in {places}; for a project below this folder, name its folder"


def load(project: Project, paths: Collection[str]) -> list[Plan]:
    """The plans at these paths, as the project has them now."""
    return _load(project, formats.find(project.files), paths)


def _load(
    project: Project, found: Iterable[tuple[str, Format]], paths: Collection[str]
) -> list[Plan]:
    return [plan for at, format in found if at in paths for plan in format.load(project.files, at)]


def root(path: str | None) -> str:
    """The nearest project above a path, whether or not it has a plan."""
    return _nearest(os.path.abspath(path or "."), _with({}))[0].root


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
            return project, relative(start, folder), list(formats.find(files))
    real = os.path.realpath(start)
    if real != start and not os.path.islink(real):
        return _nearest(real, view)  # a link into a project
    return view(start if os.path.isdir(start) else os.path.dirname(start)), "", []


def _upwards(start: str) -> Iterator[str]:
    """What is not on disk may be a folder in a view."""
    folder = os.path.dirname(start) if os.path.isfile(start) else start
    yield folder
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


def _with(unsaved: Mapping[str, str]) -> View:
    def view(folder: str) -> Project:
        texts = {relative(path, folder): text for path, text in unsaved.items()}
        inside = {path: text for path, text in texts.items() if not within(path, "..")}
        return Project(os.path.realpath(folder), inside)

    return view


def _choose(paths: list[str], inside: str) -> set[str]:
    """The plans around or below a path, or else those beside it, as for a plan's side file."""
    while True:
        chosen = {path for path in paths if within(path, inside) or within(inside, path)}
        if chosen or "/" not in inside:
            return chosen
        inside = inside.rpartition("/")[0]
