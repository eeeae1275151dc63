"""The GitHub Actions runner reads all that a step prints, and obeys what looks like a command."""

import os
import re


def is_host() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def inert(text: str) -> str:
    """A command is `::` first on a line, after any indent, or `##[` anywhere in it."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1\\::", text).replace("##[", "##\\[")


def inert_json(document: str) -> str:
    """The same data, since these characters can only stand inside a string."""
    return document.replace("##[", "##\\u005b")
