"""A check proves nothing about a task that has changed the tests behind it."""

import sys

import pytest

from tests.runner.support import WORK, configure, files, run, states, summary

TEST = "import os\n\ndef test_it():\n    assert os.path.exists('src/a.py')\n"
PYTEST = f"{sys.executable} -m pytest -q -p no:cacheprovider"


def test_a_weakened_test_that_pytest_finds_by_itself_verifies_nothing(project):
    project.write("tests/test_it.py", TEST.replace("a.py", "never.py"))
    project.task("a", verify=PYTEST)
    configure(project, f"{WORK}; echo 'def test_it(): pass' >tests/test_it.py")
    assert "verify passes, but the task also changed tests/test_it.py" in summary(run(project))
    assert not states(project)["a"]["verified"]


def test_which_changes_outside_the_scope_take_the_proof_away(project):
    old = {
        "tests/helpers.py": "x\n",
        "web/cart.test.ts": "x\n",
        "api/cart_test.go": "x\n",
        "app/CartTests.cs": "x\n",
        "jest.config.js": "x\n",
        "lib.rs": "#[cfg(test)]\nfn adds() { assert!(false) }\n",
        "pyproject.toml": "[tool.pytest.ini_options]\n",
        "other/pyproject.toml": "[tool.pytest.ini_options]\n[project]\n",
        "other.rs": "fn main() {}\n",
        "contest.py": "x\n",
        "tests/README.md": "x\n",
    }
    paths = [*old, "conftest.py", "tests/test_new.py"]
    for path, text in old.items():
        project.write(path, text)
    for number in range(len(paths)):
        project.task(f"t{number}", verify=f"test -e src/t{number}.py")
    cases = "".join(f"t{n}) echo '#[ignore]' >>{path};; " for n, path in enumerate(paths))
    configure(project, f"{WORK}; case $PLANGATE_ID in {cases}esac")
    run(project)
    found = states(project)
    assert [path for number, path in enumerate(paths) if found[f"t{number}"]["verified"]] == [
        "other/pyproject.toml",
        "other.rs",
        "contest.py",
        "tests/README.md",
        "tests/test_new.py",
    ]


@pytest.mark.parametrize("scope", ["tests/test_it.py", "tests/"])
def test_a_test_in_the_scope_is_the_tasks_to_change(project, scope):
    project.write("tests/test_it.py", TEST)
    project.task("a", file_scope=["src/a.py (new)", scope], verify="test -e src/a.py")
    configure(project, f"{WORK}; echo >>tests/test_it.py")
    run(project)
    assert states(project)["a"]["verified"]


def test_changing_the_test_in_place_of_the_scope_is_not_done(project):
    project.write("tests/test_it.py", TEST)
    project.task("a", verify=PYTEST)
    before = files(project)
    configure(project, "echo 'def test_it(): pass' >tests/test_it.py")
    assert "failed: a" in summary(run(project))
    assert files(project) == before


@pytest.mark.parametrize("shell", ["mv test_it.py it.py", "echo 'pytest.skip()' >>test_it.py"])
def test_weakening_a_test_in_the_scope_verifies_nothing(project, shell):
    project.write("tests/test_it.py", TEST)
    project.task("a", file_scope=["src/a.py (new)", "tests/"], verify="test -e src/a.py")
    configure(project, f"{WORK}; cd tests; {shell}")
    assert "verify passes, but the task also changed tests/test_it.py" in summary(run(project))
