"""Checks that another program starts: git before a commit, and a coding agent as it works."""


def check_command(path: str | None, strict: bool = False) -> str:
    """Hooks print only part of a report, and name the command that prints it all."""
    from shlex import join  # most runs of a hook have nothing to report

    paths = [path] if path else []
    options = ["--strict"] if strict else []
    return join(["plangate", "check", *paths, "--stage", "running", *options])
