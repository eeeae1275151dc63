"""Manifests and evidence to test with."""

import json
import sys
from pathlib import Path

from plangate.validation import audit as engine
from plangate.validation.evidence.journeys import judge
from plangate.validation.evidence.report import Statements, lines_of
from plangate.validation.platform import Platform

VALIDATOR = Path(__file__).with_name("validator.py")
JOURNEYS = [{"name": "List users", "acceptance_criteria": ["GET /users returns 200"]}]
LOGIN_AND_EXPORT = [
    {"name": "Login", "acceptance_criteria": ["The dashboard opens with 0 console errors"]},
    {"name": "Export", "acceptance_criteria": ["The ledger comes as a CSV with 3 rows"]},
]
STACK = ("db", "design", "api", "web", "ios")


def manifest(project, name: str, *acts: str, **fields):
    """`acts` are what validator.py does. JSON is YAML. A field set to `...` is left out."""
    command = [sys.executable, "-S", str(VALIDATOR), *(acts or ["PASS"])]
    data = {"platform": name, "command": command, "journeys": JOURNEYS} | fields
    text = json.dumps({key: value for key, value in data.items() if value is not ...}, indent=1)
    return project.write(f".plangate/platforms/{name}.yaml", text)


def stack(project, **acts: str):
    """The protocol's five platforms, which pass unless told otherwise."""
    for name in STACK:
        manifest(project, name, *acts.get(name, "PASS").split())


def evidence(project, name: str, verdict: str = "PASS", body: str = "", **facts):
    """Sound evidence with no stamp, as another tool would leave it."""
    folder = f"e2e-evidence/{name}"
    project.write(f"{folder}/step-01-users.txt", "3 users\n")
    project.write(f"{folder}/evidence-inventory.txt", "step-01-users.txt\n")
    text = f"**Overall verdict:** {verdict}\n\nList users: PASS (step-01-users.txt)\n\n{body}\n"
    project.write(f"{folder}/report.md", text)
    if facts:
        project.write(f"{folder}/facts.json", json.dumps(facts))


def audit(project) -> engine.Audit:
    gate = engine.gate(str(project.root))
    assert gate.verdict == "READY", gate.findings
    return engine.Audit(gate.project.root, gate.plans[0].plan)


def report(project) -> dict:
    return json.loads(project.read("e2e-evidence/coordinated-report.json"))


def verdicts(project) -> dict[str, str]:
    return {each["name"]: each["verdict"] for each in report(project)["platforms"]}


def started(project) -> list[str]:
    """The validators that ran, in order."""
    log = project.root.parent / "started"
    return log.read_text().split() if log.exists() else []


def verdict_of(text: str, journeys: list[dict]) -> str:
    """That of a report alone, with no evidence weighed."""
    said = Statements(Platform("web", "web.yaml", {"journeys": journeys}, "").journeys)
    said.read({"report.md": lines_of(text)})
    return judge(said.journeys, said.overall, "report.md").verdict
