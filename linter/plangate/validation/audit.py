"""Judges the evidence on disk: a verdict for each platform, for each wave and overall.

`plangate run platforms` uses the same code, so a run and a later audit cannot disagree.
"""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from plangate import engine
from plangate.core.context import Context
from plangate.core.model import Plan
from plangate.diagnostic import UserError
from plangate.engine import discover
from plangate.engine.policy import Policy
from plangate.engine.report import Finding, PlanReport, Report
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.rules import RULES
from plangate.runner.test_results import Counts
from plangate.syntax.text import join
from plangate.validation import manifests
from plangate.validation.evidence import content, facts, stamp, verdicts
from plangate.validation.evidence.file_names import EVIDENCE
from plangate.validation.evidence.folder import Folder, folders
from plangate.validation.evidence.result_files import ResultFiles
from plangate.validation.evidence.verdicts import FAILURES, PlatformVerdict
from plangate.validation.platform import as_platform

_RULES = [rule for rule in RULES.values() if rule.pass_ == "audit"]
_NO_VERDICT = RULES["no-verdict"]
_STALE = RULES["stale-evidence"]
_FACT_MISMATCH = RULES["fact-mismatch"]


class Result(NamedTuple):
    folder: Folder
    wave: int
    verdict: PlatformVerdict
    reason: str
    blocked_by: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.folder.platform.id

    @property
    def is_by_report(self) -> bool:
        """Whether the verdict comes from a report. It does not if blocked or by exit status."""
        return self.verdict != "BLOCKED" and not self.folder.by_exit_code

    @property
    def journeys(self) -> Mapping[str, PlatformVerdict]:
        return self.folder.reading.journeys if self.is_by_report else {}

    @property
    def tests(self) -> Counts | None:
        return None if self.verdict == "BLOCKED" else self.folder.tests


def gate(path: str | None, base: str | None = None) -> Report:
    """Checks a project's platforms. With no manifests, each evidence folder is a platform."""
    project = Project(_root(path))
    plans = discover.load(project, [manifests.MANIFESTS]) or [manifests.implied(project.files)]
    if plans[0].nodes or plans[0].unread:
        return engine.check_plans(project, plans)
    if not base and not manifests.top_report(project.files):
        help = f"write manifests with `plangate init`, or put evidence in {EVIDENCE}/<platform>/"
        raise discover.NoPlan(f"no platforms and no evidence found in {project.root}", help)
    # With no platform, there is still the top report, or requirements to compare with the base.
    return Report(project, [PlanReport(Context(plans[0], project, "gate"), [])], [])


def _root(path: str | None) -> str:
    if path and not os.path.lexists(path):
        raise discover.NoPlan(f"{path} does not exist", "name a project, or its evidence folder")
    root, start = discover.root(path), os.path.realpath(path or ".")
    # A copied evidence folder may be all that marks the project's root.
    nearest = (start + os.sep).rpartition(os.sep + EVIDENCE + os.sep)[0] or start
    return nearest if os.path.isdir(os.path.join(nearest, EVIDENCE)) else root


def refuse_unsafe(plan: Plan) -> None:
    for node in plan.nodes:
        if not as_platform(node).evidence_dir:
            help = f"no waiver allows this; set evidence_dir to a folder below {EVIDENCE}/"
            raise UserError(f"{node.id} has no safe evidence folder", help)


class Audit:
    """Judges a READY plan. `only` names the platforms to judge, with all that they depend on.

    A run passes the `tree` that it has already read. With `during_run`, a report at the top of the
    evidence folder is not read.
    """

    def __init__(
        self,
        root: str,
        plan: Plan,
        *,
        base: str | None = None,
        only: Collection[str] | None = None,
        schedule: str | None = None,
        tree: content.Tree | None = None,
        during_run: bool = False,
    ) -> None:
        refuse_unsafe(plan)
        only = {node.id for node in plan.nodes} if only is None else set(only)
        self.left_out = [node.id for node in plan.nodes if node.id not in only]
        plan = plan._replace(nodes=[node for node in plan.nodes if node.id in only])
        project = Project(root)
        if not self.left_out and not during_run:
            failed = _failed_at_the_top(project.files)
            plan = manifests.with_top_report(plan, project.files, bool(schedule), failed)
        self.context = context = Context(plan, project, "running", base)
        if tree:
            context.once(content.Comparison).tree = tree
        self.date = datetime.now(UTC)
        self._schedule = schedule
        judged = list(engine.run(_RULES, context, Policy(project)))
        unwaived = [finding for finding in judged if not finding.waiver]
        self.results = {result.name: result for result in self._judge(unwaived)}
        shown = PlanReport(context, [each for each in judged if self._is_worth_showing(each)])
        self.report = Report(context.project, [shown], [])

    @property
    def commit(self) -> str | None:
        return self.context.once(stamp.current)

    @property
    def comparisons(self) -> list[facts.Comparison]:
        return self.context.once(facts.stated).comparisons

    @property
    def waves(self) -> list[tuple[PlatformVerdict, list[Result]]]:
        graph = self.context.graph
        waves = [[self.results[name] for name in graph.ids(wave)] for wave in graph.waves]
        return [(verdicts.worst(result.verdict for result in wave), wave) for wave in waves]

    @property
    def general(self) -> list[Finding]:
        """The blocking findings that name no platform."""
        return [each for each in self.report.issues if self.results.keys().isdisjoint(each.tasks)]

    @property
    def verdict(self) -> PlatformVerdict:
        by_waves = [verdict for verdict, _ in self.waves]
        return verdicts.overall([*by_waves, "FAIL"] if self.general else by_waves)

    @property
    def exit_status(self) -> int:
        return 0 if verdicts.proceeds(self.verdict) else 1

    def _judge(self, findings: list[Finding]) -> Iterator[Result]:
        graph, evidence = self.context.graph, self.context.once(folders)
        own: dict[str, list[Finding]] = {name: [] for name in evidence}
        for finding in findings:
            for name in own.keys() & finding.tasks:
                own[name].append(finding)
        failed: list[str] = []
        for number, wave in enumerate(graph.waves):
            results = []
            for name in graph.ids(wave):
                folder = evidence[name]
                blockers = self._blockers(folder, failed)
                if blockers:
                    reason = f"blocked by {join(blockers)}"
                    results.append(Result(folder, number, "BLOCKED", reason, blockers))
                else:
                    refusal = self.context.once(content.Comparison).refusal(folder.stamp)
                    verdict, reason = _verdict_and_reason(folder, own[name], refusal)
                    results.append(Result(folder, number, verdict, reason))
            failed += [result.name for result in results if result.verdict in FAILURES]
            yield from results

    def _blockers(self, folder: Folder, failed: list[str]) -> list[str]:
        """The failed platforms that block this one: all of them, or if eager only its upstream."""
        schedule = self._schedule or (folder.stamp and folder.stamp.schedule)
        if schedule != "eager":
            return list(failed)
        graph = self.context.graph
        upstream_bits = graph.upstream[graph.index[folder.platform.id]]
        return [name for name in failed if upstream_bits >> graph.index[name] & 1]

    def _is_worth_showing(self, finding: Finding) -> bool:
        """False for a finding against a platform that never ran, which only repeats its verdict."""
        named = [self.results[name] for name in finding.tasks if name in self.results]
        if finding.definition is _NO_VERDICT:
            return named[0].verdict != "BLOCKED"
        return not named or any(r.folder.names or r.verdict == "FAIL" for r in named)


def _failed_at_the_top(files: Files) -> str:
    """The path of a file of failed tests directly in the evidence folder, or else empty."""
    objection = ResultFiles(files.absolute(EVIDENCE), list(files.names(EVIDENCE))).objection
    return f"{EVIDENCE}/{objection.name}" if objection and objection.verdict == "FAIL" else ""


def _verdict_and_reason(
    folder: Folder, findings: list[Finding], refusal: str
) -> tuple[PlatformVerdict, str]:
    """The validator's claim, lowered by the findings against it.

    `refusal` is why the evidence could not be compared with the code, if it could not.
    """
    claim = folder.claim
    if refusal and verdicts.proceeds(claim.verdict):
        return "INCOMPLETE", refusal
    blocking = [finding for finding in findings if finding.blocks]
    doubts = [finding for finding in findings if finding.definition is _FACT_MISMATCH]
    stale = [finding for finding in blocking if finding.definition is _STALE]
    if stale and claim.verdict == "INCOMPLETE" and folder.reports and folder.reading.lacking:
        blocking = stale  # the report cannot have a journey that the manifest gained since
    elif claim.verdict in FAILURES or not (blocking or doubts):
        return claim.verdict, claim.why
    reason = (blocking or doubts)[0].message.removeprefix(f"{folder.platform.id}: ")
    return "FAIL" if blocking else "CONDITIONAL", reason
