"""Which plans have changed since an earlier revision, so that only those are reported."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from plangate import engine, formats
from plangate.core.context import Context
from plangate.core.model import Format, Plan
from plangate.diagnostic import UserError
from plangate.engine.report import PlanReport, Report
from plangate.project import config, repository
from plangate.project.project import Project
from plangate.project.recorded import project_at
from plangate.project.revision import Repository, Revision

_FETCH = "fetch the history with `git fetch --unshallow`, or `fetch-depth: 0` on GitHub Actions"
_NAME_ANOTHER = "name a branch, a tag or a commit of this history"


def since_base(report: Report, base: str, strict: bool, may_rest: Collection[str]) -> Report:
    """The part of a report about plans that changed since HEAD branched from the base."""
    top = repository.enclosing(report.project.root)
    if not top:
        raise UserError("--base needs a git repository", "leave it out to check every plan")
    history = Repository(top)
    commit, head = history.commit(base), history.commit("HEAD")
    start = commit and head and history.merge_base(commit, head)
    if not start:
        problem = "has no commit in common with HEAD" if commit else "is not a commit"
        help = _FETCH if history.is_shallow() else _NAME_ANOTHER
        raise UserError(f'--base "{base}" {problem} here', help)
    earlier = history.at(start)
    paths = {path: history.path(report.project.files.absolute(path)) for path in may_rest}
    old = {path for path, at in paths.items() if earlier.is_as_on_disk(at)}
    general = [finding for finding in report.findings if not finding.context]
    recent = Report(report.project, [p for p in report.plans if p.plan.path not in old], general)
    changed = since(recent, earlier, lambda path: not earlier.is_as_on_disk(path), strict)
    changed.unchanged = [each.plan for each in report.plans if each not in changed.plans]
    return changed


def since(
    report: Report, earlier: Revision, is_changed: Callable[[str], bool], strict: bool
) -> Report:
    """The part of a report about plans whose own files changed, or that have a new issue.

    Moving a plan does not change it. `is_changed` takes a path from the top of the repository.
    """
    past = _Past(report, earlier, is_changed, strict)
    plans = [each for each in report.plans if past.is_worth_reporting(each)]
    general = [finding for finding in report.findings if not finding.context]
    return Report(report.project, plans, general if plans or past.differs(config.PATH) else [])


class _EarlierPlan(NamedTuple):
    """A plan as the earlier revision had it."""

    project: Project
    plan: Plan


class _Past:
    """Compares the plans of a report with those of an earlier revision."""

    def __init__(
        self, report: Report, earlier: Revision, is_changed: Callable[[str], bool], strict: bool
    ) -> None:
        self._now = report.project
        self._earlier = earlier
        self._is_changed = is_changed
        self._strict = strict
        self._project = project_at(earlier, report.project.root)
        self._plans_in_file = Counter(each.plan.path for each in report.plans)
        self._earlier_plans = cache(self._load)

    def differs(self, path: str) -> bool:
        return self._is_changed(self._tracked(path))

    def is_worth_reporting(self, now: PlanReport) -> bool:
        """Whether a plan is new, is edited, or has an issue that it did not have."""
        plan = now.plan
        changed = self._changed_files(plan)
        if not changed and now.verdict == "READY":
            return False
        was = self._in_the_same_place(plan)
        if was and self._is_edited(plan, was.plan, changed):
            return True
        was = was or self._before_a_move(plan)
        if was is None:
            return True
        return now.verdict != "READY" and not _issues(now) <= _issues(self._check(was, now))

    def _tracked(self, path: str) -> str:
        return self._earlier.repository.path(self._now.files.absolute(path))

    def _changed_files(self, plan: Plan) -> set[str]:
        names = {*self._now.files.names(plan.path), *self._project.files.names(plan.path)}
        paths = plan.own_files() | {f"{plan.path}/{name}" for name in names}
        return {p for p in paths if p.lower().endswith(plan.format.endings) and self.differs(p)}

    def _is_edited(self, plan: Plan, was: Plan, changed: set[str]) -> bool:
        if changed.isdisjoint(plan.own_files() | was.own_files()):  # a note beside its tasks
            return False
        # Where plans share a file, the change may be to another of them.
        return self._plans_in_file[plan.path] == 1 or _content(was) != _content(plan)

    def _check(self, was: _EarlierPlan, now: PlanReport) -> PlanReport:
        contexts = [Context(was.plan, was.project, now.context.stage)]
        try:
            report = engine.check_contexts(was.project, contexts, strict=self._strict)
        except config.ConfigError:  # mending the configuration causes no issue
            was.project.config = self._now.config
            report = engine.check_contexts(was.project, contexts, strict=self._strict)
        return report.plans[0]

    def _in_the_same_place(self, plan: Plan) -> _EarlierPlan | None:
        was_there = (plan.path, plan.format) in self._found
        if not was_there and formats.of_named(self._project.files, plan.path) != plan.format:
            return None
        candidates = self._earlier_plans(self._project, plan.path, plan.format)
        return next((was for was in candidates if was.plan.name == plan.name), None)

    def _before_a_move(self, plan: Plan) -> _EarlierPlan | None:
        """The earlier plan that was moved to this one. A copy of an old plan is a new plan."""
        places = [(self._project, path) for path, format in self._gone if format == plan.format]
        places += [(project, plan.path) for project in self._former_projects(plan)]
        content = _content(plan)
        for project, path in places:
            for was in self._earlier_plans(project, path, plan.format):
                if was.plan.name == plan.name and _content(was.plan) == content:
                    return was
        return None

    def _former_projects(self, plan: Plan) -> Iterator[Project]:
        """Earlier projects that have lost a file of this plan, as when a whole project moves."""
        file = plan.nodes[0].path if plan.nodes else plan.path
        top = self._earlier.repository.top
        for path in self._earlier.entries:
            is_alike = path == file or path.endswith(f"/{file}")
            if is_alike and self._is_changed(path) and not os.path.lexists(f"{top}/{path}"):
                root = os.path.join(top, path.removesuffix(file))
                yield project_at(self._earlier, os.path.normpath(root))

    def _load(self, project: Project, path: str, format: Format) -> list[_EarlierPlan]:
        return [_EarlierPlan(project, plan) for plan in format.load(project.files, path)]

    @cached_property
    def _found(self) -> set[tuple[str, Format]]:
        return set(formats.find(self._project.files))

    @cached_property
    def _gone(self) -> set[tuple[str, Format]]:
        """The plans that are no longer where they were, loose ones such as PLAN.md included."""
        gone = self._found - set(formats.find(self._now.files))
        prefix = repository.prefix(self._now.root)
        for tracked in self._earlier.entries:
            path = tracked.removeprefix(prefix)
            is_loose = tracked.startswith(prefix) and formats.is_called_a_plan(path)
            if is_loose and not self._now.files.exists(path):
                format = formats.of_named(self._project.files, path)
                if format:
                    gone.add((path, format))
        return gone


def _content(plan: Plan) -> object:
    return plan.fingerprint(), [node.status for node in plan.nodes]


def _issues(report: PlanReport) -> set[object]:
    """Keys for the blocking findings, without the message or plan's path, which a move changes."""
    issues: set[object] = set()
    for finding in report.findings:
        if finding.blocks:
            fault = finding.fault
            path = fault.place.path.removeprefix(report.plan.path)
            issues.add((finding.rule, path, fault.subject, frozenset(fault.tasks)))
    return issues
