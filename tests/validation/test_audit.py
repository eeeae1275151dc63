"""`plangate audit`: stamps, output formats, and evidence from other tools."""

import json
import shutil

import pytest
from markdown_it import MarkdownIt

from tests.validation.support import audit, evidence, manifest, report, stack, verdicts

STAMP = "e2e-evidence/db/plangate-stamp.json"


@pytest.fixture
def ran(project):
    manifest(project, "db", "write=issues/a.txt", "PASS")
    manifest(project, "api")
    project.commit()
    assert project.run("run", "--mode", "sequential").returncode == 0
    return project


def failure(project, name="db") -> str:
    result = audit(project).results[name]
    assert result.verdict in ("FAIL", "INCOMPLETE")
    return result.reason


def test_new_code_makes_evidence_stale_and_a_commit_of_records_does_not(ran):
    ran.commit("Keep the evidence")
    assert audit(ran).verdict == "PASS"
    ran.write(".plangate/issues/BUG-1.md", "- **Status:** done\n")
    ran.commit("Close BUG-1")
    assert audit(ran).verdict == "PASS"
    ran.write("app.py", "new")
    ran.commit()
    assert "stale: app.py changed since" in failure(ran)


def test_git_is_asked_no_more_for_more_platforms(project, tmp_path, monkeypatch):
    for number in range(6):
        manifest(project, f"p{number}")
    project.commit()
    project.run("run", "--mode", "parallel")
    project.commit("Keep the evidence")
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    assert audit(project).verdict == "PASS"
    assert (tmp_path / "trace").read_text().count("built-in: git") == 1


def test_new_journeys_make_evidence_stale_and_a_new_member_does_not(ran):
    manifest(ran, "api", member="Agent B", timeout="5m")
    assert audit(ran).verdict == "PASS"
    manifest(ran, "api", journeys=[{"name": "Delete", "acceptance_criteria": ["It returns 204"]}])
    assert "the manifest has changed" in failure(ran, "api")


def test_evidence_is_stale_once_upstream_has_run_again(ran):
    assert ran.run("run", "platforms", "db", "--mode", "sequential").returncode == 0
    assert "another run of db" in failure(ran, "api")


def test_a_folder_that_is_edited_or_copied_is_caught(ran):
    ran.write("e2e-evidence/db/.DS_Store", "litter")
    assert audit(ran).verdict == "PASS"
    shutil.copytree(ran.root / "e2e-evidence/db", ran.root / "e2e-evidence/api", dirs_exist_ok=True)
    assert "it was made for db" in failure(ran, "api")
    ran.write("e2e-evidence/db/step-01-brief.txt", "nicer")
    assert "step-01-brief.txt was changed" in failure(ran)
    ran.write(STAMP, ran.read(STAMP).replace('"version": 1', '"version": 2'))
    assert "is not a stamp that this plangate reads" in failure(ran)


def test_evidence_with_no_manifests_and_no_stamps(project):
    for name, verdict in (("db", "PASS"), ("API", "FAIL"), ("web", "PASS")):
        evidence(project, name, verdict)
    done = project.run("audit", "e2e-evidence")
    assert (done.returncode, verdicts(project)) == (
        1,
        {"db": "PASS", "API": "FAIL", "web": "BLOCKED"},
    )
    assert "Not checked: the age of the evidence of db and API" in done.stdout


def test_nothing_to_audit_is_no_pass(project):
    assert project.run("audit").returncode == 2
    manifest(project, "db")
    assert (project.run("audit").returncode, report(project)["verdict"]) == (1, "INCOMPLETE")
    manifest(project, "db", depends_on=["nothing"])
    done = project.run("audit")
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "VALIDATION: BLOCKED")


def test_a_finding_against_the_project_fails_no_platform_but_the_whole(project):
    project.write("specs/users.md", "### Requirement: USER-001\n\nUsers are listed.\n")
    base = project.commit()
    assert project.run("audit", "--base", base).returncode == 0
    project.write("specs/users.md", "Nothing is required.\n")
    manifest(project, "db")
    assert project.run("audit", "--base", base).returncode == 1
    assert [each["rule"] for each in report(project)["findings"]] == [
        "no-verdict",
        "removed-requirement",
    ]
    evidence(project, "db")
    assert project.run("audit", "--base", base).returncode == 1
    assert (verdicts(project), report(project)["verdict"]) == ({"db": "PASS"}, "FAIL")


def test_a_verdict_cannot_be_waived(project):
    evidence(project, "db", "FAIL")
    project.config('[rules]\nfailed-validation = "off"\n')
    assert project.run("audit").returncode == 2


@pytest.mark.parametrize(
    ("format", "expected"),
    [
        ("text", "Overall verdict: FAIL"),
        ("markdown", "**Overall verdict:** FAIL"),
        ("json", '"verdict": "FAIL"'),
        ("sarif", '"ruleId": "missing-evidence"'),
        ("github", "::error file=e2e-evidence/db/report.md,line=5"),
    ],
)
def test_every_format_follows_the_verdict(project, format, expected):
    evidence(project, "db", body="Evidence: gone.png")
    done = project.run("audit", "--format", format)
    assert (done.returncode, expected in done.stdout) == (1, True)
    assert format not in ("json", "sarif") or json.loads(done.stdout)


def test_the_report_has_every_part_and_keeps_text_as_text(project):
    stack(project)
    odd = "## Summary\n\nIt showed <img src=x> and [a](b) to \x1b[31m all | users"
    evidence(project, "db", body=odd, user_count=3)
    evidence(project, "design", user_count="<b>2</b>")
    evidence(project, "api", "FAIL")
    assert "\x1b" not in project.run("audit").stdout
    text = project.read("e2e-evidence/coordinated-report.md")
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        "Dependency graph",
        "Wave 0: CONDITIONAL",
        "Wave 1: FAIL",
        "Wave 2: BLOCKED",
        "Cross-platform consistency",
        "Platform summaries",
        "What needs attention",
        "Issues found",
        "Warnings",
        "Reason for the verdict",
    ]
    assert "| web | BLOCKED | api |" in text
    html = MarkdownIt().enable("table").render(text)
    assert "It showed &lt;img src=x&gt; and [a](b)" in html
    assert "<b>" not in html
