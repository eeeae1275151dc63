"""`check --base`, in real repositories that hold an old BLOCKED plan."""

import json
import os

import jsonschema
import pytest

from tests.hooks_and_ci import plans
from tests.support import ROOT, TASKS, Workspace

OLD = "specs/001-routes/tasks.md"


@pytest.fixture
def branch(project) -> Workspace:
    plans.spec_kit(project, sound=False)
    project.commit()
    project.git("switch", "-c", "work")
    return project


def checked(project, *arguments) -> list[str]:
    done = project.run("check", "--base", "main", "--format", "json", *arguments)
    return [plan["name"] or plan["path"] for plan in json.loads(done.stdout)["plans"]]


def test_with_no_plan_changed_nothing_passes_and_that_is_said(branch):
    branch.touch(plans.CLAIMED)
    done = branch.run("check", "--base", "main")
    assert done.returncode == 0
    assert "PASS" not in done.stdout
    assert done.stdout.endswith("1 plan with no change since the base. No plan has changed.\n")


@pytest.mark.parametrize("path", [(), (".",)])
def test_a_project_whose_last_plan_is_gone_fails_no_job(branch, path):
    branch.git("rm", "-rq", "specs")
    done = branch.run("check", "--base", "main", *path)
    assert (done.returncode, done.stdout) == (0, "VALIDATION: NO PLAN CHECKED\n")


@pytest.mark.parametrize("arguments", [("main", "specs"), ("main", "docs"), ("mian",)])
def test_with_no_plan_a_wrong_path_or_base_is_still_an_error(branch, arguments):
    branch.git("rm", "-rq", "specs")
    branch.touch("docs/index.md")
    assert branch.run("check", "--base", *arguments).returncode == 2


@pytest.mark.parametrize("path", ["PLAN.md", f"{TASKS}/a.yaml", f"{TASKS}/login/a.json"])
def test_what_only_looks_like_a_plan_is_still_an_error(branch, path):
    branch.git("rm", "-rq", "specs")
    branch.write(path, "# Plan\n\n### Add login\n")
    assert branch.run("check", "--base", "main").returncode == 2


def test_the_json_report_names_what_was_left_out(branch):
    report = json.loads(branch.run("check", "--base", "main", "--format", "json").stdout)
    jsonschema.validate(report, json.loads((ROOT / "schemas/report.schema.json").read_text()))
    assert report["unchanged"] == [OLD]


@pytest.mark.parametrize("state", ["untracked", "ignored", "staged", "committed"])
def test_a_new_plan_is_checked_alone(branch, state):
    plans.oh_my_link(branch, sound=True)
    if state == "ignored":
        branch.write(".gitignore", ".oh-my-link/\n")
    if state == "staged":
        branch.git("add", "-A")
    if state == "committed":
        branch.commit()
    assert checked(branch) == [TASKS]


def test_an_uncommitted_edit_to_the_old_plan_brings_it_back(branch):
    branch.write(OLD, branch.read(OLD) + "\nA note.\n")
    assert branch.run("check", "--base", "main").returncode == 1


def test_line_ends_are_no_change(branch):
    branch.write(OLD, branch.read(OLD).replace("\n", "\r\n"))
    assert checked(branch) == []


def test_a_deleted_task_is_a_change(project):
    plans.oh_my_link(project, sound=True)
    project.commit()
    (project.root / TASKS / "b.json").unlink()
    assert checked(project) == [TASKS]


def test_what_the_base_has_done_since_the_branch_left_is_no_change(branch):
    branch.git("switch", "main")
    plans.spec_kit(branch, sound=True)
    branch.commit()
    branch.git("switch", "work")
    assert checked(branch) == []


def test_a_changed_configuration_brings_back_only_the_plans_that_it_blocks(project):
    plans.spec_kit(project, sound=False)
    project.task("a", file_scope=["absent.py"])
    project.commit()
    project.config('[rules]\nunknown-path = "error"\n')
    assert checked(project) == [TASKS]


def test_of_the_plans_in_one_file_only_the_changed_one_counts(project):
    path = plans.task_master(project, sound=False)
    project.commit()
    tags = json.loads(project.read(path))
    project.write(path, json.dumps(tags | {"next": tags["master"]}))
    assert checked(project) == ["next"]


def test_a_package_of_a_monorepo(project):
    package = Workspace(project.root / "apps/my web")
    plans.spec_kit(package, sound=False)
    project.commit()
    plans.oh_my_link(package, sound=True)
    assert checked(project, "apps/my web") == [TASKS]


@pytest.mark.parametrize("base", ["mian", "", "--output=x", "0" * 40, "main:specs"])
def test_a_bad_base_is_an_error(branch, base):
    done = branch.run("check", f"--base={base}")
    assert (done.returncode, "is not a commit" in done.stderr) == (2, True)


def test_a_shallow_clone_is_told_to_fetch(branch, tmp_path):
    branch.commit("More")
    clone = Workspace(tmp_path / "clone")
    clone.git("clone", "--depth=1", "--no-single-branch", branch.root.as_uri(), ".")
    done = clone.run("check", "--base", "origin/main")
    assert (done.returncode, "fetch-depth: 0" in done.stderr) == (2, True)


def test_outside_a_repository_it_is_an_error(project):
    project.task("a")
    assert "needs a git repository" in project.run("check", "--base", "main").stderr


def test_no_program_that_the_repository_names_is_run(branch, tmp_path):
    branch.write(".gitattributes", "* filter=x diff=x\n")
    for key in ("filter.x.clean", "diff.x.textconv", "diff.external", "core.fsmonitor"):
        branch.git("config", key, f"touch '{tmp_path}/ran'; cat")
    os.utime(branch.root / OLD, (0, 0))
    assert checked(branch) == []
    assert not (tmp_path / "ran").exists()


def test_a_partial_clone_fetches_nothing(branch, tmp_path):
    branch.config("# one\n")
    branch.commit()
    branch.config("# two\n")
    branch.commit()
    branch.git("config", "uploadpack.allowFilter", "true")
    clone = Workspace(tmp_path / "clone")
    clone.git("clone", "--filter=blob:none", branch.root.as_uri(), ".")
    clone.git("config", "remote.origin.uploadpack", f"touch '{tmp_path}/ran'; git-upload-pack")
    assert "git cat-file failed" in clone.run("check", "--base", "HEAD~").stderr
    assert not (tmp_path / "ran").exists()
