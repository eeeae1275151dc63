"""Runs the validators on the scheduler. Every verdict comes from an audit of what is on disk."""

from collections import ChainMap
from collections.abc import Collection
from threading import Lock

from plangate.core.graph import Graph, bits
from plangate.core.model import Node
from plangate.output.terminal import emit, lines, paint_for
from plangate.runner import logs
from plangate.runner.scheduler import Outcome, Schedule
from plangate.runner.session import Session
from plangate.syntax.text import printable
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence.verdicts import proceeds
from plangate.validation.platform import Platform, as_platform
from plangate.validation.run import brief, validators
from plangate.validation.run.evidence_store import EvidenceStore

_TAIL = 8
_NOBODY = "is a person, and this run has no terminal; add --wait, or give the platform a command"


class Waves:
    """Runs the platforms that are in `timeouts`. The evidence of the others is already there.

    `waits` says whether a person can be waited for.
    """

    def __init__(
        self,
        session: Session,
        graph: Graph,
        timeouts: dict[str, float],
        schedule: Schedule,
        jobs: int,
        waits: bool,
    ) -> None:
        self._session = session
        self._graph = graph
        self._timeouts = timeouts
        self._schedule: Schedule = schedule
        self._jobs = jobs
        self._waits = waits
        self._results: dict[str, Result] = {}
        # As bits, the platforms that were the first to state a fact. Later ones must agree.
        self._first_with_facts = 0
        self._lock = Lock()
        self._wave = {v: number for number, wave in enumerate(graph.waves) for v in wave}
        self.store = EvidenceStore(session, schedule)

    def run(self) -> Audit:
        graph, paint = self._graph, paint_for()
        platforms = [as_platform(node) for node in graph.nodes]
        self.store.mask_leftovers()
        for platform in platforms:
            # With no person to wait for, evidence that one delivered earlier is kept and judged.
            if platform.manual and not self._waits and self.store.is_delivered(platform):
                self._timeouts.pop(platform.id, None)
        running = [node for node in platforms if node.id in self._timeouts]
        if aside := self.store.clear(running):
            emit(paint(f"Moved earlier evidence to {aside}/", "dim") + "\n")
        for platform in platforms:
            if platform.id not in self._timeouts:
                self.store.adopt(platform)
        live = not (self._waits and any(node.manual for node in running))
        exclusions = [0] * len(graph.nodes)  # any two platforms may run together
        session = self._session
        outcomes = session.schedule(graph, exclusions, self._job, self._schedule, self._jobs, live)
        tree = self.store.finish(self._timeouts)
        self._show_logs(outcomes)
        return Audit(
            session.root, session.plan, only=graph.index, schedule=self._schedule, tree=tree
        )

    def _job(self, node: Node) -> Outcome:
        graph, platform = self._graph, as_platform(node)
        scope = self._scope(node)
        # The scheduler knows nothing of a platform that failed after it had passed.
        if self.store.was_tampered_with:
            scope = list({*scope, *self._earlier(node)})
        before = self._audit(scope)
        runs = node.id in self._timeouts and before.results[node.id].verdict != "BLOCKED"
        if runs:
            results = ChainMap(before.results, self._results)
            self._validate(platform, brief.render(platform, graph, results, before.comparisons))
        after = self._audit(scope) if runs else before
        result = self._results[node.id] = after.results[node.id]
        if any(each.facts[0].platform == node.id for each in after.comparisons):
            with self._lock:
                self._first_with_facts |= 1 << graph.index[node.id]
        self._session.record("verdict", node, verdict=result.verdict, reason=result.reason)
        reason = "" if result.verdict == "PASS" else result.reason
        if node.id not in self._timeouts:
            reason = reason or "its evidence was already there"
        log = self._session.file(node, "log") if runs else ""
        return Outcome(result.verdict, proceeds(result.verdict), reason, log, result.blocked_by)

    def _scope(self, node: Node) -> list[str]:
        """The platforms that affect its verdict. Auditing all upstream would be quadratic."""
        graph = self._graph
        vertex = graph.index[node.id]
        with_facts = bits(graph.upstream[vertex] & self._first_with_facts)
        return graph.ids(sorted({vertex, *graph.needs[vertex], *with_facts}))

    def _earlier(self, node: Node) -> list[str]:
        """The platforms of the waves before its own."""
        own = self._wave[self._graph.index[node.id]]
        return [name for wave in self._graph.waves[:own] for name in self._graph.ids(wave)]

    def _validate(self, node: Platform, text: str) -> None:
        session, graph = self._session, self._graph
        needs = [as_platform(graph.nodes[vertex]) for vertex in graph.needs[graph.index[node.id]]]
        stamp = self.store.open(node, needs)
        session.write(session.file(node, "brief.md"), text)
        folder, timeout = self.store.folder(node), self._timeouts[node.id]
        if not node.manual:
            stamp = validators.by_command(
                session, node, stamp, folder, timeout, self._is_alone(node)
            )
        elif self._waits:
            emit(lines(["", *map(printable, text.splitlines()), ""]))
            stamp = validators.by_person(session, node, stamp, folder, timeout)
        else:
            stamp = stamp._replace(state="stopped", cause=_NOBODY)
        if stamp.state != "stopped":
            session.record("end", node, seconds=stamp.seconds)
        self.store.close(node, stamp)

    def _is_alone(self, node: Node) -> bool:
        """Whether no other validator can run beside it."""
        wave = self._graph.waves[self._wave[self._graph.index[node.id]]]
        has_own_wave = self._schedule == "waves" and len(wave) == 1
        return has_own_wave or self._jobs == 1 or len(self._timeouts) == 1

    def _audit(self, names: Collection[str]) -> Audit:
        """Audits only these platforms, against the files as they were when the run began."""
        session, graph = self._session, self._graph
        nodes = [graph.nodes[vertex] for vertex in sorted(graph.index[name] for name in names)]
        plan = session.plan._replace(nodes=nodes)
        return Audit(
            session.root, plan, schedule=self._schedule, tree=self.store.tree, during_run=True
        )

    def _show_logs(self, outcomes: dict[str, Outcome]) -> None:
        paint = paint_for()
        for name, outcome in outcomes.items():
            if outcome.log and not outcome.passed:
                tail = logs.tail(f"{self._session.root}/{outcome.log}", _TAIL)
                if tail:
                    title = paint(f"The end of {name}'s output, from {outcome.log}:", "bold")
                    emit(lines(["", title, *(paint(f"  {line}") for line in tail)]))
