import pytest

from tests.runner.support import WORK, background, configure, run, status, trace, until, wait_for
from tests.support import Workspace


@pytest.fixture(params=["git", "no git"])
def tree(project, request):
    project.write("notes.txt", "committed\n")
    project.task("a")
    project.task("b", depends_on=["a"])
    if request.param == "git":
        project.commit()
    project.write("notes.txt", "uncommitted\n")
    project.write("draft.txt", "untracked\n")
    return project


def first_does(project, shell, **settings):
    configure(project, f"{WORK}; [ $PLANGATE_ID != a ] || {{ {shell}; }}", **settings)
    return run(project)


def test_a_stray_change_is_conditional_and_stays(tree):
    result = first_does(tree, "echo committed >notes.txt; echo x >extra.txt")
    assert (result.returncode, "RUN: CONDITIONAL (2 done)" in result.stdout) == (0, True)
    assert "changed by a:\n    notes.txt" in result.stdout
    assert "created by a:\n    extra.txt" in result.stdout
    assert "draft.txt" not in result.stdout
    assert tree.read("notes.txt") == "committed\n"


def test_a_stray_deletion_stops_the_run(tree):
    tree.task("c")
    result = first_does(tree, "rm draft.txt", retries=2)
    assert (result.returncode, trace(tree), status(tree, "a")) == (1, ["a"], "failed")
    assert "deleted by a:\n    draft.txt" in result.stdout and "not started: c" in result.stdout
    assert not (tree.root / "draft.txt").exists()


@pytest.mark.parametrize("state", ["pending", "done"])
def test_a_change_to_a_waiting_or_done_tasks_file_stops_the_run(project, state):
    project.task("a")
    project.task("b", depends_on=["a"])
    project.task("c", status=state)
    result = first_does(project, "echo x >src/c.py")
    assert (result.returncode, trace(project)) == (1, ["a"])
    assert "though claimed by c:\n    src/c.py" in result.stdout


def test_all_that_ran_together_are_named(project):
    project.task("a")
    project.task("b")
    meet = f"touch ../$PLANGATE_ID; {until('../a')}; {until('../b')}"
    configure(project, f"{meet}; touch extra.txt; {WORK}")
    result = run(project, mode="parallel")
    assert "created by a or b:" in result.stdout or "created by b or a:" in result.stdout


def test_what_is_exempt(project):
    project.write(".gitignore", "*.log\n")
    project.touch("old.log", "app/package.json", "yarn.lock", "pyproject.toml", "same.txt")
    project.task("a", file_scope=["src/a.py (new)", "app/", "pyproject.toml", ".gitignore"])
    shell = (
        "rm old.log; echo x | tee yarn.lock uv.lock a.snap .oh-my-link/x .plangate/x; "
        "touch same.txt; echo out/ >>.gitignore; mkdir out; touch out/x"
    )
    assert "RUN: PASS" in first_does(project, shell, exempt=["*.SNAP"]).stdout


def test_the_lock_file_of_an_unclaimed_manifest_is_not(project):
    project.touch("package.json", "yarn.lock")
    project.task("a")
    assert "RUN: CONDITIONAL" in first_does(project, "echo x >yarn.lock").stdout


def test_a_new_ignore_rule_hides_no_deletion(project):
    project.touch("data/rows.csv")
    project.task("a", file_scope=["src/a.py (new)", ".gitignore (new)"])
    assert "data/rows.csv" in first_does(project, "echo data >.gitignore; rm -r data").stdout


def test_a_scratch_file_that_goes_again_is_no_stray(project):
    project.task("a")
    project.task("b", depends_on=["a"])
    configure(project, f"{WORK}; rm scratch || touch scratch")
    assert "RUN: PASS" in run(project).stdout


def test_odd_files_neither_hang_nor_steer_the_terminal(project):
    project.task("a")
    result = first_does(project, r"""mkfifo pipe; ln -s . loop; touch "$(printf 'x\033[2J')" """)
    assert "    loop\n    pipe\n    x\\x1b[2J\n" in result.stdout


def test_build_output_that_a_later_task_ignores_is_no_stray(project):
    project.task("a", file_scope=["web/ (new)"])
    project.task("b", file_scope=[".gitignore (new)"], depends_on=["a"])
    build = "mkdir -p web/dist; echo x >>web/dist/app.js"
    configure(project, f"{build}; [ $PLANGATE_ID = a ] || echo dist/ >.gitignore")
    assert "RUN: PASS" in run(project).stdout


def test_a_tracked_file_is_watched_whatever_the_ignore_files_say(project):
    project.touch("build/make.sh")
    project.task("a")
    project.commit()
    project.write(".gitignore", "build/\n")
    result = first_does(project, "rm build/make.sh; touch build/out.o")
    assert "reverted):\n  deleted by a:\n    build/make.sh\n\n" in result.stdout


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "users-ignore"])
def test_ignore_rules_from_outside_the_project_count(project, rules):
    project.task("a")
    repository = Workspace(project.root.parent)
    repository.commit()
    repository.git("config", "core.excludesFile", str(repository.root / "users-ignore"))
    repository.write(rules, "dist/\n")
    project.touch("dist/old.js")
    assert "RUN: PASS" in first_does(project, "rm dist/old.js").stdout


def test_a_repository_that_ignores_the_whole_project_hides_nothing(project):
    project.task("a")
    project.touch("notes.txt")
    repository = Workspace(project.root.parent)
    repository.write(".gitignore", "*\n")
    repository.commit()
    assert "deleted by a:\n    notes.txt" in first_does(project, "rm notes.txt").stdout


def test_what_killed_runs_changed_is_reported_once_by_the_next(tree):
    configure(tree, f"{WORK}; rm -f draft.txt; echo 1 >>../ready; sleep 600")
    for kills in (1, 2):
        with background(tree, "--mode", "parallel"):
            wait_for(lambda kills=kills: len(trace(tree, "ready")) == kills)
    result = run(tree, "--worker", WORK)
    assert (result.returncode, "RUN: CONDITIONAL (2 done)" in result.stdout) == (0, True)
    assert result.stdout.endswith("was killed, or by hand since:\n    draft.txt\n")
    assert "RUN: PASS" in run(tree).stdout
