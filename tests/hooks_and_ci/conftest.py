import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, Workspace


@pytest.fixture(autouse=True)
def host_environment(monkeypatch, tmp_path):
    """Hosts find `plangate` on PATH, and keep their state with the test."""
    for name in list(os.environ):
        if name.startswith(("PRE_COMMIT", "CLAUDE_PROJECT_DIR", "SKIP", "GIT_INDEX_FILE")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))


@pytest.fixture(scope="session")
def node_package():
    def find(name: str) -> Path:
        folder = Path(os.environ.get("PLANGATE_NODE_MODULES", "")) / name
        if not folder.is_dir():
            pytest.skip(f"PLANGATE_NODE_MODULES has no {name}")
        return folder.resolve()

    return find


@pytest.fixture
def release(tmp_path, monkeypatch) -> Workspace:
    """A repository of what an install needs, with pip held to a folder of wheels."""
    if not os.environ.get("PLANGATE_WHEELS"):
        pytest.skip("PLANGATE_WHEELS does not name a folder of the dependencies' wheels")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", os.path.abspath(os.environ["PLANGATE_WHEELS"]))
    monkeypatch.setenv("PIP_NO_COMPILE", "0")  # pip's spelling of "do not compile"
    monkeypatch.setenv("VIRTUALENV_NO_PERIODIC_UPDATE", "1")
    monkeypatch.setenv("PATH", os.defpath + os.pathsep + os.path.dirname(shutil.which("git")))
    copy = Workspace(tmp_path / "release")
    for name in ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, copy.root)
    for name in ("linter", "schemas"):
        shutil.copytree(ROOT / name, copy.root / name, ignore=shutil.ignore_patterns("*.pyc"))
    copy.commit()
    return copy
