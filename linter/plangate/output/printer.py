"""The output formats that `check` and `audit` offer, and how each one is printed."""

from itertools import zip_longest
from json import dumps
from typing import Literal

from plangate.engine.report import Finding, Report
from plangate.output import json, text
from plangate.output.terminal import Paint, emit, lines, on_github_actions, paint_for
from plangate.syntax.text import count, printable

OutputFormat = Literal["text", "concise", "json", "sarif", "github", "markdown"]


class Printer:
    """Prints the report of a check. A report that says more overrides the `as_` methods."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.verdict: str = report.verdict

    def show(self, format: OutputFormat | None) -> None:
        """Prints in a format. The rarer ones are imported late, to keep a plain check quick."""
        findings, project = self.report.findings, self.report.project
        match format or ("github" if on_github_actions() else "text"):
            case "text":
                emit(self.as_text(paint_for()))
            case "concise":
                emit(lines([_concise(finding) for finding in findings]))
            case "json":
                emit(self.as_json())
            case "markdown":
                emit(self.as_markdown())
            case "sarif":
                from plangate.output import sarif

                emit(sarif.log(findings, project, self.verdict))
            case "github":
                from plangate.output import github

                github.publish(
                    findings, project, self.as_log(), self.as_markdown(), self.as_outputs()
                )

    def as_text(self, paint: Paint) -> str:
        return text.render(self.report, paint) + self._unchanged()

    def as_log(self) -> str:
        """The text for a CI log, where nobody can choose how to run the plan."""
        return text.render(self.report, gate=False) + self._unchanged()

    def as_json(self) -> str:
        return json.render(self.report)

    def as_markdown(self) -> str:
        from plangate.output import markdown

        return markdown.render(self.report) + self._unchanged()

    def as_outputs(self) -> dict[str, str]:
        """The outputs for a workflow's later steps. The waves of all plans are merged."""
        side_by_side = zip_longest(*(plan.waves or () for plan in self.report.plans), fillvalue=())
        waves = [[name for wave in same for name in wave] for same in side_by_side]
        is_ready = self.verdict == "READY"
        return {"verdict": self.verdict, "waves": dumps(waves if is_ready else None)}

    def _unchanged(self) -> str:
        if not self.report.unchanged:
            return text.resting(self.report)
        plans = count(len(self.report.unchanged), "plan")
        ending = "" if self.report.plans else " No plan has changed."
        return f"\nNot checked: {plans} with no change since the base.{ending}\n"


def _concise(finding: Finding) -> str:
    """The form that editors read from compilers."""
    severity = "error" if finding.blocks else "warning"
    return printable(f"{finding.location}: {severity}: {finding.message} ({finding.rule})")
