"""Seeded plans of several shapes, and one plan written in each format."""

from __future__ import annotations

import json
from random import Random
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # it brings pytest, whose memory would count as that of each timed process
    from tests.support import Workspace

TASKS = ".oh-my-link/tasks"
SHAPES = ("typical", "blocked", "chain", "dense", "one-file", "globs", "missing")
FORMATS = ("gsd", "spec_kit", "task_master", "markdown", "kiro", "compound", "superpowers")
NOUNS = "order invoice session profile report ticket basket coupon webhook export".split()
CRITERIA = (
    "GET /{noun}s/{n} returns 404 for an unknown id",
    "`pytest tests/test_{noun}_{n}.py` passes",
    "A {noun} with no owner is rejected with a message that names the field",
    "The {noun} list shows 20 rows a page, newest first",
    "Deleting a {noun} removes its rows from the audit table",
    "Saving the form twice creates one {noun}",
)


class Task(NamedTuple):
    number: int
    noun: str
    files: list[str]
    needs: list[int]
    criteria: list[str]

    @property
    def description(self) -> str:
        return (
            f"Add the {self.noun} handler to {self.files[0]} and validate its input. "
            "Keep the public interface as it is, and cover the error paths with tests."
        )


def generate(size: int, shape: str, seed: int) -> list[Task]:
    """`typical` is READY: three files a task, one in five shared with a dependency."""
    random = Random(seed)
    tasks: list[Task] = []
    heirs: set[int] = set()
    for n in range(size):
        noun = random.choice(NOUNS)
        folder = f"src/area{n // 25}"
        files = [f"{folder}/{noun}_{n}.py", f"{folder}/{noun}_{n}_model.py"]
        files.append(f"tests/area{n // 25}/test_{noun}_{n}.py")
        recent = range(max(0, n - 60), n)
        needs = random.sample(
            recent, min(len(recent), 40 if shape == "dense" else random.randint(0, 3))
        )
        if shape == "chain":
            needs = list(recent[-1:])
        if needs and needs[0] not in heirs and random.random() < 0.2:
            heirs.add(needs[0])
            files[1] = tasks[needs[0]].files[0]
        if shape == "blocked" and n % 10 == 9:
            files[1], needs = tasks[-1].files[2], []
        if shape in ("one-file", "chain"):
            files[2] = "src/registry.py"
        if shape == "globs":
            files[2] = (f"pkg/m{n}/**/*.ts", f"lib/**/*_{n}.css", f"web/**/p{n}/*.vue")[n % 3]
        criteria = [text.format(noun=noun, n=n) for text in random.sample(CRITERIA, 3)]
        tasks.append(Task(n, noun, files, needs, criteria))
    return tasks


def oh_my_link(project: Workspace, tasks: list[Task], tree: bool = True) -> None:
    for task in tasks:
        fields = {
            "link_id": f"task-{task.number}",
            "title": f"Add the {task.noun} handler",
            "description": task.description,
            "acceptance_criteria": task.criteria,
            "file_scope": task.files,
            "locked_decisions": [],
            "depends_on": [f"task-{need}" for need in task.needs],
            "status": "pending",
        }
        project.write(f"{TASKS}/task-{task.number}.json", json.dumps(fields, indent=2))
        if tree:
            project.touch(*(path for path in task.files if "*" not in path))


def waves_of(tasks: list[Task]) -> list[int]:
    waves: list[int] = []
    for task in tasks:
        waves.append(1 + max((waves[need] for need in task.needs), default=0))
    return waves


def gsd(project: Workspace, tasks: list[Task]) -> None:
    for task, wave in zip(tasks, waves_of(tasks), strict=True):
        needs = ", ".join(f'"01-{need + 1:02}"' for need in task.needs)
        files = "".join(f"  - {path}\n" for path in task.files)
        truths = "".join(f"    - {json.dumps(text)}\n" for text in task.criteria)
        project.write(
            f".planning/phases/01-build/01-{task.number + 1:02}-PLAN.md",
            f"---\nphase: 01-build\nplan: {task.number + 1:02}\nwave: {wave}\n"
            f"depends_on: [{needs}]\nfiles_modified:\n{files}autonomous: true\n"
            f"must_haves:\n  truths:\n{truths}---\n\n"
            f"<objective>\n{task.description}\n</objective>\n\n"
            f'<tasks>\n<task type="auto">\n  <name>Add the {task.noun} handler</name>\n'
            f"  <files>{', '.join(task.files)}</files>\n  <verify>pytest</verify>\n"
            f"  <done>{task.criteria[0]}</done>\n</task>\n</tasks>\n",
        )


def spec_kit(project: Workspace, tasks: list[Task]) -> None:
    lines = ["# Tasks: Shop"]
    for task in tasks:
        if task.number % 20 == 0:
            lines += ["", f"## Phase {task.number // 20 + 1}: Build", ""]
        mark = " [P]" * (task.number % 5 > 0)
        lines.append(
            f"- [ ] T{task.number + 1:03}{mark} Add the {task.noun} handler in {task.files[0]}"
        )
    project.write("specs/001-shop/tasks.md", "\n".join(lines) + "\n")


def task_master(project: Workspace, tasks: list[Task]) -> None:
    rows = [
        {
            "id": task.number + 1,
            "title": f"Add the {task.noun} handler",
            "description": task.description,
            "testStrategy": ". ".join(task.criteria),
            "dependencies": [need + 1 for need in task.needs],
            "status": "pending",
            "subtasks": [],
        }
        for task in tasks
    ]
    project.write(".taskmaster/tasks/tasks.json", json.dumps({"master": {"tasks": rows}}, indent=2))


def markdown(project: Workspace, tasks: list[Task]) -> None:
    parts = [
        f"## Task {task.number + 1}: Add the {task.noun} handler\n"
        f"Files: {', '.join(task.files)}\n"
        f"Depends on: {', '.join(str(need + 1) for need in task.needs) or 'none'}\n"
        f"Acceptance criteria:\n- {task.criteria[0]}\n"
        for task in tasks
    ]
    project.write("docs/plans/shop.md", "\n".join(parts))


def kiro(project: Workspace, tasks: list[Task]) -> None:
    lines = ["# Implementation Plan", ""]
    members: dict[int, list[str]] = {}
    for task, wave in zip(tasks, waves_of(tasks), strict=True):
        lines += [
            f"- [ ] {task.number + 1}. Add the {task.noun} handler",
            f"  - {task.description}",
        ]
        members.setdefault(wave, []).append(str(task.number + 1))
    waves = [{"id": wave - 1, "tasks": members[wave]} for wave in sorted(members)]
    lines += ["", "```json", json.dumps({"waves": waves}), "```", ""]
    project.write(".kiro/specs/shop/tasks.md", "\n".join(lines))


def compound(project: Workspace, tasks: list[Task]) -> None:
    parts = [
        f"### U{task.number + 1}. Add the {task.noun} handler\n\n"
        f"**Dependencies:** {', '.join(f'U{need + 1}' for need in task.needs) or 'None'}\n\n"
        f"**Files:**\n{_created(task)}\n**Verification:**\n- {task.criteria[0]}\n"
        for task in tasks
    ]
    project.write("docs/plans/shop.md", "\n".join(parts))


def superpowers(project: Workspace, tasks: list[Task]) -> None:
    parts = [
        f"### Task {task.number + 1}: Add the {task.noun} handler\n\n"
        f"**Files:**\n{_created(task)}\n- [ ] **Step 1: Run the tests**\n\n```sh\npytest\n```\n"
        for task in tasks
    ]
    project.write("docs/superpowers/plans/shop.md", "\n".join(parts))


def _created(task: Task) -> str:
    return "".join(f"- Create: `{path}`\n" for path in task.files)


def platforms(project: Workspace, size: int) -> None:
    """Manifests with passing evidence, for `audit`."""
    for n in range(size):
        needs = f"[p{n // 2}]" if n else "[]"
        project.write(
            f".plangate/platforms/p{n}.yaml",
            f"platform: p{n}\ndepends_on: {needs}\ncommand: [python, validate.py]\njourneys:\n"
            "  - name: List users\n    acceptance_criteria:\n      - GET /users returns 200\n",
        )
        folder = f"e2e-evidence/p{n}"
        project.write(f"{folder}/step-01-list.json", "[1, 2, 3]\n")
        project.write(f"{folder}/evidence-inventory.txt", "step-01-list.json\n")
        project.write(
            f"{folder}/report.md",
            "| Journey | Verdict | Evidence |\n| --- | --- | --- |\n"
            "| List users | PASS | step-01-list.json |\n\n**Verdict:** PASS\n",
        )
