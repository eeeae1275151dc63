"""Runs of Markdown plans, with ticks and with only the journal."""

import json

import pytest

from tests.runner.support import NOTE, WORK, configure, each, run, summary, trace, verdict

SPEC = ".kiro/specs/shop/tasks.md"
KIRO = "\ufeff- [ ] 1. Shop\r\n  - [ ] 1.1 Search\r\n  - [ ] 1.2 Paging\r\n- [ ] 2. Orders\r\n"
PLAIN = """\
## Task 1: Search
Files: src/1.py
Verify: `test -f src/1.py`

## Task 2: Paging
Files: src/2.py
"""


def test_a_group_is_ticked_with_its_last_task_and_no_other_byte_changes(project):
    file = project.write(SPEC, KIRO.encode())
    configure(project, each(**{"1.2": "exit 1"}), retries=0)
    assert verdict(run(project)) == "FAIL"
    assert file.read_bytes() == KIRO.replace("[ ] 1.1", "[x] 1.1").encode()
    configure(project)
    assert verdict(run(project)) == "PASS"
    assert file.read_bytes() == KIRO.replace("[ ]", "[x]").encode()


def test_the_brief_has_the_group_and_the_documents(project):
    project.write(SPEC, KIRO)
    project.write(".kiro/specs/shop/design.md", "# Design")
    configure(project, NOTE)
    shown = run(project, "--dry-run").stdout
    assert "It is part of 1: Shop" in shown
    assert ".kiro/specs/shop/design.md" in shown


def test_only_the_journal_records_a_task_with_no_box(project):
    project.write("PLAN.md", PLAIN)
    configure(project, each(**{"2": "exit 1"}), retries=0)
    assert verdict(run(project, "--plan", "PLAN.md")) == "FAIL"
    report = json.loads(project.run("waves", "PLAN.md", "--format", "json").stdout)
    assert report["plans"][0]["waves"] == [["2"]]
    configure(project)
    assert verdict(run(project, "--plan", "PLAN.md")) == "PASS"
    assert trace(project) == ["1", "2", "2"]
    assert project.read("PLAN.md") == PLAIN


def test_the_brief_has_the_title_once(project):
    project.write("PLAN.md", PLAIN)
    configure(project)
    assert run(project, "--plan", "PLAN.md", "--dry-run").stdout.count("Task 1: Search") == 1


def test_a_step_that_only_checks_says_that_it_changed_nothing(project):
    project.write("PLAN.md", "## Task 1: Verify the build\nFiles: none\nVerify: `true`\n")
    configure(project, "true")
    result = run(project, "--plan", "PLAN.md")
    assert verdict(result) == "PASS"
    assert "it changed nothing" in result.stdout


def test_a_check_that_passed_before_proves_no_work_on_listed_files(project):
    project.write("PLAN.md", "## Task 1: Check passwords\nFiles: src/c.py\nVerify: `true`\n")
    configure(project, "true")
    assert verdict(run(project, "--plan", "PLAN.md")) == "FAIL"


def deletes_settings(project, rest):
    project.write("conf/user.cfg", "mine")
    project.write("PLAN.md", f"## Task 1: Search\nFiles: src/1.py{rest}\n")
    configure(project, f"{WORK}; rm conf/user.cfg")
    return run(project, "--plan", "PLAN.md")


@pytest.mark.parametrize(
    "rest",
    ["\n\nThe settings matter.\n\n- conf/user.cfg", "\n\n**Config:**\n- conf/"],
)
def test_deleting_a_guessed_file_is_held_until_it_is_accepted(project, rest):
    result = deletes_settings(project, rest)
    assert "it deletes conf/user.cfg, which its text does not ask for" in summary(result)
    assert project.read("conf/user.cfg") == "mine"
    project.run("accept", "1")
    assert not (project.root / "conf/user.cfg").exists()


@pytest.mark.parametrize(
    "rest",
    [
        ", conf/user.cfg",
        ", conf/\n\nAlso:\n- conf/user.cfg",
        "\n\nAlso delete:\n- conf/user.cfg",
        "\n- `conf/user.cfg` (delete if needed)",
    ],
)
def test_a_file_may_be_deleted_if_it_is_stated_or_its_removal_is_asked_for(project, rest):
    assert verdict(deletes_settings(project, rest)) == "PASS"
