"""When the extension starts the server, and which program it takes, asked of its own modules."""

import json
import os
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from plangate import formats
from tests.support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="node is not on PATH")
posix = pytest.mark.skipif(os.name == "nt", reason="it has POSIX paths or a shell script")

CALL = """const [file, name, values] = JSON.parse(process.argv[1]);
    Promise.resolve(require(file)[name](...values))
        .then((answer) => console.log(JSON.stringify(answer ?? null)))"""


@pytest.fixture(scope="module")
def call(tmp_path_factory):
    folder = tmp_path_factory.mktemp("staged")
    runpy.run_path(str(ROOT / "editors/vscode/build.py"))["stage"](folder)

    def call(function: str, *values):
        module, name = function.split(".")
        question = json.dumps([folder / module, name, values], default=str)
        return json.loads(subprocess.check_output(["node", "-e", CALL, question]))

    return call


@pytest.mark.parametrize("format", formats.FORMATS, ids=lambda format: format.kind)
def test_a_file_of_every_format_starts_the_server(call, format):
    for marker in format.markers:
        for ending in format.endings:
            file = marker if marker.endswith(ending) else f"{marker}/a/plan{ending}"
            assert call("plans.mayBePlan", f"/app/{file}"), file


@pytest.mark.parametrize("file", ["/app/.plangate/config.toml", r"C:\App\.Planning\01-PLAN.MD"])
def test_a_file_in_a_tools_own_folder_needs_no_workspace(call, file):
    assert call("plans.isPlannedProject", file, None)


@pytest.mark.parametrize("path", ["README.md", "specs/login.js", "myspecs/a.md", "tasks/a.json"])
def test_other_files_start_nothing(call, project, path):
    file = project.write(path)
    assert not call("plans.mayBePlan", file)
    assert not call("plans.isPlannedProject", file, project.root)


def test_a_feature_may_be_anywhere_in_a_spec_kit_project(call, project):
    file = project.write("packages/web/features/login/tasks.md")
    project.touch("packages/web/.specify/feature.json")
    assert call("plans.isPlannedProject", file, project.root)


def test_a_tools_folder_above_the_workspace_does_not_count(call, project):
    project.touch(".planning/STATE.md")
    file = project.write("other/README.md")
    assert not call("plans.isPlannedProject", file, file.parent)


@posix
@pytest.mark.parametrize(
    ("setting", "trusted_folder", "command"),
    [
        ("", "/app", "plangate"),
        (3, "/app", "plangate"),
        ("plangate-dev", None, "plangate-dev"),
        ("/opt/my tools/plangate", None, "/opt/my tools/plangate"),
        ("~/bin/plangate", None, str(Path.home() / "bin/plangate")),
        (".venv/bin/plangate", "/app", "/app/.venv/bin/plangate"),
        (".venv/bin/plangate", None, "plangate"),
    ],
)
def test_the_command_that_a_setting_names(call, setting, trusted_folder, command):
    assert call("program.command", setting, trusted_folder) == command


@posix
@pytest.mark.parametrize(
    ("script", "mode", "reason"),
    [
        ("echo 'No module named plangate' >&2; exit 1", 0o755, "(No module named plangate)"),
        ("echo Python 3.11", 0o755, "is another program"),
        ("", 0o644, "(EACCES)"),
    ],
)
def test_a_program_that_is_no_use_is_given_a_reason(call, project, script, mode, reason):
    program = project.write("plangate", f"#!/bin/sh\n{script}\n")
    program.chmod(mode)
    assert call("program.fault", program, project.root).endswith(reason)
