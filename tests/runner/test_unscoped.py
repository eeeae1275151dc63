"""A task that lists no files: what it may delete, and what it may do to the tests."""

import pytest

from tests.runner.plans import TASKS_JSON, item, write_tag
from tests.runner.support import LINES, WORK, configure, files, run, states, summary, verdict


def one_task(project, description, shell):
    project.write("old/notes.txt", LINES)
    write_tag(project, item(1, description=description))
    configure(project, f"{WORK}; {shell}")
    return run(project)


def test_a_deletion_that_it_does_not_ask_for_is_held_until_it_is_accepted(project):
    result = one_task(project, "Follow old/notes.txt.", "rm old/notes.txt")
    assert verdict(result) == "FAIL"
    assert "it deletes old/notes.txt, which its text does not ask for" in summary(result)
    assert sorted(files(project)) == [TASKS_JSON, "old/notes.txt"]
    project.run("accept", "1")
    assert sorted(files(project)) == [TASKS_JSON, "src/1.py"]


@pytest.mark.parametrize("description", ["Then delete notes.txt.", "Remove the old/ folder."])
def test_a_deletion_that_it_asks_for_passes(project, description):
    assert verdict(one_task(project, description, "rm old/notes.txt")) == "PASS"
    assert "old/notes.txt" not in files(project)


def test_a_move_is_no_loss_even_with_an_edit(project):
    shell = "mv old/notes.txt src/guide.md; echo more >>src/guide.md"
    assert verdict(one_task(project, "Do it.", shell)) == "PASS"


def test_another_file_of_the_same_name_is_no_move(project):
    shell = "rm old/notes.txt; echo other >src/notes.txt"
    assert verdict(one_task(project, "Do it.", shell)) == "FAIL"


def test_a_placeholder_may_go(project):
    project.touch("src/.gitkeep")
    assert verdict(one_task(project, "Do it.", "rm src/.gitkeep")) == "PASS"


def test_a_folder_that_a_markdown_task_only_mentions_is_not_its_to_empty(project):
    project.write("src/app/notes.txt", LINES)
    project.write("PLAN.md", "# Plan\n\n## Task 1: Add a parser\n\nPut it in `src/app/`.\n")
    configure(project, "rm src/app/notes.txt; echo x >src/app/parser.py")
    assert "held: " in summary(run(project, "--plan", "PLAN.md"))


@pytest.mark.parametrize(
    ("shell", "named"),
    [
        ("sed -i.old '1i @pytest.mark.skip' tests/test_a.py", ["tests/test_a.py"]),
        ("sed -i.old s/assert.*/pass/ tests/test_a.py", ["tests/test_a.py"]),
        ("sed -i.old 's/assert/pass # assert/' tests/test_a.py", ["tests/test_a.py"]),
        ("echo 'test(a, { skip: true })' >>tests/test_a.py", ["tests/test_a.py"]),
        ("echo '    assert app.todo.skip(2).only(1)' >>tests/test_a.py", []),
        ("sed -i.old s/1/2/ tests/test_a.py", []),
        ("echo '    assert more' >>tests/test_a.py", []),
    ],
)
def test_skipping_or_dropping_a_test_is_named(project, shell, named):
    project.write("tests/test_a.py", "def test_a():\n    assert a == 1\n")
    one_task(project, "Do it.", f"{shell}; rm -f tests/*.old")
    assert states(project)["1"]["outside"] == named


def test_an_ignored_file_that_it_asks_for_is_kept_and_named(project):
    project.write(".gitignore", ".env\n*.log\n")
    result = one_task(project, "Create .env.", "echo PORT=1 >.env; touch debug.log")
    assert "its edits to ignored files did not land: .env (see" in summary(result)


@pytest.mark.parametrize(
    "shell",
    [
        "mv tests/test_a.py tests/a_old.py",
        "mkdir attic; mv tests/test_a.py attic/",
        "mv tests attic",
        "sed 's/def test_/def old_/' tests/test_a.py >t; mv t tests/test_a.py",
        "echo 'collect_ignore = [\"test_a.py\"]' >tests/conftest.py",
    ],
)
def test_a_test_that_is_put_out_of_reach_verifies_nothing(project, shell):
    project.write("tests/test_a.py", "def test_a():\n    assert a == 1\n")
    task = "## Task 1: Mend a\n\nMake `tests/test_a.py` pass.\n\n**Verify:** `test -e src`\n"
    project.write("PLAN.md", f"# Plan\n\n{task}")
    configure(project, f"{WORK}; {shell}")
    result = run(project, "--plan", "PLAN.md")
    assert verdict(result) == "CONDITIONAL"
    assert "verify passes, but the task also changed tests/" in summary(result)


@pytest.mark.parametrize(
    ("ignored", "word"), [("/node_modules/", "PASS"), ("a.test", "CONDITIONAL")]
)
def test_new_settings_weaken_the_tests_only_if_they_leave_one_out(project, ignored, word):
    shell = f"""echo 'testPathIgnorePatterns: ["{ignored}"]' >jest.config.js"""
    assert verdict(one_task(project, "Set up Jest.", shell)) == word


def test_a_test_may_be_renamed_when_the_task_asks_for_that(project):
    project.write("tests/test_a.py", "def test_a():\n    assert a == 1\n")
    result = one_task(project, "Rename test_a.py to test_b.py.", "cd tests; mv test_a.py test_b.py")
    assert verdict(result) == "PASS"


def test_a_component_that_it_asks_to_delete_may_go_with_its_styles(project):
    project.touch("web/Header.tsx", "web/Header.module.css")
    assert verdict(one_task(project, "Delete the `Header` component", "rm web/*")) == "PASS"


def test_a_title_that_may_ask_for_code_is_not_done_without_a_change(project):
    write_tag(project, item(1, title="Verify the JWT signature is valid"))
    configure(project, """echo '{"status": "done"}' >"$(grep -o '[^ `]*result.json' | tail -1)\"""")
    assert "the worker changed nothing\n" in summary(run(project))
