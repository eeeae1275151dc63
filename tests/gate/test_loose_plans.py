"""Plans such as PLAN.md, which lie in no tool's folder, and the commands that reports offer."""

import json
import os
import re
import shlex

import pytest

from tests.support import FIXTURES

SOUND = "## Task 1\nFiles: a.py\n## Task 2\nFiles: a.py\n"
RIVALS = SOUND + "Depends on: none\n"


def offered(output: str, command: str) -> list[str]:
    """The arguments of the first such command in an output."""
    return shlex.split(re.search(rf"`plangate ({command}[^`]*)`", output)[1])


@pytest.mark.parametrize("base", [[], ["--base", "HEAD"]])
def test_old_plans_do_not_hide_a_new_one_at_the_root(project, base):
    project.write("docs/plans/old.md", SOUND)
    project.commit()
    project.write("PLAN.md", RIVALS)
    assert project.run("check", *base).returncode == 1


def test_platforms_do_not_hide_a_plan_at_the_root(project):
    project.copy(FIXTURES / "fullstack")
    project.commit()
    project.write("PLAN.md", RIVALS)
    assert "file-conflict" in project.rules()


def test_the_plan_of_the_working_folder_is_checked(project):
    project.commit()
    project.write("PLAN.md", SOUND)
    project.write("web/PLAN.md", RIVALS)
    assert project.run("check", cwd=project.root / "web").returncode == 1


def test_the_plan_of_a_named_folder_is_checked(project):
    project.write("web/PLAN.md", RIVALS)
    project.commit()
    assert project.run("check", "web").returncode == 1


def test_the_commit_hook_reports_a_plan_once(project):
    project.commit()
    project.write("PLAN.md", RIVALS)
    project.git("add", "-A")
    assert project.run("hook").stdout.count("(file-conflict)") == 1


def test_renaming_a_plan_is_no_change(project):
    project.write("login-plan.md", RIVALS)
    project.commit()
    project.git("mv", "login-plan.md", "old-plan.md")
    assert project.run("hook").returncode == 0


def test_fix_does_not_call_an_unchecked_plan_ready(project):
    project.write("PLAN.md", RIVALS)
    project.commit()
    assert project.run("fix").stderr.startswith("Not checked: 1 old plan")


def test_the_commit_hooks_command_shows_the_plan_after_the_commit(project):
    project.write("PLAN.md", RIVALS)
    project.commit()
    project.write("docs/plans/old.md", RIVALS)
    project.git("rm", "-q", "PLAN.md")
    project.git("add", "-A")
    warning = project.run("hook").stdout
    project.commit()
    assert project.run(*offered(warning, "check")).returncode == 1


def test_the_agent_hooks_command_checks_the_plan_that_was_written(project):
    project.task("a")
    written = project.write("notes/login-plan.md", RIVALS)
    event = {
        "hook_event_name": "PostToolUse",
        "cwd": str(project.root),
        "tool_input": {"file_path": str(written)},
    }
    advice = project.run("agent-hook", input=json.dumps(event)).stderr
    assert project.run(*offered(advice, "check")).returncode == 1


def test_the_offered_fix_is_for_the_project_that_was_checked(project):
    project.task("a")
    for file in (FIXTURES / "blocked/.oh-my-link/tasks").iterdir():
        project.write(f"web/.oh-my-link/tasks/{file.name}", file.read_bytes())
    report = project.run("check", "web").stdout
    assert "task-02.json" in project.run(*offered(report, "fix")).stdout


@pytest.mark.skipif(os.name != "posix", reason="a run needs POSIX")
def test_a_finished_run_does_not_hide_the_next_plan(project):
    run = "run", "--mode", "sequential", "--worker", "echo done >> a.py"
    project.commit()
    project.write("PLAN.md", SOUND)
    assert project.run(*run).returncode == 0
    project.write("next-plan.md", RIVALS)
    assert "next-plan.md:" in project.run(*run).stdout
