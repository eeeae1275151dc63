from contextlib import closing
from typing import NamedTuple

import pytest

from plangate.cli import main
from tests.handoff import description
from tests.handoff.server import GitHub, Storage


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def github(monkeypatch):
    """Where the description is installed, every unscripted exchange is checked against it."""
    with closing(Storage()) as storage, closing(GitHub(storage)) as server:
        monkeypatch.setenv("GITHUB_API_URL", f"{server.url}/api/v3")
        monkeypatch.setenv("GITHUB_TOKEN", "our-own-credential")
        yield server
    if description.FILE.exists():
        for exchange in (each for each in server.seen if not each.scripted):
            description.check(exchange)


@pytest.fixture
def push(project, github, tmp_path, monkeypatch):
    """Commits and pushes to a bare repository, while the remote names one on GitHub."""
    project.commit("Start")
    project.git("init", "-q", "--bare", str(tmp_path / "bare"))
    project.git("remote", "add", "origin", "git@github.example:acme/shop.git")
    monkeypatch.chdir(project.root)

    def push(message="#12 Add the cart"):
        sha = project.commit(message)
        project.git("-c", f"url.{tmp_path}/bare.insteadOf={origin}", "push", "-q", "origin", "HEAD")
        github.commits[sha] = message
        return sha

    origin = project.git("remote", "get-url", "origin")
    return push


@pytest.fixture
def sha(push):
    return push()


@pytest.fixture
def handoff(github, capsys):
    def handoff(*arguments, wait="0"):
        status = main(["handoff", "--wait", wait, "--interval", "10ms", *arguments])
        return Result(status, *capsys.readouterr())

    return handoff


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Puts a shell script first on the PATH."""
    (tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")

    def program(name, script):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    return program
