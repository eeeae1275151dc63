import os
from typing import Annotated

from plangate import engine
from plangate.cli.options import FormatOption, PathArgument, StageOption, StrictOption
from plangate.formats import FORMATS
from plangate.output.printer import Printer
from plangate.project import files


def command(
    path: PathArgument = None,
    *,
    format: FormatOption = None,
    stage: StageOption = None,
    strict: StrictOption = False,
    base: Annotated[
        str | None, "Check only the plans that changed since this git revision."
    ] = None,
    report: Annotated[
        bool, "Also save validation-report.md, in .oh-my-link/plans/ or else in .plangate/."
    ] = False,
) -> int:
    """Check the plan: READY with its waves, or BLOCKED with what to mend."""
    result = engine.check(path, stage=stage, strict=strict, base=base)
    printer = Printer(result)
    printer.show(format)
    if report:
        _write_report(result.project.files, printer.as_markdown())
    return result.exit_status


def _write_report(project: files.Files, markdown: str) -> None:
    """Saves the report where the project's planning tool expects it, or else in .plangate/."""
    expected = [each.reports for each in FORMATS if each.reports and project.exists(each.home)]
    folder = project.absolute(expected[0] if expected else ".plangate")
    os.makedirs(folder, exist_ok=True)
    files.write(f"{folder}/validation-report.md", markdown.encode())
