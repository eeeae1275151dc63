"""Script workers, and ways to watch a run from outside."""

import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress

import psutil

from tests.support import PLANGATE, TASKS, Workspace

WORK = 'mkdir -p src; echo work >>"src/$PLANGATE_ID.py"'
# Workers leave their traces beside the project, where the audit does not look.
NOTE = 'echo "$PLANGATE_ID" >>../started'


def configure(project: Workspace, worker=WORK, **settings) -> None:
    if isinstance(worker, str):
        worker = f"{NOTE}\n{worker}"
    table = {"worker": worker, **settings}
    project.config("[run]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items()))


def run(project: Workspace, *options: str, mode: str = "sequential"):
    return project.run("run", "tasks", "--mode", mode, *options)


def trace(project: Workspace, name: str = "started") -> list[str]:
    file = project.root.parent / name
    return file.read_text().split() if file.exists() else []


def status(project: Workspace, name: str) -> str:
    return json.loads((project.root / TASKS / f"{name}.json").read_bytes())["status"]


def edit(project: Workspace, name: str, **fields) -> None:
    path = f"{TASKS}/{name}.json"
    project.write(path, json.dumps(json.loads(project.read(path)) | fields))


def until(path: str) -> str:
    """Shell that waits for a file."""
    return f"until [ -e {path} ]; do sleep 0.02; done"


def wait_for(condition) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def processes_in(project: Workspace) -> list[psutil.Process]:
    """Those that live in the project's folder, found without the runner's own means."""
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd() == os.path.realpath(project.root):
                found.append(process)
    return found


@contextmanager
def background(project: Workspace, *options: str, **streams):
    streams = streams or {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }
    command = [*PLANGATE, "run", *options]
    with subprocess.Popen(command, cwd=project.root, text=True, **streams) as runner:
        try:
            yield runner
        finally:
            runner.kill()
