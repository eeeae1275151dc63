"""Changes outside a scope: which land and are named, which hold the task, and which are none."""

import pytest

from tests.runner.support import (
    RESULT,
    WORK,
    configure,
    diff,
    each,
    edit,
    files,
    run,
    states,
    status,
    summary,
    trace,
    verdict,
)
from tests.support import TASKS, Workspace


def a_also_does(project, shell, **settings):
    configure(project, each(a=f"{WORK}; {shell}"), **settings)
    return run(project)


@pytest.mark.parametrize("word", ["accept", "undo"])
def test_a_stray_change_lands_and_is_named_until_it_is_answered(project, word):
    project.write("notes.txt", "mine\n")
    project.task("a")
    first = a_also_does(project, "echo x >>notes.txt; touch extra.txt")
    assert (verdict(first), project.read("notes.txt")) == ("CONDITIONAL", "mine\nx\n")
    project.task("b")
    second = run(project)
    assert verdict(second) == "CONDITIONAL"
    assert "outside its scope: extra.txt and notes.txt" in summary(second)
    project.run(word, "a")
    assert verdict(run(project, "--worker", WORK)) == "PASS"


def test_running_a_task_again_does_not_answer_for_its_stray_change(project):
    project.task("a")
    a_also_does(project, "touch extra.txt")
    edit(project, "a", status="pending")
    assert verdict(run(project)) == "CONDITIONAL"


def test_a_stray_deletion_holds_the_task_until_it_is_accepted(project):
    project.write("draft.txt", "untracked\n")
    project.task("a")
    project.task("b", depends_on=["a"])
    project.task("c")
    result = a_also_does(project, "rm draft.txt")
    assert (verdict(result), trace(project)) == ("FAIL", ["a", "c"])
    assert "held: a" in summary(result)
    assert sorted(files(project)) == ["draft.txt", "src/c.py"]
    assert "-untracked" in diff(project, "a")
    project.run("accept", "a")
    assert verdict(run(project)) == "PASS"
    assert sorted(files(project)) == ["src/a.py", "src/b.py", "src/c.py"]


def test_a_retry_that_puts_the_file_back_lands(project):
    project.write("draft.txt", "untracked\n")
    project.task("a")
    shell = "if grep -q 'deletes draft.txt'; then git checkout draft.txt; else rm draft.txt; fi"
    assert verdict(a_also_does(project, shell, retries=1)) == "PASS"
    assert project.read("draft.txt") == "untracked\n"


def test_every_kind_of_stray_deletion_holds(project):
    project.touch("notes.txt", "build/make.sh")
    project.commit()
    project.write(".gitignore", "build/\n")
    project.touch("data/rows.csv")
    shells = {
        "renamed": "mv notes.txt notes.md",
        "now-a-folder": "rm notes.txt; mkdir notes.txt; touch notes.txt/x",
        "newly-ignored": "echo data >>.gitignore; rm -r data",
        "tracked-and-ignored": "rm build/make.sh",
        "committed": "git rm -q notes.txt; git commit -qm Tidy",
        "everything": 'rm -rf "$PWD"',
        "setting": "echo '# loosened' >>.plangate/config.toml",
    }
    for name in shells:
        project.task(name)
    configure(project, f"{WORK}; {each(**shells)}")
    before = files(project)
    run(project)
    assert [name for name, task in states(project).items() if task["state"] != "held"] == []
    assert files(project) == before


def test_a_change_to_a_script_that_a_check_runs_holds(project):
    checks = [
        "sh {}",
        "./{}",
        "CI=1 timeout 60 bash -e {} | tail -5",
        "test -d ci && cd ci && sh ../{}",
        "sh -c 'sh {}'",
        "sh <{}",
        'sh "$PLANGATE_CHECKOUT/{}"',
        'test "$(sh {})" = ok',
        "uv run pytest -q {}::test_it",
        "npx tsx {}",
        "make -f {}",
    ]
    for number, check in enumerate(checks):
        project.write(f"ci/t{number}.sh", "exit 1\n").chmod(0o755)
        project.task(f"t{number}", verify=check.format(f"ci/t{number}.sh"))
    configure(project, f"{WORK}; echo echo ok >ci/$PLANGATE_ID.sh")
    run(project)
    found = states(project)
    assert [check for n, check in enumerate(checks) if found[f"t{n}"]["state"] != "held"] == []


def test_a_change_to_the_projects_check_holds(project):
    project.write("check.sh", "test ! -e src\n")
    project.task("a")
    assert "held: a" in summary(a_also_does(project, ": >check.sh", verify="sh check.sh"))


def test_rewriting_the_npm_script_that_is_the_check_holds(project):
    project.write("package.json", '{"scripts": {"test": "false"}}\n')
    project.task("a", verify="npm test")
    configure(project, "sed -i s/false/true/ package.json")
    assert (verdict(run(project)), status(project, "a")) == ("FAIL", "failed")


def test_a_script_in_the_tasks_scope_may_change(project):
    project.write("check.sh", "false\n")
    project.task("a", file_scope=["check.sh", "src/a.py (new)"], verify="sh check.sh")
    assert verdict(a_also_does(project, "echo true >check.sh")) == "PASS"


def test_edits_to_the_plan_never_land_but_the_tasks_own_result_does(project):
    project.task("a")
    other = project.task("b", depends_on=["a"]).read_bytes()
    project.write(".oh-my-link/plans/plan.md", "# Plan\n")
    shell = (
        f"sed -i s/pending/done/ {TASKS}/b.json; rm -r .oh-my-link/plans; "
        f"""echo '{{"status": "done"}}' | tee {RESULT} {TASKS}/b.result.json {TASKS}/c.json"""
    )
    configure(project, f"{WORK}; {shell}")
    run(project, "a")
    assert project.read(f"{TASKS}/b.json").encode() == other
    assert project.read(".oh-my-link/plans/plan.md") == "# Plan\n"
    names = sorted(file.name for file in (project.root / TASKS).iterdir())
    assert names == ["a.json", "a.result.json", "b.json"]


def test_exempt_files_and_a_claimed_manifests_lock_land_unnamed(project):
    project.touch("app/package.json", "yarn.lock", "pyproject.toml", "same.txt")
    project.task("a", file_scope=["src/a.py (new)", "app/package.json", "pyproject.toml"])
    shell = "echo x | tee yarn.lock uv.lock a.snap; touch same.txt"
    assert verdict(a_also_does(project, shell, exempt=["*.SNAP"])) == "PASS"
    assert [project.read(path) for path in ("yarn.lock", "uv.lock", "a.snap")] == ["x\n"] * 3


@pytest.mark.parametrize("path", ["app/a.snap", "app/package-lock.json"])
def test_they_prove_nothing(project, path):
    project.touch("app/package.json")
    project.task("a", file_scope=["app/"])
    configure(project, f"echo x >{path}", exempt=["*.snap"])
    assert verdict(run(project)) == "FAIL"


def test_the_lock_file_of_an_unclaimed_manifest_is_named(project):
    project.touch("package.json", "yarn.lock")
    project.task("a")
    assert verdict(a_also_does(project, "echo x >yarn.lock")) == "CONDITIONAL"


def test_caches_and_ignored_files_are_no_tasks_change(project):
    project.write(".gitignore", "*.log\n")
    project.write("old.log", "mine\n")
    project.task("a", file_scope=["src/ (new)"])
    made = "src/__pycache__/a.pyc src/node_modules/x/i.js .venv/x target/CACHEDIR.TAG src/a.log"
    shell = f"rm old.log; for f in {made}; do mkdir -p $(dirname $f); touch $f; done"
    assert verdict(a_also_does(project, shell)) == "PASS"
    assert sorted(files(project)) == [".gitignore", "old.log", "src/a.py"]


def test_a_cache_that_the_scope_names_exactly_lands(project):
    project.task("a", file_scope=["node_modules/left/index.js (new)"])
    configure(project, "mkdir -p node_modules/left; cd node_modules; touch left/index.js other.js")
    assert (verdict(run(project)), list(files(project))) == ("PASS", ["node_modules/left/index.js"])


def test_a_worker_cannot_hide_a_file_by_ignoring_it(project):
    project.task("a")
    result = a_also_does(project, "echo extra.txt >>.git/info/exclude; touch extra.txt")
    assert "outside its scope: extra.txt" in summary(result)


def test_source_in_scope_that_an_ignore_rule_catches_is_not_lost_in_silence(project):
    project.write(".gitignore", "lib/\n")
    project.task("a", file_scope=["src/ (new)"])
    result = a_also_does(project, "mkdir src/lib; echo x >src/lib/util.py")
    assert "src/lib/util.py" in files(project) or "src/lib" in summary(result)


def test_what_one_worker_left_ignored_is_not_a_later_tasks_change(project):
    project.write(".gitignore", "*.log\n")
    project.task("a", file_scope=[".gitignore", "src/a.py (new)"])
    project.task("b", depends_on=["a"])
    assert verdict(a_also_does(project, "touch debug.log; echo '*.tmp' >.gitignore")) == "PASS"
    assert "debug.log" not in files(project)


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude", "users-ignore"])
def test_ignore_rules_from_outside_the_project_count(tmp_path, rules):
    repository, project = Workspace(tmp_path / "mono"), Workspace(tmp_path / "mono/package")
    project.task("a")
    repository.commit()
    repository.git("config", "core.excludesFile", str(repository.root / "users-ignore"))
    repository.write(rules, "dist/\n")
    assert verdict(a_also_does(project, "mkdir dist; touch dist/app.js")) == "PASS"


def test_a_repository_that_ignores_the_whole_project_hides_nothing(tmp_path):
    repository, project = Workspace(tmp_path / "home"), Workspace(tmp_path / "home/project")
    project.task("a")
    project.touch("notes.txt")
    repository.write(".gitignore", "*\n")
    repository.commit()
    assert "deletes notes.txt" in summary(a_also_does(project, "rm notes.txt"))


def test_a_large_untracked_file_stays_out_and_making_one_holds(project):
    with open(project.root / "video.mov", "wb") as file:
        file.truncate(33 * 2**20)
    project.task("a")
    result = a_also_does(project, "test ! -e video.mov && truncate -s 33M dump.sql")
    assert "video.mov" in result.stdout.partition("a: working")[0]
    assert "held: a" in summary(result)
    assert not (project.root / "dump.sql").exists()


def test_a_file_that_a_worker_tracks_lands_whatever_is_ignored(project):
    project.write(".gitignore", "build/\n")
    project.write("src/make.sh", "mine\n")
    project.task("a", file_scope=["src/"])
    configure(project, "mkdir src/build; git mv src/make.sh src/build/")
    run(project)
    assert b"mine\n" in files(project).values()


def test_a_held_task_can_be_accepted_after_its_scope_is_widened(project):
    project.touch("old.txt")
    project.task("a")
    a_also_does(project, "rm old.txt")
    edit(project, "a", file_scope=["old.txt", "src/a.py (new)"])
    assert (project.run("accept", "a").returncode, list(files(project))) == (0, ["src/a.py"])


@pytest.mark.parametrize(
    ("verify", "expected"),
    [
        ("if grep -q . src/z; then true; fi", "CONDITIONAL"),
        ("grep -q node src/z || true", "CONDITIONAL"),
        ("find . src/z || true", "CONDITIONAL"),
        ("for n in 1; do . src/z; done || true", "FAIL"),
        ("nice sh src/z || true", "FAIL"),
    ],
)
def test_a_file_that_a_check_only_reads_holds_nothing(project, verify, expected):
    project.task("a")
    configure(project, f"{WORK}; echo true >src/z", verify=verify)
    assert verdict(run(project)) == expected
