"""Parameters that several commands share."""

from typing import Annotated

from plangate.core.model import Stage
from plangate.output.printer import OutputFormat

PathArgument = Annotated[
    str | None, "A project root, or anything inside a plan. Default: the nearest project."
]
FormatOption = Annotated[
    OutputFormat | None, "How to print the report. Default: github on GitHub Actions, else text."
]
StageOption = Annotated[
    Stage | None,
    "gate: before any work. running: done tasks are left out. replay: all count as pending. "
    "Default: running once `plangate run` has started the plan, else gate.",
]
PlanOption = Annotated[str | None, "The path of the plan, or of its project. Default: the nearest."]
StrictOption = Annotated[bool, "Let warnings block."]
