"""What a worker finds in its workspace, and what it cannot harm from there."""

import os
import subprocess
from pathlib import Path

import pytest

from tests.runner.support import (
    CHECKOUT,
    MEET,
    WORK,
    configure,
    each,
    files,
    git_state,
    run,
    status,
    summary,
    trace,
    verdict,
    workspaces,
)
from tests.support import Workspace

LIST = "find . -name '.[gpo][ilh]*' -prune -o -type f -print | cut -c3- | sort >$OUT/seen"


@pytest.fixture
def busy(project):
    """A repository on a branch, with a stash, and staged, unstaged, untracked and ignored work."""
    project.write(".gitignore", ".env\n")
    project.write("notes.txt", "on main\n")
    project.commit("First")
    project.git("switch", "-qc", "feature")
    project.write("branch.txt", "on the branch\n")
    project.commit("Second")
    project.write("notes.txt", "stashed\n")
    project.git("stash")
    project.write("notes.txt", "staged\n")
    project.git("add", "notes.txt")
    project.write("notes.txt", "unstaged\n")
    project.write("draft.txt", "untracked\n")
    project.write(".env", "ignored\n")
    project.task("a")
    project.task("b", depends_on=["a"])
    return project


def test_a_task_starts_from_the_users_files_and_all_landed_work(busy):
    look = "cat branch.txt notes.txt draft.txt .env src/a.py; git status -s; git log --format=%s"
    configure(busy, each(b=f"({look}) >$OUT/seen; {WORK}"))
    assert verdict(run(busy)) == "PASS"
    seen = busy.read("../seen").splitlines()
    assert seen[:5] == ["on the branch", "unstaged", "untracked", "ignored", "work"]
    assert seen[6:] == ["Second", "First"]


def test_a_workers_git_commands_harm_nobody(busy):
    remote = Workspace(busy.root.parent / "remote.git")
    remote.git("init", "-q", "--bare")
    busy.git("remote", "add", "origin", str(remote.root))
    wreck = (
        "git reset -q --hard; git checkout -- .; git clean -qfdx; git stash pop; git stash clear; "
        f"{WORK}; git add -A; git commit -qm Mine; git push origin HEAD:main; git tag mine; "
        "git branch -D main feature; git config user.name Worker; git gc -q --prune=now; "
        "git worktree add -q ../other; git update-ref -d HEAD"
    )
    configure(busy, f"{wreck}; true")
    before, state = files(busy), git_state(busy)
    assert verdict(run(busy)) == "PASS"
    assert files(busy) == before | {"src/a.py": b"work\n", "src/b.py": b"work\n"}
    assert git_state(busy) == state
    assert remote.git("for-each-ref") == ""


def test_git_variables_of_a_hook_do_not_lead_a_worker_to_the_checkout(busy):
    configure(busy, f"git reset -q --hard; {WORK}; git add -A; git commit -qm Mine")
    state, folder = git_state(busy), busy.root / ".git"
    pointers = {"GIT_DIR": folder, "GIT_WORK_TREE": busy.root, "GIT_INDEX_FILE": folder / "index"}
    assert verdict(run(busy, env=os.environ | pointers)) == "PASS"
    assert (git_state(busy), busy.read("notes.txt")) == (state, "unstaged\n")


def test_the_users_hooks_and_monitor_are_never_run(busy):
    for name in ("pre-commit", "post-checkout", "post-index-change", "reference-transaction", "fs"):
        busy.write(f".git/hooks/{name}", f"#!/bin/sh\necho {name} >>$OUT/hooks\n").chmod(0o755)
    busy.git("config", "core.fsmonitor", ".git/hooks/fs")
    configure(busy, f"{WORK}; git add -A; git commit -qm Mine")
    assert (verdict(run(busy)), trace(busy, "hooks")) == ("PASS", [])


def test_jobs_have_their_own_slot_folder_and_stash(project):
    project.task("a")
    project.task("b")
    project.commit()
    tell = f"echo $PLANGATE_SLOT >>$OUT/slots; pwd >>$OUT/folders; echo {CHECKOUT} >$OUT/checkout"
    configure(project, f"{tell}; {WORK}; git stash -qu; {MEET}; git stash pop")
    assert verdict(run(project, "--jobs", "2", mode="parallel")) == "PASS"
    assert sorted(trace(project, "slots")) == ["1", "2"]
    assert trace(project, "checkout") == [str(project.root)]
    folders = set(map(Path, trace(project, "folders")))
    assert [f.is_relative_to(project.root.parent / "state") for f in folders] == [True, True]
    assert workspaces(project) == []


def test_one_workspace_serves_task_after_task_and_keeps_nothing_of_a_failed_one(project):
    project.write("notes.txt", "mine\n")
    project.task("a")
    project.task("b")
    mess = "touch junk; git stash -qu; rm notes.txt; mkdir notes.txt; touch notes.txt/x; exit 1"
    look = "(ls; cat notes.txt; git stash list) >$OUT/seen"
    configure(project, "pwd >>$OUT/folders; " + each(a=mess, b=f"{look}; {WORK}"))
    run(project)
    assert trace(project, "seen") == ["notes.txt", "mine"]
    assert len(set(trace(project, "folders"))) == 1


def test_ignored_files_are_copies(project):
    project.write(".gitignore", ".env\nnode_modules/\ndist/\n")
    for path in (".env", "api/.env", "node_modules/left/index.js", "dist/app.js"):
        project.write(path, "mine\n")
    project.task("a")
    configure(project, f"{LIST}; echo x | tee -a .env node_modules/left/index.js; {WORK}")
    assert verdict(run(project)) == "PASS"
    assert trace(project, "seen") == [".env", "api/.env", "node_modules/left/index.js"]
    assert project.read(".env") == project.read("node_modules/left/index.js") == "mine\n"


def test_a_linked_node_modules_is_not_written_through(project):
    shared = Workspace(project.root.parent / "shared")
    shared.write("index.js", "mine\n")
    (project.root / "node_modules").symlink_to(shared.root)
    project.write(".gitignore", "node_modules\n")
    project.task("a")
    configure(project, f"cp node_modules/index.js $OUT/seen; echo x >node_modules/index.js; {WORK}")
    run(project)
    assert (trace(project, "seen"), shared.read("index.js")) == (["mine"], "mine\n")


@pytest.mark.parametrize("text", [b"data/\n*.key\n", b"\xef\xbb\xbfdata/\r\n*.key\r\n"])
def test_worktreeinclude_names_the_ignored_files_to_copy(project, text):
    project.touch(".env", "data/kept", "data/deep/rows.csv", "dist/tls/site.key", "dist/app.js")
    project.git("init", "-q")
    project.git("add", "data/kept")
    project.write(".gitignore", ".env\ndata/\ndist/\n.worktreeinclude\n")
    project.write(".worktreeinclude", text)
    project.task("a")
    configure(project, f"{LIST}; {WORK}")
    assert verdict(run(project)) == "PASS"
    assert trace(project, "seen") == ["data/deep/rows.csv", "data/kept", "dist/tls/site.key"]


@pytest.mark.parametrize("worker", [["tools/agent"], "sh tools/agent", "A=1 ./tools/agent --go"])
def test_a_worker_that_exists_only_in_the_checkout_is_found(project, worker):
    project.write(".gitignore", "tools/\n")
    project.write("tools/agent", f"#!/bin/sh\n{WORK}\n").chmod(0o755)
    project.task("a")
    configure(project, worker)
    options = ["--worker", worker] if isinstance(worker, str) else []
    assert verdict(run(project, *options)) == "PASS"


def test_setup_runs_once_in_a_workspace_and_again_where_a_manifest_changes(project):
    project.write("requirements.txt", "old\n")
    project.task("a")
    project.task("b", depends_on=["a"], file_scope=["requirements.txt"])
    project.task("c", depends_on=["b"], verify="grep -q new vendor/installed")
    where = f'[ "$(pwd -P)" = {CHECKOUT} ] && echo checkout || echo workspace'
    install = "mkdir -p vendor; cp requirements.txt vendor/installed"
    setup = f"{install}; echo $({where}):$(cat requirements.txt) >>$OUT/setups"
    configure(project, each(b="echo new >requirements.txt"), setup=setup)
    assert verdict(run(project)) == "PASS"
    assert trace(project, "setups") == ["workspace:old", "checkout:new", "workspace:new"]
    assert "vendor" not in project.run("diff").stdout
    project.run("undo", "b")
    assert project.read("vendor/installed") == "old\n"


def test_setup_runs_again_when_a_manifest_is_rolled_back(project):
    project.write("requirements.txt", "old\n")
    project.task("a", file_scope=["requirements.txt"], verify="false")
    configure(project, "echo new >requirements.txt", setup="cp requirements.txt installed")
    assert (verdict(run(project)), project.read("installed")) == ("FAIL", "old\n")


def test_a_tasks_file_in_a_folder_that_setup_made_lands(project):
    project.task("a", file_scope=["gen/ (new)", "src/a.py (new)"])
    configure(project, f"{WORK}; echo x >gen/mine.py", setup="mkdir -p gen; touch gen/stub.py")
    run(project)
    assert sorted(files(project)) == ["gen/mine.py", "src/a.py"]


def test_a_setup_that_fails_stops_the_run_and_blames_no_task(project):
    project.task("a")
    configure(project, setup="echo No registry.; false")
    result = run(project)
    assert (result.returncode, status(project, "a"), trace(project)) == (2, "pending", [])
    assert "No registry." in result.stderr


def test_setup_is_proposed_and_never_run_unasked(project):
    project.touch("package.json", "package-lock.json")
    project.task("a", file_scope=["package.json"], verify="false")
    configure(project, "echo {} >package.json")
    result = run(project)
    assert 'setup = "npm install"' in result.stdout.partition("a: working")[0]
    assert 'setup = "npm install"' in summary(result)
    assert project.read("package-lock.json") == ""


@pytest.mark.parametrize(
    "make",
    [
        "git init -q",
        "git init -q --object-format=sha256; git commit -q --allow-empty -m First",
        "git init -q ../main; git -C ../main commit -q --allow-empty -m 1;"
        ' git -C ../main worktree add -q --detach "$PWD"',
        "git init -q ../main; for n in 1 2; do git -C ../main commit -q --allow-empty -m $n; done;"
        " git clone -q --depth 1 file://$OUT/main .",
    ],
    ids=["no commit", "sha256", "linked worktree", "shallow"],
)
def test_other_kinds_of_repository(tmp_path, make):
    project = Workspace(tmp_path / "odd: 'na\"me'")
    subprocess.run(["sh", "-ec", make], cwd=project.root, check=True)
    project.task("a")
    configure(project, f"{WORK}; git add -A && git commit -qm Mine && git log")
    assert (verdict(run(project)), files(project)["src/a.py"]) == ("PASS", b"work\n")


@pytest.mark.parametrize(
    "hide",
    ["git stash -qu", "git switch -qc own; git add -A; git commit -qm Work; git switch -q -"],
)
def test_work_that_a_worker_left_only_in_git_is_kept(project, hide):
    project.task("a")
    configure(project, f"{WORK}; {hide}; exit 1")
    saved = ".plangate/runs/tasks/0001/a.1.git"
    assert saved in summary(run(project))
    assert "+work" in project.git(f"--git-dir={saved}", "log", "--all", "--patch")


def test_a_workers_own_worktree_does_not_land(project):
    project.touch("app.txt")
    project.task("a")
    configure(project, f"git worktree add -q .agent/worktrees/own; {WORK}")
    assert (verdict(run(project)), sorted(files(project))) == ("PASS", ["app.txt", "src/a.py"])


def test_a_file_that_the_scope_names_lands_though_setup_wrote_the_same(project):
    project.write("uv.lock", "old\n")
    project.task("a", file_scope=["uv.lock", "src/a.py (new)"])
    configure(project, f"{WORK}; echo new >uv.lock", setup="echo new >uv.lock")
    run(project)
    assert project.read("uv.lock") == "new\n"


def test_a_worker_that_strays_into_the_checkout_is_not_done(project):
    project.task("a")
    configure(project, f"cd {CHECKOUT}; {WORK}")
    result = run(project)
    assert verdict(result) == "FAIL"
    assert "src/a.py" in summary(result)


@pytest.mark.parametrize("damage", ["rm -r left", "echo x >>left/index.js", "touch left/extra.js"])
@pytest.mark.parametrize("source", ["checkout", "setup"])
def test_packages_that_a_worker_damaged_are_renewed_for_the_next_task(project, damage, source):
    install = (
        "mkdir -p node_modules/left; cd node_modules/left; [ -e index.js ] || echo ok >index.js"
    )
    if source == "checkout":
        project.write("node_modules/left/index.js", "ok\n")
    project.task("a")
    project.task("b", depends_on=["a"])
    look = "{ ls node_modules/left; cat node_modules/left/*; } >$OUT/seen"
    worker = f"{WORK}; {each(a=f'cd node_modules; {damage}', b=look)}"
    configure(project, worker, **({"setup": install} if source == "setup" else {}))
    run(project)
    assert trace(project, "seen") == ["index.js", "ok"]


def test_a_tools_cache_among_the_packages_is_no_damage(project):
    project.write("node_modules/left/index.js", "ok\n")
    project.task("a")
    project.task("b", depends_on=["a"])
    cache = "mkdir -p node_modules/.cache; echo $PLANGATE_ID >>node_modules/.cache/seen"
    configure(project, f"{WORK}; {cache}; cp node_modules/.cache/seen $OUT/seen")
    run(project)
    assert trace(project, "seen") == ["a", "b"]
