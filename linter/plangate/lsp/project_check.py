"""One check of one project: the plans that have a file open, with the editor's texts."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from lsprotocol import types

from plangate import engine
from plangate.core.model import Plan, Stage
from plangate.diagnostic import Location, UserError
from plangate.engine import discover
from plangate.engine.report import Finding, Report
from plangate.lsp.buffer import Buffer
from plangate.lsp.text import Text
from plangate.project import config
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.project.tree import Tree

STAGE: Stage = "running"


class _WatchedFiles(Files):
    """Notes each path that is looked at, since those are the ones to watch."""

    def __init__(self, root: str, unsaved: Mapping[str, str]) -> None:
        super().__init__(root, unsaved)
        self.seen = set(unsaved)

    def absolute(self, path: str) -> str:
        self.seen.add(path)
        return super().absolute(path)


class ProjectCheck:
    """Checks a project. `buffers` are its open files, with the most recently edited last."""

    def __init__(self, buffers: Sequence[Buffer], encoding: str) -> None:
        self.root, self._base = buffers[-1].root, buffers[-1].base
        self._encoding = encoding
        self._texts: dict[str, Text] = {}
        disk = Files(self.root, {})
        self.buffers = {buffer.path: buffer for buffer in buffers if buffer.is_checked(disk)}
        self._sources = {path: buffer.source for path, buffer in self.buffers.items()}
        self._uris = {buffer.path: buffer.uri for buffer in buffers}
        self._left_out = self._uris.keys() - self.buffers.keys()
        self.files = _WatchedFiles(self.root, {p: each.text for p, each in self.buffers.items()})
        self.files.encodings |= disk.encodings  # an editor saves a file the way it found it
        self.files.seen.update(self._uris)
        self.plans: list[Plan] = []
        self.report: Report | None = None
        self.error: UserError | None = None
        self._wanted: set[str] = set()
        try:
            self._check(buffers)
        except UserError as error:
            self.error = error
        except OSError as error:
            self.error = UserError(f"{error.filename}: {error.strerror}")
        except Exception as error:  # the next keystroke may well get past it
            self.error = UserError(f"internal error: {error!r}", "this is a bug; please report it")

    @property
    def findings(self) -> list[Finding]:
        return self.report.findings if self.report else []

    @cached_property
    def members(self) -> set[str]:
        """The files that the findings depend on."""
        paths = {config.PATH}.union(*map(Plan.own_files, self.plans))
        if self.error and not self.plans:
            wanted = list(self._wanted)
            paths.update(path for path, each in self.buffers.items() if each.affected_plans(wanted))
        return paths

    def plans_of(self, path: str) -> list[Plan]:
        return [plan for plan in self.plans if plan.holds(path)]

    def uri(self, path: str) -> str:
        return self._uris.get(path) or (self._base / path).as_uri()

    def source(self, path: str) -> str:
        return self._sources.get(path) or self.files.document(path).text

    def text(self, path: str) -> Text:
        if path not in self._texts:
            self._texts[path] = Text(self.source(path), self._encoding)
        return self._texts[path]

    def location(self, at: Location) -> types.Location:
        return types.Location(self.uri(at.path), self.range(at))

    def range(self, at: Location) -> types.Range:
        text = self.text(at.path)
        return text.range(text.span(at))

    def stamps(self) -> dict[str, object]:
        """The metadata of each path that the check looked at, to detect changes on disk."""
        return {path: _stamp(f"{self.root}/{path}") for path in self.files.seen}

    def _check(self, buffers: Iterable[Buffer]) -> None:
        project = Project(self.root)
        project.files, project.tree = self.files, Tree(self.files)
        found = [path for path, _ in discover.find(self.files, self.buffers)]
        self._wanted = {plan for buffer in buffers for plan in buffer.affected_plans(found)}
        loaded = discover.load(project, self._wanted) if self._wanted else []
        self.plans = [plan for plan in loaded if self._is_open(plan)]
        for path in self.buffers.keys() & {n.path for plan in self.plans for n in plan.nodes}:
            self.buffers[path].parsed = self.buffers[path].text
        if self.plans or config.PATH in self.buffers:
            whole = bool(found) and {plan.path for plan in self.plans}.issuperset(found)
            self.report = engine.check_plans(project, self.plans, stage=STAGE, whole=whole)

    def _is_open(self, plan: Plan) -> bool:
        """Whether any of the plan's files is open, even one that has since been deleted."""
        if config.PATH in self.buffers or any(map(plan.holds, self._left_out)):
            return True
        return not plan.own_files().isdisjoint(self.buffers)


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
