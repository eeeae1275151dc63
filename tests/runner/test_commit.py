"""`--commit`, the one thing that writes to the user's repository."""

import pytest

from tests.runner.support import (
    CHECKOUT,
    LINES,
    WORK,
    configure,
    each,
    run,
    status,
    summary,
    trace,
    verdict,
)
from tests.support import TASKS


@pytest.fixture
def clean(project):
    project.write("app.txt", LINES)
    project.write("notes.txt", "old\n")
    project.task("a", file_scope=["app.txt", "src/a.py (new)"])
    configure(project)
    project.commit("Start")
    return project


def committed(project, commit="HEAD") -> list[str]:
    return project.git("show", "--name-only", "--format=", commit).splitlines()


def test_each_done_task_gets_a_commit_of_its_paths_and_status(clean):
    clean.task("b", depends_on=["a"], title="--amend $(touch $OUT/ran)")
    clean.task("c", depends_on=["b"], verify="false")
    configure(clean, commit=True)
    run(clean)
    subjects = clean.git("log", "--format=%s").splitlines()
    assert subjects == ["--amend $(touch $OUT/ran)", "Build a", "Start"]
    assert committed(clean, "HEAD~") == [f"{TASKS}/a.json", "src/a.py"]
    assert '"status": "done"' in clean.git("show", f"HEAD:{TASKS}/b.json")


@pytest.mark.parametrize(
    "path", ["notes.txt", "draft.txt", ".git/MERGE_HEAD", ".git/rebase-merge/x"]
)
def test_it_needs_a_clean_start(clean, path):
    clean.write(path, clean.git("rev-parse", "HEAD"))
    result = run(clean, "--commit")
    assert (result.returncode, trace(clean)) == (2, [])
    assert "--commit" in result.stderr


def test_it_needs_a_repository(project):
    project.task("a")
    configure(project)
    assert (run(project, "--commit").returncode, trace(project)) == (2, [])


def test_what_the_user_stages_meanwhile_stays_staged(clean):
    user = f"cd {CHECKOUT}; echo mine >notes.txt; git add notes.txt"
    assert verdict(run(clean, "--commit", "--worker", f"{WORK}; {user}")) == "PASS"
    assert clean.git("status", "--porcelain") == "M  notes.txt"


def test_the_users_edit_to_a_tasks_file_is_not_committed(clean):
    worker = f"{WORK}; sed -i 's/line 1/a/' app.txt; echo mine >>{CHECKOUT}/app.txt"
    assert "not committed" in summary(run(clean, "--commit", "--worker", worker))
    assert "mine" not in clean.git("show", "HEAD:app.txt")


def test_a_hook_that_refuses_leaves_the_work_done_and_unstaged(clean):
    clean.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n").chmod(0o755)
    result = run(clean, "--commit")
    assert (verdict(result), status(clean, "a")) == ("CONDITIONAL", "done")
    assert "?? src/" in clean.git("status", "--porcelain")


def test_a_run_that_failed_resumes_with_commits(clean):
    clean.task("b", depends_on=["a"])
    run(clean, "--commit", "--worker", each(b=f"{WORK}; exit 1"))
    assert verdict(run(clean, "--commit")) == "PASS"
    assert committed(clean) == [f"{TASKS}/b.json", "src/b.py"]


def test_the_users_edit_to_the_plan_is_not_committed(project):
    plan = ".kiro/specs/shop/tasks.md"
    project.write(plan, "# Shop\n\n- [ ] 1. Search\n- [ ] 2. Paging\n")
    configure(project, each(**{"2": f"{WORK}; sed -i 's/# Shop/# Private/' {CHECKOUT}/{plan}"}))
    project.commit()
    assert f"{plan} was edited during the run" in summary(run(project, "--commit"))
    assert committed(project, "HEAD~") == [plan, "src/1.py"]
    assert committed(project) == ["src/2.py"]


def test_a_step_is_printed_once(clean):
    assert run(clean, "--commit").stdout.count("a: committing") == 1


def test_it_says_to_commit_what_undo_took_out(clean):
    run(clean, "--commit")
    clean.run("undo", "a")
    assert "`undo` makes no commit" in run(clean, "--commit").stderr
