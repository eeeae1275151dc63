"""`plangate hook` under real git, as a plain hook and through pre-commit."""

import json
import subprocess
import sys

import pytest

from tests.hooks_and_ci import plans
from tests.hooks_and_ci.plans import CLAIMED, parse_yaml
from tests.support import ROOT, TASKS, Workspace

MANIFEST = ROOT / ".pre-commit-hooks.yaml"
WARNING = "is BLOCKED (1 issue), but this commit does not touch it"


def call(project, *command) -> subprocess.CompletedProcess:
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.run(command, cwd=project.root, **options)


def pre_commit(project, *arguments):
    return call(project, sys.executable, "-m", "pre_commit", *arguments)


def commit(project, *paths, options=()):
    if paths:
        project.git("add", "--", *paths)
    return call(project, "git", "commit", "-m", "Change", *options)


def with_pre_commit(project, repo=None):
    """The manifest's own entry, run with the plangate that is installed already."""
    (hook,) = parse_yaml(MANIFEST.read_text())
    repo = repo or {"repo": "local", "hooks": [hook | {"language": "system"}]}
    project.write(".pre-commit-config.yaml", json.dumps({"repos": [repo]}))
    project.commit()
    assert pre_commit(project, "install").returncode == 0


def with_plain_hook(project, arguments=""):
    project.commit()
    script = plans.snippets("pre-commit.md", "sh")[-1].rstrip()
    project.write(".git/hooks/pre-commit", f"{script} {arguments}\n").chmod(0o755)


def staged_hook(project, *paths, arguments=()):
    project.commit()
    for path in paths:
        project.write(path, "# changed\n")
    project.git("add", "-A")
    return project.run("hook", *arguments)


def test_the_manifest_is_valid(project):
    assert pre_commit(project, "validate-manifest", str(MANIFEST)).returncode == 0


def test_the_documented_snippet_installs_and_refuses(project, release):
    (repo,) = parse_yaml(plans.snippets("pre-commit.md", "yaml")[0])["repos"]
    with_pre_commit(project, repo | {"repo": release.root.as_uri()})
    plans.oh_my_link(project, sound=False)
    done = commit(project, TASKS)
    assert (done.returncode, done.stdout.count("[CONFLICT]")) == (1, 1), done.stdout
    assert pre_commit(project, "autoupdate", "--bleeding-edge").returncode == 0
    assert release.git("rev-parse", "HEAD") in project.read(".pre-commit-config.yaml")


def test_a_plan_of_many_files_is_checked_once_and_passes_when_mended(project):
    with_pre_commit(project)
    for number in range(40):
        project.task(f"t{number}")
    plans.oh_my_link(project, sound=False)
    refused = commit(project, TASKS)
    assert (refused.returncode, refused.stdout.count("VALIDATION: BLOCKED")) == (1, 1)
    plans.oh_my_link(project, sound=True)
    assert commit(project, TASKS).returncode == 0


def test_a_commit_that_only_deletes_a_task_is_checked(project):
    plans.oh_my_link(project, sound=True)
    with_pre_commit(project)
    project.git("rm", f"{TASKS}/a.json")
    done = commit(project)
    assert done.returncode == 1 and "unknown-dependency" in done.stdout


def test_an_ignored_plan_warns_of_other_files_and_guards_its_own(project):
    project.write(".gitignore", ".oh-my-link/\n")
    plans.oh_my_link(project, sound=False)
    with_pre_commit(project)
    project.touch("README.md", CLAIMED)
    passed = commit(project, "README.md")
    assert passed.returncode == 0 and WARNING in passed.stdout
    assert commit(project, CLAIMED).returncode == 1


def test_a_mend_that_is_not_staged_does_not_count(project):
    with_pre_commit(project)
    plans.oh_my_link(project, sound=False)
    project.git("add", TASKS)
    plans.oh_my_link(project, sound=True)
    assert commit(project).returncode == 1


def test_all_files_fails_and_a_range_of_commits_counts_as_one(project):
    with_pre_commit(project)
    plans.oh_my_link(project, sound=False)
    for path in (CLAIMED, "README.md"):
        project.touch(path)
        project.git("add", "-A")
        project.git("commit", "--no-verify", "-m", "Add")
    assert pre_commit(project, "run", "--all-files").returncode == 1
    assert pre_commit(project, "run", "--from-ref", "HEAD~", "--to-ref", "HEAD").returncode == 0
    assert pre_commit(project, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD").returncode == 1


@pytest.mark.parametrize("write", plans.FORMATS)
def test_every_format_blocks_its_own_files_only(project, write):
    with_plain_hook(project)
    write(project, sound=False)
    project.touch("README.md")
    passed = commit(project, "README.md")
    assert passed.returncode == 0 and WARNING in passed.stdout
    assert "VALIDATION: BLOCKED" in commit(project, ".").stdout
    write(project, sound=True)
    assert commit(project, ".").returncode == 0


@pytest.mark.parametrize("write", [plans.gsd, plans.spec_kit])
def test_a_file_in_scope_is_guarded_in_other_formats(project, write):
    write(project, sound=False)
    assert staged_hook(project, CLAIMED).returncode == 1


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("lib/deep/ü x.py", 1),
        ("web/a.ts", 1),
        ("SRC/Shared.py", 1),
        (".plangate/config.toml", 1),
        (".oh-my-link/plans/decisions.md", 1),
        ("web/a.css", 0),
        ("library/x.py", 0),
        ("finished.py", 0),
    ],
)
def test_what_counts_as_touching(project, path, status):
    plans.oh_my_link(project, sound=False)
    project.task("c", file_scope=["lib/", "web/*.ts"])
    project.task("d", file_scope=["finished.py"], status="done")
    assert staged_hook(project, path).returncode == status


def test_the_warning_is_one_line(project):
    plans.oh_my_link(project, sound=False)
    (line,) = staged_hook(project, "README.md").stdout.splitlines()
    assert line == f"warning: {TASKS} {WARNING}; see `plangate check --stage running`"


def test_moving_a_file_out_of_scope_touches_it(project):
    plans.oh_my_link(project, sound=False)
    project.write(CLAIMED, "text that git can follow\n")
    with_plain_hook(project)
    project.git("mv", CLAIMED, "moved.py")
    assert commit(project).returncode == 1


def test_a_blocked_plan_does_not_hold_up_a_sound_one(project):
    plans.task_master(project, sound=False)
    project.task("a")
    done = staged_hook(project, "src/a.py")
    assert done.returncode == 0 and ".taskmaster" in done.stdout


@pytest.mark.parametrize("status", ["in_progress", "done", "failed"])
def test_work_under_way_passes_in_silence(project, status):
    project.task("a", status=status)
    project.task("b", depends_on=["a"])
    done = staged_hook(project, "src/a.py")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_no_plan_passes_and_a_wrong_path_says_so(project):
    done = staged_hook(project, "README.md")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    done = project.run("hook", "aps/web")
    assert (done.returncode, done.stdout) == (0, "nothing to check: aps/web does not exist\n")


def test_strict_lets_warnings_block(project):
    project.task("a", file_scope=["absent.py"])
    assert project.run("hook").returncode == 0
    assert project.run("hook", "--strict").returncode == 1


@pytest.mark.parametrize("linked", [False, True], ids=["main tree", "linked tree"])
@pytest.mark.parametrize("arguments", ["", "apps/web"])
def test_a_project_below_the_top_of_the_repository(project, tmp_path, linked, arguments):
    plans.oh_my_link(Workspace(project.root / "apps/web"), sound=False)
    project.touch(CLAIMED, f"apps/web/{CLAIMED}")
    with_plain_hook(project, arguments)
    if linked:
        project.git("worktree", "add", str(tmp_path / "linked"))
        project = Workspace(tmp_path / "linked")
    project.write(CLAIMED, "outside")
    assert commit(project, options=["-a"]).returncode == 0
    project.write(f"apps/web/{CLAIMED}", "inside")
    assert commit(project, options=["-a"]).returncode == 1


@pytest.mark.parametrize("write", plans.FORMATS)
def test_a_plan_further_down_is_found_beside_a_sound_one_at_the_top(project, write):
    project.task("a")
    with_plain_hook(project)
    write(Workspace(project.root / "apps/my web"), sound=False)
    done = commit(project, "apps")
    assert done.returncode == 1 and done.stdout.startswith("In apps/my web/\n")
    assert done.stdout.count("VALIDATION: BLOCKED") == 1
    project.git("commit", "--no-verify", "-m", "Add")
    assert (project.run("hook").returncode, project.run("hook", ".").returncode) == (1, 0)
    project.touch("apps/my web/README.md")
    done = commit(project, "apps")
    assert done.returncode == 0 and "check 'apps/my web'" in done.stdout


def test_a_hidden_folder_is_no_project(project):
    project.commit()
    plans.spec_kit(Workspace(project.root / ".kiro"), sound=False)
    project.git("add", "-A")
    assert project.run("hook").returncode == 0


def test_a_bad_configuration_further_down_names_its_project(project):
    Workspace(project.root / "web").task("a")
    done = staged_hook(project, "web/README.md")
    assert (done.returncode, done.stdout) == (0, "")
    project.write("web/.plangate/config.toml", "[")
    done = project.run("hook")
    assert done.returncode == 2 and "in web: .plangate/config.toml" in done.stderr


def test_the_first_commit_of_a_repository(project):
    project.git("init", "-q")
    plans.oh_my_link(project, sound=False)
    project.touch("README.md")
    project.git("add", "README.md")
    assert project.run("hook").returncode == 0


def test_a_ready_plan_needs_no_git(project, monkeypatch):
    project.task("a")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = project.run("hook").stderr
    assert "plangate.engine\n" in imported
    assert "plangate.project.git\n" not in imported
