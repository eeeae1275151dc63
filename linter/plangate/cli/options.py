"""Parameters that several commands share."""

from typing import Annotated

from plangate.core.model import Stage
from plangate.output.printer import OutputFormat

PathArgument = Annotated[
    str | None, "A project root, or anything inside a plan. Default: the nearest project."
]
FormatOption = Annotated[
    OutputFormat | None,
    "How to print the report. concise is one line for each finding. Text is coloured on a "
    "terminal, unless NO_COLOR is set. Default: github on GitHub Actions, else text.",
]
StageOption = Annotated[
    Stage | None,
    "gate: before any work. running: done tasks are left out. replay: all count as pending. "
    "Default: running once `plangate run` has started the plan, else gate.",
]
PlanOption = Annotated[
    str | None,
    "The path of a plan, or of its project. tasks.json#TAG picks one Task Master tag. "
    "Default: the nearest project.",
]
StrictOption = Annotated[bool, "Let warnings block."]
