"""Files that the user may not read, and folders that they may not write to."""

import os
import shutil
import subprocess

import pytest

from tests.runner.support import WORK, configure, each, files, summary, verdict
from tests.support import PLANGATE

RUN = "run", "--mode", "sequential"
# Root may do anything, unless it gives up these capabilities.
AS_A_USER = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]


@pytest.fixture
def plangate(project):
    prefix = AS_A_USER if os.geteuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or subprocess.call([*prefix, "true"])):
        pytest.skip("needs a user other than root, or setpriv")
    project.write("lib/old.py", "old\n")
    project.task("a", file_scope=["src/a.py (new)", "lib/old.py"])
    project.task("b")
    configure(project, each(a=f"{WORK}; mkdir -p lib; echo new >>lib/old.py"))
    project.commit()

    def run(*arguments):
        command = [*prefix, *PLANGATE, *arguments]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True)

    yield run
    (project.root / "lib").chmod(0o755)


@pytest.mark.parametrize(("path", "mode"), [("lib", 0o555), ("lib", 0), ("lib/old.py", 0)])
def test_a_change_that_may_not_be_written_holds_only_its_own_task(project, plangate, path, mode):
    (project.root / path).chmod(mode)
    result = plangate(*RUN)
    assert verdict(result) == "FAIL"
    assert "(1 held, 1 done)" in summary(result)
    assert "its change cannot land: permission denied for lib/old.py" in summary(result)
    assert not (project.root / "src/a.py").exists()


def test_accept_lands_it_once_the_folder_is_writable(project, plangate):
    (project.root / "lib").chmod(0o555)
    plangate(*RUN)
    assert "permission denied for lib/old.py" in plangate("accept", "a").stderr
    (project.root / "lib").chmod(0o755)
    assert plangate("accept", "a").returncode == 0
    assert project.read("lib/old.py") == "old\nnew\n"


def test_undo_changes_nothing_if_a_folder_is_read_only(project, plangate):
    plangate(*RUN)
    before = files(project)
    (project.root / "lib").chmod(0o555)
    assert "permission denied for lib/old.py" in plangate("undo", "a").stderr
    assert files(project) == before


def test_a_landed_file_that_has_become_unreadable_stops_no_later_run(project, plangate):
    plangate(*RUN)
    (project.root / "lib/old.py").chmod(0)
    assert verdict(plangate(*RUN)) == "PASS"
