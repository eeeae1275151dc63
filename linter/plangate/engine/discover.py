"""From a path to its project, and to the plans that the path means."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from plangate import formats
from plangate.diagnostic import UserError
from plangate.plan.model import Plan
from plangate.project.files import Files, relative, within
from plangate.project.project import Project

_TASKS = formats.MARKERS["ohmylink"][0]
_WHERE = (
    "plangate reads .oh-my-link/tasks/*.json, .plangate/platforms/*.yaml, and the plans of GSD, "
    "Spec Kit and Task Master"
)


class NoPlan(UserError):
    """An error for most commands, and nothing to do for a hook."""


class Found(NamedTuple):
    project: Project
    plans: list[Plan]
    whole: bool  # these are all of the project's plans


def plans(path: str | None, unsaved: Mapping[str, str]) -> Found:
    """With no path, all the plans of the nearest project. `unsaved` is by absolute path."""
    start = os.path.abspath(path or ".")
    if path and not os.path.lexists(start) and path not in unsaved:
        raise NoPlan(f"{path} does not exist", "name a project, or anything inside a plan")
    try:
        top, inside, found = _nearest(start, unsaved)
        chosen = _choose([each for each, _ in found], inside if start != os.getcwd() else "")
        project = Project(top.root, top.unsaved)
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
    if top.exists(_TASKS):
        return f"{top.absolute(_TASKS)} holds no task; write each as <link_id>.json, directly in it"
    return f"{_WHERE}; for a project below this folder, name its folder"


def load(project: Project, paths: Collection[str]) -> list[Plan]:
    """The plans at these paths, as the project has them now."""
    return _load(project, formats.find(project.files), paths)


def _load(
    project: Project, found: Iterable[tuple[str, formats.Loader]], paths: Collection[str]
) -> list[Plan]:
    return [plan for at, loader in found if at in paths for plan in loader.load(project.files, at)]


def root(path: str | None) -> str:
    """The nearest project above a path, whether or not it has a plan."""
    return _nearest(os.path.abspath(path or "."), {})[0].root


def _nearest(
    start: str, unsaved: Mapping[str, str]
) -> tuple[Files, str, list[tuple[str, formats.Loader]]]:
    """The project's files, where the start lies in it, and its plans."""
    for folder in _upwards(start):
        files = _files(folder, unsaved)
        found = list(formats.find(files))
        # Never climb out of a project into the plan of the one around it.
        if found or any(map(files.exists, (".git", ".plangate", ".oh-my-link"))):
            for home in (".plangate", ".oh-my-link"):
                files.names(home)  # raises if it is unreadable, where it would pass for empty
            return files, relative(start, folder), found
    if (real := os.path.realpath(start)) != start and not os.path.islink(real):
        return _nearest(real, unsaved)  # a link into a project
    return _files(next(_upwards(start)), unsaved), "", []


def _upwards(start: str) -> Iterator[str]:
    folder = start if os.path.isdir(start) else os.path.dirname(start)
    yield folder
    while folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
        yield folder


def _files(folder: str, unsaved: Mapping[str, str]) -> Files:
    texts = {relative(path, folder): text for path, text in unsaved.items()}
    inside = {path: text for path, text in texts.items() if not within(path, "..")}
    return Files(os.path.realpath(folder), inside)


def _choose(paths: list[str], inside: str) -> set[str]:
    """The plans around or below a path, or else those beside it, as for a plan's side file."""
    while True:
        chosen = {path for path in paths if within(path, inside) or within(inside, path)}
        if chosen or "/" not in inside:
            return chosen
        inside = inside.rpartition("/")[0]
