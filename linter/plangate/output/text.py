"""The READY and BLOCKED texts, with warnings and waves."""

from collections.abc import Sequence
from itertools import groupby

from plangate.core.context import Context
from plangate.engine.report import Finding, PlanReport, Report
from plangate.output.summary import is_finished, passes
from plangate.output.terminal import Paint, lines
from plangate.syntax.text import count, join

GATE_3 = [
    "Proceed to Gate 3 — choose execution mode:",
    "  [S] Sequential  — one Worker at a time, safest",
    "  [P] Parallel    — concurrent Workers on non-overlapping tracks",
]
_RELATED = 4
_FOLDED = 6
_SHORTEST_RUN = 3


def render(report: Report, paint: Paint | None = None, *, gate: bool = True) -> str:
    """The text report. With `gate`, a READY one ends by asking how to run the plan."""
    paint = paint or Paint()
    ready = report.verdict == "READY"
    if ready:
        blocks = [[paint(headline(report), "green" if _with_tasks(report) else "yellow")]]
        blocks += _plans(report, paint)
    else:
        blocks = [[paint(headline(report), "red")]]
    blocks.append(listing("Issues found:", report.issues, paint))
    blocks.append(listing("Warnings:", report.warnings, paint))
    if report.waived:
        rules = join(list(dict.fromkeys(finding.rule for finding in report.waived)))
        blocks.append([paint(f"Waived: {count(len(report.waived), 'finding')} ({rules})", "dim")])
    if not ready:
        blocks += [_tally(report), ["Resolve these issues before execution can proceed."]]
    elif len(report.plans) == 1 and _with_tasks(report):
        blocks.append(waves(report.plans[0], paint))
    if ready and gate and any(p.waves for p in report.plans):
        blocks.append(GATE_3)
    return "\n".join(lines(block) for block in blocks if block)


def headline(report: Report) -> str:
    is_empty = not _with_tasks(report) and report.verdict == "READY"
    return f"VALIDATION: {'NO PLAN CHECKED' if is_empty else report.verdict}"


def resting(report: Report) -> str:
    """The one line about old plans, if there are any."""
    if not report.resting:
        return ""
    plans = count(len(report.resting), "old plan")
    return f"\nNot checked: {plans} in a format that records no progress. Name one to check it.\n"


def listing(title: str, findings: Sequence[Finding], paint: Paint) -> list[str]:
    """A numbered list. Routine warnings, which a good plan has by the dozen, share one entry."""
    routine = [finding for finding in findings if finding.fault.routine and not finding.blocks]
    if len(routine) > 1:
        others = [finding for finding in findings if finding.blocks or not finding.fault.routine]
        entries = [*(_entry(finding, paint) for finding in others), _folded(routine, paint)]
    else:
        entries = [_entry(finding, paint) for finding in findings]
    listed = [paint(title, "bold")] if entries else []
    for number, (first, *rest) in enumerate(entries, 1):
        label = f"  {number}. "
        listed += [label + first, *(" " * len(label) + line for line in rest)]
    return listed


def waves(report: PlanReport, paint: Paint) -> list[str]:
    if not report.waves:
        return ["Nothing is left to do."]
    rows = []
    # Platforms keep a line for each wave, as in their protocol.
    folds = "evidence" not in report.plan.states
    for is_single, group in groupby(enumerate(report.waves), key=lambda wave: len(wave[1]) == 1):
        run = list(group)
        if folds and is_single and len(run) >= _SHORTEST_RUN:
            tasks = _in_turn(report, [ids[0] for _, ids in run])
            rows.append(f"  Waves {run[0][0]}-{run[-1][0]}: {tasks}, one at a time")
        else:
            rows += [f"  Wave {number}: {', '.join(ids)}" for number, ids in run]
    return [paint("Waves:", "bold"), *map(paint, rows)]


def _in_turn(report: PlanReport, ids: list[str]) -> str:
    """The ids as a list, or as a range if the tasks follow each other in the plan."""
    first = report.context.once(_positions)[ids[0]]
    listed = [node.id for node in report.plan.nodes[first : first + len(ids)]]
    return f"{ids[0]} to {ids[-1]}" if ids == listed and len(ids) > 3 else ", ".join(ids)


def _positions(context: Context) -> dict[str, int]:
    """Each task's position. Done tasks count too, or a range would seem to include them."""
    return {node.id: position for position, node in enumerate(context.plan.nodes)}


def _with_tasks(report: Report) -> list[PlanReport]:
    """The plans in which some task was read. The others have only a finding to show."""
    return [each for each in report.plans if each.plan.nodes]


def _plans(report: Report, paint: Paint) -> list[list[str]]:
    if len(report.plans) == 1:
        return [_passes(report.plans[0], paint)]
    read = _with_tasks(report)
    busy = [plan for plan in read if not is_finished(plan)]
    blocks = [[paint(p.plan.label, "cyan"), *_passes(p, paint), *waves(p, paint)] for p in busy]
    finished = len(read) - len(busy)
    if finished:
        blocks.append([f"{count(finished, 'finished plan')} with nothing left to do."])
    return blocks


def _passes(report: PlanReport, paint: Paint) -> list[str]:
    return [
        f"{name}: {paint(result, 'green' if result == 'PASS' else 'yellow')}"
        + (f" ({detail})" if detail else "")
        for name, result, detail in passes(report)
    ]


def _tally(report: Report) -> list[str]:
    blocked = sum(plan.verdict == "BLOCKED" for plan in report.plans)
    return [f"BLOCKED: {blocked} of {len(report.plans)} plans."] if len(report.plans) > 1 else []


def _entry(finding: Finding, paint: Paint) -> list[str]:
    entry = [f"{_tag(finding, paint)} {paint(finding.message)}", _where(finding, paint)]
    entry += [paint(f"see {at}: {note}", "dim") for at, note in finding.related(_RELATED)]
    hidden = len(finding.fault.related) - _RELATED
    if hidden > 0:
        entry.append(paint(f"and {count(hidden, 'more place')}", "dim"))
    return [*entry, _help(finding, paint)]


def _folded(findings: Sequence[Finding], paint: Paint) -> list[str]:
    first = findings[0]
    paths = join([finding.fault.subject for finding in findings], _FOLDED)
    message = f"{len(findings)} paths do not exist yet: {paths}"
    return [f"{_tag(first, paint)} {paint(message)}", _where(first, paint), _help(first, paint)]


def _tag(finding: Finding, paint: Paint) -> str:
    return paint(f"[{finding.tag}]", "red" if finding.blocks else "yellow")


def _where(finding: Finding, paint: Paint) -> str:
    return f"{paint(str(finding.location), 'cyan')} {paint(f'({finding.rule})', 'dim')}"


def _help(finding: Finding, paint: Paint) -> str:
    return f"{paint('help:', 'bold')} {paint(finding.help)}"
