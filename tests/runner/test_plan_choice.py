"""Which plan a command takes, and what the journal knows of a plan that was edited or renamed."""

import re

import pytest

from tests.runner.support import configure, diff, files, run, states, trace, verdict

PLAN = "## Task 1: Add the pasrer\nFiles: src/1.py\n\n## Task 2: Add paging\nFiles: src/2.py\n"


@pytest.fixture
def ran(project):
    project.write("PLAN.md", PLAN)
    configure(project)
    project.commit()
    assert verdict(run(project, "--plan", "PLAN.md")) == "PASS"
    return project


@pytest.mark.parametrize("other", ["", ".kiro/specs/shop/tasks.md", "docs/plans/old.md"])
def test_the_other_commands_take_a_named_plan_that_was_run_last(ran, other):
    if other:
        ran.write(other, "- [ ] 1. Shop\n- [ ] 2. Orders\n")
    assert ran.run("status").stdout.startswith("PLAN.md: 2 done")
    assert "src/2.py" in diff(ran, "2")
    assert ran.run("undo", "2").returncode == 0
    assert "src/2.py" not in files(ran)


def test_run_resumes_a_named_plan(ran):
    ran.run("undo", "2")
    assert verdict(run(ran)) == "PASS"
    assert trace(ran) == ["1", "2", "2"]


def test_a_named_plan_that_is_gone_is_not_taken(ran):
    (ran.root / "PLAN.md").unlink()
    assert "no plan found" in ran.run("status").stderr


@pytest.mark.parametrize("names", ["a", "ab"])
@pytest.mark.parametrize("command", [["status"], ["run", "--mode", "parallel"]])
def test_old_plans_are_never_taken_unnamed(project, names, command):
    for name in names:
        project.write(f"docs/plans/{name}.md", PLAN)
    configure(project)
    project.commit()
    result = project.run(*command)
    assert (result.returncode, trace(project)) == (2, [])
    assert "may be finished: docs/plans/a.md" in result.stderr


@pytest.mark.parametrize("title", ["Add the parser", "Add the pasrer and its error messages"])
def test_a_done_task_whose_title_was_mended_can_be_undone(ran, title):
    ran.write("PLAN.md", PLAN.replace("Add the pasrer", title))
    assert states(ran)["1"]["reason"] == "it was done, and has been edited since"
    assert ran.run("undo", "1").returncode == 0
    assert "src/1.py" not in files(ran)


def test_undo_takes_out_its_work_from_before_the_title_was_mended_too(ran):
    ran.write("PLAN.md", PLAN.replace("pasrer", "parser"))
    assert verdict(run(ran)) == "PASS"
    ran.run("undo", "1")
    assert "src/1.py" not in files(ran)


def test_another_task_with_the_same_id_names_the_earlier_one(ran):
    ran.write("PLAN.md", PLAN.replace("Add the pasrer", "Send invoices"))
    assert '"Add the pasrer", was done' in states(ran)["1"]["reason"]
    assert "its title back: Add the pasrer" in ran.run("undo", "1").stderr


def test_a_renamed_plan_says_how_to_keep_its_progress(ran):
    ran.git("mv", "PLAN.md", "NEW.md")
    assert "were run as PLAN.md" in run(ran, "--plan", "NEW.md", "--dry-run").stdout
    said = ran.run("status", "--plan", "NEW.md").stdout
    old, new = re.search(r"rename (\S+) to (\S+)\.", said).groups()
    (ran.root / old).rename(ran.root / new)
    assert ran.run("status", "--plan", "NEW.md").stdout.startswith("NEW.md: 2 done")


def test_a_plans_path_in_place_of_an_id_says_how_to_name_the_plan(ran):
    assert "`--plan PLAN.md`" in ran.run("diff", "PLAN.md").stderr
