"""Real GSD, Spec Kit and Task Master projects, against their model-labelled findings."""

import csv
from pathlib import Path

import pytest

import plangate

FORMATS = ["gsd", "speckit", "taskmaster", "taskmaster-history"]


def holds(row: dict[str, str], findings) -> bool:
    """A finding fits if it names two of the row's tasks, or its only one."""
    tasks = set(row["tasks"].split(","))
    fits = any(
        each.rule == row["rule"]
        and (row["plan"] + "/").startswith(each.context.plan.path + "/")
        and len(tasks & set(each.tasks)) >= min(2, len(tasks))
        for each in findings
    )
    return fits == (row["expect"] == "present")


def points_into_its_file(root: Path, finding) -> bool:
    lines = (root / finding.location.path).read_bytes().decode().split("\n")
    return finding.location.column <= len(lines[finding.location.line - 1])


@pytest.mark.parametrize("format", FORMATS)
def test_every_project_loads_and_every_row_holds(shared, format):
    corpus = shared / "corpus"
    with (corpus / "expected.tsv").open(newline="") as file:
        rows = [
            r for r in csv.DictReader(file, delimiter="\t") if r["folder"].startswith(f"{format}/")
        ]
    findings = {}
    for root in (path for path in (corpus / format).iterdir() if path.is_dir()):
        report = plangate.check(root, stage="replay")
        assert report.to_dict()["plans"]
        assert all(points_into_its_file(root, each) for each in report.findings), root
        findings[f"{format}/{root.name}"] = report.findings
    assert findings
    assert [row for row in rows if not holds(row, findings[row["folder"]])] == []
