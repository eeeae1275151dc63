"""Whose each file of the project is: a task's, nobody's, or not watched at all."""

from collections.abc import Callable, Collection
from functools import cache

from plangate import journal
from plangate.core.model import Node, Plan
from plangate.core.resources import lock_files
from plangate.core.scopes import Area, Scopes, owners
from plangate.project import git
from plangate.project.files import folders, within
from plangate.project.gitignore import matcher
from plangate.project.ignore import Ignores
from plangate.project.project import Project
from plangate.runner.contents import Contents, Snapshot
from plangate.syntax.text import fold


class Territory:
    def __init__(self, project: Project, plan: Plan, host_folder: str) -> None:
        self._project = project
        self._contents = Contents(project.root)
        self._scopes = Scopes(plan.nodes, project)  # done tasks still own their files
        self._areas: dict[str, list[Area]] = {}
        for area in self._scopes.areas.values():
            for name in owners(area.claims):
                self._areas.setdefault(name, []).append(area)
        self._ours = (plan.path, journal.RUNS)  # the run itself writes here
        self._exempt = _exemptions(project, host_folder)
        self._tracked = git.tracked(project.root)
        self._ignores = Ignores(self._project.root, self._tracked)
        # A path keeps its first answer, so a new ignore rule cannot hide a file that was watched.
        self._hidden = cache(self._hidden_now)

    def tree(self) -> Snapshot:
        """All that the audit watches."""
        self._ignores = Ignores(self._project.root, self._tracked)
        return self._contents.at("", self._hidden)

    def scope(self, node: Node) -> Snapshot:
        """A task's files. An ignored one counts only where the task names it."""
        found: Snapshot = {}
        for area in self._areas.get(node.id, ()):
            found |= self._files(area)
        return {p: d for p, d in found.items() if not any(within(p, o) for o in self._ours)}

    def is_ignored_now(self, path: str) -> bool:
        return any(map(self._hidden_now, [path, *folders(path)]))

    def claimants(self, path: str) -> list[str]:
        """A name that was missing when the plan was checked may have turned out to be a folder."""
        above = (self._scopes.areas.get(fold(folder[:-1])) for folder in folders(path))
        areas = [*self._scopes.covering(path), *filter(None, above)]
        return owners([claim for area in areas for claim in area.claims])

    def locks(self, paths: Collection[str]) -> set[str]:
        """The lock files, old or new, of the claimed manifests among these paths."""
        now = Project(self._project.root)
        return {
            lock
            for path in paths
            for project in (self._project, now)
            for lock in lock_files(path, self._scopes, project)
            if self.claimants(path)
        }

    def _hidden_now(self, path: str) -> bool:
        return bool(self._exempt(path) or self._ignores.hides(path))

    def _files(self, area: Area) -> Snapshot:
        if area.kind != "glob":
            return self._contents.at(area.real, self._skipping(area.real))
        fixed = area.real.replace("?", "*").partition("*")[0].rpartition("/")[0]
        hidden, patterns = self._skipping(fixed), self._scopes.patterns
        names_files = not area.real.endswith("*")

        def skip(path: str) -> bool:
            if path.endswith("/"):
                return not patterns.inside(path[:-1]) or hidden(path)
            return area not in patterns.covering(path) or (not names_files and hidden(path))

        return self._contents.at(fixed, skip)

    def _skipping(self, top: str) -> Callable[[str], bool]:
        """Below a claimed folder that is itself ignored, everything counts."""
        named = cache(lambda: self._is_for_ignored_files(top))
        return lambda path: self._hidden(path) and not named()

    def _is_for_ignored_files(self, folder: str) -> bool:
        """As by `dist/` or `dist/*`, but not by a list that ignores all that it does not name."""
        new = f"{folder}/any"
        singled_out = folder and self._hidden(new) and not self._hidden("any")
        return bool(singled_out) or any(map(self._hidden, folders(new)))


def _exemptions(project: Project, host_folder: str) -> Callable[[str], object]:
    patterns = [fold(line.replace("\\", "/")) for line in project.config.run.get("exempt", ())]
    ours = (".plangate/", f"{host_folder}/")
    if not patterns:
        return ours.__contains__
    matches = matcher(patterns)
    return lambda path: path in ours or matches(fold(path))
