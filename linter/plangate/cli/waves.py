from typing import Annotated, Literal

from plangate import engine
from plangate.cli.options import PathArgument, StageOption, StrictOption
from plangate.output import waves
from plangate.output.terminal import emit, paint_for


def command(
    path: PathArgument = None,
    *,
    format: Annotated[Literal["text", "json", "mermaid"], "How to print the waves."] = "text",
    stage: StageOption = None,
    strict: StrictOption = False,
) -> int:
    """Show the waves, independent tracks, critical path and time estimate.

    A track is a group of tasks that has no dependency on any other group. "At best" starts each
    task as soon as its dependencies finish, with unlimited workers.

    A task's time is its `estimate`, or else that of its last run, or else the mean of the others.
    With no times at all, each task is one step.

    `--format json` is the report of `check`, with tracks, critical_path, speed_up and estimate (in
    seconds) added to each plan.
    """
    report = engine.check(path, stage=stage, strict=strict)
    if format == "text":
        emit(waves.as_text(report, paint_for()))
    else:
        emit(waves.as_json(report) if format == "json" else waves.as_mermaid(report))
    return report.exit_status
