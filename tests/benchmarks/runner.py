"""Times the runner: `python -m tests.benchmarks.runner [peer] [tasks] [tree] [review]`.

`peer` needs parallel-orchestra on PATH. Every task appends a line to a file of its own.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from tests.support import PLANGATE, Workspace

WORK = 'echo work >>"src/$PLANGATE_ID.txt"'
# parallel-orchestra gives an agent its prompt as the last argument, or on standard input.
AGENT = (
    '#!/bin/sh\nname=$({ echo "$@"; cat; } | grep -o "t[0-9]*\\.txt")\necho work >>"src/$name"\n'
)


def lay_out(project: Workspace, tasks: int, files: int) -> list[str]:
    """`files` counts all but the plan's own."""
    names = [f"t{number}" for number in range(tasks)]
    for name in names:
        project.write(f"src/{name}.txt", f"{name}\n")
    for number in range(files - tasks):
        project.write(f"lib/a{number // 1000}/b{number // 20}/f{number}.py", f"x = {number}\n" * 40)
    return names


def for_plangate(project: Workspace, names: list[str]) -> list[str]:
    for name in names:
        project.task(name, file_scope=[f"src/{name}.txt"])
    return [*PLANGATE, "run", "--mode", "parallel", "--jobs", "2", "--worker", WORK]


def for_orchestra(project: Workspace, names: list[str]) -> list[str]:
    tasks = [
        {
            "id": n,
            "agent": "a",
            "read_only": False,
            "prompt": f"{n}.txt",
            "writes": [f"src/{n}.txt"],
        }
        for n in names
    ]
    plan = {"po_plan_version": "0.1", "name": "benchmark", "cwd": ".", "tasks": tasks}
    project.write("plan.md", f"---\n{json.dumps(plan)}\n---\n")
    agent = project.root.parent / "agent"
    agent.write_text(AGENT)
    agent.chmod(0o755)
    options = ["--max-workers", "2", "--no-dashboard", "--claude-exe", str(agent)]
    return ["parallel-orchestra", "run", "plan.md", *options]


def timed(contender, tasks: int, files: int) -> float:
    """A first run in a new repository, from start to exit."""
    with tempfile.TemporaryDirectory() as folder:
        project = Workspace(Path(folder) / "project")
        names = lay_out(project, tasks, files)
        command = contender(project, names)
        project.commit()
        began = time.perf_counter()
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
        subprocess.run(command, cwd=project.root, check=True, **streams)
        seconds = time.perf_counter() - began
        assert all(project.read(f"src/{name}.txt") == f"{name}\nwork\n" for name in names)
    return seconds


def timed_orchestra() -> float:
    """Its workers sometimes fail as they add their worktrees. Only a whole run is timed."""
    for _ in range(9):
        with suppress(subprocess.CalledProcessError):
            return timed(for_orchestra, 20, 500)
    return timed(for_orchestra, 20, 500)


def peer(rounds: int) -> None:
    """The contenders take turns, so that load on the machine meets them alike."""
    pairs = [(timed(for_plangate, 20, 500), timed_orchestra()) for _ in range(rounds)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    print(f"20 tasks in 500 files: {ours:.2f} s; parallel-orchestra {theirs:.2f} s")
    print(f"speed over parallel-orchestra: {theirs / ours:.1f}x")


def tasks(rounds: int) -> None:
    for size in (100, 1000):
        seconds = statistics.median(timed(for_plangate, size, 1000) for _ in range(rounds // 2 + 1))
        print(
            f"{size:,} tasks in 1,000 files: {seconds:.1f} s, {1000 * seconds / size:.0f} ms each"
        )


def tree(_: int) -> None:
    few, many = timed(for_plangate, 2, 50_000), timed(for_plangate, 42, 50_000)
    print(f"50,000 files: {few:.1f} s for the first two tasks, then {(many - few) / 40:.2f} s each")


def review(_: int) -> None:
    """A run, and the commands that come before and after it."""
    for size in (20, 100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            project = Workspace(Path(folder) / "project")
            run = for_plangate(project, lay_out(project, size, 1000))
            project.commit()
            costs = {"run --dry-run": cost([*run, "--dry-run"], project), "run": cost(run, project)}
            for words in ("status", "diff", "undo t0", "accept t0"):
                costs[words] = cost([*PLANGATE, *words.split()], project)
        print(f"{size:,} tasks: " + "; ".join(f"{name} {said}" for name, said in costs.items()))


def cost(command: list[str], project: Workspace) -> str:
    """Processor time and peak memory."""
    process = subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> 10} MiB"


def main() -> None:
    parts = {part.__name__: part for part in (peer, tasks, tree, review)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"] = "benchmark"
        os.environ[f"GIT_{role}_EMAIL"] = "benchmark@example.invalid"
    for name in arguments.parts:
        parts[name](arguments.rounds)


if __name__ == "__main__":
    main()
