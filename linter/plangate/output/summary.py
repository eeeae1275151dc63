"""The result line of each of the three passes. It never claims more than was checked."""

from plangate.engine.report import PlanReport
from plangate.rules import RULES
from plangate.syntax.text import count, join

_ALL_DONE = "every task is done"


def passes(report: PlanReport) -> list[tuple[str, str, str]]:
    """The name, result and detail of each pass."""
    failed = {finding.definition.pass_ for finding in report.findings if finding.blocks}
    results = {"structural": _structural, "scope": _scope, "readiness": _readiness}
    if not report.plan.nodes:
        results = dict.fromkeys(results, _nothing_read)
    return [
        (name.capitalize(), "FAIL", "") if name in failed else (name.capitalize(), *result(report))
        for name, result in results.items()
    ]


def is_finished(report: PlanReport) -> bool:
    return not report.context.nodes and not report.findings


def _nothing_read(report: PlanReport) -> tuple[str, str]:
    return "NOT CHECKED", f"no {report.plan.noun} was read"


def _structural(report: PlanReport) -> tuple[str, str]:
    total = len(report.plan.nodes)
    done = total - len(report.context.nodes)
    tasks = count(total, report.plan.noun) + (f", {done} done" if done else "")
    fields = ", all fields present" if report.plan.format.schema else ""
    return "PASS", f"{tasks}, no cycles{fields}"


def _scope(report: PlanReport) -> tuple[str, str]:
    if "scope" in report.not_checked:
        return "NOT CHECKED", "this format lists no files"
    context = report.context
    if not context.nodes:
        return "NOT CHECKED", _ALL_DONE
    if "scope" in report.plan.states and not context.scopes.file_count:
        return "NOT CHECKED", "no task names a file"
    if "evidence" in report.plan.states:
        rule, size = "evidence-conflict", count(len(context.nodes), "evidence folder")
    else:
        rule, size = "file-conflict", count(context.scopes.file_count, "file")
    if context.project.config.rules.get(rule) == "off":
        return "NOT CHECKED", f"{size}, but {rule} is off"
    warned = sum(finding.rule == rule for finding in report.findings)
    waived = sum(finding.rule == rule for finding in report.waived)
    counts = {"conflict warning": warned, "waived conflict": waived}
    notes = [count(number, noun) for noun, number in counts.items() if number] or ["no conflicts"]
    without_files = sum(not node.scope for node in context.nodes)
    if without_files and "scope" in report.plan.states:
        notes.append(f"not checked: {count(without_files, 'task')} with no files")
    return "PASS", ", ".join([size, *notes])


def _readiness(report: PlanReport) -> tuple[str, str]:
    if "criteria" in report.not_checked:
        return "NOT CHECKED", "this format has no criteria for each task"
    context = report.context
    if not context.nodes:
        return "NOT CHECKED", _ALL_DONE
    rules = [r for r in RULES.values() if r.pass_ == "readiness" and r.needs in report.plan.states]
    off = [rule for rule in rules if context.project.config.rules.get(rule.name) == "off"]
    topics = {rule.needs for rule in rules if rule not in off}
    if not topics:
        return "NOT CHECKED", "its rules are off"
    if topics == {"criteria"} and not any(any(node.criteria) for node in context.nodes):
        return "NOT CHECKED", f"no {report.plan.noun} has a criterion"
    skipped = [rule.name for rule in off if rule.severity == "error"]
    return "PASS", f"not checked: {join(skipped)}" if skipped else ""
