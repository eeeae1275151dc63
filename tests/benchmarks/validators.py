"""Gives the same faulty plans to plangate and to each format's own tool, and prints tables.

    PLANGATE_NODE_MODULES=… python -m tests.benchmarks.validators [--verbose]

It needs the npm packages get-shit-done-cc, @opengsd/gsd-core and task-master-ai. Task Master runs
with telemetry and its update check off, and GSD's two commands have neither.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.formats.gsd_plans import PHASE, TOOLS, installed, plan
from tests.support import Workspace

TASK_MASTER = "task-master-ai/dist/task-master.js"
WORK = """<tasks>
<task type="auto">
  <name>Task 1: Add the handler</name>
  <files>{}</files>
  <action>Write it.</action>
  <verify>pytest</verify>
  <done>pytest exits 0</done>
</task>
</tasks>
"""
# How the second of two plans differs from a sound one.
GSD = {
    "none": {},
    "one file in two unordered plans": {"wave": 1, "needs": "[]", "files": ["a.py"]},
    "the same, named only in `<files>`": {"wave": 1, "needs": "[]", "writes": "b.py, a.py"},
    "a cycle": {"first_needs": '["03-02"]'},
    "a dependency that does not exist": {"needs": '["03-01", "03-09"]'},
    "a dependency spelled `03-01-PLAN`": {"needs": '["03-01-PLAN"]'},
    "the same wave as its dependency": {"wave": 1},
    "invalid YAML under `must_haves`": {"truth": r"api\.get returns 200"},
    "a path outside the project": {"files": ["../b.py"]},
    "a truth that names nothing to observe": {"truth": "Search works correctly"},
    "a task with no `<action>`": {"without": "<action>Write it.</action>"},
}


def task(name, *needs, subtasks=()) -> dict:
    words = {"title": "Work", "description": "Do it.", "details": "", "status": "pending"}
    return {"id": name, **words, "dependencies": needs, "subtasks": subtasks}


TASKS = {
    "none": [task(1), task(2, 1)],
    "a cycle": [task(1, 2), task(2, 1)],
    "a dependency that does not exist": [task(1), task(2, 9)],
    "a task that depends on itself": [task(1, 1)],
    "two tasks with one id": [task(1), task(1)],
    "several ids in one string": [task(1, subtasks=[task(1), task(2), task(3, "1.1,1.2")])],
    "a subtask whose bare id means a task": [task(4), task(6, subtasks=[task(1, 4)])],
    "a cycle through subtasks": [
        task(1, subtasks=[task(1, "2.1")]),
        task(2, 1, subtasks=[task(1)]),
    ],
}


def write_plan(project: Workspace, name: str, wave=2, needs='["03-01"]', **change) -> None:
    files = change.get("files", ["b.py"])
    more = f"phase: 03-search\nplan: {name[3:]}\ntype: execute\nautonomous: true\n"
    more += f'must_haves:\n  truths:\n    - "{change.get("truth", "GET / returns 200")}"'
    body = WORK.format(change.get("writes", files[0])).replace(change.get("without", "\0"), "")
    plan(project, name, wave, needs, files, more, body)


def run(project: Workspace, *command: str) -> tuple[int, str]:
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(project.root),
        "TASKMASTER_SKIP_AUTO_UPDATE": "1",
    }
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 120}
    done = subprocess.run(command, cwd=project.root, env=environment, **options)
    if "--verbose" in sys.argv:
        print(*command[2:], done.stdout, done.stderr, file=sys.stderr)
    return done.returncode, done.stdout + done.stderr


def cell(reports: bool, status: int) -> str:
    return f"{'reports' if reports else 'silent'}, exit {status}"


def ours(project: Workspace) -> str:
    report = project.check()
    rules = ", ".join(dict.fromkeys(f"`{finding.rule}`" for finding in report.findings))
    return f"{rules or 'silent'}, exit {project.run().returncode}"


def gsd(project: Workspace, tool: list[str]) -> str:
    commands = [["phase-plan-index", "03"]]
    commands += [["verify", "plan-structure", f"{PHASE}/03-0{n}-PLAN.md"] for n in (1, 2)]
    results = [run(project, *tool, *command) for command in commands]
    complaint = r'"(?:errors|warnings)": \[\s*"|"error":|^Error'
    reports = any(re.search(complaint, output, re.MULTILINE) for _, output in results)
    return cell(reports, max(status for status, _ in results))


def task_master(project: Workspace, tool: list[str]) -> str:
    project.write(".taskmaster/config.json", '{"global": {"anonymousTelemetry": false}}')
    status, output = run(project, *tool, "validate-dependencies")
    if "telemetry disabled" not in output:
        sys.exit(f"Task Master did not confirm that telemetry is off:\n{output}")
    return cell("All Dependencies Are Valid" not in output, status)


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main(home: Path) -> None:
    tools = [installed(path) for path in (*TOOLS.values(), TASK_MASTER)]
    if not all(tools):
        sys.exit(__doc__)
    row("fault", "plangate", *TOOLS)
    row(*["---"] * 4)
    for number, (fault, change) in enumerate(GSD.items()):
        project = Workspace(home / f"gsd-{number}")
        write_plan(project, "03-01", 1, change.get("first_needs", "[]"), files=["a.py"])
        write_plan(project, "03-02", **change)
        row(fault, ours(project), *(gsd(project, tool) for tool in tools[:2]))
    print()
    row("fault", "plangate", "task-master-ai")
    row(*["---"] * 3)
    for number, (fault, tasks) in enumerate(TASKS.items()):
        project = Workspace(home / f"tasks-{number}")
        project.write(".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": tasks}}))
        row(fault, ours(project), task_master(project, tools[2]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
