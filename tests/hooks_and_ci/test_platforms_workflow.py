"""The documented matrix workflow must give the verdict of a local run."""

import json
import shutil
import sys

import pytest

from tests.hooks_and_ci.plans import platform
from tests.hooks_and_ci.workflow import Run
from tests.support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("jq"), reason="jq is not on PATH")

WORKFLOW = (ROOT / "docs/platforms-workflow.yml").read_text()
VALIDATOR = """
import json, os, pathlib, sys

verdict, users, *upstream = sys.argv[1:]
seen = [pathlib.Path(f"e2e-evidence/{name}/report.md").read_text() for name in upstream]
if verdict == "crash":
    os.kill(os.getpid(), 9)
os.chdir(os.environ["PLANGATE_EVIDENCE_DIR"])
files = {
    "step-01-health.txt": f"200 after {seen}",
    ".hidden: notes": "an artifact would drop this",
    "facts.json": json.dumps({"user_count": int(users)}),
    "report.md": f"## Health\\n\\nVerdict: {verdict}\\n\\nSee step-01-health.txt.\\n\\n"
    f"**Overall verdict:** {verdict}\\n",
}
files["evidence-inventory.txt"] = "\\n".join(files)
for name, text in files.items():
    pathlib.Path(name).write_text(text)
"""


def stack(project, api=("PASS", "3")):
    def command(*arguments):
        return [sys.executable, "validate.py", *arguments]

    project.write("validate.py", VALIDATOR)
    platform(project, "db", command=command("PASS", "3"), evidence_dir="e2e-evidence/data/base")
    platform(project, "api", command=command(*api, "data/base"))
    platform(project, "web", command=command("PASS", "3", "api"))
    platform(project, "iOS", command=command("PASS", "3", "api"))


def in_ci(project, tmp_path) -> Run:
    project.commit()
    return Run(project.root, tmp_path / "run").workflow(WORKFLOW)


def verdicts(report) -> dict[str, str]:
    data = json.loads(report.read_text())
    return {"overall": data["verdict"]} | {p["name"]: p["verdict"] for p in data["platforms"]}


@pytest.mark.parametrize(
    ("api", "verdict", "started"),
    [
        (("PASS", "3"), "PASS", ["db", "api", "web", "iOS"]),
        (("PASS", "4"), "CONDITIONAL", ["db", "api", "web", "iOS"]),
        (("FAIL", "3"), "FAIL", ["db", "api"]),
        (("crash", "3"), "INCOMPLETE", ["db", "api"]),
    ],
)
def test_the_verdict_equals_that_of_a_local_run(project, tmp_path, api, verdict, started):
    stack(project, api)
    run = in_ci(project, tmp_path)
    local = project.run("run", "platforms", "--mode", "sequential")
    _, *validators, audit = run.jobs
    assert [job.platform for job in validators] == started, validators[-1].log
    assert [job.runner == "macos-latest" for job in validators] == [n == "iOS" for n in started]
    assert run.context["needs.audit.outputs.verdict"] == verdict, audit.log
    assert audit.passed == (local.returncode == 0)
    uploaded = verdicts(run.artifacts / "coordinated-report/coordinated-report.json")
    assert uploaded == verdicts(project.root / "e2e-evidence/coordinated-report.json")


def test_a_blocked_plan_starts_nothing_and_fails_the_required_job(project, tmp_path):
    platform(project, "api", depends_on=["absent"])
    jobs = in_ci(project, tmp_path).jobs
    assert [(job.name, job.passed) for job in jobs] == [("plan", False), ("audit", False)]


def test_too_many_waves_fail_and_committed_evidence_does_not_count(project, tmp_path):
    for n in range(5):
        fields = {"depends_on": [f"p{n - 1}"] * (n > 0), "verdict_from": "exit-code"}
        platform(project, f"p{n}", command=["echo", "200"], **fields)
    assert project.run("run", "platforms", "--mode", "sequential").returncode == 0
    plan, audit = in_ci(project, tmp_path).jobs
    assert "more than 4 waves" in plan.log and not plan.passed and not audit.passed


def test_a_platforms_name_stays_text(project, tmp_path):
    name = "-a 'b' $(c) ${{ d }}"
    fields = {"verdict_from": "exit-code", "evidence_dir": "e2e-evidence/odd one"}
    platform(project, "odd", platform=name, command=["echo", "200"], **fields)
    run = in_ci(project, tmp_path)
    assert [job.platform for job in run.jobs] == [None, name, None]
    assert run.context["needs.audit.outputs.verdict"] == "PASS", run.jobs[1].log


def test_a_run_that_was_killed_uploads_no_evidence(project, tmp_path):
    script = 'echo password=hunter2 > "$PLANGATE_EVIDENCE_DIR/a.log"; kill -9 $PPID'
    platform(project, "api", command=["sh", "-c", script], verdict_from="exit-code")
    run = in_ci(project, tmp_path)
    assert list(run.artifacts.rglob("*.tar")) == []
    assert run.context["needs.audit.outputs.verdict"] == "INCOMPLETE"
