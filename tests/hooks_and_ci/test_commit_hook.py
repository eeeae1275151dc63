"""`plangate hook` under real git, as a plain hook and through pre-commit."""

import json
import shutil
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


def test_an_ignored_plan_only_warns(project):
    project.write(".gitignore", ".oh-my-link/\n")
    plans.oh_my_link(project, sound=False)
    with_pre_commit(project)
    project.touch(CLAIMED)
    passed = commit(project, CLAIMED)
    assert passed.returncode == 0 and WARNING in passed.stdout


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
    assert "VALIDATION: BLOCKED" in commit(project, ".").stdout
    commit(project, options=["--no-verify"])
    project.touch("README.md", CLAIMED)
    passed = commit(project, ".")
    assert passed.returncode == 0 and WARNING in passed.stdout
    write(project, sound=True)
    assert commit(project, ".").returncode == 0


@pytest.mark.parametrize(
    ("path", "status"),
    [(".oh-my-link/plans/decisions.md", 1), (".plangate/config.toml", 0), (CLAIMED, 0)],
)
def test_what_counts_as_touching(project, path, status):
    plans.oh_my_link(project, sound=False)
    assert staged_hook(project, path).returncode == status


def test_a_commit_that_takes_a_waiver_away_causes_the_issue(project):
    plans.oh_my_link(project, sound=False)
    project.config('[[waive]]\nrule = "file-conflict"\nreason = "Append only"\n')
    assert staged_hook(project, ".plangate/config.toml").returncode == 1


def test_a_commit_that_mends_the_configuration_causes_none(project):
    plans.oh_my_link(project, sound=False)
    project.config("[")
    assert staged_hook(project, ".plangate/config.toml").returncode == 0


@pytest.mark.parametrize("options", [[], ["--cached"]])
def test_a_commit_that_deletes_a_file_in_scope_causes_the_issue(project, options):
    project.task("a", file_scope=["app.py"])
    project.touch("app.py")
    project.commit()
    project.git("rm", *options, "app.py")
    assert "unknown-path" in project.run("hook", "--strict").stdout


@pytest.mark.parametrize("write", plans.FORMATS)
@pytest.mark.parametrize("staged_is_sound", [True, False])
def test_what_is_staged_is_judged_and_nothing_is_touched(project, write, staged_is_sound):
    project.commit()
    path = write(project, sound=staged_is_sound)
    project.git("add", "-A")
    write(project, sound=not staged_is_sound)
    files = [project.root / ".git/index", project.root / path]
    before = [file.read_bytes() for file in files]
    assert project.run("hook").returncode == (0 if staged_is_sound else 1)
    assert [file.read_bytes() for file in files] == before


@pytest.mark.parametrize(
    ("options", "status"),
    [([], 0), (["-a"], 1), (["--only", "README.md"], 0), (["--only", f"{TASKS}/b.json"], 1)],
)
def test_the_commit_s_own_index_is_the_one_read(project, options, status):
    plans.oh_my_link(project, sound=True)
    with_plain_hook(project)
    plans.oh_my_link(project, sound=False)
    project.touch("README.md")
    assert commit(project, "README.md", options=options).returncode == status


@pytest.mark.parametrize("intended", [True, False])
def test_a_task_that_was_never_added_is_not_in_the_plan(project, intended):
    with_plain_hook(project)
    plans.oh_my_link(project, sound=True)
    if intended:
        project.git("add", "--intent-to-add", TASKS)
    assert "(unknown-dependency)" in commit(project, f"{TASKS}/b.json").stdout


def test_a_staged_plan_that_is_gone_from_the_disk_is_judged(project):
    with_plain_hook(project)
    plans.gsd(Workspace(project.root / "apps/web"), sound=False)
    project.git("add", "-A")
    shutil.rmtree(project.root / "apps")
    assert "[CONFLICT]" in commit(project).stdout


def test_a_blocked_plan_can_be_deleted(project):
    plans.oh_my_link(project, sound=False)
    with_plain_hook(project)
    project.git("rm", "-r", "--cached", TASKS)
    assert commit(project).returncode == 0


@pytest.mark.parametrize("options", [["--amend"], ["--allow-empty"]])
@pytest.mark.parametrize("install", [with_plain_hook, with_pre_commit])
def test_a_commit_of_no_change_passes(project, install, options):
    plans.oh_my_link(project, sound=False)
    install(project)
    passed = commit(project, options=options)
    assert passed.returncode == 0 and WARNING in passed.stdout


@pytest.mark.parametrize("manager", [[sys.executable, "-m", "pre_commit"], ["prek"]])
def test_a_manager_s_named_files_count_as_the_change(project, manager, tmp_path, monkeypatch):
    if not shutil.which(manager[0]):
        pytest.skip(f"{manager[0]} is not on PATH")
    monkeypatch.setenv("PREK_HOME", str(tmp_path / "prek"))
    path = plans.oh_my_link(project, sound=False)
    project.touch("README.md", "-notes.md")
    with_pre_commit(project)
    assert call(project, *manager, "run", "--files", "README.md").returncode == 0
    assert call(project, *manager, "run", "--files", path).returncode == 1
    assert "[CONFLICT]" in call(project, *manager, "run", "--all-files").stdout


@pytest.mark.parametrize("options", [[], ["--no-commit"]])
def test_a_merge_is_not_blamed_for_a_plan_that_it_brings_in(project, options):
    project.commit()
    project.git("switch", "-c", "old")
    plans.oh_my_link(project, sound=False)
    project.commit()
    project.git("switch", "main")
    project.touch("README.md")
    with_plain_hook(project)
    shutil.copy(
        project.root / ".git/hooks/pre-commit", project.root / ".git/hooks/pre-merge-commit"
    )
    done = call(project, "git", "merge", "--no-edit", *options, "old")
    done = commit(project) if options else done
    assert done.returncode == 0 and WARNING in done.stdout


def test_a_filtered_plan_is_read_from_the_disk_and_the_filter_is_not_run(project, tmp_path):
    project.write(".gitattributes", "*.json filter=hide\n")
    project.commit()
    project.git("config", "filter.hide.clean", "base64")
    plans.oh_my_link(project, sound=True)
    project.git("add", "-A")
    for key in ("filter.hide.clean", "filter.hide.smudge", "core.fsmonitor"):
        project.git("config", key, f"touch '{tmp_path}/ran'; cat")
    assert project.run("hook").returncode == 0
    assert not (tmp_path / "ran").exists()


def test_the_warning_is_one_line(project):
    plans.oh_my_link(project, sound=False)
    (line,) = staged_hook(project, "README.md").stdout.splitlines()
    assert line == f"warning: {TASKS} {WARNING}; see `plangate check --stage running`"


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
    path = "apps/web/" + plans.oh_my_link(Workspace(project.root / "apps/web"), sound=False)
    project.touch(CLAIMED)
    with_plain_hook(project, arguments)
    if linked:
        project.git("worktree", "add", str(tmp_path / "linked"))
        project = Workspace(tmp_path / "linked")
    project.write(CLAIMED, "outside")
    assert commit(project, options=["-a"]).returncode == 0
    project.write(path, project.read(path) + "\n")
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
    plans.spec_kit(Workspace(project.root / ".cursor"), sound=False)
    project.git("add", "-A")
    assert project.run("hook").returncode == 0


def test_a_bad_configuration_further_down_names_its_project(project):
    Workspace(project.root / "web").task("a")
    done = staged_hook(project, "web/README.md")
    assert (done.returncode, done.stdout) == (0, "")
    project.write("web/.plangate/config.toml", "[")
    project.git("add", "-A")
    done = project.run("hook")
    assert done.returncode == 2 and "in web: .plangate/config.toml" in done.stderr


def test_the_first_commit_of_a_repository(project):
    project.git("init", "-q")
    plans.oh_my_link(project, sound=False)
    project.touch("README.md")
    project.git("add", "README.md")
    assert project.run("hook").returncode == 0


MOVES = [
    (plans.gsd, ".planning/phases", ".planning/milestones/v1.0-phases"),
    (plans.gsd, ".planning/phases/01-start", ".planning/phases/01-routes"),
    (plans.spec_kit, "specs/001-routes", "specs/002-paths"),
    (plans.oh_my_link, ".oh-my-link", "apps/web/.oh-my-link"),
    (plans.task_master, ".taskmaster", "apps/web/.taskmaster"),
]


def move(project, source, target):
    (project.root / target).parent.mkdir(parents=True, exist_ok=True)
    project.git("mv", source, target)


@pytest.mark.parametrize(("write", "source", "target"), MOVES)
def test_an_old_blocked_plan_may_be_moved(project, write, source, target):
    write(project, sound=False)
    project.commit()
    move(project, source, target)
    done = project.run("hook")
    assert done.returncode == 0
    assert WARNING in done.stdout


@pytest.mark.parametrize(("write", "source", "target"), MOVES)
def test_a_copy_of_a_blocked_plan_is_refused(project, write, source, target):
    write(project, sound=False)
    project.commit()
    shutil.copytree(project.root / source, project.root / target)
    project.git("add", "-A")
    assert project.run("hook").returncode == 1


@pytest.mark.parametrize(("write", "source", "target"), MOVES)
def test_a_plan_that_is_broken_as_it_is_moved_is_refused(project, write, source, target):
    write(project, sound=True)
    project.commit()
    write(project, sound=False)
    project.git("add", "-A")
    move(project, source, target)
    assert project.run("hook").returncode == 1


def test_a_blocked_draft_that_is_moved_in_among_the_plans_is_refused(project):
    plans.spec_kit(project, sound=False)
    (project.root / "specs").rename(project.root / "drafts")
    project.commit()
    move(project, "drafts", "specs")
    assert project.run("hook").returncode == 1


def test_the_encoding_of_a_task_is_judged_as_it_is_staged(project):
    project.commit()
    file = project.task("a")
    plain = file.read_bytes()
    file.write_bytes(b"\xef\xbb\xbf" + plain)
    project.git("add", "-A")
    file.write_bytes(plain)
    assert "host-incompatible" in project.run("hook", "--strict").stdout


RIVALS = "## Task 1: Add\nFiles: a.py\n\n## Task 2: Mend\nFiles: a.py\nDepends on: none\n"


@pytest.mark.parametrize(
    ("path", "text", "status"),
    [
        ("PLAN.md", RIVALS, 1),
        ("notes/plan.md", RIVALS, 1),
        ("PLAN.md", RIVALS.replace("none", "1"), 0),
        ("PLAN.md", "# Ideas\n", 0),
        ("specs/001-routes/plan.md", RIVALS, 0),
    ],
)
def test_a_changed_plan_md_is_checked_unnamed(project, path, text, status):
    project.commit()
    project.write(path, text)
    project.git("add", "-A")
    assert project.run("hook").returncode == status


@pytest.mark.parametrize("target", ["docs/plans/routes.md", "old/PLAN.md"])
def test_an_old_blocked_plan_md_may_be_moved(project, target):
    project.write("PLAN.md", RIVALS)
    project.commit()
    move(project, "PLAN.md", target)
    assert project.run("hook").returncode == 0
