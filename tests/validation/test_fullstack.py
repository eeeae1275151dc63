"""The bundled example, with its real database, server and browser."""

import importlib.util
import json
import os
import shutil
import sys

import pytest

from tests.support import FIXTURES
from tests.validation.bundle_support import KEYS, LAYERS, WEB, findings, judge

needs_browser = pytest.mark.skipif(
    not (
        importlib.util.find_spec("playwright") and shutil.which(os.getenv("CHROMIUM", "chromium"))
    ),
    reason="Playwright or Chromium is not installed",
)


@pytest.fixture
def run(project, monkeypatch):
    """Runs the platforms, checks that an audit agrees, and gives it."""
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    project.copy(FIXTURES / "fullstack")
    shutil.rmtree(project.root / "e2e-evidence", ignore_errors=True)
    project.commit("Start")

    def run(verdict, fault=None):
        if fault:
            project.git("apply", f"faults/{fault}.patch")
        for command in (["run", "platforms", "--mode", "parallel"], ["audit", "--base", "HEAD"]):
            done = project.run(*command, timeout=400)
            assert done.returncode == (verdict == "FAIL"), done.stdout + done.stderr
            assert f"**Overall verdict:** {verdict}" in report(project)
        return judge(project)

    return run


def report(project) -> str:
    return project.read("e2e-evidence/coordinated-report.md")


def verdicts(audit) -> dict:
    return {name: result.verdict for name, result in audit.results.items()}


@needs_browser
def test_healthy(project, run):
    audit = run("PASS")
    assert audit.report.findings == []
    bundle = json.loads(project.read(f"{WEB}/bundle.json"))
    assert bundle["completeness"] == "complete"
    checks = [bundle["keyboard"][key] for key in KEYS] + [bundle["dialogs"][0][k] for k in LAYERS]
    for check in checks + bundle["actions"]:
        assert check["result"] == "pass"
        assert (project.root / WEB / check["evidence"][0]).read_bytes().startswith(b"\x89PNG")


def test_a_broken_database_blocks_the_rest(project, run):
    audit = run("FAIL", "broken-database")
    assert verdicts(audit) == {"db": "FAIL", "api": "BLOCKED", "web": "BLOCKED"}
    assert "no column named name" in project.read("e2e-evidence/db/report.md")
    assert audit.results["api"].folder.names == audit.results["web"].folder.names == []


@needs_browser
def test_a_wrong_count_is_an_inconsistency(project, run):
    audit = run("CONDITIONAL", "wrong-count")
    [finding] = audit.report.findings
    assert finding.message == "user_count is 3 on db, 3 on api and 4 on web"
    assert "MISMATCH" in report(project)


@needs_browser
def test_a_dialog_behind_the_header_is_filed(project, run):
    audit = run("FAIL", "dialog-behind-header")
    assert verdicts(audit) == {"db": "PASS", "api": "PASS", "web": "FAIL"}
    assert [finding.rule for finding in audit.report.findings] == ["failed-validation"]
    assert os.listdir(project.root / WEB / "issues") == ["web-z-index.md"]
    text = project.read(f"{WEB}/issues/web-z-index.md")
    assert "hidden behind the header" in text

    # The audit is silent because the issue is sound, not because it was overlooked.
    project.write(f"{WEB}/issues/web-z-index.md", text.replace("WEB-007", "WEB-070"))
    assert [finding.rule for finding in findings(project)] == ["unknown-requirement"]
