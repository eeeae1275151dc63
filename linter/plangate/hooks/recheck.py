"""Hooks print only part of a report, and name the command that prints it all."""

from shlex import quote


def command(path: str | None, strict: bool = False) -> str:
    where = f" {quote(path)}" if path else ""
    return f"plangate check{where} --stage running" + " --strict" * strict
