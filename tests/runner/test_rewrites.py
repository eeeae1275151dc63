"""Taking a change out after a check has rewritten it, or when another task made part of it too."""

import pytest

from tests.runner.support import (
    LINES,
    MEET,
    WORK,
    after,
    configure,
    diff,
    each,
    files,
    run,
    summary,
    verdict,
)


def sed(script, path="notes.txt"):
    return f"sed '{script}' {path} >$OUT/$PLANGATE_ID.new; cat $OUT/$PLANGATE_ID.new >{path}"


FORMAT = sed("s/ *= */ = /")


@pytest.fixture
def notes(project):
    project.write("notes.txt", LINES)
    return project


def test_undo_takes_out_lines_that_the_tasks_check_formatted(notes):
    notes.task("a", file_scope=["notes.txt"], verify=FORMAT)
    configure(notes, sed("s/line 1/x=1/"))
    run(notes)
    rewritten = notes.read("notes.txt")
    notes.write("notes.txt", rewritten.replace("line 9", "mine"))
    assert "notes.txt were reformatted" in notes.run("undo", "a").stdout
    assert notes.read("notes.txt") == LINES.replace("line 9", "mine")
    assert "x = 1" in diff(notes, "a")
    notes.run("accept", "a")
    assert notes.read("notes.txt") == rewritten.replace("line 9", "mine")


def test_what_a_check_formatted_elsewhere_in_the_file_stays(notes):
    spaces = sed("s/ *\\([19]\\)/  \\1/")
    notes.task("a", file_scope=["notes.txt"], verify=f"! grep x= notes.txt || {{ {spaces}; }}")
    configure(notes, sed("s/line 1/x=1/"))
    run(notes)
    notes.run("undo", "a")
    assert notes.read("notes.txt") == LINES.replace("9", " 9")


def test_undo_takes_out_a_new_file_that_a_later_tasks_check_formatted(project):
    project.task("a")
    project.task("b", depends_on=["a"], verify=sed("s/work/  work;/", "src/a.py"))
    configure(project)
    run(project)
    assert project.run("undo", "a").returncode == 0
    assert files(project) == {}


def test_undo_takes_out_two_formatted_tasks_in_one_file(notes):
    notes.task("a", file_scope=["notes.txt"])
    notes.task("b", file_scope=["notes.txt"], depends_on=["a"])
    configure(notes, each(a=sed("s/line 1/x=1/"), b=sed("s/line 2/y=2/")), verify=FORMAT)
    assert verdict(run(notes)) == "PASS"
    assert notes.run("undo", "a").returncode == 0
    assert notes.read("notes.txt") == LINES


def test_words_written_during_another_tasks_check_are_the_users(notes):
    notes.task("a", file_scope=["notes.txt"])
    notes.task("b", depends_on=["a"], verify=sed("s/x=1/mine/"))
    configure(notes, each(a=sed("s/line 1/x=1/")))
    run(notes)
    assert notes.run("undo", "a").returncode == 2
    assert "mine" in notes.read("notes.txt")


def test_a_check_that_formats_and_then_fails_does_not_stop_the_run(notes):
    notes.task("a", file_scope=["notes.txt"], verify=f"{FORMAT}; false")
    configure(notes, sed("s/line 1/x=1/"))
    said = summary(run(notes))
    assert "Stopped" not in said
    assert "notes.txt were reformatted" in said
    assert notes.read("notes.txt") == LINES
    assert "+x = 1" in diff(notes, "a", "--all")


def edited_during_its_check(project, script, ending):
    """The check stands for a user who edits the new file while it runs."""
    project.task("a", verify=f"test -e src/a.py && {{ {sed(script, 'src/a.py')}; {ending}; }}")
    configure(project, "mkdir src; printf 'log(a)\\nreturn a+b\\n' >src/a.py")


@pytest.mark.parametrize("script", ["s/b/mine/", "s/+/-/", "/log/d", "s/a+b/b+a/"])
def test_undo_refuses_to_remove_an_edit_made_during_the_tasks_check(project, script):
    edited_during_its_check(project, script, "true")
    run(project)
    edited = files(project)
    assert project.run("undo", "a").returncode == 2
    assert files(project) == edited


def test_a_failed_fixer_does_not_take_the_users_edit_out(project):
    edited_during_its_check(project, "s/+/-/", "false --fix")
    assert "its change is still in the checkout" in summary(run(project))
    assert "a-b" in project.read("src/a.py")


def test_an_edit_made_during_the_tasks_check_is_not_committed_as_its_work(project):
    edited_during_its_check(project, "s/+/-/", "true")
    head = project.commit()
    assert verdict(run(project, "--commit")) == "CONDITIONAL"
    assert project.git("rev-parse", "HEAD") == head


def test_a_task_is_committed_as_its_check_formatted_it(notes):
    notes.task("a", file_scope=["notes.txt"], verify=FORMAT)
    configure(notes, sed("s/line 1/x=1/"))
    notes.commit()
    assert verdict(run(notes, "--commit")) == "PASS"
    assert notes.git("show", "HEAD:notes.txt").startswith("x = 1")


@pytest.fixture
def twins(notes):
    """Both tasks write "one". Then a writes "five", and b writes "nine"."""
    notes.task("a")
    notes.task("b")
    both = f"{MEET}; {WORK}; {sed('s/1/one/')}"
    workers = each(a=f"{both}; {sed('s/5/five/')}", b=f"{both}; {sed('s/9/nine/')}; {after('a')}")
    configure(notes, workers)
    run(notes, mode="parallel")
    return notes


ONLY = {
    "a": LINES.replace("1", "one").replace("5", "five"),
    "b": LINES.replace("1", "one").replace("9", "nine"),
}


@pytest.mark.parametrize(("first", "second"), ["ab", "ba"])
def test_an_edit_that_two_tasks_made_stays_when_both_changed_more(twins, first, second):
    twins.run("undo", first)
    assert twins.read("notes.txt") == ONLY[second]
    twins.run("undo", second)
    assert twins.read("notes.txt") == LINES
    twins.run("accept", "b")
    assert twins.read("notes.txt") == ONLY["b"]


def test_an_edit_that_two_accepted_tasks_made_stays_until_both_are_undone(twins):
    for command in ("undo a", "undo b", "accept a", "accept b", "undo a"):
        twins.run(*command.split())
    assert twins.read("notes.txt") == ONLY["b"]


def test_a_check_that_formats_the_old_lines_first_costs_no_retry(notes):
    notes.write("notes.txt", "x=1\n")
    notes.task("a", file_scope=["notes.txt"], verify=FORMAT)
    configure(notes, "echo y=2 >>notes.txt")
    assert verdict(run(notes)) == "PASS"
    assert notes.read("notes.txt") == "x = 1\ny = 2\n"
