from markdown_it import MarkdownIt

from tests.handoff.replies import WEB, comment, issue, job, run


def test_one_comment_for_each_commit(github, push, handoff):
    sha = push()
    github.comments = [comment(number, 12, "Thanks") for number in range(1, 6)]
    github.polls = [[run(sha, "queued")]]
    assert f"Posted {WEB}/issues/12#" in handoff("--post").out
    assert "Already posted" in handoff("--post").out
    github.polls = [[run(sha, "failure")]]
    assert handoff("--post").status == 1
    assert github.writes() == ["POST", "PATCH"]
    body = github.comments[-1]["body"]
    assert body.startswith(f"<!-- plangate-handoff v1 commit {sha} -->\n### Handoff: FAILED")
    assert f"<{WEB}/actions/runs/1>" in body
    github.polls = [[run(push(), "success")]]
    handoff("--post")
    assert len(github.comments) == 7


def test_one_open_blocker_for_the_repository(github, push, handoff):
    marker = "<!-- plangate-handoff v1 blocker -->"
    github.issues = [issue(1, None), issue(2, f"> {marker}"), issue(3, marker)]
    github.issues[2]["state"] = "closed"
    push()
    assert [handoff("--post").status for _ in range(2)] == [1, 1]
    later = push("No issue here")
    assert "Updated" in handoff("--post").out
    assert github.writes() == ["POST", "PATCH"]
    assert github.issues[-1]["labels"] == ["P0"]
    assert later in github.issues[-1]["body"]


def test_a_comment_needs_an_issue(github, push, handoff):
    github.polls = [[run(push("Tidy up"), "success")]]
    status, out, err = handoff("--post")
    assert (status, github.writes()) == (2, [])
    assert "PASSED" in out
    assert "--issue" in err
    assert "issues/7#" in handoff("--post", "--issue", "#7").out


def test_a_refused_post_is_an_error_after_the_report(github, sha, handoff):
    github.polls = [[run(sha, "success")]]
    github.script["comments"] = [(200, [], {}), (403, {"message": "Not allowed"}, {})]
    status, out, err = handoff("--post")
    assert status == 2
    assert "PASSED" in out
    assert "write issues" in err


def test_names_and_logs_stay_text(github, sha, handoff, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    github.polls = [[run(sha, "failure", name="::stop-commands::x <img> @team \x1b[2J")]]
    github.jobs = [job("failure", name="[a](b)\n# c")]
    github.storage.log = b"````\n@team <b>\n::error::x\nsay ##[add-mask]y\x07\n"
    out = handoff("--post").out
    assert not any(bad in out for bad in ("\x1b", "\x07", "##["))
    assert not any(line.lstrip().startswith("::") for line in out.splitlines())
    tokens = MarkdownIt().parse(github.comments[0]["body"])
    (fence,) = (token for token in tokens if token.type == "fence")
    assert fence.content.startswith("````\n@team <b>\n")
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "link_open", "link_close"}
    assert all(each.attrs["href"].startswith(WEB) for each in inline if each.type == "link_open")
    assert not any("@team" in child.content for child in inline)


def test_a_secret_of_no_known_shape_is_not_posted(github, sha, handoff):
    github.polls, github.jobs = [[run(sha, "failure")]], [job("failure")]
    github.storage.log = b"login with q7Zk29xLw4 refused\n"
    assert "q7Zk29xLw4" in handoff("--post").out
    assert "login with *** refused" in github.comments[0]["body"]
