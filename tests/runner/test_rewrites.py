"""Taking a change out after a check has rewritten it, or when another task made part of it too."""

import os
import signal
import sysconfig
import venv

import pytest

from tests.runner.support import (
    CHECKOUT,
    LINES,
    MEET,
    WORK,
    after,
    background,
    configure,
    diff,
    each,
    files,
    run,
    say,
    summary,
    trace,
    verdict,
    wait_for,
    workspaces,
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
    assert "notes.txt were rewritten" in notes.run("undo", "a").stdout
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


@pytest.mark.parametrize("isolation", ["workspace", "none"])
def test_words_written_during_another_tasks_check_are_the_users(notes, isolation):
    notes.task("a", file_scope=["notes.txt"])
    notes.task("b", depends_on=["a"], verify=sed("s/x=1/mine/", f"{CHECKOUT}/notes.txt"))
    configure(notes, each(a=sed("s/line 1/x=1/")), isolation=isolation)
    run(notes)
    assert notes.run("undo", "a").returncode == 2
    assert "mine" in notes.read("notes.txt")


def test_a_check_that_formats_and_then_fails_does_not_stop_the_run(notes):
    notes.task("a", file_scope=["notes.txt"], verify=f"{FORMAT}; false")
    configure(notes, sed("s/line 1/x=1/"))
    said = summary(run(notes))
    assert "Stopped" not in said
    assert "notes.txt were rewritten" in said
    assert notes.read("notes.txt") == LINES
    assert "+x = 1" in diff(notes, "a", "--all")


def edited_during_its_check(project, script, ending):
    """A user edits the new file in the checkout, once, while the check runs."""
    edit = f"[ -e $OUT/edited ] || {{ {sed(script, f'{CHECKOUT}/src/a.py')}; {say('edited')}; }}"
    project.task("a", verify=f"test -e src/a.py && {{ {edit}; {ending}; }}")
    configure(project, "mkdir src; printf 'log(a)\\nreturn a+b\\n' >src/a.py")


@pytest.mark.parametrize("script", ["s/b/mine/", "s/a+b/(a + b)/", "s/^log/  log/"])
def test_undo_refuses_to_remove_an_edit_made_during_the_tasks_check(project, script):
    edited_during_its_check(project, script, "true")
    run(project)
    edited = files(project)
    assert project.run("undo", "a").returncode == 2
    assert files(project) == edited


def test_a_failed_fixer_does_not_take_the_users_edit_out(project):
    edited_during_its_check(project, "s/+/ + /", "false --fix")
    assert "its change is still in the checkout" in summary(run(project))
    assert "a + b" in project.read("src/a.py")


def test_an_edit_made_during_the_tasks_check_is_not_committed_as_its_work(project):
    edited_during_its_check(project, "s/+/ + /", "true")
    head = project.commit()
    assert verdict(run(project, "--commit")) == "CONDITIONAL"
    assert project.git("rev-parse", "HEAD") == head


FIX = sed("s/let/const/")


def fixed_by_its_check(project, verify, **settings):
    project.task("a", file_scope=["notes.txt"], verify=verify)
    configure(project, sed("s/line 1/let x/"), **settings)
    return run(project)


@pytest.mark.parametrize("isolation", ["workspace", "none"])
def test_undo_takes_out_lines_that_a_check_fixed(notes, isolation):
    fixed_by_its_check(notes, FIX, isolation=isolation)
    assert "const x" in notes.read("notes.txt")
    notes.run("undo", "a")
    assert notes.read("notes.txt") == LINES


def test_a_check_that_fixes_and_then_fails_is_rolled_back(notes):
    result = fixed_by_its_check(notes, f"{FIX}; pwd; false")
    assert notes.read("notes.txt") == LINES
    assert f"| {notes.root}\n" in summary(result)  # the log is of the check in the checkout
    assert workspaces(notes) == []


def test_a_check_that_fixes_and_is_interrupted_is_rolled_back(notes):
    wait = f"grep -q const notes.txt && [ ! -e $OUT/ready ] && {say('ready')} && sleep 600"
    notes.task("a", file_scope=["notes.txt"], verify=f"sleep 0.1; {FIX}; {wait}")
    configure(notes, sed("s/line 1/let x/"))
    with background(notes, "--mode", "parallel") as runner:
        wait_for(lambda: trace(notes, "ready"))
        runner.send_signal(signal.SIGINT)
        assert "RUN: INCOMPLETE" in runner.communicate()[0]
    assert notes.read("notes.txt") == LINES


def test_the_users_edit_stays_when_a_fix_in_the_same_file_goes(notes):
    edit = sed("s/line 9/line  9/", f"{CHECKOUT}/notes.txt")
    fixed_by_its_check(notes, f"grep -q ' x' notes.txt && {{ {FIX}; {edit}; }}")
    notes.run("undo", "a")
    assert notes.read("notes.txt") == LINES.replace("9", " 9")


FIXER = """import os, sys
text = open("notes.txt").read()
open("notes.txt", "w").write(text.replace("let", "const"))
if os.getcwd() != os.environ["PLANGATE_CHECKOUT"]:
    open(f"{sys.prefix}/installed", "w")  # as pip would
"""


@pytest.mark.parametrize(
    ("is_active", "command"),
    [
        (True, "true && python3 -m fixer"),
        (True, "true && fixer"),
        (False, "true && .venv/bin/python -m fixer"),
        (False, ". .venv/bin/activate && fixer"),
    ],
)
def test_a_fixer_in_the_users_virtual_environment_is_undone(notes, monkeypatch, is_active, command):
    own = notes.root / ".venv"
    venv.create(own, symlinks=True)
    notes.write(f"{sysconfig.get_path('purelib', 'venv', {'base': '.venv'})}/fixer.py", FIXER)
    notes.write(".venv/bin/fixer", f"#!{own}/bin/python\nimport fixer\n").chmod(0o755)
    monkeypatch.delenv("VIRTUAL_ENV", raising=False)
    if is_active:
        monkeypatch.setenv("VIRTUAL_ENV", str(own))
        monkeypatch.setenv("PATH", f"{own}/bin:{os.environ['PATH']}")
    fixed_by_its_check(notes, command)
    assert "const x" in notes.read("notes.txt")
    assert notes.run("undo", "a").returncode == 0
    assert not (own / "installed").exists()


def test_a_fixer_of_uncommitted_files_is_undone(notes):
    notes.commit()
    fixed_by_its_check(notes, f"git diff --quiet notes.txt || {{ {FIX}; }}")
    assert "const x" in notes.read("notes.txt")
    assert notes.run("undo", "a").returncode == 0


@pytest.mark.parametrize(
    ("words", "is_repeated"),
    [("npm install", True), ("npm install -g .", False), ("pip install -e .", False)],
)
def test_a_check_that_installs_outside_its_folder_is_not_repeated(notes, words, is_repeated):
    fixed_by_its_check(notes, f": {words}; {FIX}; pwd >>$OUT/folders")
    assert (set(trace(notes, "folders")) != {str(notes.root)}) == is_repeated


def test_a_fixer_that_setup_installs_is_found(notes):
    notes.write(".gitignore", "tools/\n")
    notes.write("tools/fix", FIX)
    setup = f"cp -R {CHECKOUT}/tools ."
    fixed_by_its_check(notes, "true && sh tools/fix", setup=setup)
    assert notes.run("undo", "a").returncode == 0


def test_undo_takes_out_what_a_final_check_fixed(notes):
    notes.task("a", verify=FIX)
    notes.task("b", file_scope=["notes.txt"], depends_on=["a"])
    configure(notes, each(b=sed("s/line 1/let x/")))
    run(notes)
    assert workspaces(notes) == []
    assert notes.run("undo", "b").returncode == 0


def test_a_check_that_rewrites_nothing_runs_only_in_the_checkout(notes):
    fixed_by_its_check(notes, "pwd >>$OUT/folders")
    assert set(trace(notes, "folders")) == {str(notes.root)}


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
