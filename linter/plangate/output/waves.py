"""What `plangate waves` prints: how each READY plan would run."""

from typing import Any

from plangate import journal
from plangate.core.timing import Timing, timing
from plangate.engine.report import PlanReport, Report
from plangate.output import json, mermaid, text
from plangate.output.summary import is_finished
from plangate.output.terminal import Paint, lines
from plangate.syntax.duration import spoken
from plangate.syntax.text import count, join, printable

_ASSIGNED = ("role", "evidence_dir", "member")
_HEAD = ["Wave", "Platform", "Role", "Evidence folder", "Member"]


def as_text(report: Report, paint: Paint) -> str:
    """The waves of each READY plan, and then the report if any plan is BLOCKED."""
    blocks = []
    for plan in _shown(report):
        if plan.waves is not None:
            if len(report.plans) > 1:
                blocks.append([paint(plan.plan.label, "cyan")])
            blocks += [
                text.waves(plan, paint),
                *_table(plan, paint),
                *_tracks_and_times(plan, paint),
            ]
    printed = [lines(block) for block in blocks]
    if report.verdict == "BLOCKED":
        printed.append(text.render(report, paint))
    return ("\n".join(printed) + text.resting(report)).lstrip("\n")


def as_json(report: Report) -> str:
    plans = [plan.to_dict() | _figures(plan) for plan in report.plans]
    return json.dumps(report.to_dict() | {"plans": plans})


def as_mermaid(report: Report) -> str:
    """A chart of each plan, BLOCKED ones too, since a picture helps most with a cycle."""
    plans = _shown(report)
    charts = [mermaid.render(plan.context.graph, plan.blocked_ids) for plan in plans]
    if len(plans) == 1:
        return charts[0]
    titles = [f"%% {mermaid.label(plan.plan.label)}\n" for plan in plans]
    return "\n".join(title + chart for title, chart in zip(titles, charts, strict=True))


def _shown(report: Report) -> list[PlanReport]:
    return [plan for plan in report.plans if not is_finished(plan)] or report.plans[-1:]


def _timing(report: PlanReport) -> Timing:
    measured = journal.durations(report.context.project.root, report.plan)
    return timing(report.context.graph, measured)


def _assignments(report: PlanReport) -> list[dict[str, Any]]:
    """Who validates each platform, and where. Nothing for a plan of tasks."""
    graph = report.context.graph
    return [
        {"wave": number, "platform": graph.nodes[vertex].id}
        | {key: graph.nodes[vertex].details[key] or None for key in _ASSIGNED}
        for number, wave in enumerate(graph.waves if "evidence" in report.plan.states else ())
        for vertex in wave
    ]


def _table(report: PlanReport, paint: Paint) -> list[list[str]]:
    rows = [
        [str(r["wave"]), r["platform"], r["role"], r["evidence_dir"] + "/", r["member"] or "-"]
        for r in _assignments(report)
    ]
    rows = [list(map(printable, row)) for row in (_HEAD, *rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    padded = ["  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows]
    return [[paint("Platform assignments:", "bold"), *padded]] if len(rows) > 1 else []


def _tracks_and_times(report: PlanReport, paint: Paint) -> list[list[str]]:
    if not report.waves:
        return []
    times, noun = _timing(report), report.plan.noun
    tracks = [paint(f"  Track {n}: {', '.join(ids)}") for n, ids in enumerate(times.tracks, 1)]
    figures = [f"Critical path: {printable(' -> '.join(times.critical_path))}"]
    if times.timed:
        by_waves, eager, one_by_one = map(spoken, (times.by_waves, times.eager, times.sequential))
        figures.append(
            f"Estimate: {by_waves} by waves, {eager} at best, {one_by_one} one at a time"
        )
        basis = ""
    else:
        basis = f" ({count(int(times.sequential), noun)} in {count(int(times.eager), 'step')})"
    figures.append(f"Best speed-up: {times.speed_up:.1f}x over sequential{basis}")
    if times.assumed:
        figures.append(paint(f"No estimate for {join(times.assumed)}: counted as the mean", "dim"))
    return [[paint("Independent tracks:", "bold"), *tracks], figures]


def _figures(report: PlanReport) -> dict[str, Any]:
    if report.waves is None:
        return dict.fromkeys(("tracks", "critical_path", "speed_up", "estimate", "assignments"))
    times = _timing(report)
    seconds = {"sequential": times.sequential, "waves": times.by_waves, "eager": times.eager}
    return {
        "tracks": times.tracks,
        "critical_path": times.critical_path,
        "speed_up": round(times.speed_up, 2),
        "estimate": seconds if times.timed else None,
        "assignments": _assignments(report) or None,
    }
