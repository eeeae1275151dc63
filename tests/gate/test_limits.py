"""Very large input ends in a verdict or a refusal, within 1 GiB."""

import sys

import pytest

from plangate.rules import MAX_FAULTS


def within_a_gibibyte():
    import resource  # Windows has none

    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))


@pytest.mark.parametrize(
    ("scope", "refusal"),
    [
        ([f"m{n}/" + "a/" * 60 + "b.py" for n in range(6000)], "300,000 names"),
        ([f"m{n}\\" + "a\\" * 60 + "b.py" for n in range(6000)], "300,000 names"),
        ([f"{n}{'a' * 1000}.py" for n in range(3100)], "3,000,000 characters"),
        ([f"?{n:05}?" for n in range(2000)], "too many different patterns"),
    ],
    ids=["deep", "backslashes", "long", "patterns that never meet"],
)
def test_scopes_past_a_limit_are_refused(project, scope, refusal):
    for number in range(10):  # one file could not hold it
        project.task(f"t{number}", file_scope=scope[number::10])
    # Only Linux can limit the memory of a process in this way.
    done = project.run(preexec_fn=within_a_gibibyte if sys.platform == "linux" else None)
    assert done.returncode == 2
    assert refusal in done.stderr


def test_one_last_finding_stands_for_those_past_the_limit(project):
    project.task("a", depends_on=[f"x{n}" for n in range(MAX_FAULTS + 50)])
    *shown, last = project.check().issues
    assert len(shown) == MAX_FAULTS
    assert last.message == "unknown-dependency has more than 10,000 findings in this plan"


def test_warnings_past_the_limit_do_not_block(project):
    project.task("a", file_scope=[f"m{n}.py" for n in range(MAX_FAULTS + 50)])
    assert project.check().verdict == "READY"
