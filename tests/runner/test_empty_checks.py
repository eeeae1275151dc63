"""A check that the plan asks for, and that runs no test, gives no PASS."""

import shutil

import pytest

from plangate.runner import totals
from plangate.runner.quiet_runners import with_skips_shown
from tests.runner.support import WORK, configure, run, summary, trace, verdict

SKIPPED = "echo 3 skipped in 0.1s"
GO_TEST = 'package shop\nimport "testing"\nfunc TestCart(t *testing.T) { %s }\n'
NODE_TEST = "require('node:test').test('cart', { skip: %s }, () => {})\n"


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def outcome(project, verify):
    project.task("a", verify=verify)
    configure(project)
    return run(project)


def test_the_run_is_conditional_and_names_the_task(project):
    result = outcome(project, SKIPPED)
    assert verdict(result) == "CONDITIONAL"
    assert "the verify of a skipped every test" in summary(result)


def test_running_again_does_not_make_it_a_pass(project):
    outcome(project, SKIPPED)
    assert verdict(run(project)) == "CONDITIONAL"


def test_the_user_can_accept_that_no_test_runs(project):
    assert "`plangate accept a`" in summary(outcome(project, SKIPPED))
    project.run("accept", "a")
    assert verdict(run(project)) == "PASS"


def test_accepting_a_change_outside_the_scope_does_not_accept_that_too(project):
    project.task("a", verify=SKIPPED)
    configure(project, f"{WORK}; touch other.py")
    run(project)
    project.run("accept", "a")
    assert verdict(run(project)) == "CONDITIONAL"


def test_a_retry_is_shown_the_failure_among_many_passing_go_tests(project):
    passing = 'for n in $(seq 300); do echo "=== RUN   T$n\n--- PASS: T$n (0.00s)"; done'
    project.task("a", verify=f"echo want $((1 + 2)); {passing}; false")
    configure(project, f"{WORK}; cat >$OUT/brief", retries=1)
    run(project)
    assert "want 3" in " ".join(trace(project, "brief"))


def test_it_passes_once_a_later_task_has_made_the_tests_run(project):
    project.task("b", depends_on=["a"])
    verify = f"test -e src/b.py && echo 3 passed in 0.1s || {SKIPPED}"
    assert verdict(outcome(project, verify)) == "PASS"


@needs("go")
@pytest.mark.parametrize(
    ("body", "verify", "word"),
    [
        ("t.Skip()", "go test -run 'Cart|Pay' ./... 2>&1", "CONDITIONAL"),
        ("", "go test -run Pay", "CONDITIONAL"),
        ("", "go test -C . ./...", "PASS"),
    ],
)
def test_go_needs_no_flag_to_show_that_nothing_ran(project, body, verify, word):
    project.write("go.mod", "module shop\n")
    project.write("cart_test.go", GO_TEST % body)
    assert verdict(outcome(project, verify)) == word


@needs("node")
@pytest.mark.parametrize(("skip", "word"), [("true", "CONDITIONAL"), ("false", "PASS")])
def test_nodes_dot_reporter_hides_no_skip(project, skip, word):
    project.write("cart.test.js", NODE_TEST % skip)
    assert verdict(outcome(project, "node --test --test-reporter=dot")) == word


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("cd api && CI=1 go test; go vet", "cd api && CI=1 go test -v; go vet"),
        ("go test -C api ./... || exit 2", "go test -C api -v ./... || exit 2"),
        (["go", "test", "-run", "A|B c"], ["go", "test", "-v", "-run", "A|B c"]),
        ("(timeout 60 go test)", "(timeout 60 go test -v)"),
        ("node --test-reporter dot --test", "node --test-reporter=spec --test"),
    ],
)
def test_a_quiet_runner_is_asked_for_its_skips(command, shown):
    assert with_skips_shown(command) == shown


@pytest.mark.parametrize(
    "command",
    [
        "go test ./... | tail -3",
        "go test ./... >out.txt",
        'test -n "$(go test)"',
        "grep -q 'go test' README.md",
        "cargo test",
        "make -C go test",
        "npm --prefix sdk/go test",
        "./go test",
        "# don't lose it\ngrep -q 'go test ./...' Makefile",
        "go test -C 'my api'",
    ],
)
def test_any_other_command_is_left_alone(command):
    assert with_skips_shown(command) == command


@pytest.mark.parametrize(
    "output",
    [
        "testing: warning: no tests to run\nPASS\nok  \tshop\t0.004s\n",
        "\tshop\t\tcoverage: 0.0% of statements\n",
    ],
)
def test_go_ran_no_test(output):
    assert totals.read(output) == (0, 0, 0)
