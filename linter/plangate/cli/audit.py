from typing import TYPE_CHECKING, Annotated

from plangate.cli import check
from plangate.cli.options import FormatOption
from plangate.diagnostic import UserError

if TYPE_CHECKING:
    from plangate.validation.audit import Audit


def command(
    path: Annotated[str | None, "A project, or its evidence. Default: the nearest project."] = None,
    *,
    base: Annotated[
        str | None, "Also check requirements and issues since this git revision."
    ] = None,
    format: FormatOption = None,
) -> int:
    """Judge the evidence on disk, and write e2e-evidence/coordinated-report.md."""
    from plangate.validation import audit, manifests, report

    gate = audit.gate(path, base)
    root, plan = gate.project.root, gate.plans[0].plan
    if gate.verdict == "BLOCKED" and manifests.has_manifests(plan):
        return check.command(f"{root}/{plan.path}", format=format)
    if gate.issues:
        raise UserError(gate.issues[0].message, "rename or replace that folder")
    result = audit.Audit(root, plan, base=base)
    if result.results:
        report.write(result)
    report.AuditPrinter(result).show(format)
    return result.exit_status


def show(audit: "Audit") -> None:
    from plangate.validation.report import AuditPrinter

    AuditPrinter(audit).show(None)
