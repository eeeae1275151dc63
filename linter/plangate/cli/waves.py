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
    """Show the waves, independent tracks, critical path and time estimate."""
    report = engine.check(path, stage=stage, strict=strict)
    if format == "text":
        emit(waves.as_text(report, paint_for()))
    else:
        emit(waves.as_json(report) if format == "json" else waves.as_mermaid(report))
    return report.exit_status
