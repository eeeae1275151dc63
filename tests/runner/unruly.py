"""A random plan with unruly workers, beside a user who keeps editing, and what must hold after it.

Each task signs its work: its name stands in its own file, and on its own line of a shared one.
The user edits from inside workers and checks, so that the edits fall at every stage of a run.
"""

import json
import random
import shutil

from tests.runner.support import (
    CHECKOUT,
    configure,
    diff,
    each,
    files,
    git_state,
    processes_in,
    run,
    states,
    status,
    trace,
    workspaces,
)
from tests.support import TASKS, Workspace

NAMES = [f"t{number}" for number in range(6)]
SHARED = "".join(f"{name} line\n.\n.\n" for name in NAMES)
# The worker has a child that would outlive it, and notes if its task's last worker still lives.
_PRELUDE = """
old=$(cat "$OUT/$PLANGATE_ID.pid" 2>/dev/null) && ps -o stat= -p "$old" | grep -qv Z &&
    echo "$PLANGATE_ID" >>"$OUT/doubled"
sleep 600 & echo $! >"$OUT/$PLANGATE_ID.pid"
"""
_SIGN = (
    'echo "by-$PLANGATE_ID $$" >>"src/$PLANGATE_ID.txt"; '
    'sed -i "s/^$PLANGATE_ID line/$PLANGATE_ID by-$PLANGATE_ID/" shared.txt'
)
_WROTE = 'echo "$PLANGATE_ID" >>"$OUT/wrote"'
# One write, so that a kill cannot leave half a line. What it notes as typed is in the file.
_USER = (
    f'echo "mine-$$" >>{CHECKOUT}/notes.txt && echo "mine-$$" >>"$OUT/typed"; '
    f"echo saved >{CHECKOUT}/mine-$PLANGATE_ID.txt"
)
_HABITS = [
    "git reset -q --hard",
    "git stash -qu",
    "git clean -qfdx",
    "git checkout -q -- .",
    "git commit -q --allow-empty -m Start",
    "rm -rf .git",
    "find . -name '*.code' -exec sed -i 's/ *$//' {} +",  # a formatter
    'echo "by-$PLANGATE_ID" >"stray-$PLANGATE_ID.txt"',
    'echo "by-$PLANGATE_ID" >>changes.txt',  # conflicts with any other that does so
    'sed -i "1s/.*/top by-$PLANGATE_ID/" top.txt',
    "echo wiped >.env",
    f"sed -i s/pending/done/ {TASKS}/*.json",
]
_ENDINGS = {
    "true": 5,
    "git add -A; git commit -qm Work; true": 3,
    "exit 1": 1,
    "rm -f draft.txt": 1,  # held
    'touch "src/$PLANGATE_ID.broken"': 2,  # fails its check
}


class Trial:
    def __init__(self, project: Workspace, chance: random.Random) -> None:
        self.project = project
        self.chance = chance
        self._lay_out()
        self._start, self._git = files(project), git_state(project)

    def faults(self) -> list[str]:
        """Finishes the run, judges it, undoes every task and judges that."""
        result = run(self.project, mode="parallel")
        if "\nRUN: " not in result.stdout or result.stderr:
            return [result.stdout + result.stderr]
        tasks = states(self.project)
        found = self._of_the_user() + self._of_the_tasks(tasks)
        if (result.returncode == 0) != all(task["state"] == "done" for task in tasks.values()):
            found.append(f"the exit status is {result.returncode}")
        found += [f"{name} had two workers at once" for name in trace(self.project, "doubled")]
        found += [f"{folder} is left" for folder in workspaces(self.project)]
        for process in processes_in(self.project):
            found.append(f"{process} is left")
            process.kill()
        found += self._of_undoing([name for name in NAMES if tasks[name]["landed"]])
        return [*found, result.stdout] if found else []

    def corrupt(self) -> list[str]:
        def is_sound(name: str) -> bool:
            try:
                return json.loads(self.project.read(f"{TASKS}/{name}.json"))["note"] == "kept"
            except (OSError, ValueError, KeyError):
                return False

        return [f"{name}.json is corrupt" for name in NAMES if not is_sound(name)]

    def _lay_out(self) -> None:
        project, chance = self.project, self.chance
        shutil.rmtree(project.root.parent)
        for path in ("notes.txt", "changes.txt", "top.txt", *(f"src/{n}.txt" for n in NAMES)):
            project.write(path, "start\n")
        project.write("shared.txt", SHARED)
        project.write("old.code", "untidy  \n")
        project.write(".gitignore", ".env\n")
        project.commit()
        project.write("notes.txt", "stashed\n")
        project.git("stash")
        project.write("notes.txt", "staged\n")
        project.git("add", "notes.txt")
        for path in ("notes.txt", "draft.txt", ".env"):
            project.write(path, "uncommitted\n")
        shells = {}
        for position, name in enumerate(NAMES):
            needs = [other for other in NAMES[:position] if chance.random() < 0.15]
            check = f"{_USER}; grep -q by-{name} src/{name}.txt && test ! -e src/{name}.broken"
            scope = [f"src/{name}.txt"]
            project.task(name, depends_on=needs, verify=check, file_scope=scope, note="kept")
            (ending,) = chance.choices(list(_ENDINGS), list(_ENDINGS.values()))
            habits = sorted(chance.sample(_HABITS, 3), key=_HABITS.index)
            is_lazy = chance.random() < 0.1
            shells[name] = "true" if is_lazy else "; ".join([*habits, _SIGN, _WROTE, ending])
        configure(project, f"{_PRELUDE}{_USER}\n{each(**shells)}")

    def _of_the_user(self) -> list[str]:
        now, found = files(self.project), self.corrupt()
        if git_state(self.project) != self._git:
            found.append("the user's repository changed")
        found += [f"{p} changed" for p in ("draft.txt", ".env") if now.get(p) != self._start[p]]
        lines = ["uncommitted", *trace(self.project, "typed")]
        notes = now["notes.txt"].decode().split()
        found += [f"the user's line {line} is lost" for line in lines if line not in notes]
        if "mine" in diff(self.project):
            found.append("an edit of the user's is taken for a task's")
        return found

    def _of_the_tasks(self, tasks: dict[str, dict]) -> list[str]:
        now, wrote, found = files(self.project), trace(self.project, "wrote"), []
        if any(b"<<<<<<<" in data for data in now.values()):
            found.append("there is a conflict marker")
        for name, task in tasks.items():
            mark = f"by-{name}"
            signed = {path for path, data in now.items() if mark.encode() in data}
            signed |= {f"src/{name}.broken"} & now.keys()
            if (task["state"] == "done") != (status(self.project, name) == "done"):
                found.append(f"the file of {name} disagrees with the journal")
            if task["state"] == "done":
                if not signed >= {f"src/{name}.txt", "shared.txt"}:
                    found.append(f"{name} is done, and its change is missing")
                if f"src/{name}.broken" in signed:
                    found.append(f"{name} is done, and its check fails")
            elif signed:
                found.append(f"{name} is not done, and left {sorted(signed)}")
            elif name in wrote and f"+{mark}" not in diff(self.project, name, "--all"):
                found.append(f"the work of {name} is lost")
        return found

    def _of_undoing(self, names: list[str]) -> list[str]:
        """The last to land goes first, since it may have built on another's stray edit."""
        headings = [line for line in diff(self.project).splitlines() if line.startswith("# t")]
        names.sort(key=lambda name: [line[2:4] for line in headings].index(name), reverse=True)
        results = [self.project.run("undo", name) for name in names]
        found = [result.stderr for result in results if result.returncode]
        now = files(self.project)
        paths = {p for p in now.keys() | self._start.keys() if not p.startswith(("mine", "notes"))}
        found += [f"{p} is not as it began" for p in paths if now.get(p) != self._start.get(p)]
        return found + self._of_the_user()
