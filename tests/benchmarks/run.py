"""Times whole processes side by side, and prints Markdown tables.

    python -m tests.benchmarks.run [peers] [interfaces] [shapes] [formats] [corpus]
        [--seed N] [--runs N]

Peers are left out unless they are installed: check-jsonschema on PATH, and get-shit-done-cc in the
node_modules folder that PLANGATE_NODE_MODULES names.
`corpus` times each real project under PLANGATE_SHARED, if that is set.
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
from tests.benchmarks.plans import TASKS

ROOT = Path(__file__).parents[2]
SIZES = (20, 1000, 10_000)
FORMAT_SIZES = (20, 300, 3000)  # one Markdown file may not hold 10,000 such tasks
PLANGATE = str(Path(sys.executable).with_name("plangate"))
FAULTS = {"cycle": "depends_on", "bad-field": "title"}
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
    status: int | None = 0  # None for either verdict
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
        if child.returncode not in ((0, 1) if self.status is None else (self.status,)):
            sys.exit(f"{self.command[:4]} in {self.folder.name} exited {child.returncode}")
        return (time.perf_counter() - start) * 1000, usage.ru_maxrss / 1024


class Bench:
    def __init__(self, home: Path, seed: int, runs: int):
        self.home, self.seed, self.runs = home, seed, runs

    def project(self, kind: str, size: int) -> Path:
        return self.written(f"{kind}-{size}", lambda project: self._write(project, kind, size))

    def written(self, name: str, write) -> Path:
        folder = self.home / name
        if not folder.exists():
            # In a child, since a child's peak memory is never reported as less than its parent's.
            if not (child := os.fork()):
                from tests.support import Workspace

                write(Workspace(folder))
                os._exit(0)
            os.waitpid(child, 0)
        return folder

    def _write(self, project, kind: str, size: int) -> None:
        if kind == "platforms":
            return plans.platforms(project, size)
        if kind == "tree":
            plans.oh_my_link(project, plans.generate(20, "typical", self.seed))
            project.task("stray", file_scope=["auth/index.ts"])  # makes the whole tree a suspect
            return project.touch(*(f"lib/a{n // 2000}/b{n // 20}/f{n}.ts" for n in range(size)))
        if kind == "staged":
            self._write(project, "typical", size)
            project.git("init", "-q")
            project.git("config", "user.name", "Benchmark")
            project.git("config", "user.email", "benchmark@example.invalid")
            project.git("config", "gc.auto", "0")
            project.commit()
            project.task("added")
            project.git("add", TASKS)
            return None
        if kind in FAULTS:
            plans.oh_my_link(project, plans.generate(size, "typical", self.seed))
            for name, other in ("ab", "ba"):
                project.task(name, **{FAULTS[kind]: [other]})
            return None
        tasks = plans.generate(size, kind if kind in plans.SHAPES else "typical", self.seed)
        if kind in plans.SHAPES:
            return plans.oh_my_link(project, tasks, tree=kind != "missing")
        return getattr(plans, kind)(project, tasks)

    def measure(self, cases: dict[str, Case], runs: int = 0) -> dict[str, tuple[float, float]]:
        """Medians after a warm-up. The cases take turns, so a busy moment slows them all."""
        rounds = [[case.run() for case in cases.values()] for _ in range((runs or self.runs) + 1)][
            1:
        ]
        samples = zip(cases, zip(*rounds, strict=True), strict=True)
        return {name: tuple(map(median, zip(*taken, strict=True))) for name, taken in samples}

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
            "hook, a new task staged": Case(bench.project("staged", size), [PLANGATE, "hook"]),
            "agent-hook, a task file": written(f"{TASKS}/task-1.json"),
            "agent-hook, any other file": written("src/app.py"),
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


def formats(bench: Bench) -> None:
    head("format", *(f"ms at {size:,}" for size in FORMAT_SIZES), "time at 10x", "memory at 10x")
    for kind in ("typical", *plans.FORMATS):
        cases = {str(size): Case(bench.project(kind, size), [PLANGATE]) for size in FORMAT_SIZES}
        results = list(bench.measure(cases).values())
        growth = (f"{b / a:.1f}" for a, b in zip(*results[-2:], strict=True))
        name = "oh_my_link" if kind == "typical" else kind
        row(name, *(f"{milliseconds:.0f}" for milliseconds, _ in results), *growth)


def corpus(bench: Bench) -> None:
    """As each project stands, and with every task checked as if it were still to do."""
    if not os.environ.get("PLANGATE_SHARED"):
        return
    head("real projects", "number", "median ms", "most ms", "replay: median", "replay: most")
    slowest = []
    for group in sorted(Path(os.environ["PLANGATE_SHARED"], "corpus").glob("*/")):
        times = {each.name: _time_project(bench, each) for each in sorted(group.glob("*/"))}
        if times:
            columns = zip(*times.values(), strict=True)
            figures = (f"{summary(column):.0f}" for column in columns for summary in (median, max))
            row(group.name, str(len(times)), *figures)
            slowest += [(pair, f"{group.name}/{name}") for name, pair in times.items()]
    head("slowest", "ms", "replay")
    for pair, name in sorted(slowest, reverse=True)[:5]:
        row(name, *(f"{milliseconds:.0f}" for milliseconds in pair))


def _copy_project(project, source: Path) -> None:
    project.copy(source)
    # An Oh-My-Link folder is a GSD phase, rewritten, and has that project's tree.
    origin = source.parents[1] / "gsd" / source.name.rpartition("__")[0]
    for listing in (Path(f"{source}.tree"), Path(f"{origin}.tree")):
        if listing.is_file():
            project.rebuild(listing)


def _time_project(bench: Bench, source: Path) -> list[float]:
    name = f"corpus/{source.parent.name}/{source.name}"
    folder = bench.written(name, lambda project: _copy_project(project, source))
    cases = {
        "as it stands": Case(folder, [PLANGATE], None),
        "replay": Case(folder, [PLANGATE, "--stage", "replay"], None),
    }
    return [milliseconds for milliseconds, _ in bench.measure(cases, min(bench.runs, 3)).values()]


def main() -> None:
    tables = {table.__name__: table for table in (peers, interfaces, shapes, formats, corpus)}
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
