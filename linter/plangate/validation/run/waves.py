"""Runs the validators on the scheduler. Every verdict comes from an audit of what is on disk."""

from collections.abc import Collection

from plangate.core.graph import Graph, bits
from plangate.core.model import Node
from plangate.output.terminal import emit, lines, paint_for
from plangate.runner import logs
from plangate.runner.scheduler import Outcome, Schedule
from plangate.runner.session import Session
from plangate.syntax.text import printable
from plangate.validation.audit import Audit
from plangate.validation.evidence.verdicts import proceeds
from plangate.validation.platform import Platform, as_platform
from plangate.validation.run import brief, validators
from plangate.validation.run.evidence_store import EvidenceStore

_TAIL = 8


class Waves:
    """Of the graph's platforms, those in `timeouts` run. The others' evidence is already there."""

    def __init__(
        self, session: Session, graph: Graph, timeouts: dict[str, float], schedule: Schedule
    ) -> None:
        self._session = session
        self._graph = graph
        self._timeouts = timeouts
        self._schedule: Schedule = schedule
        self._store = EvidenceStore(session, schedule)

    def run(self, jobs: int) -> Audit:
        graph, paint = self._graph, paint_for()
        platforms = [as_platform(node) for node in graph.nodes]
        running = [node for node in platforms if node.id in self._timeouts]
        if aside := self._store.clear(running):
            emit(paint(f"Moved earlier evidence to {aside}/", "dim") + "\n")
        for platform in platforms:
            if platform.id not in self._timeouts:
                self._store.adopt(platform)
        live = not any(node.manual for node in running)
        free = [0] * len(graph.nodes)
        outcomes = self._session.schedule(graph, free, self._job, self._schedule, jobs, live)
        self._store.inspect()
        self._show_logs(outcomes)
        return self._audit(graph.index)

    def _job(self, node: Node) -> Outcome:
        graph, platform = self._graph, as_platform(node)
        scope = graph.ids(bits(graph.upstream[graph.index[node.id]]))
        # The scheduler knows nothing of a platform that failed after it had passed.
        before = self._audit({*scope, *self._earlier(node)} if self._store.breached else scope)
        runs = node.id in self._timeouts and before.results[node.id].verdict != "BLOCKED"
        if runs:
            self._validate(platform, brief.render(platform, graph, before))
        result = (self._audit(scope) if runs else before).results[node.id]
        self._session.record("verdict", node, verdict=result.verdict, reason=result.reason)
        reason = "" if result.verdict == "PASS" else result.reason
        if node.id not in self._timeouts:
            reason = reason or "its evidence was already there"
        log = self._session.file(node, "log") if runs else ""
        return Outcome(result.verdict, proceeds(result.verdict), reason, log, result.blocked_by)

    def _earlier(self, node: Node) -> list[str]:
        """The platforms of the waves before its own."""
        waves = [self._graph.ids(wave) for wave in self._graph.waves]
        own = next(number for number, wave in enumerate(waves) if node.id in wave)
        return [name for wave in waves[:own] for name in wave]

    def _validate(self, node: Platform, text: str) -> None:
        session, graph, manual = self._session, self._graph, node.manual
        needs = [as_platform(graph.nodes[vertex]) for vertex in graph.needs[graph.index[node.id]]]
        stamp = self._store.open(node, needs)
        session.write(session.file(node, "brief.md"), text)
        if manual:
            emit(lines(["", *map(printable, text.splitlines()), ""]))
        validate = validators.by_person if manual else validators.by_command
        ended = validate(session, node, self._store.folder(node), self._timeouts[node.id])
        stamp = stamp._replace(seconds=round(ended.seconds, 3))
        if not validators.came_to_an_end(ended):
            stamp = stamp._replace(state="stopped", cause=str(ended))
        else:
            session.record("end", node, seconds=stamp.seconds)
            status = None if manual else ended.status
            stamp = stamp._replace(state="delivered" if manual else "exited", status=status)
        self._store.close(node, stamp)

    def _audit(self, names: Collection[str]) -> Audit:
        session = self._session
        return Audit(session.root, session.plan, only=names, schedule=self._schedule)

    def _show_logs(self, outcomes: dict[str, Outcome]) -> None:
        paint = paint_for()
        for name, outcome in outcomes.items():
            if outcome.log and not outcome.passed:
                tail = logs.tail(f"{self._session.root}/{outcome.log}", _TAIL)
                if tail:
                    title = paint(f"The end of {name}'s output, from {outcome.log}:", "bold")
                    emit(lines(["", title, *(paint(f"  {line}") for line in tail)]))
