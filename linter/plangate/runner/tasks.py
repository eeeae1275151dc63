"""`plangate run tasks`: check, ask, run what is left, and say how it went."""

from plangate import engine, journal
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.report import Report
from plangate.journal.history import History
from plangate.output import text
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.runner import confirm, crew, lock, session, settings, summary, unaudited
from plangate.runner.attempt import Site
from plangate.runner.foreman import Foreman
from plangate.runner.scheduler import Outcome
from plangate.runner.territory import Territory
from plangate.syntax.text import join


class TaskRun:
    def __init__(self, project: Project, plan: Plan, options: settings.Options) -> None:
        self._root = project.root
        self._options = options
        self._host = plan.format.status_store()
        self._paint = paint_for()
        self._limits = settings.limits(project, options)
        self._schedule = options.schedule or project.config.run.get("schedule", "eager")
        self._project, self._plan = project, plan
        self._mode = options.mode  # the answer at Gate 3, once there is one

    def run(self) -> int:
        if self._options.dry_run:
            return self._preview()
        lock.refuse_nesting()
        with lock.exclusive(f"{self._root}/{self._plan.path}"):
            report = self._present()
            if report.verdict == "BLOCKED":
                return 1
            if report.plans[0].waves:
                self._mode = confirm.choose(self._mode)
            with session.opened(self._root, self._plan, self._limits.grace) as opened:
                return self._execute(opened, self._check_again(report))

    def _check(self) -> Report:
        self._history = History(journal.Journal(self._root, self._plan))
        plans = [self._history.applied(self._plan)]
        return engine.check_plans(
            self._project, plans, stage="running", strict=self._options.strict
        )

    def _present(self) -> Report:
        """The verdict, the waves and the commands."""
        report = self._check()
        emit(text.render(report, self._paint, gate=False))
        self._crew = crew.Crew("", "", "", "")
        if report.plans[0].waves:
            self._explain_statuses()
            self._crew = crew.hire(self._project, self._options)
            emit(summary.commands(self._crew, report.plans[0].context.nodes, self._paint))
        return report

    def _explain_statuses(self) -> None:
        """Names the tasks that will run although their files may suggest otherwise."""
        nodes, history = self._plan.nodes, self._history
        taken = [n.id for n in nodes if n.status == "in_progress" and not history.knows(n)]
        unproved = [n.id for n in nodes if n.status == "done" and history.cut_off(n)]
        for note, names in (
            ("In progress, but not started by plangate, so taken over", taken),
            ("Marked done in an attempt that was cut off, so run again", unproved),
        ):
            if names:
                emit(lines(["", self._paint(f"{note}: {join(names)}", "yellow")]))

    def _preview(self) -> int:
        report = self._present()
        if report.plans[0].waves:
            briefing, graph = self._briefing(report), report.plans[0].context.graph
            for vertex in graph.order:
                emit(summary.briefs(self._crew, briefing, graph.nodes[vertex], self._paint))
            emit("Dry run: nothing was started.\n")
        return report.exit_status

    def _check_again(self, agreed: Report) -> Report:
        """Someone may have taken long to answer, and a leftover worker may have written since."""
        self._project, before = Project(self._root), self._plan
        plans = discover.load(self._project, [before.path])
        if plans and plans[0].fingerprint() == before.fingerprint():
            self._plan = plans[0]
            report = self._check()
            if report.verdict == "READY" and _left(report) <= _left(agreed):
                return report
        message = "the plan changed after it was shown; nothing was started"
        raise UserError(message, "run again, to see the plan as it is now")

    def _briefing(self, report: Report) -> crew.Briefing:
        parallel = self._mode != "sequential"
        return crew.Briefing(self._root, report.plans[0].plan, self._history, self._host, parallel)

    def _execute(self, opened: session.Session, report: Report) -> int:
        def record(event: str, node: Node, **fields: object) -> None:
            self._history.add(opened.record(event, node, **fields))

        context, limits = report.plans[0].context, self._limits
        territory = Territory(self._project, self._plan, self._plan.format.home)
        shared = self._host, self._crew, self._briefing(report), self._history, territory
        foreman = Foreman(Site(opened, *shared, limits.timeout, record), limits.retries)
        foreman.settle(self._plan)
        outcomes = {n.id: self._earlier(n) for n in context.plan.nodes if context.is_done(n)}
        jobs = limits.jobs if self._mode == "parallel" else 1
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
        paint, halt, strays = self._paint, opened.halt, foreman.strays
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


def _left(report: Report) -> set[str]:
    return set(report.plans[0].context.graph.index)
