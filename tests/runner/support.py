"""Script workers, and ways to watch a run from outside.

Commands leave their traces in `$OUT`, the folder that holds the project and its workspaces.
"""

import json
import os
import re
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support import PLANGATE, TASKS, Workspace

WORK = 'mkdir -p src; echo work >>"src/$PLANGATE_ID.py"'
NOTE = 'echo "$PLANGATE_ID" >>"$OUT/started"'
CHECKOUT = '"$PLANGATE_CHECKOUT"'  # what a worker writes there stands for an edit by the user
JOURNAL = ".plangate/runs/tasks/journal.jsonl"
RESULT = f"{TASKS}/a.result.json"
LINES = "".join(f"line {number}\n" for number in range(1, 10))


def variables(project: Workspace) -> dict[str, str]:
    out = project.root.parent
    return {"OUT": str(out), "XDG_STATE_HOME": str(out / "state")}


def configure(project: Workspace, worker=WORK, **settings) -> None:
    if isinstance(worker, str):
        worker = f"{NOTE}\n{worker}"
    table = {"worker": worker, **settings}
    project.config("[run]\n" + "".join(f"{k} = {json.dumps(v)}\n" for k, v in table.items()))


def each(**shells: str) -> str:
    """A worker that does something else for each task."""
    cases = "".join(f"{name}) {shell};;\n" for name, shell in shells.items())
    return f"case $PLANGATE_ID in\n{cases}*) {WORK};;\nesac"


def until(condition: str) -> str:
    return f"until {condition}; do sleep 0.02; done"


def say(name: str) -> str:
    return f'echo 1 >>"$OUT/{name}"'


def hear(name: str) -> str:
    """Shell that waits until another has said this."""
    return until(f'[ -e "$OUT/{name}" ]')


MEET = f"{say('$PLANGATE_ID')}; {hear('a')}; {hear('b')}"  # a and b wait for each other


def after(name: str, state: str = "done") -> str:
    """Shell that waits until a task's file in the checkout has this status."""
    return until(f"""grep -q '"status": "{state}"' {CHECKOUT}/{TASKS}/{name}.json""")


def run(project: Workspace, *options: str, mode: str = "sequential", **how):
    return project.run("run", "tasks", "--mode", mode, *options, **how)


def summary(result) -> str:
    """What a run printed from its verdict on."""
    assert "\nRUN: " in result.stdout, result.stdout + result.stderr
    return result.stdout[result.stdout.index("\nRUN: ") + 1 :]


def verdict(result) -> str:
    """A run's verdict, which its exit status must agree with."""
    word = re.match(r"RUN: (\w+)", summary(result))[1]
    assert result.returncode == (word in ("FAIL", "INCOMPLETE")), result.stdout + result.stderr
    print(result.stdout)  # pytest shows it if the test fails
    return word


def trace(project: Workspace, name: str = "started") -> list[str]:
    file = project.root.parent / name
    return file.read_text().split() if file.exists() else []


def status(project: Workspace, name: str) -> str:
    return json.loads((project.root / TASKS / f"{name}.json").read_bytes())["status"]


def states(project: Workspace) -> dict[str, dict]:
    report = json.loads(project.run("status", "--format", "json").stdout)
    return {task["id"]: task for task in report["tasks"]}


def diff(project: Workspace, *arguments: str) -> str:
    return project.run("diff", *arguments).stdout


def edit(project: Workspace, name: str, **fields) -> None:
    path = f"{TASKS}/{name}.json"
    project.write(path, json.dumps(json.loads(project.read(path)) | fields))


def files(project: Workspace) -> dict[str, bytes | tuple]:
    """Each file's bytes, with a word for a link or a program. Not git's, the plan's or ours."""
    found = {}
    for folder, inner, names in os.walk(project.root):
        inner[:] = set(inner) - {".git", ".plangate", ".oh-my-link"}
        for file in (Path(folder, name) for name in inner + names):
            path = str(file.relative_to(project.root))
            if file.is_symlink():
                found[path] = "link", os.readlink(file)
            elif file.is_file():
                data = file.read_bytes()
                found[path] = ("program", data) if file.stat().st_mode & 0o100 else data
    return found


def git_state(project: Workspace) -> dict[Path, bytes]:
    """Every byte of the user's repository: its index, refs, stash, settings and objects."""
    return {file: file.read_bytes() for file in project.root.glob(".git/**/*") if file.is_file()}


def workspaces(project: Workspace) -> list[Path]:
    return list(project.root.parent.glob("state/plangate/*"))


def wait_for(condition) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def processes_in(project: Workspace) -> list[psutil.Process]:
    """Those that live in the project or a workspace, found without the runner's own means."""
    found, out = [], os.path.realpath(project.root.parent)
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.cwd().startswith(f"{out}/"):
                found.append(process)
    return found


@contextmanager
def background(project: Workspace, *options: str, **streams):
    """A run that is killed at the end of the block, if it still goes on."""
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


def kill_a_run(project: Workspace, *options: str) -> None:
    """Once one of its commands says "ready"."""
    heard = len(trace(project, "ready"))
    with background(project, "--mode", "parallel", *options):
        wait_for(lambda: len(trace(project, "ready")) > heard)
