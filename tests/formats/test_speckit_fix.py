"""`fix` drops as few `[P]`s as will do, and touches nothing else."""

import random
from itertools import combinations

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
    """Worked out from Spec Kit's rule alone: no run of `[P]`s names a file twice."""
    seen: set[str] = set()
    for at, (parallel, done, files) in enumerate(tasks):
        if not parallel or at in dropped:
            seen = set()
        elif not done:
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
def test_random_plans_lose_the_fewest_marks(project, seed):
    rng = random.Random(seed)
    for _ in range(50):
        tasks = [
            (rng.random() < 0.9, rng.random() < 0.15, set(rng.sample("abcdef", rng.randint(1, 2))))
            for _ in range(rng.randint(2, 11))
        ]
        project.write(PLAN, text(tasks))
        mend(project)
        lines = project.read(PLAN).splitlines()
        dropped = {at for at, line in enumerate(lines) if tasks[at][0] and "[P]" not in line}
        assert project.read(PLAN) == text(tasks, dropped)
        assert is_safe(tasks, dropped)
        fewer = combinations(range(len(tasks)), len(dropped) - 1) if dropped else ()
        assert not any(is_safe(tasks, others) for others in fewer)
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
    assert project.read(PLAN).count("[P]") == 150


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
