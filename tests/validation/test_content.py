"""Evidence is tied to the content that was validated."""

import hashlib
import json
import shutil

import pytest

from plangate.validation.evidence import listing
from tests.support import Workspace
from tests.validation.support import audit, manifest

STAMP = "e2e-evidence/app/plangate-stamp.json"
OUTPUT = "e2e-evidence/app/step-01-command-output.log"


def validate(project, command="printf 'mixed\\r\\nline ends\\n'"):
    manifest(project, "app", command=command, verdict_from="exit-code", journeys=...)
    return project.run("run", "platforms", "--mode", "sequential")


@pytest.fixture
def code(project):
    project.write("app.py", "one\n")
    project.write(".gitignore", "*.cache\n")
    project.commit()
    return project


@pytest.fixture
def ran(code):
    """With an edit and a new file, neither of them committed."""
    code.write("app.py", "two\n")
    code.write("new.py", "new\n")
    assert validate(code).returncode == 0
    return code


@pytest.fixture
def old(code):
    """With a stamp that has only a commit, and checksums of the very bytes."""
    validate(code, "echo fine")
    stamp = json.loads(code.read(STAMP))
    for added in ("content", "failure", "tests"):
        del stamp[added]
    code.write(STAMP, json.dumps(stamp))
    return code


def said(project):
    judged = audit(project)
    return judged.verdict, [finding.message for finding in judged.report.findings]


def clone(project, *options):
    folder = project.root.parent / "clone"
    project.git("clone", "-q", *options, project.root.as_uri(), str(folder))
    return Workspace(folder)


@pytest.mark.parametrize("name", ["app.py", "new.py"])
def test_an_uncommitted_edit_makes_it_stale_until_it_is_undone(ran, name):
    validated = ran.read(name)
    ran.write(name, "broken\n")
    assert said(ran) == ("FAIL", [f"app: the evidence is stale: {name} changed since"])
    ran.write(name, validated)
    assert said(ran) == ("PASS", [])


@pytest.mark.parametrize("name", ["app.py", "new.py"])
def test_a_deletion_makes_it_stale(ran, name):
    (ran.root / name).unlink()
    assert audit(ran).verdict == "FAIL"


def test_committing_what_was_validated_changes_nothing(ran):
    ran.commit()
    assert said(ran) == ("PASS", [])


def test_a_later_file_warns_until_it_is_tracked(ran):
    ran.touch("later.py", "ignored.cache")
    assert said(ran) == ("PASS", ["app: the evidence does not cover later.py"])
    ran.git("add", "later.py")
    assert audit(ran).verdict == "FAIL"


def test_what_the_run_generates_only_warns(code):
    code.write("coverage.txt", "from before")
    validate(code, "echo now > coverage.txt; touch made.txt")
    code.commit()
    assert said(code) == ("PASS", ["app: the evidence does not cover coverage.txt and made.txt"])


def test_a_tracked_file_that_changes_during_the_run_makes_it_stale(code):
    assert "app.py changed since" in validate(code, "echo other > app.py").stdout


def test_a_script_that_can_no_longer_be_executed_makes_it_stale(code):
    script = code.write("check.sh", "#!/bin/sh\n")
    script.chmod(0o755)
    validate(code, "./check.sh")
    script.chmod(0o644)
    assert "check.sh can no longer be executed" in audit(code).results["app"].reason


def test_a_clone_names_a_validated_file_that_was_never_committed(ran):
    ran.git("add", "app.py", "e2e-evidence", ".plangate")
    ran.git("commit", "-qm", "Keep the evidence")
    assert "made with new.py" in audit(clone(ran)).results["app"].reason


def test_a_clone_names_a_file_that_was_edited(code):
    validate(code)
    code.write("app.py", "broken\n")
    code.commit()
    assert "app.py changed since" in audit(clone(code)).results["app"].reason


def test_a_project_outside_git_is_compared_too(project):
    project.write("app.py", "one")
    validate(project)
    project.write("app.py", "broken")
    assert audit(project).verdict == "FAIL"


def test_evidence_that_is_handed_over_alone_is_not_compared(ran, tmp_path):
    shutil.copytree(ran.root / "e2e-evidence", tmp_path / "alone/e2e-evidence")
    assert audit(Workspace(tmp_path / "alone")).verdict == "PASS"


@pytest.mark.parametrize("kind", ["ran", "old"])
def test_a_clone_that_converts_line_ends_passes(request, kind):
    project = request.getfixturevalue(kind)
    project.git("config", "core.autocrlf", "input")
    project.commit()
    converted = clone(project, "-c", "core.autocrlf=true")
    assert converted.read("app.py").endswith("\r\n")
    assert said(converted) == ("PASS", [])


def test_an_old_checksum_of_mixed_line_ends_still_holds(old):
    stamp = json.loads(old.read(STAMP))
    data = old.write(OUTPUT, "a\r\nb\n").read_bytes()
    stamp["files"]["step-01-command-output.log"] = hashlib.sha256(data).hexdigest()
    old.write(STAMP, json.dumps(stamp))
    assert said(old) == ("PASS", [])


def test_a_line_end_between_two_reads_is_one_line_end(project):
    one, other = (project.write(str(len(end)), "a" * 65535 + end) for end in ("\n", "\r\n"))
    assert listing.checksum(str(one)) == listing.checksum(str(other))


def test_an_old_stamp_stands_for_the_content_of_its_commit(old):
    old.commit("Keep the evidence")
    assert said(old) == ("PASS", [])
    old.write("app.py", "broken\n")
    assert "app.py changed since" in audit(old).results["app"].reason


@pytest.mark.parametrize("kind", ["ran", "old"])
def test_no_program_that_the_repository_names_is_run(request, kind, tmp_path):
    project = request.getfixturevalue(kind)
    project.write(".git/info/attributes", "* filter=spy diff=spy\n")
    for key in ("filter.spy.clean", "diff.spy.textconv", "core.fsmonitor"):
        project.git("config", key, f"touch {tmp_path}/spied; cat")
    project.write("app.py", project.read("app.py"))
    assert audit(project).verdict == "PASS"
    assert not (tmp_path / "spied").exists()


def test_a_repository_that_git_refuses_is_incomplete(ran, monkeypatch):
    ran.write("app.py", "broken")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    result = audit(ran).results["app"]
    assert result.verdict == "INCOMPLETE"
    assert "dubious ownership" in result.reason


def test_a_platform_does_not_start_alone_on_stale_evidence(ran):
    manifest(ran, "web", depends_on=["app"])
    ran.write("app.py", "broken")
    ran.run("run", "platforms", "web", "--alone", "--mode", "sequential")
    assert not (ran.root / "e2e-evidence/web").exists()
