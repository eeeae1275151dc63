"""Replays what real agents did: `python -m tests.benchmarks.history FILE [--phases N]`.

The file has one phase a line. Each task has `after`, the files that it `declared`, and those that
its commits `touched`. The worker touches the same files, and leaves its task's mark in each.
A task with no recorded change cannot be replayed, and starts as done: a worker that does nothing is
never done.
"""

import argparse
import json
import os
import shlex
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from tests.support import Workspace


def lay_out(project: Workspace, tasks: list[dict]) -> None:
    added = {path for task in tasks for path in task["touched"].get("added", ())}
    for task in tasks:
        touched, name = task["touched"], task["id"]
        scope = task["declared"] or ["**"]  # Oh-My-Link's way to say "anything"
        status = "pending" if any(touched.values()) else "done"
        project.task(name, file_scope=scope, depends_on=task["after"], status=status)
        for path in {*touched.get("modified", ()), *touched.get("deleted", ())} - added:
            project.write(path, "before\n")
        lines = [f"rm -f -- {shlex.quote(path)}" for path in touched.get("deleted", ())]
        for path in written(task):
            folder = shlex.quote(os.path.dirname(path) or ".")
            lines.append(
                f"mkdir -p -- {folder}; echo {shlex.quote(mark(task))} >>{shlex.quote(path)}"
            )
        (project.root.parent / f"{name}.sh").write_text("\n".join(lines) + "\n")
    project.commit()


def written(task: dict) -> list[str]:
    return [*task["touched"].get("added", ()), *task["touched"].get("modified", ())]


def mark(task: dict) -> str:
    return f"# by {task['id']}."


def missing(project: Workspace, tasks: list[dict]) -> list[str]:
    """A file that one task deletes and another writes may rightly end either way."""
    deleted = {path for task in tasks for path in task["touched"].get("deleted", ())}
    kept = {path for task in tasks for path in written(task)}
    lost = [path for path in deleted - kept if (project.root / path).is_file()]
    for task in tasks:
        for path in set(written(task)) - deleted:
            if not (project.root / path).is_file() or mark(task) not in project.read(path):
                lost.append(path)
    return lost


def replay(phase: dict) -> str:
    """The verdict, and for a failure the state of the first task that is not done."""
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace(Path(folder) / "project")
        lay_out(project, phase["plans"])
        project.run("fix", "--write", "--stage", "replay")
        if project.run("fix", "--write", "--stage", "running").returncode:
            return "BLOCKED by the gate"
        worker = f'sh {folder}/"$PLANGATE_ID.sh"'
        done = project.run("run", "--mode", "parallel", "--worker", worker)
        status = json.loads(project.run("status", "--format", "json").stdout)
        if done.returncode == 0:
            lost = missing(project, phase["plans"])
            return f"passed without {lost}" if lost else status["last_verdict"]
        states = [task["state"] for task in status["tasks"] if task["state"] != "done"]
        return f"{status['last_verdict']}, {states[0]}"


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--phases", type=int, help="replay only a seeded sample of this size")
    arguments = parser.parse_args()
    phases = [json.loads(line) for line in arguments.file.read_text().splitlines()]
    phases = Random(0).sample(phases, arguments.phases or len(phases))
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"] = "replay"
        os.environ[f"GIT_{role}_EMAIL"] = "replay@example.invalid"
    with ThreadPoolExecutor(2) as pool:
        results = Counter(pool.map(replay, phases))
    for result, number in results.most_common():
        print(f"{number:5} {number / len(phases):6.1%}  {result}")


if __name__ == "__main__":
    main()
