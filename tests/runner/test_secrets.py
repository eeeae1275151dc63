"""Secrets stay out of files that get committed, and logs are their owner's alone."""

import pytest

from tests.runner.support import JOURNAL, RESULT, WORK, configure, run, summary

SECRET = "correct-horse-battery"


@pytest.fixture(autouse=True)
def token(monkeypatch):
    monkeypatch.setenv("API_TOKEN", SECRET)


@pytest.mark.parametrize("isolation", ["workspace", "none"])
@pytest.mark.parametrize("word", ["done", "failed"])
def test_a_workers_account_is_redacted(project, word, isolation):
    project.task("a")
    account = f"""printf '{{"status": "{word}", "summary": "401 for %s"}}' $API_TOKEN >{RESULT}"""
    configure(project, f"{WORK}; echo $API_TOKEN; {account}", isolation=isolation)
    printed = summary(run(project)) + project.run("status", "--format", "json").stdout
    project.commit()
    assert SECRET not in printed + project.git("show", "HEAD")
    assert "401 for" in project.git("show", "HEAD")


def test_a_failing_checks_output_is_redacted(project):
    project.task("a", verify="echo 401 for $API_TOKEN; false")
    configure(project)
    printed = summary(run(project))
    assert "401 for" in printed
    assert SECRET not in printed + project.read(".oh-my-link/tasks/a.json")


def test_a_secret_is_not_cut_in_half_before_it_is_masked(project):
    project.task("a")
    account = f"""printf '{{"status": "done", "summary": "%01985d%s"}}' 0 $API_TOKEN >{RESULT}"""
    configure(project, f"{WORK}; {account}")
    run(project)
    assert SECRET[:12] not in project.read(RESULT)


def test_a_setup_that_fails_does_not_print_a_secret(project):
    project.task("a")
    configure(project, setup="echo 401 for $API_TOKEN; false")
    result = run(project)
    assert "401 for" in result.stderr
    assert SECRET not in result.stdout + result.stderr


@pytest.mark.parametrize("is_from_first_release", [False, True])
def test_no_other_user_can_read_the_records_or_a_workspace(project, is_from_first_release):
    if is_from_first_release:
        project.write(JOURNAL)
    project.task("a", verify="true")
    configure(project, f"{WORK}; ls -ld $XDG_STATE_HOME/plangate/* >$OUT/modes")
    run(project)
    runs = project.root / ".plangate/runs"
    assert {file.stat().st_mode & 0o777 for file in runs.glob("tasks/0001/*")} == {0o600}
    assert runs.stat().st_mode & 0o077 == 0  # the store has a copy of every file
    assert project.read("../modes").startswith("drwx------")
