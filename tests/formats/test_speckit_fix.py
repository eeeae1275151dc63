"""`fix` leaves `[P]` on one task for each file, and touches nothing else."""

import random
import re

import pytest

from plangate.engine import fix

PLAN = "specs/001-demo/tasks.md"


def mend(project, stage="gate") -> fix.FixResult:
    mended = fix.mend(project.check(stage=stage))
    fix.write(mended)
    return mended


def conflicts(report) -> list:
    return [finding for finding in report.findings if finding.rule == "file-conflict"]


def is_safe(tasks, dropped) -> bool:
    """From Spec Kit's rule alone: in what was one run of `[P]`s, those left share no file."""
    seen: set[str] = set()
    for at, (parallel, done, files) in enumerate(tasks):
        if not parallel:
            seen = set()
        elif not done and at not in dropped:
            if seen & files:
                return False
            seen |= files
    return True


def text(tasks, dropped=()) -> str:
    return "".join(
        f"- [{' x'[done]}] T{at + 1:03}{' [P]' * (parallel and at not in dropped)} "
        f"Update {' and '.join(f'src/{name}.py' for name in sorted(files))}\n"
        for at, (parallel, done, files) in enumerate(tasks)
    )


@pytest.mark.parametrize("seed", range(4))
def test_random_plans_lose_the_marks_that_help_names_and_no_spare_one(project, seed):
    rng = random.Random(seed)
    for _ in range(50):
        tasks = [
            (rng.random() < 0.9, rng.random() < 0.15, set(rng.sample("abcdef", rng.randint(1, 2))))
            for _ in range(rng.randint(2, 11))
        ]
        project.write(PLAN, text(tasks))
        helps = [finding.help.partition(" so ")[0] for finding in conflicts(mend(project).before)]
        named = {int(number) - 1 for number in re.findall(r"T(\d+)", " ".join(helps))}
        lines = project.read(PLAN).splitlines()
        dropped = {at for at, line in enumerate(lines) if tasks[at][0] and "[P]" not in line}
        assert project.read(PLAN) == text(tasks, dropped)
        assert is_safe(tasks, dropped)
        assert not any(is_safe(tasks, dropped - {at}) for at in dropped)
        assert named <= dropped
        assert mend(project).texts == {}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_every_other_byte_is_kept(project, encoding, end):
    before = "# Tâches 🎯\n- [ ] T001 [P] Edit `.\\a\\b.py`  \n- [ ] T002 [P] [US1]\tEdit a/b.py"
    file = project.write(PLAN, before.replace("\n", end).encode(encoding))
    mend(project)
    after = before.replace("T002 [P]", "T002")
    assert file.read_bytes() == after.replace("\n", end).encode(encoding)


def test_many_tasks_on_one_file_take_one_command(project):
    project.write(PLAN, text([(True, False, {"a"})] * 300))
    assert conflicts(mend(project).after) == []
    assert project.read(PLAN).count("[P]") == 1


RIVALS = """\
- [ ] T001 [P] Cover a late parcel in tests/test_post.py
- [ ] T002 [P] Cover a lost parcel in tests/test_post.py
- [ ] T003 [P] Cover a returned parcel in tests/test_post.py
- [ ] T004 [P] Describe the rates in docs/post.md

## Parallel Example

"""


@pytest.mark.parametrize(
    ("example", "line"),
    [
        (
            '```\n# Together:\nTask: "Cover a late parcel"\nTask: "Cover a lost parcel"\n```',
            10,
        ),
        ("```\nTask T001: late\nTask T003: returned\n```", 9),
        ("- T001-T004 can run in parallel", 8),
        ("### Story 1\n\n- T002, T003", 10),
    ],
)
def test_fix_points_at_an_example_that_still_starts_them_together(project, example, line):
    project.write(PLAN, f"{RIVALS}{example}\n")
    assert [at.line for at, _ in mend(project).notes] == [line]


@pytest.mark.parametrize(
    "example",
    [
        "- T002 and T004 can run in parallel",
        "- T001 → T002 → T003",
        "- Developer A: T001-T003",
        "- US1 (T001-T003) may run beside the docs",
        "```\n# One by one:\nTask T001: late\nTask T002: lost\n```",
        "```\nTask T001: late\n\nTask T002: lost\n```",
        "## Notes\n\n- T001, T002 are the smallest",
    ],
)
def test_other_examples_get_no_note(project, example):
    project.write(PLAN, f"{RIVALS}{example}\n")
    assert mend(project).notes == []


def test_the_command_prints_the_note(project):
    project.write(PLAN, f"{RIVALS}- T001, T002\n")
    assert f"{PLAN}:8:1: this example still starts T001 and T002" in project.run("fix").stderr


def test_real_plans_lose_their_conflicts(project, shared):
    mended_files = 0
    for source in sorted(path for path in (shared / "corpus/speckit").iterdir() if path.is_dir()):
        project.clear()
        project.copy(source)
        mended = mend(project, "replay")
        assert conflicts(project.check(stage="replay")) == []
        assert mend(project, "replay").texts == {}
        for path, after in mended.texts.items():
            before = (source / path).read_bytes().decode()
            assert after.replace(" [P]", "") == before.replace(" [P]", "")
        mended_files += len(mended.texts)
    assert mended_files > 30
