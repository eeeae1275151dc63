import os

import pytest

import plangate
from tests.support import TASKS


@pytest.mark.posix
def test_a_link_into_a_plan_finds_its_project(project, tmp_path_factory):
    project.task("a")
    link = tmp_path_factory.mktemp("elsewhere") / "tasks"
    os.symlink(project.root / TASKS, link)
    assert plangate.check(link).plans[0].waves == [["a"]]


@pytest.mark.parametrize("folder", [".oh-my-link/plans", ".plangate"])
@pytest.mark.posix
def test_a_folder_that_cannot_be_listed_is_an_error(project, folder):
    project.task("a")
    os.symlink(os.path.basename(folder), project.root / folder)
    with pytest.raises(plangate.UserError, match=f"{folder} cannot be read"):
        project.check()


@pytest.mark.posix
def test_trouble_in_another_feature_s_history_is_not_ours(project):
    project.task("a")
    project.touch(".oh-my-link/history/keep")
    os.symlink("loop", project.root / ".oh-my-link/history/loop")
    assert project.rules() == []


def test_an_empty_tasks_folder_is_named(project):
    project.touch(f"{TASKS}/a.yaml")
    assert f"{TASKS} holds no task" in project.run().stderr


def test_an_empty_feature_only_warns_beside_an_old_plan(project):
    project.touch("specs/001-cart/tasks.md")
    project.write("docs/superpowers/plans/cart.md", "### Task 1: Add the cart\n")
    report = project.check()
    assert [finding.severity for finding in report.findings] == ["warning"]
    assert "PASS" not in project.run().stdout
