"""Times the runner beside make and doit: `python -m tests.benchmarks.runner`."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from plangate.runner.audit import Audit
from plangate.runner.territory import Territory

from plangate.engine import discover
from plangate.runner.halt import Halt
from tests.support import PLANGATE, Workspace

WORK = "echo x >out/{}"
DODO = f"""
def task_work():
    for name in NAMES:
        yield {{"name": name, "actions": ["{WORK}".format(name)], "targets": ["out/" + name]}}
"""
RUN = [*PLANGATE, "run", "tasks", "--mode", "parallel", "--jobs", "2"]
# The scheduler, processes, journal and board, with none of the proof that a task needs.
BARE = f"""
from plangate import engine
from plangate.runner import session
from plangate.runner.scheduler import Outcome
report = engine.check()
context = report.plans[0].context
with session.opened(report.project.root, context.plan, 1) as run:
    brief = run.file(context.nodes[0], "md")
    run.write(brief, "")
    def job(node):
        command = "{WORK}".format(node.id)
        return Outcome("done", run.execute(node, command, brief, run.file(node, "log"), 0, {{}}).ok)
    run.schedule(context.graph, context.exclusions, job, "eager", 2)
"""


def lay_out(project: Workspace, tasks: int, exempt: str = "") -> None:
    names = [f"t{number}" for number in range(tasks)]
    (project.root / "out").mkdir()
    for name in names:
        project.task(name, file_scope=[f"out/{name} (new)"])
    project.config(f'[run]\nworker = "{WORK.format("$PLANGATE_ID")}"\n{exempt}\n')
    targets = " ".join(f"out/{name}" for name in names)
    project.write("Makefile", f"all: {targets}\nout/%:\n\t@{WORK.format('$*')}\n")
    project.write("dodo.py", f"NAMES = {names}\n{DODO}")


def timed(folder: str, command: list[str], tasks: int, exempt: str = "") -> float:
    project = Workspace(Path(tempfile.mkdtemp(dir=folder)))
    lay_out(project, tasks, exempt)
    began = time.perf_counter()
    subprocess.run(command, cwd=project.root, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - began
    assert len(os.listdir(project.root / "out")) == tasks
    return seconds


def scheduling(folder: str, tasks: int, rounds: int) -> None:
    """The contenders take turns, so that load on the machine meets them alike."""
    contenders = {
        "make -j2": (["make", "-j2"], ""),
        "doit -n 2": (["doit", "-n", "2"], ""),
        "plangate, check and scheduling": ([sys.executable, "-c", BARE], ""),
        "plangate run, out/ exempt from the audit": (RUN, 'exempt = ["out/"]'),
        "plangate run": (RUN, ""),
    }
    times: dict[str, list[float]] = {n: [] for n, c in contenders.items() if shutil.which(c[0][0])}
    for _ in range(rounds):
        for name, taken in times.items():
            taken.append(timed(folder, contenders[name][0], tasks, contenders[name][1]))
    make = statistics.median(times["make -j2"])
    for name, taken in times.items():
        median = statistics.median(taken)
        print(f"{name}: {median:.2f} s, {(median - make) / tasks * 1000:+.2f} ms a task over make")


def audit(folder: str, files: int, tasks: int = 20) -> None:
    project = Workspace(Path(folder, "large"))
    lay_out(project, tasks)
    project.write(".gitignore", "".join(f"*.tmp{n}\nbuild{n}/\n" for n in range(25)))
    for number in range(files):
        project.write(f"src/p{number // 1000}/m{number // 20}/f{number}.py", f"{number}\n" * 300)
    found = discover.plans(str(project.root), {})
    began = time.perf_counter()
    watch = Audit(Territory(found.project, found.plans[0], ".oh-my-link"), Halt())
    print(f"audit of {files} files, first look: {time.perf_counter() - began:.2f} s")
    looks = []
    for node in found.plans[0].nodes:
        began = time.perf_counter()
        watch.enter(node.id)
        watch.leave(node.id)
        looks.append(time.perf_counter() - began)
    print(f"audit of {files} files, each task: {statistics.median(looks) * 1000:.0f} ms")
    began = time.perf_counter()
    subprocess.run([*RUN[:-1], "1"], cwd=project.root, check=True, stdout=subprocess.DEVNULL)
    print(f"whole run of {tasks} tasks there, one job: {time.perf_counter() - began:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=1000)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as scratch:
        scheduling(scratch, arguments.tasks, arguments.rounds)
        audit(scratch, arguments.files)
