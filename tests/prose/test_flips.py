"""The command that shows flips, run in a repository of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.prose.flips import ROOT


@pytest.fixture
def repository(tmp_path):
    for folder in ("linter/plangate/prose", "tests/prose"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "tests/__init__.py").touch()
    (tmp_path / "linter/plangate/__init__.py").touch()
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "-m", "Start"]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    return tmp_path


def flips(repository):
    return subprocess.run(
        [sys.executable, "-B", "-m", "tests.prose.flips", "--only", "risk"],
        cwd=repository,
        env=os.environ | {"PYTHONPATH": str(repository / "linter"), "PLANGATE_SHARED": ""},
        capture_output=True,
        text=True,
    )


def test_no_change_flips_nothing(repository):
    assert flips(repository).returncode == 0


def test_a_deleted_word_shows_what_it_flips(repository):
    source = repository / "linter/plangate/prose/risk.py"
    source.write_bytes(source.read_bytes().replace(b"pollution|", b""))
    result = flips(repository)
    assert "'-' -> 'spike': 'Fix prototype pollution'" in result.stdout
    assert result.returncode == 1
