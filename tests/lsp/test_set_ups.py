"""The snippets of docs/editors.md, each in its real host."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import PLANGATE, ROOT

HERE = Path(__file__).parent


def snippets(language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs/editors.md").read_text())


def program(name: str) -> str:
    return shutil.which(name) or pytest.skip(f"{name} is not on PATH")


@pytest.fixture
def home(tmp_path) -> dict[str, str]:
    """The environment of a new user who has installed plangate."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    (tmp_path / "home/.config").mkdir(parents=True)
    return kept | {"HOME": str(tmp_path / "home"), "PATH": path}


def configure(home: dict[str, str], path: str, text: str) -> None:
    file = Path(home["HOME"], ".config", path)
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)


def test_neovim(project, home):
    configure(home, "nvim/init.lua", snippets("lua")[0])
    project.task("a", file_scope=["src/app.py (new)"])
    second = project.task("b", file_scope=["src/app.py (new)"])
    second.write_bytes(b"\xef\xbb\xbf" + second.read_bytes().replace(b"\n", b"\r\n"))
    before = second.read_bytes()
    project.task("c")
    command = [program("nvim"), "--headless", "-n", "-c", f"luafile {HERE / 'session.lua'}"]
    done = subprocess.run(
        command, cwd=project.root, env=home, input="", capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "underlined": '"gone"',
        "completions": ["a", "b"],
        "definition": "a.json",
    }
    assert second.read_bytes() == before.replace(b'"depends_on": []', b'"depends_on": ["a"]')


@pytest.mark.parametrize("language", ["json", "yaml", "markdown", "toml"])
def test_helix_keeps_its_own_servers_and_finds_ours(home, language):
    def servers() -> list[tuple[str, str]]:
        command = [program("hx"), "--health", language]
        health = subprocess.run(command, env=home, capture_output=True, text=True, check=True)
        return re.findall(r"(?m)^  \S*([✓✘])\S* ([\w-]+):", health.stdout)

    built_in = servers()
    configure(home, "helix/languages.toml", snippets("toml")[0])
    assert {*servers()} >= {*built_in, ("✓", "plangate")}


def framed(**message) -> str:
    body = json.dumps({"jsonrpc": "2.0", **message})
    return f"Content-Length: {len(body)}\r\n\r\n{body}"


@pytest.mark.parametrize("polite", [True, False])
def test_the_exit_status_tells_whether_the_editor_asked_to_shut_down(project, polite):
    messages = [
        framed(id=1, method="initialize", params={"capabilities": {}}),
        "Content-Length: 3\r\n\r\n{{{",
        framed(id=2, method="shutdown") + framed(method="exit") if polite else "",
    ]
    done = project.run("lsp", "--stdio", input="".join(messages))
    assert done.returncode == (0 if polite else 1)
    assert '"positionEncoding": "utf-16"' in done.stdout
    assert "Traceback" not in done.stderr


def test_an_interrupt_ends_the_server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*PLANGATE, "lsp"], **pipes, text=True) as server:
        server.stdin.write(framed(id=1, method="initialize", params={"capabilities": {}}))
        server.stdin.flush()
        server.stdout.readline()
        server.send_signal(signal.SIGINT)
        assert server.wait(60) == -signal.SIGINT


def test_a_person_at_a_terminal_is_told_what_it_is_for(project):
    ends = os.openpty()
    with open(ends[0]), open(ends[1]) as terminal:
        done = subprocess.run([*PLANGATE, "lsp"], stdin=terminal, capture_output=True, timeout=60)
    assert (done.returncode, b"for an editor" in done.stderr) == (2, True)
