"""The real agents, with an empty home folder, made-up keys and no network but loopback."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import Workspace

# In this namespace the user is root, as in most containers.
OFFLINE = ["unshare", "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
CODEX = """\
model = "gpt-5.5"
model_provider = "stand-in"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
# Or else its sandbox would let it write to all of a test's folders.
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.stand-in]
name = "stand-in"
base_url = "http://127.0.0.1:1/v1"
"""
GEMINI = {
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    "model": {"name": "gemini-2.5-pro"},
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "telemetry": {"enabled": False},
}


class Session(NamedTuple):
    status: int
    output: str
    requests: list[str]  # all that the model had been told, before each of its turns


class Machine:
    """Of the real environment, only PATH reaches a program."""

    def __init__(self, folder: Path, programs: str):
        self.home = Workspace(folder / "home")
        self.home.write(".codex/config.toml", CODEX)
        self.home.write(".gemini/settings.json", json.dumps(GEMINI))
        self.variables = {
            "PATH": os.pathsep.join([programs, os.environ["PATH"]]),
            "HOME": str(self.home.root),
            "TMPDIR": str(Workspace(folder / "tmp").root),
            "LANG": "C.UTF-8",
            "ANTHROPIC_API_KEY": "made-up",
            "GEMINI_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "GEMINI_CLI_NO_RELAUNCH": "1",  # which halves its start-up time
        }

    def run(self, *command, turns=(), cwd=None, input="") -> Session:
        """With a model that takes these turns. Even an install needs one to answer it."""
        script, log = self.home.write("script.json", json.dumps(turns)), self.home.write("log")
        model = [sys.executable, Path(__file__).with_name("model.py"), script, log]
        done = subprocess.run(
            [*OFFLINE, *model, *command],
            cwd=cwd or self.home.root,
            env=self.variables,
            input=input,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=300,
        )
        return Session(done.returncode, done.stdout, log.read_text().splitlines())


@cache
def can_go_offline() -> bool:
    probe = shutil.which("unshare") and subprocess.run([*OFFLINE, "true"], capture_output=True)
    return bool(probe) and probe.returncode == 0


@pytest.fixture
def machine(tmp_path) -> Machine:
    programs = os.environ.get("PLANGATE_AGENTS", "")
    if not all(shutil.which(name, path=programs) for name in ("claude", "codex", "gemini")):
        pytest.skip("PLANGATE_AGENTS does not name the folder that .ci/install-agents prints")
    if not can_go_offline():
        pytest.skip("`unshare` and `ip` cannot make a network with only loopback here")
    return Machine(tmp_path, programs)
