"""The flow of every run, of tasks or of platforms: check, show, ask, check again, execute."""

from abc import ABC, abstractmethod

from plangate import engine, journal
from plangate.core.graph import Graph
from plangate.core.model import Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.report import PlanReport, Report
from plangate.formats.status_store import store_of
from plangate.output import text
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.runner import confirm, lock, session, settings
from plangate.runner.confirm import Mode
from plangate.syntax.spelling import nearest
from plangate.syntax.text import join, quote


class Run(ABC):
    """A run of tasks or of platforms. `project` and `plan` are replaced at each check."""

    def __init__(self, project: Project, plan: Plan, options: settings.Options) -> None:
        self.project = project
        self.plan = plan
        self.options = options
        self.limits = settings.limits(project, options)
        self.paint = paint_for()

    def run(self) -> int:
        if not self.options.dry_run:
            lock.refuse_nesting()
            lock.refuse_busy(f"{self.project.root}/{journal.folder(self.plan)}")
        report = self._check()
        shown = report.plans[0]
        if report.verdict == "READY" and not self.prepare(shown):
            return 0
        emit(text.render(report, self.paint, gate=False))
        if report.verdict == "BLOCKED":
            return 1
        if self.has_commands():
            self.present(shown)
        if self.options.dry_run:
            self._preview(shown)
            return 0
        mode = confirm.choose(self.options.mode) if self.has_commands() else "sequential"
        with session.opened(self.project.root, self.plan, self.limits.grace) as opened:
            return self.execute(opened, self._check_again(shown), mode)

    def with_progress(self, plan: Plan) -> Plan:
        """The plan, with each node's real status."""
        return plan

    def prepare(self, report: PlanReport) -> bool:
        """Looks at a READY plan before it is shown. False if there is no need to run it."""
        return True

    def has_commands(self) -> bool:
        """Whether the run has any command for the user to agree to."""
        return True

    @abstractmethod
    def present(self, report: PlanReport) -> None:
        """Prints every command in full, since that is what the person at Gate 3 agrees to."""

    @abstractmethod
    def briefs(self, report: PlanReport) -> dict[str, str]:
        """For a dry run, the text of each brief, by whom it is for."""

    @abstractmethod
    def execute(self, opened: session.Session, report: PlanReport, mode: Mode) -> int:
        """Runs what is left, says how it went, and gives the exit status."""

    def _check(self) -> Report:
        """Reads the plan afresh, since whatever ran before may have changed it."""
        self.project = Project(self.project.root)
        plan = store_of(self.project.root, self.plan).load(self.project.files)
        if plan is None:
            raise discover.NoPlan(f"{self.plan.label} has no {self.plan.noun}s any more")
        self.plan = plan
        plans = [self.with_progress(self.plan)]
        return engine.check_plans(self.project, plans, stage="running", strict=self.options.strict)

    def _check_again(self, shown: PlanReport) -> PlanReport:
        """Fails if the plan has changed since it was shown, as it may while the user decides."""
        report = self._check()
        now = report.plans[0]
        is_same = now.plan.fingerprint() == shown.plan.fingerprint()
        has_more_left = now.context.graph.index.keys() - shown.context.graph.index.keys()
        if report.verdict == "BLOCKED" or not is_same or has_more_left:
            message = "the plan changed after it was shown; nothing was started"
            raise UserError(message, "run again, to see the plan as it is now")
        return now

    def _preview(self, report: PlanReport) -> None:
        for whom, brief in self.briefs(report).items():
            indented = [
                self.paint(f"  {line}".rstrip()) for line in brief.expandtabs().splitlines()
            ]
            emit(lines([self.paint(f"Brief for {whom}:", "bold"), *indented, ""]))
        emit("Dry run: nothing was started.\n")


def vertex_named(graph: Graph, name: str, noun: str) -> int:
    vertex = graph.vertex(name)
    if vertex is None:
        ids = list(graph.index)
        help = f"did you mean {nearest(name, ids)}? The {noun}s are {join(ids)}"
        raise UserError(f"there is no {noun} {quote(name)}", help)
    return vertex
