"""Reads a step's output as the GitHub Actions runner does."""

import re
from typing import NamedTuple
from urllib.parse import unquote


class Command(NamedTuple):
    name: str
    properties: dict[str, str]
    message: str


def commands(output: str) -> list[Command]:
    found = []
    for line in re.split(r"\r\n?|\n", output):
        if match := re.fullmatch(r"\s*::([\w-]+) ?(.*?)::(.*)", line):
            pairs = (pair.split("=", 1) for pair in match[2].split(",") if pair)
            found.append(Command(match[1], {k: unquote(v) for k, v in pairs}, unquote(match[3])))
        elif match := re.search(r"##\[([\w-]+)", line):
            found.append(Command(match[1], {}, line))
    return found
