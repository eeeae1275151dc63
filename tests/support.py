"""A real project folder to write plans into, and to run plangate on."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import plangate
from tests import fork_server

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
PLANGATE = [sys.executable, "-m", "plangate"]
TASKS = ".oh-my-link/tasks"
# Every other command starts a new Python each time, and so proves that it imports what it needs.
FORKED = ("run", "status", "diff", "undo", "accept", "audit", "fix", "hook")


def task(name: str, **fields) -> dict:
    """A task with no findings. A field set to `...` is left out."""
    sound = {
        "link_id": name,
        "title": f"Build {name}",
        "description": "Add the endpoint and its tests.",
        "acceptance_criteria": ["GET /health returns 200"],
        "file_scope": [f"src/{name}.py (new)"],
        "depends_on": [],
        "status": "pending",
    }
    return {key: value for key, value in (sound | fields).items() if value is not ...}


class Workspace:
    def __init__(self, root: Path):
        self.root = root
        root.mkdir(parents=True, exist_ok=True)

    def write(self, path: str, content: str | bytes = "") -> Path:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def read(self, path: str) -> str:
        return (self.root / path).read_bytes().decode()

    def touch(self, *paths: str) -> None:
        for path in paths:
            self.write(path)

    def task(self, name: str, **fields) -> Path:
        text = json.dumps(task(name, **fields), indent=2, ensure_ascii=False)
        return self.write(f"{TASKS}/{name}.json", text + "\n")

    def config(self, text: str) -> Path:
        return self.write(".plangate/config.toml", text)

    def copy(self, source: Path) -> None:
        """Copies a folder's contents in, writable whatever the source is."""
        for file in (path for path in source.rglob("*") if path.is_file()):
            copied = self.write(str(file.relative_to(source)), file.read_bytes())
            copied.chmod(file.stat().st_mode | 0o200)

    def rebuild(self, listing: Path) -> None:
        """Makes an empty file for each path of a `.tree` list that is not there yet."""
        for path in listing.read_text("utf-8").splitlines():
            if not (self.root / path).exists():
                self.write(path)

    def clear(self) -> None:
        shutil.rmtree(self.root)
        self.root.mkdir()

    def check(self, **options):
        return plangate.check(self.root, **options)

    def rules(self, **options) -> list[str]:
        return [finding.rule for finding in self.check(**options).findings]

    def run(self, *arguments: str, **options) -> subprocess.CompletedProcess:
        """plangate as a real process, started in the project."""
        if arguments and arguments[0] in FORKED and not options and hasattr(os, "fork"):
            return fork_server.run(fork_server.MAIN, *arguments, cwd=self.root)
        defaults = {"cwd": self.root, "capture_output": True, "encoding": "utf-8", "timeout": 120}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        return subprocess.run([*PLANGATE, *arguments], **defaults | options)

    def git(self, *arguments: str) -> str:
        if os.name == "nt" and not shutil.which("git"):
            pytest.skip("needs git, which Wine lacks")
        command = ["git", *arguments]
        return subprocess.run(
            command, cwd=self.root, check=True, capture_output=True, text=True
        ).stdout.strip()

    def commit(self, message: str = "Save") -> str:
        """Commits everything, in a new repository if there is none, and gives the commit."""
        if not (self.root / ".git").exists():
            self.git("init", "-q", "-b", "main")
        self.git("add", "-A")
        self.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")
