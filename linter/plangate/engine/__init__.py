"""Finds plans, runs the rules over them and gives the verdict. Every interface comes here."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from plangate.core.context import Context
from plangate.core.model import Plan, Stage
from plangate.diagnostic import Fault, Place, UserError
from plangate.engine import discover
from plangate.engine.policy import Policy
from plangate.engine.report import Finding, PlanReport, Report
from plangate.engine.stage import default_stage
from plangate.project.project import Project
from plangate.rules import RULES, Rule

_GATE = [rule for rule in RULES.values() if rule.pass_ != "audit"]


def check(
    path: str | None = None,
    *,
    stage: Stage | None = None,
    strict: bool = False,
    base: str | None = None,
) -> Report:
    """Checks the plans at a path. With `base`, only those that have changed since then.

    Raises `discover.NoPlan` if there is no plan, unless a whole project is compared with `base`.
    """
    if base is not None:
        return _check_since(base, path, stage, strict)
    selection = discover.select(path)
    old = selection.resting()
    project, plans, whole = selection.load(without=old)
    return check_plans(project, plans, stage=stage, strict=strict, whole=whole, resting=old)


def _check_since(base: str, path: str | None, stage: Stage | None, strict: bool) -> Report:
    from plangate.engine import changes  # it starts git

    try:
        selection = discover.select(path)
        project, plans, whole = selection.load()
    except discover.NoPlan:
        # A project is without a plan once its last is archived. Any other path may be misspelt.
        project = Project(discover.root(path))
        if (path and os.path.realpath(path) != project.root) or discover.near_miss(project.files):
            raise
        return changes.since_base(Report(project, [], []), base, strict, ())
    report = check_plans(project, plans, stage=stage, strict=strict, whole=whole)
    return changes.since_base(report, base, strict, selection.may_rest)


def check_plans(
    project: Project,
    plans: Sequence[Plan],
    *,
    stage: Stage | None = None,
    strict: bool = False,
    whole: bool = False,
    resting: Sequence[str] = (),
) -> Report:
    """Checks plans that are already loaded.

    `whole` says that these are all the project's plans, so unused waivers can be reported.
    `resting` has the paths of old plans, which are counted and not checked.
    """
    if stage not in (None, *get_args(Stage)):
        raise UserError(f'there is no stage "{stage}"', "write gate, running or replay")
    contexts = [Context(plan, project, stage or default_stage(project, plan)) for plan in plans]
    return check_contexts(project, contexts, strict=strict, whole=whole, resting=resting)


def check_contexts(
    project: Project,
    contexts: Sequence[Context],
    *,
    strict: bool = False,
    whole: bool = False,
    resting: Sequence[str] = (),
) -> Report:
    """As `check_plans`, for plans that each have their stage already."""
    policy = Policy(project, strict)
    has_work = bool(resting) or any(context.plan.nodes for context in contexts)
    reports = [_check_plan(context, policy, has_work) for context in contexts]
    report = Report(project, reports, list(policy.unused(contexts)) if whole else [])
    report.resting = list(resting)
    return report


def _check_plan(context: Context, policy: Policy, has_work: bool) -> PlanReport:
    """Runs the rules. An empty plan blocks, unless it has a fault and another plan has tasks."""
    plan = context.plan
    unknown = plan.faults.keys() - {rule.name for rule in _GATE}
    if unknown:
        raise LookupError(f"{plan.format.title} reports under no known rule: {sorted(unknown)}")
    findings = list(run(_GATE, context, policy))
    is_excused = has_work and bool(plan.faults.get("invalid-file"))
    if not plan.nodes and not is_excused and not any(finding.blocks for finding in findings):
        help = f"write a {plan.noun} in it, or delete it"
        empty = Fault(f"{plan.label} holds no {plan.noun}", help, Place(plan.path))
        findings.append(policy.judge(RULES["invalid-file"], empty, context))
    if any(finding.fault.sides or finding.fault.order for finding in findings):
        from plangate.engine.orders import Orders  # imported late: most plans need no new order

        findings = list(map(Orders(context, findings).advised, findings))
    return PlanReport(context, findings)


def run(rules: Iterable[Rule], context: Context, policy: Policy) -> Iterator[Finding]:
    """The findings of these rules, waived ones included, but none about done tasks alone."""
    for rule in rules:
        if policy.is_on(rule):
            for fault in rule.faults(context):
                is_past = fault.tasks and context.done.issuperset(fault.tasks)
                if not is_past:
                    yield policy.judge(rule, fault, context)
