import os
import signal
import sys
from pathlib import Path

import pytest

from tests.support import Workspace

NEEDS_POSIX = "needs the links, file names, modes, signals or shell of POSIX"


def pytest_configure(config):
    # The tests start plangate thousands of times, and each would compile its source again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Under `nohup`, children would ignore the SIGHUP that a test sends. A handler is not inherited.
    if os.name == "posix" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: None)
    config.addinivalue_line("markers", f"posix: {NEEDS_POSIX}, and so is skipped on Windows")


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since many tests wait for a process, a timer or a browser."""
    workers = yield
    return workers if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ else workers + 1


def pytest_collection_modifyitems(items):
    """The tests in VS Code take longest. At the end, they would leave the other workers idle."""
    items.sort(key=lambda item: item.path.name != "test_in_the_editor.py")


def pytest_runtest_setup(item):
    if os.name != "posix" and item.get_closest_marker("posix"):
        pytest.skip(NEEDS_POSIX)


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    """The same results on a developer's machine, in CI, in a git hook and inside a worker."""
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GH_", "GIT_", "OML_", "PLANGATE_ID", "NO_COLOR")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")  # on Windows it has git change line ends
    # A task whose check is pytest would spend most of a second loading the plug-ins of this suite.
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "plangate tests")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "tests@example.invalid")


@pytest.fixture
def project(tmp_path) -> Workspace:
    return Workspace(tmp_path / "project")


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of other people's plans and criteria, which is not part of this repository."""
    if not os.environ.get("PLANGATE_SHARED"):
        pytest.skip("PLANGATE_SHARED does not name the folder of real plans")
    return Path(os.environ["PLANGATE_SHARED"])
