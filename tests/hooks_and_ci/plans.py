"""One small plan in each format, sound or with one fault that only the whole plan shows."""

import json
import re

from ruamel.yaml import YAML

from plangate.output import sarif
from tests.support import ROOT, Workspace

CLAIMED = "src/shared.py"


def oh_my_link(project: Workspace, sound: bool) -> str:
    project.task("a", file_scope=[f"{CLAIMED} (new)"])
    project.task("b", file_scope=[f"{CLAIMED} (new)"], depends_on=["a"] * sound)
    return ".oh-my-link/tasks/b.json"


def gsd(project: Workspace, sound: bool) -> str:
    for name, wave, needs in (("01-01", 1, []), ("01-02", 1 + sound, ["01-01"] * sound)):
        path = f".planning/phases/01-start/{name}-PLAN.md"
        front = f"wave: {wave}\ndepends_on: {json.dumps(needs)}\nfiles_modified: [{CLAIMED}]"
        project.write(path, f"---\n{front}\n---\n<objective>Add a route</objective>\n")
    return path


def spec_kit(project: Workspace, sound: bool) -> str:
    mark = "" if sound else "[P] "
    items = [f"- [ ] T00{n} {mark}Add route {n} in {CLAIMED}\n" for n in (1, 2)]
    project.write("specs/001-routes/tasks.md", "## Phase 1: Routes\n\n" + "".join(items))
    return "specs/001-routes/tasks.md"


def task_master(project: Workspace, sound: bool) -> str:
    needs = {1: [] if sound else [2], 2: [1]}
    tasks = [
        {"id": n, "title": "Route", "status": "pending", "dependencies": needs[n]} for n in needs
    ]
    project.write(".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": tasks}}))
    return ".taskmaster/tasks/tasks.json"


def platforms(project: Workspace, sound: bool) -> str:
    platform(project, "db", depends_on=[] if sound else ["api"])
    return platform(project, "api", depends_on=["db"])


def platform(project: Workspace, name: str, **fields) -> str:
    journey = {"name": "Health", "acceptance_criteria": ["GET /health returns 200"]}
    manifest = {"platform": name, "command": ["true"], "journeys": [journey]} | fields
    project.write(f".plangate/platforms/{name}.yaml", json.dumps(manifest))
    return f".plangate/platforms/{name}.yaml"


FORMATS = [oh_my_link, gsd, spec_kit, task_master, platforms]


def snippets(page: str, language: str) -> list[str]:
    """What users paste, straight from the docs."""
    text = (ROOT / "docs" / page).read_text()
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", text)


def parse_yaml(text: str):
    return YAML(typ="safe", pure=True).load(text)


def sarif_log(report) -> str:
    return sarif.log(report.findings, report.project, report.verdict)
