"""A plan's commands, joined into one check and run as the runner would."""

import subprocess

import pytest

from plangate.formats import shell
from plangate.runner import pipelines

pytestmark = pytest.mark.posix


def passes(*scripts: str) -> bool:
    check = pipelines.strict(shell.all_of([shell.script(each) for each in scripts]))
    return subprocess.run(["sh", "-c", check], capture_output=True).returncode == 0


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
        "for f in a; do\n false || true\n ! false\n echo a | grep -q a\n echo a | tail -1\ndone",
    ],
)
def test_a_script_may_allow_a_failure(script):
    assert passes(script, "true")


def test_a_later_script_can_fail_the_check():
    assert not passes("for f in a; do\n true\ndone", "false")
