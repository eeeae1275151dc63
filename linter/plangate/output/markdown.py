"""The report as Markdown, with a Mermaid graph of each plan."""

import re
from collections.abc import Iterable, Sequence

from plangate.engine.report import Finding, PlanReport, Report
from plangate.output import mermaid
from plangate.output.summary import is_finished, passes
from plangate.output.terminal import lines
from plangate.output.text import headline
from plangate.syntax.text import printable

_MARKUP = re.compile(
    r"""[\\`*\[\]|~$\#!]
    | (?<![^\W_])_ | _(?![^\W_])    # as in _this_, and not in snake_case""",
    re.VERBOSE,
)
_INSIDE_A_LINK = re.compile(r"(?<=@)(?=\w)|(?<=:)(?=//)|(?<=\bwww)(?=\.)")  # @a, a://b, www.a
_BLOCK_START = re.compile(r"^(\s*\d*)([-+=.)])(?!\w)")  # "- a", "1. a", "==="


def render(report: Report) -> str:
    blocks = [[f"# {headline(report)}"]]
    blocks += listing("Issues found", report.issues)
    blocks += listing("Warnings", report.warnings)
    blocks += listing("Waived", report.waived)
    for plan in report.plans:
        if len(report.plans) == 1 or not is_finished(plan):
            blocks += _plan(plan)
    return "\n".join(map(lines, blocks))


def escape(text: str) -> str:
    """Text that no Markdown or HTML reader acts on, GitHub's links and mentions included."""
    text = _MARKUP.sub(r"\\\g<0>", printable(text))
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = _INSIDE_A_LINK.sub("&#8203;", text)
    return _BLOCK_START.sub(r"\1\\\2", text.strip())


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    """The lines of a table. It escapes the rows' cells."""
    body = ([escape(cell) for cell in row] for row in rows)
    return [f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body)]


def listing(title: str, findings: Sequence[Finding]) -> list[list[str]]:
    items = []
    for number, finding in enumerate(findings, 1):
        indent = " " * len(f"{number}. ")
        last = f"reason: {finding.waiver}" if finding.waiver else f"help: {finding.help}"
        items += [
            f"{number}. **\\[{finding.tag}\\]** {escape(finding.message)}",
            f"{indent}- {escape(str(finding.location))} (`{finding.rule}`)",
            f"{indent}- {escape(last)}",
        ]
    return [[f"## {title}"], items] if items else []


def _plan(report: PlanReport) -> list[list[str]]:
    blocks = [
        [f"## {escape(report.plan.label)}: {report.verdict}"],
        table(["Pass", "Result", "Detail"], passes(report)),
        [f"Stage `{report.context.stage}`, plan version `{report.plan.fingerprint()}`."],
    ]
    if report.waves:
        rows = ((str(number), ", ".join(ids)) for number, ids in enumerate(report.waves))
        blocks.append(table(["Wave", f"{report.plan.noun.capitalize()}s"], rows))
    if report.context.nodes:
        blocks.append(mermaid.fenced(report.context.graph, report.blocked_ids))
    return blocks
