"""Times `plangate lsp` from an edit to its diagnostics: python -m tests.benchmarks.editor

The clock starts before an edit is written to a real server's pipe, and stops when the diagnostics
for that version have been read. The edits go round a new dependency, a new title, a half-typed
file and a faulty task. At the end, what the server shows must equal a cold check.
Exits 1 if it does not, or if a goal is missed.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from tests.benchmarks import plans
from tests.support import PLANGATE, TASKS, Workspace

GOALS = {100: 20, 1000: 100}  # tasks: milliseconds at the 95th percentile
BETWEEN_KEYS = 0.05
FORMATS = {
    "Oh-My-Link": (plans.oh_my_link, TASKS + "/task-{last}.json"),
    "GSD": (plans.gsd, ".planning/phases/01-build/01-{size}-PLAN.md"),
    "Spec Kit": (plans.spec_kit, "specs/001-shop/tasks.md"),
    "Task Master": (plans.task_master, ".taskmaster/tasks/tasks.json"),
}


def write_plan(project: Workspace, format: str, size: int) -> tuple[Path, list[str]]:
    """The file of the last task, and its texts. One task in ten shares a file throughout."""
    write, path = FORMATS[format]
    file = project.root / path.format(last=size - 1, size=size)
    *others, last = plans.generate(size, "blocked", seed=1)
    texts, faulty = [], {"files": others[-1].files, "criteria": ["It works well"]}
    for change in ({"needs": [size - 2]}, {"noun": "refund"}, faulty):
        write(project, [*others, last._replace(**change)])
        texts.append(file.read_text())
    return file, [texts[0], texts[1], texts[0][:-40], texts[2]]


class Pipe:
    """A bare client, so that the time is the server's."""

    def __init__(self, server: subprocess.Popen):
        self.server = server
        self.shown: dict[str, list[dict]] = {}

    def tell(self, method: str, params: dict | None, **more) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def ask(self, method: str, params: dict | None) -> None:
        self.tell(method, params, id=method)
        while self.read().get("id") != method:
            pass

    def wait_for(self, version: int) -> None:
        while self.read().get("params", {}).get("version") != version:
            pass

    def read(self) -> dict:
        headers = list(iter(lambda: self.server.stdout.readline().strip(), b""))
        message = json.loads(self.server.stdout.read(int(headers[0].split(b":")[1])))
        if message.get("method") == "textDocument/publishDiagnostics":
            self.shown[message["params"]["uri"]] = message["params"]["diagnostics"]
        return message


def type_into(pipe: Pipe, uri: str, texts: list[str]) -> list[float]:
    document = {"uri": uri, "languageId": "json", "version": 0, "text": texts[0]}
    pipe.tell("textDocument/didOpen", {"textDocument": document})
    pipe.wait_for(0)
    times = []
    for version, text in enumerate(texts, 1):
        time.sleep(BETWEEN_KEYS)
        document = {"uri": uri, "version": version}
        start = time.perf_counter()
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        pipe.tell("textDocument/didChange", change)
        pipe.wait_for(version)
        times.append(1000 * (time.perf_counter() - start))
    return times


def agrees(pipe: Pipe, project: Workspace) -> bool:
    cold = json.loads(project.run("check", "--format", "json", "--stage", "running").stdout)
    places = [(each["location"], each["rule"], each["message"]) for each in cold["findings"]]
    expected = [((project.root / at["path"]).as_uri(), at["line"], *rest) for at, *rest in places]
    shown = [
        (uri, each["range"]["start"]["line"] + 1, each["code"], each["message"].split("\n")[0])
        for uri, found in pipe.shown.items()
        for each in found
    ]
    return bool(expected) and sorted(shown) == sorted(expected)


def measure(project: Workspace, format: str, size: int, rounds: int) -> tuple[list[float], bool]:
    file, texts = write_plan(project, format, size)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*PLANGATE, "lsp"], **pipes) as server:
        pipe = Pipe(server)
        pipe.ask("initialize", {"capabilities": {}})
        pipe.tell("initialized", {})
        times = type_into(pipe, file.as_uri(), texts * rounds)
        pipe.ask("shutdown", None)
        pipe.tell("exit", None)
    return times, agrees(pipe, project)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=50, help="of four edits each")
    rounds, met = parser.parse_args().rounds, []
    print(f"load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores, {4 * rounds} edits")
    print("format      tasks   median      p95    worst    goal  same as a cold check")
    for format, (size, goal) in product(FORMATS, GOALS.items()):
        with tempfile.TemporaryDirectory() as folder:
            times, same = measure(Workspace(Path(folder)), format, size, rounds)
        p95 = statistics.quantiles(times, n=20, method="inclusive")[-1]
        figures = (f"{each:5.1f} ms" for each in (statistics.median(times), p95, max(times)))
        print(f"{format:11} {size:5}", *figures, f"{goal:4} ms ", "yes" if same else "NO")
        met.append(same and p95 <= goal)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
