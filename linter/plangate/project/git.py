"""Asks git questions, without letting a repository's own settings start programs."""

import os
import subprocess

from plangate.diagnostic import UserError

_GIT = ("git", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "log.showSignature=false")
# A partial clone fetches what it lacks, by commands that its settings name. An older git does not
# know the first variable, so the second leaves it no protocol to fetch with.
_NO_FETCH = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}


class GitError(UserError):
    """git is missing, or a git command failed."""


def git(folder: str, *arguments: str) -> str:
    """The output of a git command, less its last line end."""
    return os.fsdecode(output(folder, *arguments)).removesuffix("\n")


def paths(folder: str, command: str, *arguments: str) -> list[str]:
    """The entries of a command that takes `-z`."""
    return git(folder, command, "-z", *arguments).split("\0")[:-1]


def output(folder: str, *arguments: str) -> bytes:
    try:
        done = subprocess.run(
            [*_GIT, *arguments],
            cwd=folder,
            env=os.environ | _NO_FETCH,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
    except OSError as error:
        if isinstance(error, FileNotFoundError) and error.filename != folder:
            raise GitError("git is not installed", "install git") from None
        raise GitError(f"git cannot be started: {error.strerror}") from None
    if done.returncode:
        reason = os.fsdecode(done.stderr).strip().partition("\n")[0]
        raise GitError(f"git {arguments[0]} failed: {reason or f'exit status {done.returncode}'}")
    return done.stdout


def ask(folder: str, *arguments: str) -> str | None:
    """As `git`, but None where there is no git, no repository or no answer."""
    try:
        return git(folder, *arguments)
    except GitError:
        return None
