"""What Windows could get wrong: modules that it lacks, backslashes, drives and junctions."""

import json
import os
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from plangate import cli
from plangate.journal import Journal
from plangate.project import git, repository
from plangate.project.ignore import Ignores
from plangate.runner import reaper
from tests.support import FIXTURES, TASKS, Workspace

on_windows = pytest.mark.skipif(os.name != "nt", reason="is about Windows alone")


@pytest.fixture
def package(project):
    """A project two folders below the top of a repository, made without git."""
    project.touch(".git/HEAD")
    return Workspace(project.root / "apps/web")


@pytest.mark.parametrize("name", cli.COMMANDS)
def test_every_command_loads(name):
    assert callable(cli.function(name))


@pytest.mark.parametrize("name", ["runner.tasks", "validation.run", "lsp.server", "handoff.runs"])
def test_what_a_command_loads_later_loads(name):
    assert import_module(f"plangate.{name}").__doc__


def test_a_dry_run_shows_each_brief(project):
    project.task("a")
    result = project.run("run", "--dry-run", "--worker", "work")
    assert (result.returncode, result.stderr) == (0, "")
    assert "Brief for the worker of a:" in result.stdout
    assert f"{TASKS}/a.result.json" in result.stdout


def test_a_dry_run_of_platforms_starts_nothing(project):
    project.copy(FIXTURES / "fullstack")
    result = project.run("run", "platforms", "--dry-run")
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.endswith("Dry run: nothing was started.\n")


def test_a_dry_run_takes_a_path_as_the_system_spells_it(project):
    Workspace(project.root / "apps/web").task("a")
    result = project.run("run", "--dry-run", os.path.normpath(f"apps/web/{TASKS}"))
    assert (result.returncode, result.stderr) == (0, "")


def test_status_names_the_plan_in_a_way_that_any_shell_reads(project, package):
    package.task("a")
    report = json.loads(project.run("status", "--plan", "apps/web", "--format", "json").stdout)
    assert report["next"] == f"plangate run --plan apps/web/{TASKS}"


def test_status_sees_a_run_that_is_under_way(project):
    project.task("a")
    project.touch(".plangate/runs/tasks/journal.jsonl")
    record = {"event": "run", "pid": os.getpid(), "began": reaper.start_of(os.getpid())}
    Journal(str(project.root), project.check().plans[0].plan).append(record)
    assert "A run is under way." in project.run("status").stdout


@on_windows
@pytest.mark.parametrize("command", ["run", "undo a", "accept a"])
def test_what_needs_posix_is_refused(project, command):
    project.task("a")
    result = project.run(*command.split())
    assert (result.returncode, "WSL" in result.stderr) == (2, True)


@on_windows
@pytest.mark.parametrize("path", [TASKS, "specs/001-recipes/tasks.md"])
def test_a_path_in_another_letter_case_means_the_same_plan(project, path):
    project.copy(FIXTURES / "speckit/conflict")
    project.task("a")
    spellings = path, os.path.normpath(path.upper())
    stored, other = (project.run("check", each, "--format", "json") for each in spellings)
    assert json.loads(other.stdout) == json.loads(stored.stdout)


def test_code_hosts_get_paths_from_the_top_with_forward_slashes(package):
    assert repository.prefix(str(package.root)) == "apps/web/"


def test_ignore_files_above_the_project_count(project, package):
    project.write(".gitignore", "/apps/web/out/\n")
    project.write("apps/.gitignore", "web/src/*.gen\n")
    paths = ["out/a", "src/a.gen", "src/a.py"]
    assert list(filter(Ignores(str(package.root)).hides, paths)) == paths[:2]


@pytest.mark.parametrize("folder", ["~/project/", "./project/", "{top}/"])
def test_settings_for_one_folder_of_the_users_count(project, package, monkeypatch, folder):
    home = Workspace(project.root.parent)
    monkeypatch.setenv("HOME", str(home.root))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    condition = folder.format(top=project.root.as_posix())
    home.write(".gitconfig", f'[includeIf "gitdir:{condition}"]\npath = more\n')
    home.write("more", "[core]\nexcludesFile = ~/rules\n")
    home.write("rules", "*.log\n")
    assert Ignores(str(package.root)).hides("a.log")


@on_windows
def test_a_project_on_another_drive_than_the_working_folder(project):
    project.task("a")
    if FIXTURES.drive == project.root.drive:
        pytest.skip("needs two drives")
    result = project.run("status", "--plan", str(project.root), cwd=FIXTURES)
    assert (result.returncode, result.stderr) == (0, "")


@on_windows
def test_a_junction_that_leads_out_of_the_project_is_unsafe(project):
    junction = project.root / "out"
    subprocess.run(["cmd", "/c", "mklink", "/J", junction, project.root.parent])
    if not junction.exists():
        pytest.skip("needs junctions, which Wine lacks")
    project.task("a", file_scope=["out/a.py (new)"])
    assert project.rules() == ["unsafe-path"]


@on_windows
def test_a_program_in_the_project_is_not_taken_for_git(project, monkeypatch):
    shutil.copy(Path(os.environ["COMSPEC"]), project.root / "git.exe")
    monkeypatch.chdir(project.root)
    answer = git.ask(str(project.root), "--version")
    assert answer is None or answer.startswith("git version")
