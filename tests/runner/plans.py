"""The same small plan in each format, and what each format's own tool says of one."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from plangate.cli import plan_choice
from plangate.engine import discover
from tests.formats import gsd_plans
from tests.formats.gsd_plans import PHASE
from tests.support import Workspace

FEATURE = "specs/001-search/tasks.md"
TASKS_JSON = ".taskmaster/tasks/tasks.json"


def step(name: str, *commands: str, kind: str = "auto") -> str:
    automated = "".join(f"<automated>{command}</automated>" for command in commands)
    return f'<task type="{kind}">\n<name>{name}</name>\n<verify>{automated}</verify>\n</task>\n'


def item(id, title: str = "", **fields) -> dict:
    usual = {"description": "Do it.", "details": "", "status": "pending", "dependencies": []}
    return {"id": id, "title": title or f"Add part {id}", "priority": "high", **usual, **fields}


def write_tag(project: Workspace, *tasks: dict, **other_tags: list) -> None:
    tags = {name: {"tasks": each} for name, each in {"master": tasks, **other_tags}.items()}
    project.write(TASKS_JSON, json.dumps(tags, indent=3))


class Gsd:
    ids = ("03-01", "03-02", "03-03")
    path = PHASE

    def write(self, project: Workspace) -> None:
        project.write(".planning/ROADMAP.md", "# Roadmap\n")
        for wave, name in enumerate(self.ids, 1):
            needs = f'["03-0{wave - 1}"]' if wave > 1 else "[]"
            body = step(f"Add part {wave}", f"test -f src/{name}.py")
            gsd_plans.plan(project, name, wave, needs, body=body)

    def done_in_its_tool(self, project: Workspace, phase: str = "03") -> list[set[str]]:
        commands = list(filter(None, map(gsd_plans.installed, gsd_plans.TOOLS.values())))
        if not commands:
            pytest.skip("GSD is not in PLANGATE_NODE_MODULES")
        calls = ([*command, "phase-plan-index", phase] for command in commands)
        indexes = (json.loads(subprocess.check_output(c, cwd=project.root)) for c in calls)
        return [{plan["id"] for plan in each["plans"] if plan["has_summary"]} for each in indexes]


class SpecKit:
    ids = ("T001", "T002", "T003")
    path = FEATURE

    def write(self, project: Workspace) -> None:
        lines = [f"- [ ] {name} Add part {name[-1]} in src/{name}.py" for name in self.ids]
        project.write(FEATURE, "\ufeff" + "\r\n".join(["# Tasks", "", *lines]))


class TaskMaster:
    ids = ("1", "2", "3")
    path = TASKS_JSON

    def write(self, project: Workspace) -> None:
        write_tag(project, item(1), item(2, dependencies=[1]), item(3, dependencies=[2]))

    def done_in_its_tool(self, project: Workspace, tag: str = "master") -> list[set[str]]:
        """Its `list`, on a copy of the plan, with no telemetry, no update check and no model."""
        tools = Path(os.environ.get("PLANGATE_NODE_MODULES", "node_modules")).absolute().parent
        program = tools / "taskmaster/node_modules/.bin/task-master"
        if not program.exists():
            pytest.skip("Task Master is not installed; see .ci/install-task-master")
        copy = Workspace(project.root.parent / "task-master")
        copy.write(TASKS_JSON, project.read(TASKS_JSON))
        copy.write(".taskmaster/config.json", '{"global": {"anonymousTelemetry": false}}')
        quiet = {"HOME": str(copy.root), "TASKMASTER_SKIP_AUTO_UPDATE": "1", "CI": "1"}
        command = [program, "list", "--tag", tag, "--with-subtasks", "--format", "json"]
        environment = {"PATH": os.environ["PATH"], **quiet}
        said = subprocess.check_output(command, cwd=copy.root, env=environment, text=True)
        listed, _ = json.JSONDecoder().raw_decode(said, said.index("{"))
        statuses = {}
        for task in listed["tasks"]:
            statuses[str(task["id"])] = task["status"]
            for each in task.get("subtasks", ()):
                statuses[f"{task['id']}.{each['id']}"] = each["status"]
        return [{name for name, status in statuses.items() if status == "done"}]


FORMATS = {"gsd": Gsd(), "spec-kit": SpecKit(), "task-master": TaskMaster()}


def done(project: Workspace, path: str = "") -> list[str]:
    """By the plan's own files alone."""
    _, plans, _ = discover.plans(str(project.root / path), {})
    return [node.id for node in plans[0].nodes if node.status == "done"]


def ready(project: Workspace, path: str = "") -> dict:
    """The tasks as a run sees them, by id."""
    return {node.id: node for node in plan_choice.to_inspect(str(project.root / path))[1].nodes}
