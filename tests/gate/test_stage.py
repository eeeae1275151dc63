"""The stage that a command takes when none is named, and the one that its help names."""

import json

import pytest

from plangate import journal
from tests.formats import gsd_plans


@pytest.fixture
def started(project):
    """A plan of which a run has done one task."""
    project.task("a", status="done")
    project.task("b")
    plan = project.check().plans[0].plan
    (project.root / journal.folder(plan)).mkdir(parents=True)
    start = {"event": "start", "id": "a", "definition": plan.nodes[0].fingerprint()}
    journal.Journal(str(project.root), plan).append(start)
    return project


@pytest.mark.parametrize("command", ["check", "waves", "fix"])
def test_a_started_plan_is_running_unless_a_stage_is_named(started, command):
    assert started.run(command).returncode == 0
    assert started.run(command, "--stage", "gate").returncode == 1


def test_so_it_is_from_python(started):
    assert started.check().verdict == "READY"


def test_the_journal_of_an_earlier_plan_starts_nothing(started):
    started.task("a", status="done", title="Something else")
    assert started.rules() == ["status-not-pending"]


def test_with_no_journal_its_reader_is_not_loaded(project, monkeypatch):
    project.task("a")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = project.run("check").stderr
    assert "plangate.engine.stage\n" in imported
    assert "plangate.journal" not in imported


def named_command(project, *options) -> list[str]:
    report = json.loads(project.run("check", "--format", "json", *options).stdout)
    return report["findings"][0]["help"].split("`")[-2].split()[1:]


def test_the_command_that_help_names_mends_a_replay(project):
    for name in ("03-01", "03-02"):
        gsd_plans.plan(project, name, files=["app.py"])
        project.write(f"{gsd_plans.PHASE}/{name}-SUMMARY.md", "Done.\n")
    project.run(*named_command(project, "--stage", "replay"), "--write")
    assert project.rules(stage="replay") == []


@pytest.mark.parametrize(("stage", "options"), [("gate", []), ("running", ["--stage", "running"])])
def test_help_names_a_stage_that_is_not_the_default(project, stage, options):
    for name in "ab":
        project.task(name, file_scope=["x (new)"])
    assert named_command(project, "--stage", stage) == ["fix", *options]
