import os
from importlib import import_module
from typing import Annotated, Literal

from plangate import engine
from plangate.cli.options import PathArgument, StageOption, StrictOption
from plangate.engine.report import Report
from plangate.formats import FORMATS
from plangate.output import actions, text
from plangate.output.terminal import emit, paint_for
from plangate.project import files

Format = Literal["text", "concise", "json", "sarif", "github", "markdown"]


def command(
    path: PathArgument = None,
    *,
    format: Annotated[
        Format | None, "How to print the report. Default: github on GitHub Actions, else text."
    ] = None,
    stage: StageOption = "gate",
    strict: StrictOption = False,
    report: Annotated[bool, "Also write .oh-my-link/plans/validation-report.md."] = False,
) -> int:
    """Check the plan: READY with its waves, or BLOCKED with what to mend."""
    result = engine.check(path, stage=stage, strict=strict)
    _print(result, format or ("github" if actions.is_host() else "text"))
    if report:
        _write_report(result)
    return result.exit_status


def _print(report: Report, format: Format) -> None:
    if format == "github":
        from plangate.output import github

        github.publish_report(report)
    else:
        emit(text.render(report, paint_for()) if format == "text" else _render(report, format))


def _render(report: Report, format: str) -> str:
    rendered: str = import_module(f"plangate.output.{format}").render(report)
    return rendered


def _write_report(report: Report) -> None:
    """It goes where a tool that the project uses expects it, and else into our own folder."""
    project = report.project.files
    expected = [each.reports for each in FORMATS if each.reports and project.exists(each.home)]
    folder = project.absolute(expected[0] if expected else ".plangate")
    os.makedirs(folder, exist_ok=True)
    files.write(f"{folder}/validation-report.md", _render(report, "markdown").encode())
