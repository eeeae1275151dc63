"""`plangate run platforms`: validate wave by wave, and write the report."""

import sys
from collections.abc import Callable

from plangate.core.graph import Graph, reachable
from plangate.core.model import Node, Plan
from plangate.engine.report import PlanReport
from plangate.output.terminal import emit, lines
from plangate.project.project import Project
from plangate.runner.confirm import Mode
from plangate.runner.process import shown
from plangate.runner.run import Run, vertex_named
from plangate.runner.session import Session
from plangate.runner.settings import Options, Request
from plangate.validation.audit import Audit, refuse_unsafe
from plangate.validation.evidence.verdicts import proceeds
from plangate.validation.platform import Platform, as_platform
from plangate.validation.report import write as write_report
from plangate.validation.run import brief, last_pass
from plangate.validation.run.waves import Waves


class PlatformRun(Run):
    """A run of the platforms' validators. `show` prints the final audit."""

    def __init__(
        self,
        project: Project,
        plan: Plan,
        options: Options,
        request: Request,
        show: Callable[[Audit], None],
    ) -> None:
        super().__init__(project, plan, options)
        self._request = request
        self._show = show

    def prepare(self, report: PlanReport) -> bool:
        refuse_unsafe(self.plan)
        self._choose(report.context.graph)
        return not (self._request.if_changed and self._is_unchanged())

    def present(self, report: PlanReport) -> None:
        listed = [
            self.paint(f"  {node.id}: {_validator(as_platform(node))}") for node in self._running
        ]
        emit(lines(["", self.paint("Validators:", "bold"), *listed, ""]))

    def briefs(self, report: PlanReport) -> dict[str, str]:
        return {node.id: brief.render(node, self._graph) for node in self._running}

    def execute(self, opened: Session, report: PlanReport, mode: Mode) -> int:
        inputs = last_pass.inputs(self.project, self.plan, self._request.build)
        last_pass.forget(opened.root)
        timeouts = {node.id: self._timeout(node) for node in self._running}
        waits = self._request.wait or bool(sys.stdin and sys.stdin.isatty())
        schedule = self.options.schedule or "waves"
        waves = Waves(opened, self._graph, timeouts, schedule, self._jobs(mode), waits)
        audit = waves.run()
        write_report(audit)
        opened.record("verdict", verdict=audit.verdict)
        if proceeds(audit.verdict) and len(self._running) == len(self._graph.nodes):
            content = waves.store.content
            last_pass.remember(opened.root, inputs, content, self._graph.index, audit.verdict)
        emit("\n")
        self._show(audit)
        return 128 + opened.halt.signal if opened.halt.signal else self._status(audit)

    def _choose(self, graph: Graph) -> None:
        """Sets the platforms that are judged, and those of them that run."""
        named = [vertex_named(graph, name, "platform") for name in self._request.names]
        named = named or list(range(len(graph.nodes)))
        scope = sorted(reachable(graph.needs, named))
        self._graph = Graph([graph.nodes[vertex] for vertex in scope])
        runs = set(named if self._request.alone else scope)
        self._running = [graph.nodes[vertex] for vertex in graph.order if vertex in runs]

    def _is_unchanged(self) -> bool:
        verdict = last_pass.verdict(self.project, self.plan, self._request.build, self._graph.index)
        if verdict:
            same = f"build {self._request.build}" if self._request.build else "the tree"
            note = f"Skipped: the manifests and {same} are unchanged since the last {verdict}."
            emit(self.paint(note) + "\n")
        return bool(verdict)

    def _jobs(self, mode: Mode) -> int:
        """How many validators run at once: a whole wave, unless a limit was asked for."""
        if mode == "sequential":
            return 1
        if self.options.jobs or "jobs" in self.project.config.run:
            return self.limits.jobs
        # The longest chain runs one platform at a time, and idle threads cost time.
        return len(self._graph.nodes) - len(self._graph.waves) + 1

    def _timeout(self, node: Node) -> float:
        own = as_platform(node).timeout if self.options.timeout is None else None
        return float(own or self.limits.timeout)

    def _status(self, audit: Audit) -> int:
        if not self._request.alone:
            return audit.exit_status
        passed = all(proceeds(audit.results[node.id].verdict) for node in self._running)
        return 0 if passed else 1


def _validator(platform: Platform) -> str:
    if platform.manual:
        return f"by hand ({platform.member or 'a person'})"
    return shown(platform.command)
