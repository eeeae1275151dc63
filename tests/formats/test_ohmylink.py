"""Oh-My-Link tasks, fields and files that would be passed over."""

import pytest

from tests.formats.gsd_plans import marked

TASKS = ".oh-my-link/tasks"


@pytest.mark.parametrize(("key", "value"), [("blockedBy", ["c"]), ("files", ["src/other.py"])])
def test_a_second_list_that_adds_something_warns(project, key, value):
    project.task("a")
    project.task("b", depends_on=["a"], **{key: value})
    (finding,) = project.check().findings
    assert (marked(project, finding), finding.blocks) == (f'"{key}"', False)


def test_a_second_list_that_adds_nothing_is_harmless(project):
    project.task("a")
    project.task("b", depends_on=["a"], dependencies=["a"])
    assert project.rules() == []


@pytest.mark.parametrize("name", ["b.yaml", "b.JSON.txt"])
def test_a_task_in_another_kind_of_file_warns(project, name):
    project.task("a")
    project.write(f"{TASKS}/{name}", "link_id: b")
    assert project.rules() == ["host-incompatible"]


def test_a_task_past_the_limit_is_refused(project):
    project.task("a", description="x" * 500_000)
    (finding,) = project.check().findings
    assert finding.message == "a.json has more than 500,000 characters"


def test_with_several_features_and_none_named_an_open_question_in_any_blocks(project):
    project.task("a")
    table = "| ID | Question | Decision |\n| --- | --- | --- |\n| D1 | Which store? | {} |\n"
    project.write(".oh-my-link/history/cart/CONTEXT.md", table.format("SQLite"))
    project.write(".oh-my-link/history/login/CONTEXT.md", table.format("TBD"))
    assert project.rules() == ["open-question"]
    project.write(".oh-my-link/plans/plan.md", "# Plan: cart\n")
    assert project.rules() == []


def test_an_id_that_repeats_the_files_folder_differs_from_its_name(project):
    project.task("a", link_id="tasks/a")
    assert project.rules() == ["id-file-mismatch"]
