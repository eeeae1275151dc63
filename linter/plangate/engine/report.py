"""The result of a check, which every output format and every host reads."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

from plangate.core.context import Context
from plangate.core.model import Plan
from plangate.diagnostic import Fault, Location, Severity
from plangate.engine.stage import arguments
from plangate.project.files import Files
from plangate.project.project import Project
from plangate.rules import Rule

GateVerdict = Literal["READY", "BLOCKED"]


class Finding(NamedTuple):
    """A fault, with the severity and the waiver that the configuration gives it."""

    definition: Rule
    fault: Fault
    severity: Severity
    blocks: bool  # an error, or under `strict` any finding
    waiver: str  # the reason, if it is waived
    context: Context | None
    files: Files  # scanned for positions only when they are asked for
    orderable: bool = False  # whether `fix` mends it with new dependencies

    def __repr__(self) -> str:
        return f"<{self.severity} {self.rule} at {self.location}: {self.message}>"

    @property
    def rule(self) -> str:
        return self.definition.name

    @property
    def tag(self) -> str:
        return self.definition.tag or self.definition.pass_.upper()

    @property
    def tasks(self) -> list[str]:
        return list(self.fault.tasks)

    @property
    def message(self) -> str:
        return self.fault.message

    @property
    def help(self) -> str:
        if not self.fixable:
            return self.fault.help
        command = "plangate fix" + (self.context.once(arguments) if self.context else "")
        offer = f" `{command}` corrects it" if self.fault.asks else f", or run `{command}`"
        return self.fault.help + offer

    @property
    def location(self) -> Location:
        return self.files.locate(self.fault.place)

    def related(self, limit: int | None = None) -> list[tuple[Location, str]]:
        return [(self.files.locate(place), place.note) for place in self.fault.related[:limit]]

    @property
    def fixable(self) -> bool:
        return self.fault.fix is not None or self.orderable

    def to_dict(self) -> dict[str, Any]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "pass": self.definition.pass_,
            "plan": self.context and self.context.plan.path,
            "tasks": self.tasks,
            "message": self.message,
            "help": self.help,
            "location": self.location._asdict(),
            "related": [{**at._asdict(), "message": note} for at, note in self.related()],
            "fixable": self.fixable,
        } | ({"reason": self.waiver} if self.waiver else {})


class PlanReport:
    def __init__(self, context: Context, judged: Sequence[Finding]) -> None:
        self.context = context
        self.plan = context.plan
        self.findings = [finding for finding in judged if not finding.waiver]
        self.waived = [finding for finding in judged if finding.waiver]
        self.verdict = _verdict(self.findings)

    @cached_property
    def waves(self) -> list[list[str]] | None:
        graph = self.context.graph
        return [graph.ids(wave) for wave in graph.waves] if self.verdict == "READY" else None

    @property
    def blocked_ids(self) -> set[str]:
        return {task for finding in self.findings if finding.blocks for task in finding.tasks}

    @property
    def not_checked(self) -> list[str]:
        """What the format cannot state. For a platform, the scope is its evidence folder."""
        states = self.plan.states
        lacking = [] if "scope" in states or "evidence" in states else ["scope"]
        return lacking if "criteria" in states else [*lacking, "criteria"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.plan.kind,
            "path": self.plan.path,
            "name": self.plan.name or None,
            "stage": self.context.stage,
            "verdict": self.verdict,
            "fingerprint": self.plan.fingerprint(),
            "waves": self.waves,
            "not_checked": self.not_checked,
        }


class Report:
    def __init__(self, project: Project, plans: list[PlanReport], general: list[Finding]) -> None:
        self.project = project
        self.plans = plans
        self.findings = [finding for plan in plans for finding in plan.findings]
        self.findings += [finding for finding in general if not finding.waiver]
        self.waived = [finding for plan in plans for finding in plan.waived]
        self.unchanged: list[Plan] = []  # left out by `--base`
        self.resting: list[str] = []  # the paths of old plans that record no progress
        self.verdict = _verdict(self.findings)

    @property
    def issues(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.blocks]

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.blocks]

    @property
    def exit_status(self) -> int:
        return 0 if self.verdict == "READY" else 1

    def to_dict(self) -> dict[str, Any]:
        """The JSON report. `plangate schema report` describes it."""
        labels = [*(plan.label for plan in self.unchanged), *self.resting]
        unchanged = {"unchanged": labels} if labels else {}
        return {
            "version": 1,
            "verdict": self.verdict,
            "plans": [plan.to_dict() for plan in self.plans],
            "findings": [finding.to_dict() for finding in self.findings],
            "waived": [finding.to_dict() for finding in self.waived],
        } | unchanged


def _verdict(findings: Sequence[Finding]) -> GateVerdict:
    return "BLOCKED" if any(finding.blocks for finding in findings) else "READY"
