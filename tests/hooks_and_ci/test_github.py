import json

import pytest

from plangate.output import github
from tests.hooks_and_ci import plans
from tests.hooks_and_ci.log import commands
from tests.support import TASKS, Workspace


@pytest.fixture
def step(tmp_path, monkeypatch) -> Workspace:
    """The files that the runner gives to a step."""
    files = Workspace(tmp_path / "step")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(files.write("summary")))
    monkeypatch.setenv("GITHUB_OUTPUT", str(files.write("output")))
    return files


def test_on_actions_a_plain_check_annotates_and_summarises(project, step):
    plans.oh_my_link(project, sound=False)
    step.write("summary", "Earlier text\n")
    done = project.run()
    (error,) = commands(done.stdout)
    assert (done.returncode, error.name) == (1, "error")
    at = {key: int(error.properties[key]) for key in ("line", "col", "endColumn")}
    line = project.read(error.properties["file"]).splitlines()[at["line"] - 1]
    assert line[at["col"] - 1 : at["endColumn"]] == '"src/shared.py (new)"'
    assert "\nhelp: " in error.message and "\nVALIDATION: BLOCKED\n" in done.stdout
    assert step.read("summary").startswith("Earlier text\n# VALIDATION: BLOCKED")
    assert step.read("output") == "verdict=BLOCKED\nwaves=null\n"


def test_a_named_format_wins(project, step):
    plans.oh_my_link(project, sound=False)
    assert commands(project.run("--format", "text").stdout) == []
    assert json.loads(project.run("--format", "json").stdout)["verdict"] == "BLOCKED"
    assert step.read("summary") == ""


def test_the_waves_of_several_plans_stand_side_by_side(project, step):
    project.task("a")
    plans.platforms(project, sound=True)
    assert project.run().returncode == 0
    assert step.read("output") == 'verdict=READY\nwaves=[["a", "db"], ["api"]]\n'


@pytest.mark.parametrize("has_git", [True, False])
def test_files_are_named_from_the_top_of_the_repository(project, monkeypatch, has_git):
    plans.oh_my_link(Workspace(project.root / "apps/a,b: 5%"), sound=False)
    if has_git:
        project.commit()
    monkeypatch.setenv("GITHUB_WORKSPACE", str(project.root.parent if has_git else project.root))
    (error,) = commands(project.run("apps/a,b: 5%", "--format", "github").stdout)
    assert error.properties["file"] == f"apps/a,b: 5%/{TASKS}/b.json"


def test_what_github_would_drop_is_counted_and_stays_in_the_log(project):
    for number in range(13):
        project.task(f"t{number}", depends_on=[f"absent-{number}"])
    project.task("w", file_scope=["absent.py"])
    printed = project.run("--format", "github").stdout
    found = commands(printed)
    assert [command.name for command in found] == ["error"] * 10 + ["warning", "notice"]
    assert found[-1].message.startswith("3 more findings") and "absent-12" in printed


def test_a_span_of_lines_has_no_columns(project):
    project.task("a", title={"not": "text"})
    (error,) = commands(project.run("--format", "github").stdout)
    assert error.properties["line"] != error.properties["endLine"] and "col" not in error.properties


@pytest.mark.parametrize(
    "filler", ["1. é finding\n", "```mermaid\n" + "  a --> b\n" * 999 + "```\n"]
)
def test_a_summary_is_cut_to_fit(project, step, filler):
    project.task("a")
    summary = "# Title\n" + filler * (2**21 // len(filler))
    github.publish([], project.check().project, "", summary, {})
    kept = step.read("summary")
    assert 0.9 * 2**20 < len(kept.encode()) <= 2**20
    assert kept.count("```") % 2 == 0 and "is cut" in kept.splitlines()[-1]


def test_an_unwritable_summary_changes_no_verdict(project, step, monkeypatch):
    project.task("a")
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(step.root / "absent/summary"))
    done = project.run()
    assert done.returncode == 0 and "GITHUB_STEP_SUMMARY cannot be written" in done.stderr
