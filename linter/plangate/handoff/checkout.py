"""What git knows: the repository, the commit, its branch and its issue."""

import os
import re
from typing import NamedTuple

from plangate.diagnostic import UserError
from plangate.handoff.api import output_of
from plangate.project.git import ask
from plangate.syntax.text import quote

_REPO = r"[A-Za-z0-9][\w.-]*/(?!\.\.?$)[\w.-]+"
_REMOTE = r"""(?x)
    (?: ([a-z+]+):// (?:[^/]*@)? (\w[\w.-]*) (?::\d*)? /  # https://me@github.com:443/acme/shop
      | (?:[^@/]*@)? (\w[\w.-]+) : (?!//) /?              # git@github.com:acme/shop
    ) (.*)
"""
_PUBLIC = ("github.com", "www.github.com", "ssh.github.com")
_NUMBER = r"([1-9][0-9]{0,8})"
_MENTION = rf"(?<![\w/&-])(?:#|gh-|issue[ -]#?){_NUMBER}\b"  # `#12`, `GH-12` or `issue 12`
_ISSUE_IN_MESSAGE = (
    rf"\A[\[(]?{_MENTION}",
    rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?):? {_MENTION}",
    rf"\A.*?{_MENTION}",
)
# `issue-12`, `me/gh12/cart` or `12-cart`
_ISSUE_IN_BRANCH = rf"(?:^|/)(?:(?:issues?|gh)[-_/]?{_NUMBER}(?:$|[-_/])|{_NUMBER}[-_][a-z])"


class Remote(NamedTuple):
    """A git remote's host and repository. Its address is not kept, since it may hold a password."""

    host: str = ""
    repo: str = ""
    ssh: bool = False


class Commit(NamedTuple):
    sha: str
    message: str = ""
    local: bool = False  # this clone has the commit
    branch: str = ""
    behind: bool = False  # the pushed branch has later commits
    pushed: bool = False  # as far as this clone knows


def remote_name() -> str:
    """Where `git push` would go."""
    branch = _current_branch()
    keys = (f"branch.{branch}.pushRemote", "remote.pushDefault", f"branch.{branch}.remote")
    names = _lines("remote")
    choices = (*(ask(".", "config", key) for key in keys), "origin", *names)
    return next((name for name in choices if name in names), "") or ""


def remote(name: str) -> Remote:
    """Reads a remote's push address or, if that is a local mirror, its fetch address."""
    lookups = (
        ("remote", "get-url", "--push", "--", name),
        ("remote", "get-url", "--", name),
        ("config", f"remote.{name}.url"),  # as written, before `insteadOf`
    )
    found = (_parsed(ask(".", *lookup) or "") for lookup in lookups)
    return next((each for each in found if each.host), Remote())


def _parsed(url: str) -> Remote:
    match = re.fullmatch(_REMOTE, url)
    if not match:
        return Remote()
    scheme, host, short_host, path = match.groups("")
    repo = path.rstrip("/").removesuffix(".git")
    ssh = not scheme or "ssh" in scheme
    return Remote((host or short_host).lower(), repo if _is_repo(repo) else "", ssh)


def repository(given: str | None, remote: Remote) -> str:
    if given is not None and not _is_repo(given):
        raise UserError("--repo is not of the form OWNER/NAME", "for example: --repo acme/shop")
    found = given or remote.repo or os.environ.get("GITHUB_REPOSITORY", "")
    if _is_repo(found):
        return found
    raise UserError("no git remote names a GitHub repository", "pass --repo OWNER/NAME")


def api_address(remote: Remote) -> str:
    """The API's address. It never comes from a remote, which could send the token to any host."""
    if given := os.environ.get("GITHUB_API_URL", "").strip():
        return given
    if remote.host in ("", *_PUBLIC) or (remote.ssh and _ssh_host(remote.host) in _PUBLIC):
        return "https://api.github.com"
    likely = f"api.{remote.host}" if remote.host.endswith(".ghe.com") else f"{remote.host}/api/v3"
    help = f"if that is GitHub Enterprise, set GITHUB_API_URL=https://{likely}"
    raise UserError(f"the remote is on {remote.host}, not on github.com", help)


def commit(revision: str, remote_name: str) -> Commit:
    """What git knows of a revision. A SHA that this clone lacks is left for GitHub to resolve."""
    if sha := _resolve(revision):
        message = ask(".", "log", "-1", "--format=%B", sha, "--") or ""
        containing = _pushed_branches(remote_name, f"--contains={sha}")
        branch, behind = _branch(sha, remote_name, containing)
        return Commit(sha, message, True, branch, behind, pushed=bool(containing))
    if re.fullmatch(r"[0-9a-fA-F]{7,64}", revision):
        return Commit(revision.lower())
    help = "run this in the repository, or pass --repo and a SHA with --sha"
    raise UserError(f"{quote(revision)} names no commit here", help)


def issue_of(commit: Commit) -> int | None:
    matches = [re.search(pattern, commit.message, re.I) for pattern in _ISSUE_IN_MESSAGE]
    matches.append(re.search(_ISSUE_IN_BRANCH, commit.branch, re.I))
    return next((int(match[match.lastindex or 1]) for match in matches if match), None)


def _branch(sha: str, remote_name: str, containing: list[str]) -> tuple[str, bool]:
    """The branch as the remote names it, and whether that has moved past the commit."""
    current = _current_branch()
    tips = _pushed_branches(remote_name, f"--points-at={sha}")
    if current in containing and (current in tips or not tips):
        return current, current not in tips
    likely = tips or containing
    if len(likely) == 1:
        return likely[0], not tips
    return current if sha == _resolve("HEAD") else "", False


def _pushed_branches(remote_name: str, condition: str) -> list[str]:
    prefix = f"refs/remotes/{remote_name}/"
    refs = _lines("for-each-ref", "--format=%(refname)", condition, prefix)
    return [ref.removeprefix(prefix) for ref in refs if ref != f"{prefix}HEAD"]


def _current_branch() -> str:
    return ask(".", "branch", "--show-current") or ""


def _resolve(revision: str) -> str | None:
    return ask(".", "rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}")


def _lines(*arguments: str) -> list[str]:
    return (ask(".", *arguments) or "").splitlines()


def _is_repo(text: str) -> bool:
    return bool(re.fullmatch(_REPO, text, re.ASCII))


def _ssh_host(alias: str) -> str:
    """The host behind an alias in the SSH configuration, as people with two accounts use."""
    found = re.search(r"^hostname (\S+)", output_of("ssh", "-G", alias), re.M)
    return found[1] if found else alias
