"""Kills runs at random moments and resumes them: `python -m tests.benchmarks.runner_soak`."""

import argparse
import json
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from tests.runner.support import background, configure, processes_in, run, status, trace
from tests.support import TASKS, Workspace

NAMES = [f"t{number}" for number in range(10)]
JOURNAL = ".plangate/runs/tasks/journal.jsonl"
# Each worker has a child that would outlive it, and notes if its task's last worker still lives.
WORKER = """
old=$(cat "../$PLANGATE_ID.pid" 2>/dev/null) && ps -o stat= -p "$old" | grep -qv Z &&
    echo "$PLANGATE_ID" >>../doubled
sleep 600 & echo $! >"../$PLANGATE_ID.pid"
sleep "0.0${PLANGATE_ID#t}"
mkdir -p src; echo work >"src/$PLANGATE_ID.py"
"""


class Result(NamedTuple):
    faults: list[str]
    counts: Counter


def soak(project: Workspace, kills: int, seed: int) -> Result:
    """Only a kill that meets a live runner counts. A plan is killed up to three times."""
    chance, result = random.Random(seed), Result([], Counter())
    while result.counts["kills"] < kills:
        _lay_out(project, chance)
        finished: dict[str, int] = {}  # how often each had started when first seen done
        for _ in range(min(chance.randint(1, 3), kills - result.counts["kills"])):
            result.counts["kills"] += _kill_a_run(project, chance)
            result.counts["kills that left workers"] += bool(processes_in(project))
            result.faults.extend(_corrupt(project))
            finished = {name: trace(project).count(name) for name in _done(project)} | finished
        result.faults.extend(_resume(project, finished))
        result.counts["plans"] += 1
        result.counts["tasks done before a kill"] += len(finished)
    return result


def _lay_out(project: Workspace, chance: random.Random) -> None:
    project.clear()
    for file in filter(Path.is_file, project.root.parent.iterdir()):
        file.unlink()
    for position, name in enumerate(NAMES):
        needs = [other for other in NAMES[:position] if chance.random() < 0.2]
        verify = f"test -s src/{name}.py" if position % 2 else ...
        project.task(name, depends_on=needs, verify=verify, note="kept")
    configure(project, WORKER)


def _kill_a_run(project: Workspace, chance: random.Random) -> bool:
    """The moment follows the journal's growth, so that it falls inside the run on any machine."""
    journal = project.root / JOURNAL

    def size() -> int:
        return journal.stat().st_size if journal.exists() else 0

    target = size() + chance.randrange(6000)
    with background(project, "--mode", "parallel", stdout=subprocess.DEVNULL) as runner:
        while runner.poll() is None and size() < target:
            time.sleep(0.001)
        time.sleep(chance.random() * 0.03)
    return runner.returncode == -signal.SIGKILL


def _corrupt(project: Workspace) -> list[str]:
    def sound(name: str) -> bool:
        try:
            return json.loads(project.read(f"{TASKS}/{name}.json"))["note"] == "kept"
        except (OSError, ValueError, KeyError):
            return False

    return [f"{name} is corrupt" for name in NAMES if not sound(name)]


def _done(project: Workspace) -> list[str]:
    """By the task's file or by the journal."""
    lines = project.read(JOURNAL).splitlines() if (project.root / JOURNAL).exists() else []
    ends = "".join(line for line in lines if '"state": "done"' in line and line.endswith("}"))
    return [n for n in NAMES if status(project, n) == "done" or f'"id": "{n}"' in ends]


def _resume(project: Workspace, finished: dict[str, int]) -> list[str]:
    resumed = run(project, mode="parallel")
    faults = [] if "RUN: PASS" in resumed.stdout else [resumed.stdout + resumed.stderr]
    faults += [f"{n} ran again" for n, runs in finished.items() if trace(project).count(n) != runs]
    faults += [f"{name} had two workers at once" for name in trace(project, "doubled")]
    for name in NAMES:
        if status(project, name) != "done" or not (project.root / f"src/{name}.py").exists():
            faults.append(f"{name} is not done")
    for process in processes_in(project):
        faults.append(f"{process} is left")
        process.kill()
    return faults + _corrupt(project)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        faults, counts = soak(Workspace(Path(folder, "project")), arguments.kills, arguments.seed)
    print(*faults, dict(counts), f"{len(faults)} faults", sep="\n")
    sys.exit(bool(faults))
