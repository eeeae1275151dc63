"""What a check proves, with real shells and real runners."""

import os
import shutil
import subprocess

import pytest

from plangate.runner.checks import Watch
from plangate.runner.process import Exit

SHELLS = [shell for shell in ("dash", "bash", "sh") if shutil.which(shell)][:2]
PASSING = '<testsuite><testcase name="a"/></testsuite>'
FAILING = '<testsuite><testcase name="a"><failure/></testcase></testsuite>'


def execute(command, folder, shell="sh"):
    arguments = [shell, "-c", command] if isinstance(command, str) else command
    with open(folder / "log", "wb") as log:
        done = subprocess.run(arguments, cwd=folder, stdout=log, stderr=log, timeout=60)
    return done.returncode, (folder / "log").read_text()


def proof(command, folder, shell="sh", **options):
    watch = Watch(command, str(folder), **options)
    status, _ = execute(watch.command, folder, shell)
    return watch.proof(Exit("exited", status), str(folder / "log"))


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    "command",
    [
        "false | tee out",
        "false 2>&1 | tail -5",
        "false|tee out|tail -n 1 >/dev/null",
        "false | /usr/bin/tee out && echo fine",
        "false | grep -v noise",
        "false | grep error | cat",
        "true && A=1 false | sed s/a/b/",
        "false |\n  tee out",
        "false \\\n  | tee out # keep the log",
        "(cd . && false) | tee out",
        "(cd . && false | tee out)",
        "{ true; false; } | tee out",
        "set -e; { false; true; } | tee out",
        "set -e; false | tee out; true",
        "for a in 1; do false; done | tee out",
        "for a in 1; do false | tee out; done",
        "if true; then false | tail; fi",
        "case a in a|b) false | tee out;; esac",
        "f() { false | tee out; }; f",
        "f(\t) { false | tee out; }; f",
        ["bash", "-c", "my-check() { false | tee out; }; my-check; test $? = 0"],
        ["bash", "-c", "function f { false | tee out; }; f"],
        "sh <<EOF | tee out\n# it's | tee\nexit 3\nEOF",
        "sh -c 'false | tee out'",
        ["sh", "-ec", "false | tee out"],
        "echo a | tee no/such/file",
        "sh -c 'echo short; exit 1' | head",
        "exit 3 | tee out",
    ],
)
def test_a_failure_behind_a_viewer_fails(tmp_path, command, shell):
    assert proof(command, tmp_path, shell).result == "failed"


def test_the_status_is_that_of_the_command(tmp_path):
    assert proof("sh -c 'exit 3' | tee out", tmp_path).reason == "exited with status 3"


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    "command",
    [
        "echo a | tee out | tail -1",
        "yes | grep -q y",
        "yes | tee /dev/null | grep -q y",
        "sh -c 'echo usage; exit 2' | grep -q usage",
        "! echo a | grep -q b",
        "false | tee out || true",
        "false | tee out; true",
        "if true | tee out; then echo; fi",
        "echo 'a | tee' \"b | tail\" c\\|tee | cat",
        "echo 'a\\nb' | cat",
        'test "$(false | tail -1)" = "" && echo "$(echo ")" | cat)" `echo a | cat` | cat',
        "echo ${A:-a | b} $((1 | 2)) ${#A} | cat",
        "cat <<'EOF' | tee out\nfalse | tee $x\nEOF\necho after | cat",
        "sh -c 'exit 4'; echo $? | tee out",
        "echo a b | while read x y; do echo $y | cat; done | sort",
        "case tee in cat|tee) echo a;; (tail | head) echo b;; esac | cat",
        "echo done fi } | cat",
        "f(\t) { echo a | tee out; }; f",
        "bash -c 'my-check() { echo a | cat; }; function f { echo b | cat; }; my-check; f'",
        "echo a | head -3",
        "echo fine | grep error | head",
        "sleep 30 >/dev/null 2>&1 & echo started | cat; kill $!",
        "exec 9>lock; echo a >&9 | cat",
        "set -eu; echo a | cat",
        "echo a >| out | cat",
    ],
)
def test_an_honest_command_passes_and_prints_what_it_did(tmp_path, command, shell):
    _, plain = execute(command, tmp_path, shell)
    assert proof(command, tmp_path, shell).result == "passed"
    assert (tmp_path / "log").read_text() == plain


def test_no_bash_is_needed(tmp_path, monkeypatch):
    for program in ("sh", "tee"):
        os.symlink(shutil.which(program), tmp_path / program)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert proof("sh -c 'exit 3' | tee out", tmp_path).reason == "exited with status 3"


@pytest.mark.parametrize("command", ["echo 'a | tee", "( a | tee", "a | | tee"])
def test_a_command_with_bad_syntax_is_left_to_the_shell(tmp_path, command):
    assert Watch(command, str(tmp_path)).command == command


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize(
    "command",
    [
        "yes | head -1",
        "(yes | head -c 3 | cat) >/dev/null 2>&1",
        "python -c 'while True: print(1)' 2>&1 | tee out | head -2",
    ],
)
def test_a_command_cut_off_by_head_proves_nothing(tmp_path, command, shell):
    assert proof(command, tmp_path, shell).result == "nothing"


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("echo '1 failed, 2 passed in 0.1s'", "failed"),
        ("printf '\\033[31m1 failed\\033[0m in 0.1s'", "failed"),
        ("sh fails || true", "failed"),
        ("sed s/exit.1// fails > run-pytest.sh && sh run-pytest.sh", "failed"),
        ("sh fails; echo status $?", "failed"),
        ("sh fails | grep -E 'passed|failed'", "failed"),
        ("sh fails | grep -E 'failed|passed'", "failed"),
        ("sh fails | grep passed", "failed"),
        ("! sh fails", "passed"),
        ("sh fails; test $? -eq 1", "passed"),
        ("sh fails | grep '1 failed'", "passed"),
        ("sh fails || sh -c true", "passed"),
        ("echo 'no tests ran in 0.1s'", "nothing"),
        ("echo '2 skipped in 0.1s'", "nothing"),
        ("echo '2 skipped in 0.1s'; echo '1 passed in 0.1s'", "passed"),
        ("echo 'the import has 3 failed rows and 0 tests'", "passed"),
    ],
)
def test_totals_are_weighed_with_the_status(tmp_path, command, result):
    (tmp_path / "fails").write_text("echo '1 failed, 2 passed in 0.1s'; exit 1")
    assert proof(command, tmp_path).result == result


def test_the_failures_that_a_passing_test_prints_do_not_count(tmp_path):
    (tmp_path / "test_a.py").write_text("def test_a(): print('\\n1 failed in 0.1s')")
    assert proof("python -m pytest -s -p no:cacheprovider", tmp_path).result == "passed"


@pytest.mark.parametrize("path", ["junit.xml", "target/surefire-reports/TEST-a.xml", "ctrf/a.xml"])
def test_a_result_file_in_a_usual_place_counts(tmp_path, path):
    (tmp_path / "run").write_text(f"mkdir -p $(dirname {path}); echo '{FAILING}' > {path}")
    assert proof("sh run", tmp_path).result == "failed"


def test_a_result_file_that_the_command_names_counts(tmp_path):
    (tmp_path / "a b").mkdir()
    assert proof("cd 'a b' && echo '<testsuite/>' > odd.xml", tmp_path).reason == "ran no test"


def test_an_old_result_file_never_counts(tmp_path):
    (tmp_path / "junit.xml").write_text(FAILING)
    assert proof("test -f junit.xml", tmp_path).result == "passed"


def test_a_result_file_that_is_written_again_counts(tmp_path):
    (tmp_path / "junit.xml").write_text(FAILING)
    assert proof(f"echo '{PASSING}' > junit.xml", tmp_path).tests == (1, 0, 0)


def test_a_file_that_may_be_a_neighbours_does_not_count(tmp_path):
    (tmp_path / "run").write_text(f"echo '{FAILING}' > junit.xml")
    assert proof("sh run", tmp_path, alone=False).result == "passed"


def test_a_result_file_that_is_cut_short_proves_nothing(tmp_path):
    assert proof(f"echo '{PASSING[:-5]}' > junit.xml", tmp_path).result == "nothing"


@pytest.mark.parametrize(
    ("command", "result"),
    [
        ("echo '1 failed, 1 passed in 0.1s' > out.log; echo done", "failed"),
        ("echo '2 skipped in 0.1s' > out.txt", "nothing"),
        ("echo '1 passed in 0.1s' >> old.log", "passed"),
        ("test -f old.log", "passed"),
    ],
)
def test_totals_count_where_the_command_saved_them(tmp_path, command, result):
    (tmp_path / "old.log").write_text("1 failed in 0.1s\n")
    assert proof(command, tmp_path).result == result


def test_a_copy_of_the_output_is_not_counted_twice(tmp_path):
    assert proof("echo '2 passed in 0.1s' | tee out.log", tmp_path).tests == (2, 0, 0)
