"""`plangate run platforms`: check, ask, validate wave by wave, and write the report."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from plangate import engine
from plangate.core.graph import Graph, reachable
from plangate.core.model import Node, Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.report import Report
from plangate.output import text
from plangate.output.terminal import emit, lines, paint_for
from plangate.project.project import Project
from plangate.runner import confirm, lock, session, settings
from plangate.runner.process import shown
from plangate.runner.scheduler import Schedule
from plangate.syntax.spelling import nearest
from plangate.syntax.text import join, quote
from plangate.validation import report
from plangate.validation.audit import Audit, refuse_unsafe
from plangate.validation.evidence.verdicts import proceeds
from plangate.validation.run import brief, last_pass
from plangate.validation.run.waves import Waves


class Request(NamedTuple):
    """The part of the command line that only platforms have."""

    names: Sequence[str] = ()
    alone: bool = False
    if_changed: bool = False
    build: str | None = None


class PlatformRun:
    def __init__(self, root: str, path: str, options: settings.Options, request: Request) -> None:
        self._root, self._path = root, path
        self._options, self._request = options, request
        self._schedule: Schedule = options.schedule or "waves"
        self._paint = paint_for()

    def run(self, show: Callable[[Audit], None]) -> int:
        """`show` prints the final audit."""
        if not self._options.dry_run:
            lock.refuse_nesting()
        report = self._check()
        if report.verdict == "BLOCKED":
            emit(text.render(report, self._paint))
            return 1
        project, plan = report.project, report.plans[0].plan
        refuse_unsafe(plan)
        self._limits = settings.limits(project, self._options)
        self._choose(report.plans[0].context.graph)
        if self._request.if_changed and self._is_unchanged(project, plan):
            return 0
        self._present(report)
        if self._options.dry_run:
            return self._preview()
        jobs = self._jobs(project, confirm.choose(self._options.mode))
        with session.opened(self._root, plan, self._limits.grace) as opened:
            audit = self._execute(opened, jobs)
        emit("\n")
        show(audit)
        return 128 + opened.halt.signal if opened.halt.signal else self._status(audit)

    def _check(self) -> Report:
        """Read afresh, since tasks that ran first may have changed the manifests."""
        project = Project(self._root)
        if not (plans := discover.load(project, [self._path])):
            raise discover.NoPlan(f"{self._path} has no manifests any more")
        return engine.check_plans(project, plans, stage="running", strict=self._options.strict)

    def _choose(self, graph: Graph) -> None:
        """The platforms that are judged, and those of them that run."""
        named = [_vertex(graph, name) for name in self._request.names] or range(len(graph.nodes))
        scope = sorted(reachable(graph.needs, named))
        self._graph = Graph([graph.nodes[vertex] for vertex in scope])
        runs = set(named if self._request.alone else scope)
        self._running = [graph.nodes[vertex] for vertex in graph.order if vertex in runs]

    def _is_unchanged(self, project: Project, plan: Plan) -> bool:
        now = last_pass.inputs(project, plan, self._request.build)
        verdict = last_pass.verdict(project, now, self._graph.index)
        if verdict:
            same = f"build {self._request.build}" if self._request.build else "the tree"
            note = f"Skipped: the manifests and {same} are unchanged since the last {verdict}."
            emit(self._paint(note) + "\n")
        return bool(verdict)

    def _present(self, report: Report) -> None:
        """Commands in full, since they are what the person at Gate 3 agrees to."""
        paint = self._paint
        listed = [paint(f"  {node.id}: {_validator(node)}") for node in self._running]
        commands = lines(["", paint("Validators:", "bold"), *listed, ""])
        emit(text.render(report, paint, gate=False) + commands)

    def _preview(self) -> int:
        paint = self._paint
        for node in self._running:
            written = brief.render(node, self._graph, None).expandtabs().splitlines()
            indented = (paint(f"  {line}".rstrip()) for line in written)
            emit(lines([paint(f"Brief for {node.id}:", "bold"), *indented, ""]))
        emit("Dry run: nothing was started.\n")
        return 0

    def _jobs(self, project: Project, mode: confirm.Mode) -> int:
        """The protocol starts a whole wave at once, unless a limit was asked for."""
        if mode == "sequential":
            return 1
        asked = self._options.jobs or "jobs" in project.config.run
        return self._limits.jobs if asked else len(self._graph.nodes)

    def _execute(self, opened: session.Session, jobs: int) -> Audit:
        again = self._check()
        if (
            again.verdict == "BLOCKED"
            or again.plans[0].plan.fingerprint() != opened.plan.fingerprint()
        ):
            message = "the manifests changed after they were shown; nothing was started"
            raise UserError(message, "run again, to see them as they are now")
        inputs = last_pass.inputs(again.project, opened.plan, self._request.build)
        last_pass.forget(self._root)
        timeouts = {node.id: self._timeout(node) for node in self._running}
        audit = Waves(opened, self._graph, timeouts, self._schedule).run(jobs)
        report.write(audit)
        opened.record("verdict", verdict=audit.verdict)
        if proceeds(audit.verdict) and len(self._running) == len(audit.results):
            last_pass.remember(self._root, inputs, audit.results, audit.verdict)
        return audit

    def _timeout(self, node: Node) -> float:
        own = node.details["timeout"] if self._options.timeout is None else None
        return float(own or self._limits.timeout)

    def _status(self, audit: Audit) -> int:
        if not self._request.alone:
            return audit.exit_status
        return int(not all(proceeds(audit.results[node.id].verdict) for node in self._running))


def _vertex(graph: Graph, name: str) -> int:
    if (vertex := graph.vertex(name)) is None:
        ids = list(graph.index)
        help = f"did you mean {nearest(name, ids)}? The platforms are {join(ids)}"
        raise UserError(f"there is no platform {quote(name)}", help)
    return vertex


def _validator(node: Node) -> str:
    if node.details["manual"]:
        return f"by hand ({node.details['member'] or 'a person'})"
    return shown(node.details["command"])
