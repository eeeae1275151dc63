import pytest

from tests.handoff.replies import job, run
from tests.handoff.server import REPO

TOKEN = "our-own-credential"


def sent(server) -> set:
    return {each.authorization for each in server.seen}


def test_the_token_reaches_only_the_api(github, sha, handoff):
    github.polls, github.jobs = [[run(sha, "failure", name=TOKEN)]], [job("failure", name=TOKEN)]
    github.storage.log = f"using {TOKEN[:5]}\x1b[0m{TOKEN[5:]}\n{'x' * 290}{TOKEN}".encode()
    out = handoff("--post").out
    assert (sent(github), sent(github.storage)) == ({f"Bearer {TOKEN}"}, {None})
    assert "using ***" in out
    assert TOKEN[:7] not in out + github.comments[0]["body"]


def test_an_error_that_repeats_the_token(github, sha, handoff):
    github.script["runs"] = [(401, {"message": f"{TOKEN} has expired"}, {})]
    assert '"*** has expired"' in handoff().err


@pytest.mark.parametrize(("status", "header"), [(302, "Location"), (200, "Link")])
def test_a_reply_that_leads_elsewhere_is_refused(github, sha, handoff, status, header):
    url = f"{github.storage.url}/next"
    value = url if header == "Location" else f'<{url}>; rel="next"'
    github.script["runs"] = [(status, {"workflow_runs": []}, {header: value})]
    result = handoff("--post")
    assert (result.status, github.storage.seen, github.writes()) == (2, [], [])
    assert "not followed" in result.err


def test_a_log_is_never_a_local_file(project, github, sha, handoff):
    github.polls, github.jobs = [[run(sha, "failure")]], [job("failure")]
    github.script["logs"] = [(302, b"", {"Location": project.write("a", "mine").as_uri()})]
    assert "not followed" in handoff().out


def test_a_renamed_repository_is_followed(github, sha, handoff):
    github.polls = [[run(sha, "success")]]
    moved = {"Location": f"{REPO}issues/12/comments"}
    github.script["old/actions/runs"] = [
        (301, {}, {"Location": f"{REPO}actions/runs?head_sha={sha}"})
    ]
    github.script["old/issues/12/comments"] = [(301, {}, moved), (307, {}, moved)]
    assert handoff("--post", "--repo", "acme/old").status == 0
    assert (len(github.comments), sent(github)) == (1, {f"Bearer {TOKEN}"})


def test_where_the_token_comes_from(github, sha, handoff, program, monkeypatch):
    program("gh", 'echo "$*" | tr " " _')
    monkeypatch.setenv("GH_TOKEN", "second\r\n")
    from_gh = f"auth_token_--hostname_127.0.0.1:{github.server_port}"
    for name, token in (("GITHUB_TOKEN", TOKEN), ("GH_TOKEN", "second"), ("GH_TOKEN", from_gh)):
        handoff()
        assert github.seen[-1].authorization == f"Bearer {token}"
        monkeypatch.setenv(name, "")
    program("gh", "exit 1")
    assert (handoff().status, github.seen[-1].authorization) == (1, None)
    assert "--post needs a token" in handoff("--post").err


def test_a_malformed_token_is_not_shown(github, sha, handoff, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "first-half\nsecond-half")
    status, _, err = handoff()
    assert (status, github.seen) == (2, [])
    assert "half" not in err


def test_no_proxy_sees_plain_http(github, sha, handoff, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("http_proxy", github.storage.url)
    assert (handoff().status, github.storage.seen) == (1, [])
