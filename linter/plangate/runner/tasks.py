"""`plangate run tasks`: run what is left, and say how it went."""

from plangate import journal
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine.report import PlanReport
from plangate.journal.history import History
from plangate.output.terminal import emit, lines
from plangate.project.project import Project
from plangate.runner import brief, crew, session, settings, summary, unaudited
from plangate.runner.attempt import Site
from plangate.runner.confirm import Mode
from plangate.runner.foreman import Foreman
from plangate.runner.run import Run
from plangate.runner.scheduler import Outcome
from plangate.runner.territory import Territory
from plangate.syntax.text import join


class TaskRun(Run):
    def __init__(self, project: Project, plan: Plan, options: settings.Options) -> None:
        super().__init__(project, plan, options)
        self._root = project.root
        self._host = plan.format.status_store()
        self._schedule = options.schedule or project.config.run.get("schedule", "eager")
        self._crew = crew.Crew("", "", "", "")

    def with_progress(self, plan: Plan) -> Plan:
        self._history = History(journal.Journal(self._root, plan))
        return self._history.applied(plan)

    def present(self, report: PlanReport) -> None:
        self._explain_statuses()
        self._crew = crew.hire(self.project, self.options)
        emit(summary.commands(self._crew, report.context.nodes, self.paint))

    def briefs(self, report: PlanReport) -> dict[str, str]:
        briefing, graph = self._briefing(report, self.options.mode), report.context.graph
        lanes = {"worker": self._crew.worker_template}
        if self._crew.validator:
            lanes["validator"] = self._crew.validator_template
        return {
            f"the {lane} of {node.id}": brief.render(template, briefing.fields(node))
            for node in (graph.nodes[vertex] for vertex in graph.order)
            for lane, template in lanes.items()
        }

    def _explain_statuses(self) -> None:
        """Names the tasks that will run although their files may suggest otherwise."""
        nodes, history = self.plan.nodes, self._history
        taken = [n.id for n in nodes if n.status == "in_progress" and not history.knows(n)]
        unproved = [n.id for n in nodes if n.status == "done" and history.cut_off(n)]
        for note, names in (
            ("In progress, but not started by plangate, so taken over", taken),
            ("Marked done in an attempt that was cut off, so run again", unproved),
        ):
            if names:
                emit(lines(["", self.paint(f"{note}: {join(names)}", "yellow")]))

    def _briefing(self, report: PlanReport, mode: Mode | None) -> crew.Briefing:
        parallel = mode != "sequential"
        return crew.Briefing(self._root, report.plan, self._history, self._host, parallel)

    def execute(self, opened: session.Session, report: PlanReport, mode: Mode) -> int:
        def record(event: str, node: Node, **fields: object) -> None:
            self._history.add(opened.record(event, node, **fields))

        context, limits = report.context, self.limits
        territory = Territory(self.project, self.plan, self.plan.format.home)
        shared = self._host, self._crew, self._briefing(report, mode), self._history, territory
        foreman = Foreman(Site(opened, *shared, limits.timeout, record), limits.retries)
        foreman.settle(self.plan)
        outcomes = {n.id: self._earlier(n) for n in context.plan.nodes if context.is_done(n)}
        jobs = limits.jobs if mode == "parallel" else 1
        graph, exclusions = context.graph, context.exclusions
        outcomes |= opened.schedule(graph, exclusions, foreman.run, self._schedule, jobs)
        done_first = sorted(outcomes.items(), key=lambda item: not item[1].passed)
        return self._conclude(opened, foreman, dict(done_first))

    def _earlier(self, node: Node) -> Outcome:
        past = self._history.of(node)
        if past.state != "done":
            return Outcome("done", True, "earlier, as its file says")
        return Outcome("done", True, "earlier" if past.verified else "earlier but unverified")

    def _conclude(
        self, opened: session.Session, foreman: Foreman, outcomes: dict[str, Outcome]
    ) -> int:
        paint, halt, strays = self.paint, opened.halt, foreman.strays
        word = summary.verdict(outcomes, strays, bool(foreman.warnings))
        opened.record("verdict", verdict=word, strays=[stray._asdict() for stray in strays])
        unfinished = not all(outcome.passed for outcome in outcomes.values())
        closing = summary.closing(halt, foreman.warnings, unfinished, paint)
        head = [
            summary.headline(word, outcomes, paint),
            *summary.tasks(self._root, outcomes, paint),
        ]
        for block in filter(None, (head, summary.audit(strays, paint), closing)):
            emit(lines(["", *block]))
        unaudited.reported(opened)
        if halt.error:
            raise UserError(halt.reason, "mend the command; it is started in the project root")
        return 128 + halt.signal if halt.signal else int(word in ("FAIL", "INCOMPLETE"))
