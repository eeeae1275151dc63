"""TOML values from the standard parser, and the positions of its tables and plain keys."""

import re
import tomllib
from typing import Any

from plangate.diagnostic import Route, Unreadable
from plangate.syntax.values import Member, Members, too_deep

MAX_CHARACTERS = 500_000
_LINE = r"""(?mx) ^[ \t]* (?:
    (?P<opener>\[\[?) (?P<table>[^\[\]\n]+) \]+                      # [run] or [[waive]]
  | ["']? (?P<key>[\w-]+) ["']? [ \t]*=[ \t]* (?P<value>[^\r\n]*)    # jobs = 4
)"""


def parse(text: str) -> dict[str, Any]:
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"has more than {MAX_CHARACTERS:,} characters", "shorten it")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        cause, _, where = str(error).partition(" (at ")
        offset = len(text)
        if position := re.match(r"line (\d+), column (\d+)", where):
            lines = text.split("\n")[: int(position[1]) - 1]
            offset = sum(len(line) + 1 for line in lines) + int(position[2]) - 1
        help = "correct the TOML at this spot; text needs quotes, and a backslash needs doubling"
        raise Unreadable(f"is not valid TOML: {cause}", help, offset) from None


def members(text: str) -> Members:
    found: Members = {}
    table: Route = ()
    repeats: dict[Route, int] = {}
    for line in re.finditer(_LINE, text):
        if line["key"]:
            found.setdefault((*table, line["key"]), Member(*line.span("key"), *line.span("value")))
            continue
        table = tuple(part.strip(" \"'") for part in line["table"].split("."))
        start, end = line.start("opener"), line.end()
        header = Member(start, end, start, end)
        found.setdefault(table, header)
        if line["opener"] == "[[":
            repeats[table] = repeats.get(table, -1) + 1
            table = (*table, repeats[table])
            found[table] = header
    return found
