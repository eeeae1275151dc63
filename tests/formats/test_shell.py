"""A plan's commands, joined into one check and run as the runner would."""

import subprocess
from tempfile import TemporaryDirectory

import pytest

from plangate.formats import shell
from plangate.runner.checks import Watch
from plangate.runner.process import Exit, in_bash

pytestmark = pytest.mark.posix


def result(verify: str) -> str:
    with TemporaryDirectory() as folder, open(f"{folder}/log", "wb") as log:
        watch = Watch(verify, folder, record=f"{folder}/it's a record")
        done = subprocess.run(in_bash(watch.command), cwd=folder, stdout=log, stderr=log)
        return watch.proof(Exit("exited", done.returncode), log.name).result


def passes(*scripts: str, join=shell.all_of) -> bool:
    found = result(join([shell.script(each) for each in scripts]))
    assert found != "nothing"
    return found == "passed"


@pytest.mark.parametrize("others", [(), ("true",), ("false; test $? -eq 1", "true")])
@pytest.mark.parametrize(
    "script",
    [
        "STEP\ntrue",
        "(cd .\n STEP\n true)",
        "{\n STEP\n true\n}",
        "for f in a b; do\n STEP\n true\ndone",
        "if true; then\n STEP | tail -1\n echo 'done'\nfi",
        "STEP\ncat <<END\ntext\nEND",
        "set -e\nSTEP\ntrue",
        "set -u -e\nSTEP\ntrue",
        "set -x\nSTEP\ntrue",
        "set -o pipefail\nSTEP\ntrue",
        "set -u\nfor f in a; do\n STEP\n true\ndone",
        "STEP\ncat <<END\nupdate users\nset name = 1\nEND",
        "for f in a; do\n STEP\n [[ -n $f ]]\ndone",
        "STEP; echo done",
        "STEP && rm -f none; echo done",
        "STEP & wait $!; echo done",
        "STEP\nexit 0",
        "check() {\n STEP\n}\ncheck\necho done",
        "{ echo a; STEP; }; echo done",
        "for f in a; do STEP; echo done; done 2> /dev/null",
        "exec > /dev/null 2>&1\nSTEP\necho done",
        "(STEP\necho done) 2>&1 | tail -1",
        'out=$(STEP)\necho "$out"',
        "STEP && n=$(echo 1)\necho done",
        "bash -c 'STEP; echo done'",
        "[[ -n 'a' ]]\nSTEP | tail -1",
        "set +e\nfalse\nset -e\nSTEP && echo fine\necho done",
        "trap 'echo no' ERR\nSTEP\necho done",
        "if true; then STEP; fi; echo done",
        "case a in a) STEP;; esac; echo done",
        "echo a | while read a; do STEP; echo done; done",
        "echo a | while read a; do STEP || exit 1; done; echo done",
        "STEP;\ntrue",
        "STEP # it's a comment\ntrue",
        'STEP; echo "exit: $?"',
        "STEP\nfalse\ntest $? -eq 1",
        "false\nstatus=$?\nSTEP\ntest $status -eq 1",
        "set -e\nSTEP && echo fine\ntrue",
        "for f in a; do\n STEP && echo fine\n true\ndone",
        "for f in a b; do test $f = b || STEP; done",
        "for f in a; do\n ! { ! STEP; }\n true\ndone",
        "check() {\n STEP\n true\n}\ncheck\ntrue",
        "case a in\n a|b)\n  STEP\n  true\n  ;;\nesac",
        "if false\nthen\n true\nelif true\nthen\n STEP\n true\nfi",
        "x=`echo a\necho b`\nSTEP\ntrue",
        "STEP <<END\ntext\nEND\ntrue",
        "STEP \\\n  argument\ntrue",
        "STEP &&\n  true\ntrue",
        "x=$(true # it's a comment\n)\nSTEP\ntrue",
        'x="$(cat <<END\nit\'s text\nEND\n)"\nSTEP\ntrue',
        "x=$(( (1 << 2) + 1 ))\nSTEP\ntrue",
        'STEP; rc=$?; echo "exit $rc"',
        "STEP\nrc=$?\nprintf '%s' $rc\ntest -n rcs",
        "diff <(echo a | sort) <(echo a)\nSTEP\ntrue",
        "while read a; do STEP; done < <(echo a | sort)\ntrue",
        "time for f in a; do STEP; done\ntrue",
        "[[ a.ts =~ \\.(js|ts)$ ]]\nSTEP\ntrue",
        "STEP 'a > b'; test -n b",
        "STEP\nsh -c 'false; test $? -eq 1'",
        "STEP\n# $? is not used\ntrue",
        "STEP\ntrap 'rc=$?' EXIT\ntrue",
        'STEP\ntest "$(false; echo $?)" = 1',
        "(set +e; false; true)\nSTEP\ntrue",
        'out=$(STEP 2>&1)\necho "$out"\ntest -n out.txt',
        "timeout 60 bash -c 'STEP; echo done'",
        "for f in a b; do test $f = b || STEP; done || exit 1",
        "(STEP; echo a) || { echo no; exit 1; }",
        "(STEP; echo a) || echo FAIL",
        "trap 'kill 99999999' EXIT\nSTEP &\nwait $!\ntrue",
        "printf $'it\\'s'\nSTEP\ntrue",
        "echo a | while read a; do STEP; sleep 0; done\ntrue",
        "! STEP && echo FAIL\ntrue",
        "STEP && echo 'error-handling verified'",
        "STEP && echo 'warning banner shown'\ntrue",
        "STEP || { echo FAIL; echo details; }",
        "STEP && echo fine || echo 'Build failed'",
        "for i in 1 2; do if true; then STEP; break; fi; sleep 0; done\ntrue",
        "[ -d . ] && rm -f none && STEP\ntrue",
        "(STEP)# a comment\ntrue",
        'STEP && echo PASS || echo "FAIL: it is < 4"',
        "! STEP && echo 'FAIL refs remain' || echo OK",
        "STEP || echo FAIL >&2; echo done",
        "STEP || printf 'Missing: %s\\n' a",
        "if STEP; then echo PASS; else echo FAIL; fi",
        "if ! STEP\nthen\n echo -e '❌ none'\nfi",
        'for f in a b; do STEP || echo "$f MISSING"; done',
        'for f in a b; do ! STEP && echo "FAIL $f"; done; echo done',
        "(STEP && echo PASS || echo FAIL) | tail -1",
        "set +e\nSTEP || echo FAIL",
        "[[ -n a ]] && STEP || echo FAIL # it's a comment",
    ],
)
def test_a_script_passes_only_if_each_of_its_lines_does(script, others):
    assert passes(script.replace("STEP", "true"), *others)
    assert not passes(script.replace("STEP", "false"), *others)


@pytest.mark.parametrize(
    "script",
    [
        "false\ntest $? -eq 1",
        "set +e\nfalse\ntrue",
        "false; test $? -eq 1",
        "false\nif [ $? -eq 1 ]; then true; fi",
        "false\ncase $? in 1) true;; *) false;; esac",
        "false\necho $? | grep -q 1",
        "false && exit 1\ntrue",
        "false && { echo wrong; exit 1; }\ntrue",
        "false && wrong=1\ntest -z $wrong",
        "for f in a b; do test $f = b && break; true; done",
        "echo a | grep -c b; true",
        "rm /no/such/file; true",
        "false &\ntrue",
        "{ true && false; } || true\ntrue",
        "if\n false\n false\nthen\n false\nfi\ntrue",
        "while false\ndo\n false\ndone\ntrue",
        "false; true",
        "has() {\n false\n}\n! has\necho done",
        "set -e\n[ -f /no/such/file ] && . /no/such/file\necho done",
        'out=$(ls /no/such/file 2>&1); echo "$out" | grep -q such',
        "n=0; for f in a; do [[ -n $f ]] && ((n++)); done; [[ $n -eq 1 ]]",
        "sleep 9 &\nkill $!\nwait $!\nkill $!\necho done",
        "{ false; echo a; } || echo b",
        "count=$(echo a | grep -c b); test $count -eq 0",
        'hits="$(echo a | grep b)"\ntest -z "$hits"',
        "for f in a; do false && exit 1; done; echo done",
        "if true; then\n false && exit 1\nfi\necho done",
        "n=0; for f in a; do false && n=$((n + 1)); done; test $n -eq 0",
        "bad=0; for f in a; do false && { echo $f; bad=1; }; done; exit $bad",
        "false && (echo wrong; exit 1); echo done",
        "for f in a b; do echo $f | grep b; done | wc -l | grep -q 1",
        "false; rc=$?; echo $rc; test $rc -eq 1",
        "false; rc=$?; echo $rc | grep -q 1",
        "false\nrc=$?\ncase $rc in 1) true;; *) false;; esac",
        "false; rc=$?; (( rc == 1 ))",
        'out=$(ls none 2>&1); echo "$out" 2>&1 | grep -q none',
        'false && echo "FAIL: accepted" || echo "PASS: correctly failed"',
        "[ -d none ] && rm -r none\ntrue",
        'fail() { exit 1; }\nfalse && fail "it is left"\ntrue',
        'false && echo "WARN: it is left"\ntrue',
        'false && bad="$bad yes"\ntest -z "$bad"',
        "echo 99999999 | xargs -r kill\ntrue",
        "rm none &>/dev/null\ntrue",
        "bash -c 'false; echo a' || true",
        "tidy() {\n false\n echo a\n}\ntidy || true",
        "tidy() {\n false\n echo a\n}\ntrap tidy EXIT\ntrue",
        "for i in 1 2; do\n s=$(cat up)\n [ -e up ] && break\n touch up; sleep 0\ndone",
        "n=0\n(( n++ ))\ntrue",
        'mkdir sub\ncd "$_"\ntest -d ../sub',
        "shopt -s nullglob\ndeclare -a names\ntrue",
        "sleep 600 &\nkill %1\nwait",
        'false || echo "no match"',
        'false || echo "FAIL (expected)"',
        "echo FAIL",
        "false || echo FAIL > /dev/null",
        "false || echo FAIL | grep -q FAIL",
        "(false || echo FAIL) | grep -q FAIL",
        "{ false || echo FAIL; } || true",
        'test "$(false || echo FAIL)" = FAIL',
        "(( 2 > 1 ))",
        'v=abc; test "${v:0:2}" = ab',
        "for i in {1..2}; do test $i -gt 0; done",
        "function f() { true; }\nf",
        "printf 'a\\tb' | grep -q $'a\\tb'",
        "names=(\n a\n b\n)\n[[ ${#names[@]} == 2 ]]",
        "for ((i = 0; i < 2; i++)); do [[\n -n $i\n]]; done",
        "for f in a; do\n false || true\n ! false\n echo a | grep -q a\n echo a | tail -1\ndone",
    ],
)
def test_a_script_may_allow_a_failure(script):
    assert passes(script, "true")


def test_a_later_script_can_fail_the_check():
    assert not passes("for f in a; do\n true\ndone", "false")


def test_a_failing_step_does_not_skip_the_one_that_restores_a_file(tmp_path):
    (tmp_path / ".env").write_text("mine")
    assert not passes(f"cd {tmp_path}\nmv .env saved\nfalse\nmv saved .env")
    assert (tmp_path / ".env").read_text() == "mine"


@pytest.mark.parametrize("others", [(), ("true",)])
def test_set_e_still_stops_a_script(tmp_path, others):
    assert not passes(f"set -e\nfalse\ntouch {tmp_path}/ran", *others)
    assert not (tmp_path / "ran").exists()


def test_nothing_runs_after_a_failed_cd(tmp_path):
    assert not passes(f"cd {tmp_path}/none\ntouch {tmp_path}/ran")
    assert not (tmp_path / "ran").exists()


def test_a_step_may_fail_if_its_output_is_saved_for_the_next(tmp_path):
    assert passes(f"ls {tmp_path}/none > {tmp_path}/out 2>&1; grep -q none {tmp_path}/out")
    assert passes(f"cd {tmp_path}; ls none > 'out' 2>&1; cat out | grep -q none")


@pytest.mark.parametrize("rest", ["echo done", "tail -5 out", "cat out; rm out; test -d ."])
def test_a_step_must_pass_if_its_saved_output_is_only_shown(tmp_path, rest):
    assert passes(f"cd {tmp_path}; ls . > out 2>&1; {rest}")
    assert not passes(f"cd {tmp_path}; ls none > out 2>&1; {rest}")


def test_a_script_that_only_draws_a_warning_is_run():
    assert result("false && cat <<END\n  END") == "failed"


def test_a_test_that_a_process_lives_is_no_clean_up():
    assert not passes("kill -0 99999999\ntrue")


def test_the_step_is_named_with_what_leads_to_it(tmp_path):
    watch = Watch("false && echo fine\ntrue", str(tmp_path), record=f"{tmp_path}/record")
    subprocess.run(in_bash(watch.command))
    (tmp_path / "log").touch()
    assert '"false && echo fine"' in watch.proof(Exit("exited"), f"{tmp_path}/log").reason


@pytest.mark.parametrize(
    "script", ["shopt -s extglob\nfalse\necho !(a)", "cat <<END\n  END\nfalse", "true\n[[ a b ]]"]
)
def test_a_script_that_cannot_be_split_into_steps_is_no_proof(script):
    assert result(script) != "passed"


@pytest.mark.parametrize("mistake", ["echo print(1)", "[[ 2 >= 1 ]]", "echo 'open"])
def test_nothing_of_a_script_with_a_syntax_error_runs(tmp_path, mistake):
    assert result(f"touch {tmp_path}/ran\n{mistake}") == "failed"
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("guard", ["false", "cd none && true", "set -e; false; true"])
def test_a_list_stops_at_a_failing_item(tmp_path, guard):
    assert not passes(guard, "cd ..", f"touch {tmp_path}/ran", join=shell.in_turn)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "items",
    [
        ["mkdir a", "cd a", "test -d ../a"],
        ["mkdir a b", "cd a && true", "cd b && true", "test -d a"],
        ["mkdir a", "cd a && true", "cd ..", "test -d a"],
        ["export NAME=a", 'test "$NAME" = a'],
        ["echo a >>log", "echo a >>log", "test $(wc -l <log) = 2"],
        ["cd .", "set +e", "true && exit 0"],
        ["false && exit 1 || exit 0"],
    ],
)
def test_a_list_carries_over_only_what_an_item_prepares(items):
    assert passes(*items, "true", join=shell.in_turn)
    assert not passes(*items, "false", "true", join=shell.in_turn)
