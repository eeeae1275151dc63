import pytest
from jsonschema import ValidationError

from tests.handoff import description
from tests.handoff.replies import job, run

pytestmark = pytest.mark.skipif(
    not description.FILE.exists(), reason="@octokit/openapi is not in PLANGATE_NODE_MODULES"
)


def test_every_operation_agrees_with_the_description(github, push, handoff):
    for sha in (push(), push()):
        handoff("--post", "--sha", sha)
    github.jobs = [job("failure", number) for number in (1, 2, 3)]
    for state in ("queued", "failure"):
        github.polls = [[run(sha, state)]]
        handoff("--post")
    handoff("--sha", "abcdef123")
    assert set(map(description.check, github.seen)) == {
        "actions/list-workflow-runs-for-repo",
        "actions/list-jobs-for-workflow-run",
        "actions/download-job-logs-for-workflow-run",
        "repos/get-commit",
        "issues/list-for-repo",
        "issues/create",
        "issues/update",
        "issues/list-comments",
        "issues/create-comment",
        "issues/update-comment",
    }


@pytest.mark.parametrize(
    "wrong",
    [
        {"path": "/api/v3/repos/acme/shop/actions/run"},
        {"query": {"sha": "abc"}},
        {"query": {"status": "done"}},
        {"status": 201},
        {"reply": {"total_count": 1, "workflow_runs": [{"id": 1}]}},
        {"reply": {"total_count": 1, "workflow_runs": [run("a", "success", html_url=None)]}},
    ],
)
def test_the_check_notices_a_departure(github, sha, handoff, wrong):
    handoff()
    with pytest.raises((AssertionError, ValidationError)):
        description.check(github.seen[0]._replace(**wrong))
