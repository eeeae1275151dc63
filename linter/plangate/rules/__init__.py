"""The table of rules. A rule's module holds its page, as the docstring, and its `check`.

A rule with no `check` is raised by a loader, which sees the file as written, or by the engine.
"""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Literal, NamedTuple

from plangate.core.context import Context
from plangate.core.model import Topic
from plangate.diagnostic import Fault, Severity, UserError
from plangate.syntax.spelling import nearest

Pass = Literal["structural", "scope", "readiness", "audit"]
MAX_FAULTS = 10_000


class Rule(NamedTuple):
    name: str
    pass_: Pass
    severity: Severity
    needs: Topic | None = None
    tag: str = ""  # shown in brackets before a finding; by default, the name of the pass
    # Cannot be waived or turned down, because the other checks or the verdict depend on it.
    fixed: bool = False
    # Mended in the file that it points at, whatever is written next, so the agent is told at once.
    one_file: bool = False
    mended_by_order: bool = False  # `fix` orders the two sides of each finding
    has_check: bool = True

    @property
    def page(self) -> str:
        return (self._module().__doc__ or "").strip()

    @property
    def summary(self) -> str:
        return self.page.partition("\n")[0]

    def faults(self, context: Context) -> Iterator[Fault]:
        """The rule's faults in a plan. Past the limit, one last fault replaces the rest."""
        for number, fault in enumerate(self._all_faults(context)):
            if number == MAX_FAULTS:
                message = f"{self.name} has more than {MAX_FAULTS:,} findings in this plan"
                yield Fault(message, "mend those shown, and check again", fault.place)
                return
            yield fault

    def _all_faults(self, context: Context) -> Iterator[Fault]:
        yield from context.plan.faults.get(self.name, ())
        if not context.nodes and self.pass_ != "audit":  # most plans of a repository are finished
            return
        if self.has_check and (self.needs is None or self.needs in context.plan.states):
            yield from self._module().check(context)

    def _module(self) -> ModuleType:
        package = "validation.rules" if self.needs == "evidence" else "rules"
        return import_module(f"plangate.{package}.{self.name.replace('-', '_')}")


_TABLE = (
    Rule("invalid-file", "structural", "error", fixed=True, one_file=True, has_check=False),
    Rule("schema", "structural", "error", fixed=True, one_file=True, has_check=False),
    Rule("duplicate-id", "structural", "error", fixed=True),
    Rule("id-file-mismatch", "structural", "error", fixed=True, one_file=True, has_check=False),
    Rule("status-not-pending", "structural", "error", "status", fixed=True),
    Rule("unknown-dependency", "structural", "error", fixed=True),
    Rule("self-dependency", "structural", "error", fixed=True, one_file=True),
    Rule("dependency-cycle", "structural", "error", fixed=True),
    Rule("host-incompatible", "structural", "warning", one_file=True, has_check=False),
    Rule("wave-mismatch", "structural", "warning", "waves"),
    Rule("dependency-spelling", "structural", "warning", "waves", has_check=False),
    Rule("unused-waiver", "structural", "warning", has_check=False),
    Rule("file-conflict", "scope", "error", "scope", "CONFLICT", mended_by_order=True),
    Rule("evidence-conflict", "scope", "error", "evidence", "CONFLICT"),
    Rule("ambiguous-path", "scope", "error", "scope", one_file=True),
    Rule("unsafe-path", "scope", "error", one_file=True),
    Rule("shared-resource", "scope", "warning", "scope"),
    Rule("undeclared-path", "scope", "warning", "scope"),
    Rule("missing-dependency", "scope", "warning", "scope"),
    Rule("unknown-path", "scope", "warning", "tree", one_file=True),
    Rule("large-scope", "scope", "warning", "scope"),
    Rule("open-question", "readiness", "error", "decisions"),
    Rule("risk-without-spike", "readiness", "error", "risk"),
    Rule("vague-criterion", "readiness", "error", "criteria", one_file=True),
    Rule("weak-criterion", "readiness", "warning", "criteria", one_file=True),
    Rule("unknown-decision", "readiness", "warning", "decisions"),
    Rule("no-verdict", "audit", "error", "evidence", "INCOMPLETE", fixed=True),
    Rule("failed-validation", "audit", "error", "evidence", "FAIL", fixed=True),
    Rule("stale-evidence", "audit", "error", "evidence", "EVIDENCE"),
    Rule("changed-evidence", "audit", "error", "evidence", "EVIDENCE"),
    Rule("missing-evidence", "audit", "error", "evidence", "EVIDENCE"),
    Rule("fact-mismatch", "audit", "warning", "evidence", "CONSISTENCY"),
    Rule("untidy-evidence", "audit", "warning", "evidence", "EVIDENCE"),
    Rule("invalid-bundle", "audit", "error", "evidence"),
    Rule("overstated-result", "audit", "error", "evidence"),
    Rule("unfiled-failure", "audit", "error", "evidence"),
    Rule("invalid-issue", "audit", "error", "evidence"),
    Rule("unknown-requirement", "audit", "error", "evidence"),
    Rule("removed-requirement", "audit", "error", "evidence"),
    Rule("broken-chain", "audit", "error", "evidence"),
)
RULES = {rule.name: rule for rule in _TABLE}


def named(name: str) -> Rule:
    if name not in RULES:
        raise UserError(f'there is no rule "{name}"', f"did you mean {nearest(name, RULES)}?")
    return RULES[name]
