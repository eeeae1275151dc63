"""The action's real commands, started from the snippets of the docs."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.hooks_and_ci import plans
from tests.hooks_and_ci.log import commands
from tests.hooks_and_ci.workflow import ACTION, Job, Run
from tests.support import ROOT, Workspace


def snippet(number: int) -> str:
    return plans.snippets("ci.md", "yaml")[number]


@pytest.fixture
def action(project, tmp_path):
    """One use of the action. Gives the job, and its outputs."""

    def use(**given) -> tuple[Job, str, str]:
        project.commit()
        steps = [{"uses": "actions/checkout"}, {"id": "it", "uses": "plangate", "with": given}]
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        workflow = {"jobs": {"plan": {"runs-on": "ubuntu-latest", "steps": steps}}}
        (job,) = Run(project.root, tmp_path / "run").workflow(json.dumps(workflow)).jobs
        return job, job.context["steps.it.outputs.verdict"], job.context["steps.it.outputs.waves"]

    return use


def test_the_pasted_snippet_installs_plangate_and_fails_a_blocked_plan(project, tmp_path, release):
    plans.oh_my_link(project, sound=False)
    for module in ("venv", "pip"):
        project.write(f"{module}.py", "raise SystemExit('the repository ran')")
    project.commit()
    (job,) = Run(project.root, tmp_path / "run", release.root).workflow(snippet(0)).jobs
    assert not job.passed and [each.name for each in commands(job.log)] == ["error"], job.log
    assert "# VALIDATION: BLOCKED" in (job.temp / "summary").read_text()


def moved_python(folder: Path) -> Path:
    """This Python, away from its library as in a container: it asks for one by a new name."""
    name = sysconfig.get_config_var("INSTSONAME")
    program = Path(sys.executable).resolve().read_bytes()
    if sys.platform != "linux" or f"{name}\0".encode() not in program or ".so" not in name:
        pytest.skip("this Python has no shared library")
    moved, other = Workspace(folder), name.replace("python", "moved_")
    moved.write(f"lib/{other}", Path(sysconfig.get_config_var("LIBDIR"), name).read_bytes())
    stdlib = Path(sysconfig.get_path("stdlib"))
    (folder / "lib" / stdlib.name).symlink_to(stdlib)
    python = moved.write("bin/python", program.replace(name.encode(), other.encode()))
    python.chmod(0o755)
    return python


def test_a_python_that_cannot_find_its_library_works(project, tmp_path, release):
    plans.oh_my_link(project, sound=True)
    project.commit()
    run = Run(project.root, tmp_path / "run", release.root)
    run.python = moved_python(tmp_path / "tool cache")
    assert subprocess.run([run.python, "-V"], capture_output=True).returncode == 127
    (job,) = run.workflow(snippet(0)).jobs
    assert job.passed, job.log


def test_a_base_leaves_an_old_plan_out(project, action):
    plans.spec_kit(project, sound=False)
    old = project.commit()
    plans.oh_my_link(project, sound=True)
    assert action()[1] == "BLOCKED"
    assert action(base=old)[1] == "READY"
    assert 'base "$(true)" is not a commit' in action(base="$(true)")[0].log


def test_a_base_is_found_in_a_checkout_of_another_owner(project, tmp_path):
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("only root can give a folder away")
    plans.oh_my_link(project, sound=True)
    project.commit()
    steps = [{"uses": "actions/checkout"}, {"run": "chown -R 1001 ."}]
    steps.append({"uses": "plangate", "with": {"base": "HEAD"}})
    workflow = {"jobs": {"plan": {"runs-on": "ubuntu-latest", "steps": steps}}}
    (job,) = Run(project.root, tmp_path / "run").workflow(json.dumps(workflow)).jobs
    assert job.passed, job.log


def test_the_outputs_are_the_verdict_and_the_waves_that_are_left(project, action):
    plans.oh_my_link(project, sound=True)
    project.task("earlier", status="done")
    job, verdict, waves = action()
    assert (job.passed, verdict, json.loads(waves)) == (True, "READY", [["a"], ["b"]])
    job, verdict, waves = action(stage="gate")
    assert (job.passed, verdict, waves) == (False, "BLOCKED", "null")


def test_strict_and_install_only(project, action):
    project.task("a", file_scope=["absent.py"])
    assert action(strict=False)[1] == "READY" and action(strict=True)[1] == "BLOCKED"
    job, verdict, _ = action(strict=True, check=False)
    assert (job.passed, verdict, job.log) == (True, "", "")


def test_inputs_are_never_shell_code(project, action):
    folder = "-a b'\"; echo $(echo injected)"
    plans.oh_my_link(Workspace(project.root / folder), sound=True)
    job, verdict, _ = action(path=folder, **{"sarif-file": f"{folder}/out/log"})
    assert verdict == "READY" and (job.workspace / folder / "out/log").is_file()
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])


def test_no_plan_fails_and_leaves_no_empty_log(action):
    job, verdict, _ = action(**{"sarif-file": "out.sarif"})
    assert (job.passed, verdict, job.log.count("no plan found")) == (False, "", 1)
    assert not (job.workspace / "out.sarif").exists()


def test_the_findings_of_a_blocked_plan_are_uploaded(project, tmp_path):
    plans.oh_my_link(project, sound=False)
    project.commit()
    run = Run(project.root, tmp_path / "run").workflow(snippet(1))
    (log,) = json.loads((run.artifacts / "sarif/plangate.sarif").read_text())["runs"]
    assert not run.jobs[0].passed and log["results"][0]["ruleId"] == "file-conflict"


def test_the_gitlab_job_follows_the_verdict(project):
    _, check = plans.parse_yaml(snippet(2))["plangate"]["script"]
    project.task("earlier", status="done")
    for sound in (True, False):
        plans.oh_my_link(project, sound)
        assert subprocess.run(check, shell=True, cwd=project.root).returncode == 1 - sound


@pytest.mark.parametrize("page", ["ci.md", "pre-commit.md", "platforms-workflow.yml"])
def test_the_snippets_name_the_released_branch(page):
    text = (ROOT / "docs" / page).read_text()
    assert text.count("OWNER/plangate") == len(re.findall(r"plangate(@|\s+rev: )main\b", text)) > 0


def test_every_workflow_passes_actionlint(project):
    if not shutil.which("actionlint"):
        pytest.skip("actionlint is not on PATH")
    files = [ROOT / "docs/platforms-workflow.yml", *ROOT.glob(".github/workflows/*.yml")]
    # As a local action, ours has its inputs and outputs checked too.
    shutil.copy(ROOT / "action.yml", project.root)
    for number, text in enumerate([snippet(0), snippet(1), *(f.read_text() for f in files)]):
        local = text.replace("OWNER/plangate@main", "./")
        project.write(f".github/workflows/{number}.yml", local)
    project.commit()
    done = subprocess.run(["actionlint"], cwd=project.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
