"""Which plans are news since an earlier revision, so that old ones stay out of the way."""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property

from plangate import engine, formats
from plangate.core.context import Context
from plangate.core.model import Format, Plan
from plangate.diagnostic import UserError
from plangate.engine.report import PlanReport, Report
from plangate.project import config, repository
from plangate.project.recorded import project_at
from plangate.project.revision import Repository, Revision

_FETCH = "fetch the history with `git fetch --unshallow`, or `fetch-depth: 0` on GitHub Actions"


def since_base(report: Report, base: str, strict: bool, may_rest: Collection[str]) -> Report:
    """Compares the files on disk with the commit at which HEAD parted from the base."""
    top = repository.enclosing(report.project.root)
    if not top:
        raise UserError("--base needs a git repository", "leave it out to check every plan")
    history = Repository(top)
    commit, head = history.commit(base), history.commit("HEAD")
    start = commit and head and history.merge_base(commit, head)
    if not start:
        problem = "has no commit in common with HEAD" if commit else "is not a commit"
        help = (
            _FETCH if history.is_shallow() else "name a branch, a tag or a commit of this history"
        )
        raise UserError(f'--base "{base}" {problem} here', help)
    earlier = history.at(start)
    paths = {path: history.path(report.project.files.absolute(path)) for path in may_rest}
    old = {path for path, at in paths.items() if earlier.is_as_on_disk(at)}
    general = [finding for finding in report.findings if not finding.context]
    awake = Report(report.project, [p for p in report.plans if p.plan.path not in old], general)
    news = since(awake, earlier, lambda path: not earlier.is_as_on_disk(path), strict)
    news.unchanged = [each.plan for each in report.plans if each not in news.plans]
    return news


def since(
    report: Report, earlier: Revision, is_changed: Callable[[str], bool], strict: bool
) -> Report:
    """The part of a report about plans whose own files changed, or that have a new issue.

    `is_changed` takes a path from the top of the repository.
    """
    past = _Past(report, earlier, is_changed, strict)
    plans = [each for each in report.plans if past.is_edited(each.plan) or past.lacks_issue(each)]
    general = [finding for finding in report.findings if not finding.context]
    return Report(report.project, plans, general if plans or past.differs(config.PATH) else [])


class _Past:
    def __init__(
        self, report: Report, earlier: Revision, is_changed: Callable[[str], bool], strict: bool
    ) -> None:
        self._now = report.project
        self._earlier = earlier
        self._is_changed = is_changed
        self._strict = strict
        self._project = project_at(earlier, report.project.root)
        self._sharers = Counter(each.plan.path for each in report.plans)
        self._loaded: dict[str, list[Plan]] = {}

    def differs(self, path: str) -> bool:
        return self._is_changed(self._earlier.repository.path(self._now.files.absolute(path)))

    def is_edited(self, plan: Plan) -> bool:
        names = {*self._now.files.names(plan.path), *self._project.files.names(plan.path)}
        paths = plan.own_files() | {f"{plan.path}/{name}" for name in names}
        changed = {p for p in paths if p.lower().endswith(plan.format.endings) and self.differs(p)}
        if not changed:
            return False
        twin = self._twin(plan)
        if twin is None:
            return True
        if changed.isdisjoint(plan.own_files() | twin.own_files()):  # a note beside its tasks
            return False
        # Where plans share a file, the change may be to another of them.
        return self._sharers[plan.path] == 1 or _content(twin) != _content(plan)

    def lacks_issue(self, now: PlanReport) -> bool:
        if now.verdict == "READY":
            return False
        twin = self._twin(now.plan)
        if twin is None:
            return True
        contexts = [Context(twin, self._project, now.context.stage)]
        try:
            then = engine.check_contexts(self._project, contexts, strict=self._strict)
        except config.ConfigError:  # mending the configuration causes no issue
            self._project.config = self._now.config
            then = engine.check_contexts(self._project, contexts, strict=self._strict)
        return not _issues(now) <= _issues(then.plans[0])

    def _twin(self, plan: Plan) -> Plan | None:
        if plan.path not in self._loaded:
            is_there = (plan.path, plan.format) in self._found
            is_there = is_there or formats.of_named(self._project.files, plan.path) == plan.format
            plans = plan.format.load(self._project.files, plan.path) if is_there else ()
            self._loaded[plan.path] = list(plans)
        return next((each for each in self._loaded[plan.path] if each.name == plan.name), None)

    @cached_property
    def _found(self) -> set[tuple[str, Format]]:
        return set(formats.find(self._project.files))


def _content(plan: Plan) -> object:
    return plan.fingerprint(), [node.status for node in plan.nodes]


def _issues(report: PlanReport) -> set[object]:
    """Without their messages, which may quote a file of the tree as an example."""
    faults = [(finding.rule, finding.fault) for finding in report.findings if finding.blocks]
    return {(rule, f.place.path, f.subject, frozenset(f.tasks)) for rule, f in faults}
