"""Times whole processes side by side, and prints Markdown tables.

    python -m tests.benchmarks.run [peers] [interfaces] [shapes] [--seed N] [--runs N]

Peers are left out unless they are installed: check-jsonschema on PATH, and get-shit-done-cc in the
node_modules folder that PLANGATE_NODE_MODULES names.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tests.benchmarks import plans
from tests.support import ROOT, TASKS, Workspace

SIZES = (20, 1000, 10_000)
PLANGATE = str(Path(sys.executable).with_name("plangate"))
FAULTS = {"cycle": "depends_on", "bad-field": "title"}  # each needs a library to explain it
BARE_READ = f"""
import json, os
for name in os.listdir("{TASKS}"):
    file = os.open("{TASKS}/" + name, os.O_RDONLY)
    json.loads(os.read(file, 65536))
    os.close(file)
"""


class Case(NamedTuple):
    folder: Path
    command: list[str]
    status: int = 0
    stdin: str = ""

    def run(self) -> tuple[float, float]:
        """Milliseconds, and peak memory in MB."""
        start = time.perf_counter()
        child = subprocess.Popen(
            self.command,
            cwd=self.folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        child.stdin.write(self.stdin.encode())
        child.stdin.close()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != self.status:
            sys.exit(f"{self.command[:4]} in {self.folder.name} exited {child.returncode}")
        return (time.perf_counter() - start) * 1000, usage.ru_maxrss / 1024


class Bench:
    def __init__(self, home: Path, seed: int, runs: int):
        self.home, self.seed, self.runs = home, seed, runs

    def project(self, kind: str, size: int) -> Path:
        folder = self.home / f"{kind}-{size}"
        if not folder.exists():
            # In a child, since a child's peak memory is never reported as less than its parent's.
            if not (child := os.fork()):
                self._write(Workspace(folder), kind, size)
                os._exit(0)
            os.waitpid(child, 0)
        return folder

    def _write(self, project: Workspace, kind: str, size: int) -> None:
        if kind == "platforms":
            return plans.platforms(project, size)
        if kind == "tree":
            plans.oh_my_link(project, plans.generate(20, "typical", self.seed))
            project.task("stray", file_scope=["auth/index.ts"])  # makes the whole tree a suspect
            return project.touch(*(f"lib/a{n // 2000}/b{n // 20}/f{n}.ts" for n in range(size)))
        if kind in FAULTS:
            plans.oh_my_link(project, plans.generate(size, "typical", self.seed))
            for name, other in ("ab", "ba"):
                project.task(name, **{FAULTS[kind]: [other]})
            return None
        tasks = plans.generate(size, kind if kind in plans.SHAPES else "typical", self.seed)
        if kind in plans.SHAPES:
            return plans.oh_my_link(project, tasks, tree=kind != "missing")
        return getattr(plans, kind)(project, tasks)

    def measure(self, cases: dict[str, Case]) -> dict[str, tuple[float, float]]:
        """Medians after a warm-up. The cases take turns, so a busy moment slows them all."""
        rounds = [[case.run() for case in cases.values()] for _ in range(self.runs + 1)][1:]
        samples = zip(cases, zip(*rounds, strict=True), strict=True)
        return {name: tuple(map(median, zip(*runs, strict=True))) for name, runs in samples}

    def by_size(self, cases) -> list[dict[str, tuple[float, float]]]:
        columns = [self.measure(cases(size)) for size in SIZES]
        head("ms", *(f"{size:,} tasks" for size in SIZES))
        for name in columns[0]:
            row(name, *(f"{column[name][0]:.0f}" for column in columns))
        return columns


def head(*cells: str) -> None:
    print()
    row(*cells)
    row("---", *["--:"] * (len(cells) - 1))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def peers(bench: Bench) -> None:
    modules = Path(os.environ.get("PLANGATE_NODE_MODULES", "node_modules")).absolute()
    tools = modules / "get-shit-done-cc/get-shit-done/bin/gsd-tools.cjs"

    def cases(size: int) -> dict[str, Case]:
        ours, theirs = bench.project("typical", size), bench.project("gsd", size)
        found = {
            "bare Python start": Case(ours, [sys.executable, "-c", "pass"]),
            "bare read and parse": Case(ours, [sys.executable, "-c", BARE_READ]),
            "plangate": Case(ours, [PLANGATE]),
            "plangate, on the GSD plan": Case(theirs, [PLANGATE]),
        }
        if tools.exists():
            found["gsd-tools"] = Case(theirs, ["node", str(tools), "phase-plan-index", "01"])
        if validator := shutil.which("check-jsonschema"):
            files = [f"{TASKS}/{name}" for name in os.listdir(ours / TASKS)]
            schema = str(ROOT / "schemas/task.schema.json")
            found["check-jsonschema"] = Case(ours, [validator, "--schemafile", schema, *files])
        return found

    columns = bench.by_size(cases)
    if tools.exists():
        for name in ("plangate", "plangate, on the GSD plan"):
            ratios = (f"{column['gsd-tools'][0] / column[name][0]:.1f}x" for column in columns)
            row(f"speed over gsd-tools: {name}", *ratios)
    row("plangate's peak memory, MB", *(f"{column['plangate'][1]:.0f}" for column in columns))


def interfaces(bench: Bench) -> None:
    def cases(size: int) -> dict[str, Case]:
        ready, blocked = bench.project("typical", size), bench.project("blocked", size)

        def written(path: str) -> Case:
            event = {"hook_event_name": "PostToolUse", "cwd": str(ready), "tool_name": "Write"}
            event["tool_input"] = {"file_path": str(ready / path)}
            return Case(ready, [PLANGATE, "agent-hook"], stdin=json.dumps(event))

        return {
            "check, READY": Case(ready, [PLANGATE]),
            "check, BLOCKED": Case(blocked, [PLANGATE], 1),
            "check, a bad field": Case(bench.project("bad-field", size), [PLANGATE], 1),
            "check, a cycle": Case(bench.project("cycle", size), [PLANGATE], 1),
            "JSON, BLOCKED": Case(blocked, [PLANGATE, "--format", "json"], 1),
            "SARIF, BLOCKED": Case(blocked, [PLANGATE, "--format", "sarif"], 1),
            "waves": Case(ready, [PLANGATE, "waves"]),
            "fix": Case(blocked, [PLANGATE, "fix"], 1),
            "hook": Case(ready, [PLANGATE, "hook"]),
            "agent-hook, a task file": written(f"{TASKS}/task-1.json"),
            "agent-hook, any other file": written("src/app.py"),
            "Spec Kit": Case(bench.project("spec_kit", size), [PLANGATE]),
            "Task Master": Case(bench.project("task_master", size), [PLANGATE]),
            "audit, a platform for 20 tasks": Case(
                bench.project("platforms", size // 20), [PLANGATE, "audit"]
            ),
        }

    bench.by_size(cases)


def shapes(bench: Bench) -> None:
    head("shape", "ms", "ms at 10x", "ratio", "MB", "MB at 10x", "ratio")
    for shape in (*plans.SHAPES, "tree"):
        sizes = (20_000, 200_000) if shape == "tree" else SIZES[1:]
        status = int(shape in ("blocked", "one-file"))
        cases = {str(size): Case(bench.project(shape, size), [PLANGATE], status) for size in sizes}
        pairs = zip(*bench.measure(cases).values(), strict=True)
        row(shape, *(text for a, b in pairs for text in (f"{a:.0f}", f"{b:.0f}", f"{b / a:.1f}")))


def main() -> None:
    tables = {table.__name__: table for table in (peers, interfaces, shapes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="*", default=list(tables))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--keep", type=Path, help="write the plans here, and reuse them")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench((options.keep or Path(scratch)).absolute(), options.seed, options.runs)
        for name in options.tables:
            tables[name](bench)


if __name__ == "__main__":
    main()
