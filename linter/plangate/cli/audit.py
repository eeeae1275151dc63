from typing import TYPE_CHECKING, Annotated

from plangate.cli import check
from plangate.diagnostic import UserError
from plangate.output import actions
from plangate.output.terminal import Paint, emit, paint_for

if TYPE_CHECKING:
    from plangate.validation.audit import Audit


def command(
    path: Annotated[str | None, "A project, or its evidence. Default: the nearest project."] = None,
    *,
    base: Annotated[
        str | None, "Also check requirements and issues since this git revision."
    ] = None,
    format: Annotated[
        check.Format | None,
        "How to print the report. Default: github on GitHub Actions, else text.",
    ] = None,
) -> int:
    """Judge the evidence on disk, and write e2e-evidence/coordinated-report.md."""
    from plangate.validation import audit, manifests, report

    gate = audit.gate(path, base)
    root, plan = gate.project.root, gate.plans[0].plan
    if gate.verdict == "BLOCKED" and manifests.has_manifests(plan):
        return check.command(f"{root}/{plan.path}", format=format)
    for finding in (finding for finding in gate.findings if finding.blocks):
        raise UserError(finding.message, "rename or replace that folder")
    result = audit.Audit(root, plan, base=base)
    if result.results:
        report.write(result)
    show(result, format)
    return result.exit_status


def show(audit: "Audit", format: check.Format | None = None) -> None:
    from plangate.output import concise, github, sarif
    from plangate.validation.report import json, markdown, text

    findings, project = audit.report.findings, audit.context.project
    match format or ("github" if actions.is_host() else "text"):
        case "github":
            readable, summary = text.render(audit, Paint()), markdown.render(audit)
            github.publish(findings, project, readable, summary, {"verdict": audit.verdict})
        case "sarif":
            emit(sarif.log(findings, project, audit.verdict))
        case "json":
            emit(json.render(audit))
        case "concise":
            emit(concise.render(audit.report))
        case "markdown":
            emit(markdown.render(audit))
        case "text":
            emit(text.render(audit, paint_for()))
