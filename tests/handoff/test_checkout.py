import pytest

from plangate.diagnostic import UserError
from plangate.handoff import checkout
from plangate.handoff.api import Api
from plangate.handoff.checkout import Commit, Remote
from tests.handoff.replies import run


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("git@github.com:acme/shop.js.git", "github.com"),
        ("ssh://git@ssh.github.com:443/acme/shop.js.git", "ssh.github.com"),
        ("https://GitHub.com/acme/shop.js/", "github.com"),
        ("https://x-access-token:p@ss@git.example:8443/acme/shop.js.git", "git.example"),
        ("work:acme/shop.js", "work"),
    ],
)
def test_remote_addresses(project, monkeypatch, url, host):
    project.commit()
    project.git("remote", "add", "mine", url)
    monkeypatch.chdir(project.root)
    assert checkout.remote(checkout.remote_name())[:2] == (host, "acme/shop.js")


@pytest.mark.parametrize("url", ["../shop.git", "file:///srv/acme/shop.git", "C:/acme/shop"])
def test_a_local_path_is_no_host_and_hides_none(project, sha, url):
    project.git("remote", "add", "local", url)
    assert checkout.remote("local") == Remote()
    project.git("config", f"url.{url}.insteadOf", project.git("remote", "get-url", "origin"))
    assert checkout.remote("origin").repo == "acme/shop"


def test_the_remote_is_the_one_pushed_to(project, sha):
    project.git("remote", "add", "fork", "https://github.example/me/shop")
    assert checkout.remote_name() == "origin"
    project.git("config", "remote.pushDefault", "fork")
    assert checkout.remote_name() == "fork"


def test_a_remote_never_chooses_the_api(program):
    """Only the address is worked out here; nothing is asked."""
    program("ssh", 'test "$2" = work && echo "hostname github.com"')
    for host in ("github.com", "work"):
        assert checkout.api_address(Remote(host, ssh=True)) == "https://api.github.com"
    for host, api in (("git.example", "git.example/api/v3"), ("a.ghe.com", "api.a.ghe.com")):
        with pytest.raises(UserError) as raised:
            checkout.api_address(Remote(host, ssh=True))
        assert raised.value.help.endswith(f"GITHUB_API_URL=https://{api}")


@pytest.mark.parametrize(
    "address",
    ["http://git.example", "git.example", "https://me:pw@git.example", "https://[", "file:/"],
)
def test_unsafe_api_addresses(address):
    with pytest.raises(UserError, match="not a plain https address"):
        Api(address, "acme/shop")


@pytest.mark.parametrize(
    ("message", "branch", "number"),
    [
        ("#12 Add the cart, fixes #9", "5-cart", 12),
        ("[GH-12] Add the cart", "", 12),
        ("Add the cart (#40)\n\nCloses #12", "", 12),
        ("feat(#12): add the cart", "", 12),
        ("Add the cart", "feature/12-cart", 12),
        ("Add the cart", "issue-12", 12),
        ("Fixes other/repo#3 and colour #12ab\n\nLike #4", "release/2026-03", None),
        ("Bump", "dependabot/pip/rich-15.0", None),
    ],
)
def test_issue_numbers(message, branch, number):
    assert checkout.issue_of(Commit("", message, branch=branch)) == number


def test_a_detached_head_and_a_short_sha(project, github, sha, handoff):
    project.git("checkout", "-q", "--detach")
    github.polls = [[run(sha, "success")]]
    for arguments in ((), ("--sha", sha[:7].upper())):
        assert f"PASSED\nCommit {sha} on main" in handoff(*arguments).out


def test_without_a_clone(github, handoff, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sha = "abc1234" + "0" * 33
    github.commits[sha] = "#5 Add the cart"
    assert "--repo" in handoff("--sha", "abc1234").err
    assert "not checked" in handoff("--sha", "abc1234", "--repo", "acme/shop").out
    github.polls = [[run(sha, "success")]]
    assert "issues/5#" in handoff("--sha", "abc1234", "--repo", "acme/shop", "--post").out
