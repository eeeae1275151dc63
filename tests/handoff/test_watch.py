import json

import pytest

from tests.handoff.replies import WEB, job, run

LONG = "10m"  # a watch that fails to end by itself would hang


def test_a_passed_run_in_a_real_process(project, github, sha):
    github.polls = [[run(sha, "success", run_attempt=2)]]
    done = project.run("handoff")
    assert (done.returncode, done.stderr, github.writes()) == (0, "", [])
    assert done.stdout == (
        f"HANDOFF: PASSED\nCommit {sha} on main in acme/shop\n\n"
        f"- CI (push, attempt 2): passed\n  {WEB}/actions/runs/1\n"
    )


def test_a_run_that_appears_late_and_fails_is_seen(github, sha, handoff):
    github.polls = [[], [run(sha, "queued")], [run(sha, "in_progress")], [run(sha, "failure")]]
    github.jobs = [job("success", 1, "lint"), job("failure", 2)]
    github.storage.log = b"2026-03-01T10:00:08.1234567Z assert 1 == 2\n"
    status, out, _ = handoff(wait=LONG)
    assert status == 1
    assert 'Job "test" failed at step "Run pytest"' in out
    assert "  | assert 1 == 2\n" in out
    assert "lint" not in out


@pytest.mark.parametrize(
    ("states", "verdict", "words"),
    [
        (["queued"], "RUNNING", "queued"),
        (["waiting"], "RUNNING", "waiting"),
        (["success", "success", "in_progress"], "RUNNING", "in progress"),
        (["success", "skipped", "neutral"], "PASSED", "skipped"),
        (["success", "success", "success", "success", "failure"], "FAILED", "runs/5"),
        (["cancelled", "success"], "FAILED", "cancelled"),
        (["timed_out"], "FAILED", "timed out"),
        (["action_required"], "FAILED", "approval"),
        (["startup_failure"], "FAILED", "could not start"),
        (["stale"], "FAILED", "stale"),
        (["skipped"], "BLOCKED", "Every job was skipped"),
        ([], "BLOCKED", "P0 trigger blocker"),
    ],
)
def test_verdicts(github, sha, handoff, states, verdict, words):
    github.polls = [[run(sha, state, number) for number, state in enumerate(states, 1)]]
    status, out, _ = handoff(wait="30ms")
    assert out.startswith(f"HANDOFF: {verdict}\n")
    assert words in out
    assert status == (verdict in ("FAILED", "BLOCKED"))


def test_until_done_outlasts_the_window_but_not_for_no_run(github, sha, handoff):
    assert "BLOCKED" in handoff("--until-done").out
    github.polls = [[run(sha, "in_progress")]] * 3 + [[run(sha, "success")]]
    assert "PASSED" in handoff("--until-done").out


def test_a_failed_job_counts_while_its_run_goes_on(github, sha, handoff):
    github.polls = [[run(sha, "in_progress")]]
    github.jobs = [job("in_progress", 1), job("failure", 2, "lint")]
    status, out, _ = handoff()
    assert status == 1
    assert 'Job "lint" failed' in out


@pytest.mark.parametrize(
    ("name", "verdict"),
    [
        ("lint", "RUNNING"),
        ("lint (3.13)", "RUNNING"),
        ("Try 3.15", "RUNNING"),
        ("nightly", "RUNNING"),
        ("test", "FAILED"),
        ("test / unit", "FAILED"),
        ("Try the release", "FAILED"),
    ],
)
def test_a_job_that_may_fail_does_not_fail_its_run(project, github, push, handoff, name, verdict):
    jobs = {
        "lint": {"continue-on-error": True},
        "next": {"name": "Try ${{ matrix.python }}", "continue-on-error": True},
        "any": {"name": "${{ matrix.name }}", "continue-on-error": "${{ matrix.experimental }}"},
        "test": {"continue-on-error": False},
        "release": {"name": "Try the release"},
    }
    project.write(".github/workflows/ci.yml", json.dumps({"on": "push", "jobs": jobs}))
    github.polls = [[run(push(), "in_progress")]]
    github.jobs = [job("failure", 2, name)]
    assert handoff().out.startswith(f"HANDOFF: {verdict}\n")


def test_a_broken_matrix_shows_its_cause_first(github, sha, handoff):
    github.polls = [[run(sha, "failure")]]
    github.jobs = [*(job("cancelled", n) for n in range(1, 6)), job("failure", 6, "cause")]
    out = handoff().out
    assert out.index('"cause"') < out.index("cancelled")
    assert "Not shown: 3 jobs" in out


def test_a_replaced_run_does_not_count(github, sha, handoff):
    github.polls = [[run(sha, "success", 2, workflow_id=1), run(sha, "failure")]]
    assert "PASSED" in handoff().out
    cancelled, other = run(sha, "cancelled"), {"workflow_id": 1, "event": "pull_request"}
    github.polls = [[cancelled], [run(sha, "success", 2, **other), cancelled]]
    assert "PASSED" in handoff(wait=LONG).out


@pytest.mark.parametrize("event", ["issues", "issue_comment", "schedule", "workflow_run"])
def test_a_run_that_the_commit_did_not_cause_is_no_evidence(github, sha, handoff, event):
    github.polls = [[run(sha, "success", event=event)]]
    assert "BLOCKED" in handoff().out


def test_an_unpushed_commit_is_no_blocker(project, github, sha, handoff):
    project.commit("#12 Not pushed")
    status, out, err = handoff("--post", wait=LONG)
    assert (status, out, github.writes()) == (2, "", [])
    assert "is not pushed" in err


@pytest.mark.parametrize("path", ["runs", "commit"])
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((401, {"message": "Bad credentials"}, {}), "valid token"),
        ((403, {"message": "Forbidden"}, {}), "needs to read Actions"),
        ((403, {}, {"x-ratelimit-remaining": 0}), "rate limit"),
        ((429, {}, {}), "rate limit"),
        ((502, b"<html>", {}), "try again later"),
        ((200, b"<html>", {}), "/api/v3"),
        ((302, b"", {"Location": "//["}), "malformed address"),
    ],
)
def test_no_answer_is_no_blocker(github, sha, handoff, path, reply, words):
    github.script[sha if path == "commit" else path] = [reply] * 3
    status, out, err = handoff("--post", wait=LONG)
    assert (status, out, github.writes()) == (2, "", [])
    assert words in err


@pytest.mark.parametrize("revision", ["HEAD", "abcdef123"])
def test_a_hidden_repository_is_not_called_unpushed(github, sha, handoff, revision):
    github.script[""] = [(404, {"message": "Not Found"}, {})] * 2
    status, _, err = handoff("--sha", revision)
    assert status == 2
    assert "a private repository needs a token" in err


@pytest.mark.parametrize(
    ("conclusion", "verdict"), [("success", "PASSED"), ("failure", "FAILED"), (None, "RUNNING")]
)
def test_a_server_that_says_little(github, sha, handoff, conclusion, verdict):
    bare = {"id": 1, "status": "completed" if conclusion else "in_progress"}
    github.script["runs"] = [(200, {"workflow_runs": [bare | {"conclusion": conclusion}]}, {})]
    github.script["jobs"] = [(404, {}, {})]
    assert handoff().out.startswith(f"HANDOFF: {verdict}\n")


def test_git_tells_of_the_push_where_the_commit_cannot_be_looked_up(project, github, sha, handoff):
    for commit, status in ((sha, 1), (project.commit("Not pushed"), 2)):
        github.script[commit] = [(404, {}, {})]
        assert handoff("--sha", commit).status == status


def test_a_passing_outage_is_ridden_out(github, sha, handoff):
    github.script["runs"] = [(503, {}, {})] * 2
    github.polls = [[run(sha, "success")]]
    assert handoff(wait=LONG).status == 0


def test_a_reply_that_is_not_http(github, sha, handoff):
    github.script["runs"] = [(99, b"", {})]  # no valid status line
    status, _, err = handoff()
    assert status == 2
    assert "cannot be reached" in err


@pytest.mark.parametrize("path", ["jobs", "logs"])
def test_a_failure_stands_without_its_details(github, sha, handoff, path):
    github.polls, github.jobs = [[run(sha, "failure")]], [job("failure")]
    github.script[path] = [(410, {"message": "Gone"}, {})]
    status, out, _ = handoff()
    assert status == 1
    assert "answered 410" in out


@pytest.mark.parametrize(
    "arguments",
    ["--wait soon", "--interval 0", "--issue 1/2", "--repo a/..", "--repo a", "--sha nothing"],
)
def test_bad_options_ask_nothing(github, sha, handoff, arguments):
    status, _, err = handoff(*arguments.split())
    assert (status, github.seen) == (2, [])
    assert "help:" in err
