"""`e2e-evidence/coordinated-report.json`. `plangate schema coordinated-report` describes it."""

from plangate.core.graph import Graph
from plangate.output.json import dumps
from plangate.validation.audit import Audit, Result
from plangate.validation.evidence.facts import Comparison
from plangate.validation.report import words


def render(audit: Audit) -> str:
    report = audit.report
    return dumps(
        {
            "version": 1,
            "verdict": audit.verdict,
            "reason": words.reason(audit),
            "date": audit.date.isoformat(timespec="seconds"),
            "commit": audit.commit,
            "waves": [
                {"wave": number, "verdict": verdict, "platforms": [each.name for each in results]}
                for number, (verdict, results) in enumerate(audit.waves)
            ],
            "platforms": [_platform(each, audit.context.graph) for each in audit.results.values()],
            "left_out": audit.left_out,
            "consistency": list(map(_comparison, audit.comparisons)),
            "not_checked": words.not_checked(audit),
            "findings": [finding.to_dict() for finding in report.findings],
            "waived": [finding.to_dict() for finding in report.waived],
        }
    )


def _platform(result: Result, graph: Graph) -> dict[str, object]:
    folder = result.folder
    return {
        "name": result.name,
        "wave": result.wave,
        "verdict": result.verdict,
        "reason": result.reason,
        "depends_on": graph.ids(sorted(graph.needs[graph.index[result.name]])),
        "blocked_by": list(result.blocked_by),
        "summary": words.summary(result),
        "evidence_dir": folder.path,
        "files": folder.names,
        "run": folder.stamp and folder.stamp.run,
        "seconds": folder.stamp and folder.stamp.seconds,
    }


def _comparison(comparison: Comparison) -> dict[str, object]:
    values = {fact.platform: fact.shown for fact in comparison.facts}
    return {"fact": comparison.name, "result": comparison.result, "values": values}
