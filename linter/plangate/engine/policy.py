"""Applies the configuration to a fault: its severity, and whether it is waived."""

from collections.abc import Iterator, Sequence

from plangate import rules
from plangate.core.context import Context
from plangate.diagnostic import Fault, Place, Severity, UserError
from plangate.engine.report import Finding
from plangate.project import config
from plangate.project.config import Waiver
from plangate.project.files import within
from plangate.project.gitignore import matcher
from plangate.project.project import Project
from plangate.rules import RULES, Rule
from plangate.syntax.text import fold, join


class Policy:
    def __init__(self, project: Project, strict: bool = False) -> None:
        self._project = project
        self._strict = strict
        self._levels = project.config.rules
        self._waivers = project.config.waivers
        self._paths = {w.number: matcher(map(fold, w.paths)) for w in self._waivers if w.paths}
        self._used: set[int] = set()
        for name, level in self._levels.items():
            self._check_setting(
                name, Place(config.PATH, ("rules", name), on_key=True), level != "error"
            )
        for waiver in self._waivers:
            self._check_setting(
                waiver.rule, Place(config.PATH, ("waive", waiver.number, "rule")), True
            )

    def is_on(self, rule: Rule) -> bool:
        return self._levels.get(rule.name) != "off"

    def judge(self, rule: Rule, fault: Fault, context: Context | None) -> Finding:
        is_error = fault.sure and self._levels.get(rule.name, rule.severity) == "error"
        severity: Severity = "error" if is_error else "warning"
        waivers = self._waiving(rule, fault, context) if self._waivers else []
        self._used.update(waiver.number for waiver in waivers)
        reason = "; ".join(dict.fromkeys(waiver.reason for waiver in waivers))
        blocks = (is_error or self._strict) and not waivers
        return Finding(rule, fault, severity, blocks, reason, context, self._project.files)

    def unused(self, contexts: Sequence[Context]) -> Iterator[Finding]:
        rule = RULES["unused-waiver"]
        if not self._waivers or not self.is_on(rule) or any(c.plan.unread for c in contexts):
            return
        done = {name for context in contexts for name in context.done}
        for waiver in self._waivers:
            # It may be for a task that is done, or for a rule that `audit` runs.
            is_for_done = not done.isdisjoint(waiver.tasks) if waiver.tasks else bool(done)
            if waiver.number in self._used or is_for_done or RULES[waiver.rule].pass_ == "audit":
                continue
            target = join(sorted(waiver.tasks) or waiver.paths)
            name = f"{waiver.rule} for {target}" if target else waiver.rule
            message = f"the waiver of {name} matches nothing"
            place = Place(config.PATH, ("waive", waiver.number))
            yield self.judge(rule, Fault(message, "delete it", place), None)

    def _waiving(self, rule: Rule, fault: Fault, context: Context | None) -> list[Waiver]:
        fitting = [
            w for w in self._waivers if w.rule == rule.name and self._fits(w, fault, context)
        ]
        general = [waiver for waiver in fitting if not waiver.tasks]
        if general:
            return general
        named = [waiver for waiver in fitting if not waiver.tasks.isdisjoint(fault.tasks)]
        if named and fault.sides:
            # Waiving one task must not hide what the others still do to each other.
            waived = frozenset().union(*(waiver.tasks for waiver in named))
            left, right = (set(side) - waived for side in fault.sides)
            if context and _still_collide(context, left, right):
                self._used.update(waiver.number for waiver in named)
                return []
        return named

    def _fits(self, waiver: Waiver, fault: Fault, context: Context | None) -> bool:
        if waiver.plan and not (context and within(context.plan.path, waiver.plan)):
            return False
        matches = self._paths.get(waiver.number)
        return not matches or bool(matches(fold(fault.subject or fault.place.path)))

    def _check_setting(self, name: str, place: Place, is_weakened: bool) -> None:
        try:
            if rules.named(name).fixed and is_weakened:
                message = f"{name} cannot be waived or turned down, since the verdict depends on it"
                raise UserError(message, "remove this setting, and mend what it finds")
        except UserError as error:
            raise config.error(self._project.files, place, str(error), error.help) from None


def _still_collide(context: Context, left: set[str], right: set[str]) -> bool:
    graph = context.graph
    others = graph.mask(right)
    return any(graph.concurrent(graph.index[name], others) for name in left)
